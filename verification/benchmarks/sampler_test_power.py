"""Measures the power of `mixwell test-sampler`, on small changes to sampler files, and its false alarms.

    sampler_test_power.py build/mixwell examples/samplers/*.json
    sampler_test_power.py build/mixwell random_walk:step=2 --seeds 100

A change may leave a sampler correct, so those that do not fail are listed, to be read.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/formulas"
SMALL_TARGETS = ["--target", str(EXAMPLES / "correlated.json"), "--target", str(EXAMPLES / "gamma.json")]
SWAPS = {" + ": " - ", " - ": " + ", " * ": " / ", " / ": " * ", " < ": " > ", " > ": " < ", "= -": "= "}
# Not a subscript, an exponent, or a 0 that only gives a shape.
NUMBER = r"(?<![\w.\[^:])(?!0 \*)\d+(?:\.\d+)?(?![\w.\]:])"
UNCHANGED_KEYS = {"kind", "settings", "$schema", "for"}


def changed_formulas(text: str) -> Iterator[str]:
    for match in re.finditer("|".join([*(re.escape(old) for old in SWAPS), NUMBER]), text):
        new = SWAPS.get(match[0]) or f"{float(match[0]) * 1.1 or 0.1:g}"
        yield text[: match.start()] + new + text[match.end() :]


def mutants(value: Any) -> Iterator[tuple[str, Any]]:
    """Each change in words, and the value with it."""
    if isinstance(value, str):
        yield from ((text, text) for text in changed_formulas(value))
    elif isinstance(value, list):
        for i, item in enumerate(value):
            if isinstance(item, str):
                yield f"without {item}", value[:i] + value[i + 1 :]
            yield from ((words, [*value[:i], new, *value[i + 1 :]]) for words, new in mutants(item))
    elif isinstance(value, dict):
        for key in (key for key in value if key not in UNCHANGED_KEYS):
            yield from ((words, {**value, key: new}) for words, new in mutants(value[key]))


def outcome(program: str, sampler: str, options: list[str]) -> str:
    command = [program, "test-sampler", sampler, "--json", "--threads", "1", *options]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return str(json.loads(output)["outcome"]) if output else "error"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("samplers", nargs="+")
    parser.add_argument("--tolerance", default="0.02")
    parser.add_argument("--small", action="store_true", help="test on two example models, which is quicker")
    parser.add_argument("--seeds", type=int, help="test the samplers unchanged, on so many seeds")
    arguments = parser.parse_args()
    options = ["--tolerance", arguments.tolerance, *(SMALL_TARGETS if arguments.small else [])]
    for sampler in arguments.samplers:
        if arguments.seeds:
            cases = [(f"seed {n}", sampler, ["--seed", str(n)]) for n in range(1, arguments.seeds + 1)]
        else:
            text = re.sub(r"^\s*//.*", "", Path(sampler).read_text(encoding="utf-8"), flags=re.MULTILINE)
            cases = [(words, json.dumps(mutant), []) for words, mutant in mutants(json.loads(text))]
        counts: Counter[str] = Counter()
        for words, tested, more in cases:
            found = outcome(arguments.program, tested, options + more)
            counts[found] += 1
            if found not in (["passed"] if arguments.seeds else ["failed", "error"]):
                print(f"  {found}: {words}", flush=True)
        print(f"{sampler}: " + ", ".join(f"{count} {name}" for name, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
