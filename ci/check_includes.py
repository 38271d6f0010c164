"""Checks that the given files include only from the folders above their own in docs/architecture.md,
and that no files include one another in a cycle."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE = re.compile(r'^#include ["<]((?:mixwell|verification)/[^">]+)', re.MULTILINE)
# What outside programs include, and the program itself, gather from every folder.
FRONT_DOORS = {Path("lib/mixwell/mixwell.h"), Path("verification/main.cpp")}


def folders() -> list[Path]:
    """The paths in the first column of the page's first table. Each lies in the last root above it."""
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("\n## ")[0]
    order, root = [], Path()
    for cell in re.findall(r"^\|[^|]*", table, re.MULTILINE):
        for name in re.findall(r"`([\w/]+)/`", cell):
            if name in ("lib/mixwell", "verification"):
                root = Path(name)
            order.append(root if Path(name) == root else root / name)
    return order


def included_by(file: Path) -> list[Path]:
    names = INCLUDE.findall((ROOT / file).read_text(encoding="utf-8"))
    return [Path("lib", name) if name.startswith("mixwell/") else Path(name) for name in names]


def main() -> int:
    order = folders()
    faults = []
    uses: dict[Path, set[Path]] = defaultdict(set)
    for name in sys.argv[1:]:
        file = Path(name).resolve().relative_to(ROOT)
        is_test = file.stem.endswith(("_test", "testing"))
        if file in FRONT_DOORS or file.parts[0] not in ("lib", "verification") or is_test:
            continue
        if file.parent not in order:
            faults.append(f"{file}: its folder is not in the table of docs/architecture.md")
            continue
        for header in included_by(file):
            if header.parent in order and order.index(header.parent) > order.index(file.parent):
                faults.append(
                    f"{file}: includes {header}, from a folder below its own in docs/architecture.md"
                )
            elif header.with_suffix("") != file.with_suffix(""):
                uses[file.with_suffix("")].add(header.with_suffix(""))
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        faults.append("a cycle of includes: " + " <- ".join(map(str, error.args[1])))
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
