"""The rows of the table in docs/timings.md: what a job is, and how it is timed and shown."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import timing

Interface = Literal["library", "command", "experiment"]
Timer = Callable[[int], float]  # CPU seconds, given the size of the input
HEADER = ("Job", "Through", "Sizes", "Small", "Usual", "Large", "Beside")
GOAL = 2


@dataclass(frozen=True)
class Job:
    """One feature through one interface, on a small input, a usual one and one ten times larger."""

    name: str
    interface: Interface
    unit: str  # what the sizes count
    sizes: tuple[int, int, int]
    ours: Timer
    peers: Mapping[str, Timer]  # at each size, the fastest counts
    # "python": in this process, warm. "program": started as mixwell is. "floor": no tool could be faster.
    beside: Literal["python", "program", "floor"] = "python"


@cache
def python_start() -> float:
    """The least that a Python peer pays to be run as a command."""
    return timing.cpu_seconds(partial(timing.run, sys.executable, "-c", "import numpy"))


def duration(seconds: float) -> str:
    unit, scale = next((pair for pair in (("s", 1.0), ("ms", 1e-3)) if seconds >= pair[1]), ("µs", 1e-6))
    return f"{float(f'{seconds / scale:.2g}'):g} {unit}"


def count(size: int) -> str:
    digits = str(size)
    return f"10^{len(digits) - 1}" if size >= 10_000 and digits.rstrip("0") == "1" else f"{size:,}"


def row(job: Job) -> Sequence[str]:
    start = python_start() if job.beside == "python" and job.interface != "library" else 0
    cells, fastest = [], []
    for size in job.sizes:
        ours = job.ours(size)
        theirs, peer = min((timer(size), name) for name, timer in job.peers.items())
        ratio = (theirs + start) / ours
        shown = f"{float(f'{ratio:.2g}'):g}"
        missed = ratio < GOAL and job.beside != "floor"
        cells.append(f"{duration(ours)} ({f'**{shown}**' if missed else shown})")
        fastest.append(peer)
    beside = ("floor: " if job.beside == "floor" else "") + ", ".join(dict.fromkeys(fastest))
    return job.name, job.interface, f"{' / '.join(map(count, job.sizes))} {job.unit}", *cells, beside
