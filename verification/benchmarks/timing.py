"""What the peer scripts share. Import it before NumPy, which reads its thread count when it loads."""

import json
import os
import resource
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MIXWELL_BUILD", ROOT / "build"))
MIXWELL = BUILD / "mixwell"

for _library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"


def pin_to_one_core() -> None:
    """Keeps this process, and the threads and programs that it starts later, on one core."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def _cpu_clock() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The least CPU time (user and system, child processes included) of several calls."""
    times = []
    for _ in range(repeats):
        start = _cpu_clock()
        work()
        times.append(_cpu_clock() - start)
    return min(times)


def run(*command: str | Path) -> str:
    """The standard output of a command that must succeed."""
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode != 0:
        raise SystemExit(f"{command[0]} failed: {finished.stderr}{finished.stdout[-1000:]}")
    return finished.stdout


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of up to five calls; a long one is made only once."""
    first = cpu_seconds(work, 1)
    repeats = min(4, int(0.5 / max(first, 1e-6)))
    return min(first, cpu_seconds(work, repeats)) if repeats else first


def repeated(work: Callable[[], Any]) -> tuple[float, Any]:
    """Its CPU time, and what it returned."""
    results: list[Any] = []
    return seconds(lambda: results.append(work())), results[-1]


class Result(NamedTuple):
    seconds: float
    counters: dict[str, float]


def benchmark(name: str, file: Path) -> Result:
    """One iteration of a case of mixwell_benchmarks that works on a file."""
    options = f"--benchmark_filter=^{name}$", "--benchmark_min_time=0.05", "--benchmark_format=json"
    output = run("env", f"MIXWELL_BENCHMARK_FILE={file}", BUILD / "mixwell_benchmarks", *options)
    (case,) = json.loads(output)["benchmarks"]
    return Result(1e-9 * case["cpu_time"], case)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints markdown, each row as soon as it is known, with floats to three digits."""
    print("| " + " | ".join(header) + " |")
    print("| --- " * len(header) + "|")
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
