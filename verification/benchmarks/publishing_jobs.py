"""A site and renewed notes. No other tool does either, so each stands beside the same run without it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reports_jobs import HOLDS, Arguments, command, saved
from table import Job

PROSE = "A chain forgets its start at the rate $\\lambda^t$, and the *second* eigenvalue says how fast. "


def beside_plain_run(
    folder: Path, name: str, unit: str, sizes: tuple[int, int, int], plain: Arguments, more: Arguments
) -> Job:
    ours = command(folder, lambda size: plain(size) + more(size))
    return Job(name, "experiment", unit, sizes, ours, {"the run without it": command(folder, plain)}, "floor")


def site_job(folder: Path) -> Job:
    def course(pages: int) -> list[Any]:
        for i in range(pages):
            page = {
                "title": f"Page {i}",
                "text": 10 * PROSE,
                "claims": [HOLDS[0] | {"id": f"holds-{i}"}],
                "figures": {"f": {"line": f"sin((1:100) / {i + 1})"}},
                "tables": {"t": {"n": "1:20", "root": "sqrt(1:20)"}},
            }
            saved(folder / f"course-{pages}" / f"{i}.json", page)
        return ["run", "--fresh", folder / f"course-{pages}"]

    return beside_plain_run(
        folder, "`--also html`", "pages", (1, 20, 200), course, lambda _: ["--also", "html"]
    )


def notes_job(folder: Path) -> Job:
    def experiment(count: int) -> list[Any]:
        claims = [HOLDS[0] | {"id": f"c{i}", "quote": f"the root of {i} is"} for i in range(count)]
        values = {f"root-{i}": f"sqrt({i})" for i in range(count)}
        return [
            "run",
            "--fresh",
            saved(folder / "roots.json", {"title": "Roots", "claims": claims, "values": values}),
        ]

    def notes(count: int) -> list[Any]:
        mark = "The root of {0} is <!-- mixwell: root-{0} --><!-- /mixwell -->.\n\n"
        (folder / "notes.md").write_text("".join(3 * PROSE + mark.format(i) for i in range(count)))
        return ["--notes", folder / "notes.md"]

    return beside_plain_run(folder, "`--notes`", "values and quotes", (10, 300, 3000), experiment, notes)


def jobs(folder: Path) -> Iterator[Job]:
    yield site_job(folder)
    yield notes_job(folder)
