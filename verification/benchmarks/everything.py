"""Prints docs/timings.md. Its last tables have every job of every *_jobs.py, on one core."""

import timing  # isort: skip

import argparse
import importlib
import re
import sys
import tempfile
from itertools import chain
from pathlib import Path

import table


def print_group(group: str, only: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        jobs = importlib.import_module(f"{group}_jobs").jobs(Path(folder))
        chosen = (job for job in jobs if re.search(only, f"{job.name} {job.interface}"))
        if first := next(chosen, None):
            print(f"### {group.capitalize()}\n")
            timing.print_table(table.HEADER, map(table.row, chain([first], chosen)))
            print()


def print_headline(title: str, script: str, *arguments: str) -> None:
    print(f"## {title}\n")
    print(timing.run(sys.executable, Path(__file__).with_name(script), *arguments), flush=True)


def main() -> None:
    groups = sorted(path.stem.removesuffix("_jobs") for path in Path(__file__).parent.glob("*_jobs.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", action="append", choices=groups, help="all of them by default")
    parser.add_argument("--only", default="", help="a regular expression for a job's name and interface")
    parser.add_argument(
        "--posteriors", help="a folder of posteriordb's data, for the table of NUTS beside Stan"
    )
    parser.add_argument(
        "--suite",
        type=Path,
        default=timing.ROOT.parent / "shared" / "suite",
        help="a folder of the suite's data, for the table 'suite gradients', which --only may name",
    )
    parser.add_argument("--earlier", help="a built checkout of an earlier release, for the table of waits")
    arguments = parser.parse_args()
    print(
        "# Timings\n\nWritten by `ci/benchmark`. [performance.md](performance.md) gives the method, "
        "and explains the columns and the losses.\n"
    )
    if arguments.earlier:
        print_headline("Waits", "waits.py", arguments.earlier)
    if not arguments.group and not arguments.only:
        print_headline("Whole commands", "whole_commands.py")
        print_headline("Simple kernels", "kernel_peers.py")
    if arguments.posteriors:
        print_headline("NUTS", "nuts_peers.py", arguments.posteriors)
    if arguments.suite.is_dir() and not arguments.group and re.search(arguments.only, "suite gradients"):
        print_headline("A gradient of NUTS on the suite", "suite_gradients.py", str(arguments.suite))
    print("## Every job\n")
    timing.pin_to_one_core()
    for group in arguments.group or groups:
        print_group(group, arguments.only)


if __name__ == "__main__":
    main()
