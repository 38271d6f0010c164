"""Readers beside NumPy, pandas and SciPy. Each side ends with the numbers in memory, ready for use."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import checked
import numpy as np
import pandas as pd
import scipy.io
import table
from checked import Array, Inputs, Peer
from diagnostics_jobs import as_stan_csv, autoregressions, many_variables
from finite_jobs import Rows, digraph, noise, read_walk
from scipy import sparse


def ten_variables(rows: int) -> Array:
    return autoregressions(rows // 4, 10)


def regression(rows: int) -> dict[str, Array]:
    random = np.random.default_rng(rows)
    return {"N": rows, "x": random.normal(size=(rows, 3)).round(6), "y": random.poisson(3, rows)}


def as_frame(path: Path, draws: Array) -> None:
    """As pandas writes one, with chains that have names."""
    frame = pd.DataFrame(draws.reshape(-1, draws.shape[-1])).add_prefix("x")
    frame.insert(0, "chain", np.repeat(list("ABCD"), draws.shape[1]))
    frame.to_csv(path, index=False)


def as_coda(path: Path, draws: Array) -> None:
    _, length, variables = draws.shape
    path.mkdir()
    index = (f"x[{v + 1}] {v * length + 1} {(v + 1) * length}\n" for v in range(variables))
    (path / "CODAindex.txt").write_text("".join(index))
    for number, chain in enumerate(draws, 1):
        rows = (f"{t}  {x:.6g}\n" for series in chain.T.tolist() for t, x in enumerate(series, 1001))
        (path / f"CODAchain{number}.txt").write_text("".join(rows))


def as_edges(path: Path, links: Array, prefix: str = "") -> None:
    order = np.random.default_rng(1).permutation(links.nnz)
    rows = zip(*(column[order].tolist() for column in (links.row, links.col, links.data)), strict=True)
    path.write_text("from,to,weight\n" + "".join(f"{prefix}{a},{prefix}{b},{w}\n" for a, b, w in rows))


def as_named_edges(path: Path, links: Array) -> None:
    as_edges(path, links, "page")


def as_named_table(path: Path, matrix: Array) -> None:
    pd.DataFrame(matrix).add_prefix("s").add_prefix("s", axis=0).to_csv(path)


def as_data(path: Path, data: dict[str, Array]) -> None:
    path.write_text(json.dumps({name: np.asarray(value).tolist() for name, value in data.items()}))


def stan_by_numpy(folder: Path) -> Array:
    return [np.loadtxt(path, delimiter=",", skiprows=6) for path in folder.iterdir()]


def stan_by_pandas(folder: Path) -> Array:
    return [pd.read_csv(path, comment="#") for path in folder.iterdir()]


def coda_by_numpy(folder: Path) -> Array:
    return [np.loadtxt(path, usecols=1) for path in folder.glob("CODAchain*")]


def edges_by_pandas(path: Path) -> Array:
    edges = pd.read_csv(path)
    ends = pd.concat([edges["from"], edges["to"]])
    numbers = ends.to_numpy() if ends.dtype == int else pd.factorize(ends)[0]
    links = sparse.csr_array((edges["weight"].to_numpy(float), tuple(numbers.reshape(2, -1))))
    return links.data / np.repeat(links.sum(axis=1), np.diff(links.indptr))


def by_variable(path: Path) -> Array:
    """With each variable's draws together, as any diagnostic needs them."""
    return np.ascontiguousarray(np.moveaxis(np.load(path), -1, 0))


def data_by_json(path: Path) -> Array:
    return np.hstack([np.ravel(np.array(value, float)) for value in json.loads(path.read_bytes()).values()])


VARIABLES = "variables", (3, 100, 1000)
NODES = "nodes", (100, 30_000, 300_000)
FRAME: dict[str, Peer] = {"pandas": partial(pd.read_csv, index_col=0)}
# The job, its case in readers_benchmark.cpp, the sizes, what is saved and how, and the peers.
READERS: Rows = (
    (
        "Stan CSV",
        "draws",
        VARIABLES,
        many_variables,
        as_stan_csv,
        {"loadtxt": stan_by_numpy, "pandas": stan_by_pandas},
    ),
    ("a table of draws", "draws", ("rows", (400, 20_000, 200_000)), ten_variables, as_frame, FRAME),
    (".npy", "draws", VARIABLES, many_variables, np.save, {"NumPy": by_variable}),
    ("CODA", "draws", ("variables", (3, 50, 500)), many_variables, as_coda, {"loadtxt": coda_by_numpy}),
    (
        "Matrix Market",
        "chain",
        NODES,
        digraph,
        scipy.io.mmwrite,
        {"mmread": lambda path: read_walk(path).data},
    ),
    ("numbered edges", "chain", NODES, digraph, as_edges, {"pandas, SciPy": edges_by_pandas}),
    ("named edges", "chain", NODES, digraph, as_named_edges, {"pandas, SciPy": edges_by_pandas}),
    ("a matrix with names", "chain", ("states", (5, 300, 1000)), noise, as_named_table, FRAME),
    ("Stan JSON data", "data", ("rows", (100, 10**5, 10**6)), regression, as_data, {"json": data_by_json}),
)
SUFFIXES = {np.save: ".npy", scipy.io.mmwrite: ".mtx"}  # which they would add


def jobs(folder: Path) -> Iterator[table.Job]:
    for name, case, (unit, sizes), make, save, peers in READERS:
        inputs = Inputs(unit, sizes, checked.files(folder, SUFFIXES.get(save, ""), make, save))
        yield checked.job(
            f"Reading {name}", "library", inputs, partial(checked.library, f"readers/{case}"), peers
        )
