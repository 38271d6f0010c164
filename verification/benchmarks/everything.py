"""Prints the tables of docs/performance.md. The last has every job of every *_jobs.py, on one core."""

import timing  # isort: skip

import argparse
import importlib
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import table


def jobs(groups: list[str], folder: Path) -> Iterator[table.Job]:
    for group in groups:
        yield from importlib.import_module(f"{group}_jobs").jobs(folder)


def print_headline(script: str, *arguments: str) -> None:
    print(timing.run(sys.executable, Path(__file__).with_name(script), *arguments), flush=True)


def main() -> None:
    groups = sorted(path.stem.removesuffix("_jobs") for path in Path(__file__).parent.glob("*_jobs.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", action="append", choices=groups, help="all of them by default")
    parser.add_argument("--only", default="", help="a regular expression for a job's name and interface")
    parser.add_argument(
        "--posteriors", help="a folder of posteriordb's data, for the table of NUTS beside Stan"
    )
    arguments = parser.parse_args()
    if not arguments.group and not arguments.only:
        print_headline("whole_commands.py")
        print_headline("kernel_peers.py")
    if arguments.posteriors:
        print_headline("nuts_peers.py", arguments.posteriors)
    timing.pin_to_one_core()
    with tempfile.TemporaryDirectory() as folder:
        every = jobs(arguments.group or groups, Path(folder))
        chosen = (job for job in every if re.search(arguments.only, f"{job.name} {job.interface}"))
        timing.print_table(table.HEADER, map(table.row, chosen))


if __name__ == "__main__":
    main()
