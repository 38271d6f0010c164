"""Checks that the given files include only from the folders above their own in docs/architecture.md."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE = re.compile(r'^#include ["<]((?:mixwell|verification)/[^">]+)', re.MULTILINE)


def folders() -> list[str]:
    """The names in the first column of the page's first table."""
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("\n## ")[0]
    return [
        name for cell in re.findall(r"^\|[^|]*", table, re.MULTILINE) for name in re.findall(r"(\w+)/`", cell)
    ]


def main() -> int:
    order = folders()

    def place(file: Path) -> int:
        return max(
            (order.index(folder) for folder in file.parent.parts if folder in order), default=len(order)
        )

    faults = []
    for name in sys.argv[1:]:
        file = Path(name).resolve().relative_to(ROOT)
        if file == Path("verification/main.cpp"):
            continue
        for header in INCLUDE.findall((ROOT / file).read_text(encoding="utf-8")):
            if place(Path(header)) > place(file):
                faults.append(
                    f"{file}: includes {header}, from a folder below its own in docs/architecture.md"
                )
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
