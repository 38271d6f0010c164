"""Times mixwell's finite chains beside QuantEcon and SciPy, on one core, and compares their answers."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import timing

# isort: split
import numpy as np
import quantecon
import scipy.io
import scipy.linalg
import scipy.sparse as sparse
import scipy.sparse.linalg

Array = Any  # a NumPy or a SciPy array
Row = tuple[object, ...]
DENSE_STATES = 2000
SIDE = 1000
NODES = SIDE * SIDE
DAMPING = 0.85


def row(job: str, ours: float, peer: str, work: Callable[[], object], repeats: int = 3) -> Row:
    theirs = timing.cpu_seconds(work, repeats)
    return job, ours, peer, theirs, theirs / ours


def chain(path: Path, *options: str) -> str:
    return timing.run(timing.MIXWELL, "chain", path, *options)


def law_from(output: str) -> Array:
    return np.array(json.loads(output)["stationary"][0])


def solve_dense(matrix: Array) -> Array:
    system = matrix.T - np.eye(len(matrix))
    system[-1] = 1
    return scipy.linalg.solve(system, np.eye(1, len(matrix), len(matrix) - 1)[0], overwrite_a=True)


def analyse_dense(path: Path) -> tuple[Array, float]:
    matrix = np.loadtxt(path, delimiter=",")
    values, vectors = scipy.sparse.linalg.eigs(matrix.T, 2)
    return vectors[:, abs(values).argmax()], abs(values).min()


def read_walk(path: Path) -> Array:
    links = sparse.csr_array(scipy.io.mmread(path, spmatrix=False), dtype=float)
    sums = links.sum(axis=1)
    links.data /= np.repeat(sums, np.diff(links.indptr))
    return links


def power_pagerank(path: Path) -> Array:
    """Stops at the bound on the error that mixwell uses."""
    arrivals = read_walk(path).T
    ranks = np.full(NODES, 1 / NODES)
    while True:
        following = DAMPING * (arrivals @ ranks)
        following += (1 - following.sum()) / NODES
        change, ranks = abs(following - ranks).sum(), following
        if change * DAMPING <= 1e-12 * (1 - DAMPING):
            return ranks


def arnoldi_law(path: Path) -> Array:
    law = scipy.sparse.linalg.eigs(read_walk(path).T, 1, tol=1e-12)[1][:, 0].real
    return law / law.sum()


def factored_law(path: Path) -> Array:
    system = sparse.csc_array(sparse.eye_array(NODES) - read_walk(path).T)
    factors = scipy.sparse.linalg.splu(
        system[1:, 1:], "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
    )
    law = np.append(1, factors.solve(-system[1:, [0]].toarray()))
    return law / law.sum()


def dense_rows(folder: Path, errors: list[Row]) -> Iterator[Row]:
    matrix = np.random.default_rng(1).random((DENSE_STATES, DENSE_STATES))
    matrix /= matrix.sum(axis=1, keepdims=True)
    quantecon.gth_solve(np.full((2, 2), 0.5))  # compiles it
    job = f"stationary law, dense, {DENSE_STATES} states"
    ours = timing.benchmark_seconds(f"dense_stationary/{DENSE_STATES}")
    yield row(job, ours, "QuantEcon gth_solve", lambda: quantecon.gth_solve(matrix))
    yield row(job, ours, "SciPy solve", lambda: solve_dense(matrix))

    path = folder / "dense.csv"
    np.savetxt(path, matrix, fmt="%.17g", delimiter=",")
    ours = timing.cpu_seconds(lambda: chain(path, "--no-spectrum"), 3)
    yield row(
        "the same from CSV", ours, "loadtxt, solve", lambda: solve_dense(np.loadtxt(path, delimiter=","))
    )
    ours = timing.cpu_seconds(lambda: chain(path), 3)
    yield row(
        "the same from CSV, with the second modulus", ours, "loadtxt, eigs", lambda: analyse_dense(path)
    )

    exact = np.full(DENSE_STATES, 1, np.longdouble)
    for _ in range(15):  # each step gains nearly two digits
        exact = exact @ matrix
        exact /= exact.sum()
    laws = {
        "mixwell": law_from(chain(path, "--no-spectrum", "--json")),
        "QuantEcon gth_solve": quantecon.gth_solve(matrix),
        "SciPy solve": solve_dense(matrix),
    }
    errors += [
        (job, f"{name} and long double", float(abs(law / exact - 1).max())) for name, law in laws.items()
    ]

    small = matrix[:5, :5] / matrix[:5, :5].sum(axis=1, keepdims=True)
    ours = timing.benchmark_seconds("million_steps/5")
    simulate = partial(quantecon.MarkovChain(small).simulate_indices, 1_000_000, 0)
    yield row("10^6 steps, 5 states (mixwell is given its uniforms)", ours, "QuantEcon simulate", simulate)


def sparse_rows(folder: Path, errors: list[Row]) -> Iterator[Row]:
    random = np.random.default_rng(1)
    nodes = np.arange(NODES)
    square = nodes.reshape(SIDE, SIDE)
    near = np.append(square[:-1], square[:, :-1])
    far = np.append(square[1:], square[:, 1:])
    graphs = {
        "random": (np.tile(nodes, 5), np.append(np.roll(nodes, 1), random.integers(0, NODES, 4 * NODES))),
        "grid": (np.append(near, far), np.append(far, near)),
    }
    for name, ends in graphs.items():
        links = sparse.coo_array((random.integers(1, 10, len(ends[0])), ends))
        scipy.io.mmwrite(folder / f"{name}.mtx", links)
    for job, name, options, peer, solve in (
        ("PageRank, random digraph", "random", ("--damping", str(DAMPING)), "power method", power_pagerank),
        ("stationary law, random digraph", "random", (), "eigs", arnoldi_law),
        ("stationary law, directed grid", "grid", (), "splu", factored_law),
    ):
        path = folder / f"{name}.mtx"
        command = partial(chain, path, "--no-spectrum", *options)
        ours = timing.cpu_seconds(command, 2)
        yield row(f"{job}, 10^6 nodes, from the file", ours, f"SciPy mmread, {peer}", partial(solve, path), 1)
        law = law_from(command("--json"))
        errors.append((job, "mixwell and SciPy", float(abs(solve(path) / law - 1).max())))


def main() -> None:
    timing.pin_to_one_core()
    errors: list[Row] = []
    with tempfile.TemporaryDirectory() as folder:
        rows = (each for rows in (dense_rows, sparse_rows) for each in rows(Path(folder), errors))
        timing.print_table(("job", "mixwell, CPU s", "peer", "peer, CPU s", "ratio"), rows)
    print()
    timing.print_table(("job", "between", "largest relative difference"), errors)


if __name__ == "__main__":
    main()
