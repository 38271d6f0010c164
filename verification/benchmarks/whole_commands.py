"""Wall time and peak memory of whole commands, on one thread and on two. It needs two idle cores."""

import timing  # isort: skip

import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import diagnostics_jobs

Words = Sequence[str | Path]
HEADER = ("Command", "One thread, s", "Two threads, s", "Gain", "Peak MB")
KERNELS = Path(__file__).with_name("kernels")
EXPERIMENTS = timing.ROOT / "experiments"
COMPARE = ("compare", "--target", "isotropic-normal", "eight-schools", "logistic-regression")


def measure(command: Words, folder: Path) -> tuple[float, int]:
    """The least seconds of up to nine runs, and the peak megabytes of the last."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < 4:
        shutil.rmtree(folder / "out", ignore_errors=True)
        start = time.perf_counter()
        timing.run("time", "--format=%M", "--output", folder / "peak", *command)
        times.append(time.perf_counter() - start)
    return min(times), round(int((folder / "peak").read_text()) / 1024)


def commands(folder: Path) -> Iterator[tuple[str, Words]]:
    out = "--out", folder / "out"
    yield "`run experiments`, with figures", ["run", EXPERIMENTS, "--fresh", *out]
    again: Words = ["run", EXPERIMENTS, "--out", folder / "again"]
    timing.run(timing.MIXWELL, *again)
    yield "The same again, with nothing changed", again
    yield "The same with `--only` one claim", ["run", EXPERIMENTS, "--only", "metropolis/acceptance-arctan"]
    for file in sorted(KERNELS.iterdir()):
        yield f"`run kernels/{file.name}`", ["run", file, "--only", "*"]
    yield (
        "`sample`, eight schools, 50,000 draws",
        ["sample", EXPERIMENTS / "targets/eight-schools.json", "--draws", "50000"],
    )
    yield "`compare`, three targets", [*COMPARE, *out]
    yield "`test-sampler nuts`", ["test-sampler", "nuts"]


def rows(folder: Path) -> Iterator[Sequence[object]]:
    def row(name: str, words: Words) -> Sequence[object]:
        (one, least), (two, most) = (measure([timing.MIXWELL, *words, "--threads", n], folder) for n in "12")
        return name, one, two, one / two, f"{least} / {most}"

    yield from (row(*each) for each in commands(folder))
    for length, variables in ((1000, 1000), (250_000, 4), (1_000_000, 1)):
        draws = folder / f"draws-{length}"
        diagnostics_jobs.as_stan_csv(draws, diagnostics_jobs.autoregressions(length, variables))
        yield row(f"`diagnose`, 4 × {length:,} × {variables:,}", ["diagnose", *draws.iterdir()])
        seconds, peak = measure([Path(os.environ["CMDSTAN"], "bin", "stansummary"), *draws.iterdir()], folder)
        yield "`stansummary` on the same files", seconds, "", "", peak
    if shutil.which("mpirun"):
        alone: Words = [timing.MIXWELL, *COMPARE, "--out", folder / "out", "--threads", "1"]
        as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        one, two = (measure(words, folder)[0] for words in (alone, ["mpirun", *as_root, "-n", "2", *alone]))
        yield "`compare`, three targets, on MPI ranks", one, two, one / two, ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        timing.print_table(HEADER, rows(Path(scratch)))
