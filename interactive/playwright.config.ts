import { execFileSync } from 'node:child_process';
import { defineConfig } from '@playwright/test';

const chromium =
  process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();

export const launchOptions = { executablePath: chromium, args: ['--disable-gpu', '--disable-quic'] };

export default defineConfig({
  testDir: 'tests',
  outputDir: '../build/interactive-tests',
  reporter: 'dot',
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    offline: true,
    viewport: { width: 900, height: 700 },
    launchOptions,
  },
});
