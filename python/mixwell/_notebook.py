"""A result's report as one piece of HTML, with its figures inside."""

import base64
import html
import re
import tempfile
from pathlib import Path

from . import _core

#: A notebook stores its outputs, and a whole course would make it too large to open.
MOST_PAGES = 12

#: A notebook's own rules put every cell to the right, and give a heading the size of the notebook's title.
_STYLE = """<style>
.mixwell h1 { font-size: 1.4em; }
.mixwell h2 { font-size: 1.2em; }
.mixwell h3 { font-size: 1em; }
.mixwell table { margin: 0.8em 0; }
.mixwell table [align="left"] { text-align: left; }
.mixwell pre { white-space: pre-wrap; }
.mixwell summary { cursor: pointer; }
.mixwell img { max-width: 100%; background: white; }
.mixwell .figure { display: inline-block; width: 30em; max-width: 100%; margin: 0.3em 0; }
</style>"""

_LINK = r'<a href="(?:#[^"]*)?">(?:(?!</a>|<img).)*</a>'
#: Those to other pages and to files lead nowhere in a notebook.
_ONLY_LINKS = re.compile(rf"<p>(?:</?sub>|[\s·←→]|{_LINK})+</p>")


def html_of(outcome: _core.Outcome, opening: str | None = None) -> str:
    """With an `opening`, that text is shown and the first page is folded like the rest."""
    with tempfile.TemporaryDirectory(prefix="mixwell-") as name:
        folder = Path(name)
        failure = outcome.write_report(name)
        index = folder / "README.md"
        pages = sorted((page for page in folder.rglob("*.md") if page != index), key=_title)
        first = _page(index, folder)
        parts = (
            [first] if opening is None else [f"<pre>{html.escape(opening)}</pre>", _folded("overview", first)]
        )
        for page in pages[:MOST_PAGES]:
            parts.append(_folded(_title(page.relative_to(folder)), _page(page, folder)))
    if len(pages) > MOST_PAGES:
        parts.append(
            f"<p>The report, which <code>out=</code> writes, has {len(pages) - MOST_PAGES} more pages.</p>"
        )
    if failure:
        parts.append(f"<p>There are no figures: {html.escape(failure)}</p>")
    return f'<div class="mixwell">{_STYLE}{"".join(parts)}</div>'


def _title(page: Path) -> str:
    return str(page).removesuffix(".md").removesuffix("/README")


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{html.escape(title)}</summary>{body}</details>"


def _page(page: Path, folder: Path) -> str:
    def inline(address: str) -> str:
        file = (page.parent / address).resolve()
        if file.suffix != ".svg" or not file.is_relative_to(folder.resolve()) or not file.is_file():
            return ""
        return "data:image/svg+xml;base64," + base64.b64encode(file.read_bytes()).decode()

    body = _core.html_of(page.read_text(encoding="utf-8"), inline)
    body = _ONLY_LINKS.sub("", body).replace(' <a href="">LaTeX</a>', "")
    body = re.sub(r"<p>(<img [^>]*>)</p>", r'<span class="figure">\1</span>', body)
    body = re.sub(r'<a href="">(.*?)</a>', r"\1", body, flags=re.DOTALL)
    # Notebooks typeset what stands between these.
    body = re.sub(r'<span class="maths displayed">(.*?)</span>', r"\\[\1\\]", body, flags=re.DOTALL)
    return re.sub(r'<span class="maths">(.*?)</span>', r"\\(\1\\)", body, flags=re.DOTALL)
