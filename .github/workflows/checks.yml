name: Checks

on: [push, pull_request]

permissions:
  contents: read

jobs:
  claims:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Check the claims
        run: ci/reproduce --out build/report --junit build/junit.xml
      - name: Keep the report and the JUnit file
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            build/report
            build/junit.xml

  tests:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Test, lint, and check that the committed report is up to date
        run: .ci/run
