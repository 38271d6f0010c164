"""What users wait for, beside an earlier mixwell on its own lesson. It needs two idle cores."""

import timing  # isort: skip

import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from whole_commands import COMPARE, Words, measure

HEADER = ("Command", "Instructions", "Earlier, s", "Now, s", "Gain")


def commands(checkout: Path, out: Path) -> Iterator[tuple[str, Words]]:
    yield "The lesson, with figures", ["run", checkout / "experiments/lesson", "--out", out]
    yield "`test-sampler nuts`", ["test-sampler", "nuts"]
    yield "`compare`, three targets", [*COMPARE, "--out", out]


def rows(earlier: Path, folder: Path) -> Iterator[Sequence[object]]:
    def seconds(program: Path, words: Words, instructions: str) -> float:
        narrowing = ["MIXWELL_SIMD=avx2"] if instructions == "AVX2" else []
        # With nowhere to keep results, no run reuses another's.
        return measure(["env", "XDG_CACHE_HOME=/dev/null", *narrowing, program, *words], folder)[0]

    pairs = zip(commands(earlier, folder / "out"), commands(timing.ROOT, folder / "out"), strict=True)
    for (name, old), (_, new) in pairs:
        for instructions in ("The CPU's widest", "AVX2"):
            before = seconds(earlier / "build/mixwell", old, instructions)
            now = seconds(timing.MIXWELL, new, instructions)
            yield name, instructions, before, now, before / now


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        timing.print_table(HEADER, rows(Path(sys.argv[1]), Path(scratch)))
