"""Finite chains beside NumPy, SciPy and QuantEcon."""

import json
import math
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import checked
import numpy as np
import quantecon
import scipy.io
import scipy.linalg
import table
from checked import Array, Inputs, Peer
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import LinearOperator, eigs, eigsh, splu

Rows = tuple[tuple[Any, ...], ...]
DAMPING = 0.85
STEPS = 100
PATH_STEPS = 1_000_000


@cache
def counts(states: int) -> Array:
    """Observed moves of an autoregression with long tails, cut into bins. A fifth of the pairs have none."""
    x = np.linspace(-1, 1, states)
    return np.random.default_rng(states).poisson(100 / (1 + ((x - 0.9 * x[:, None]) / 0.12) ** 2))


def walk(weights: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True)


def observed(states: int) -> Array:
    return walk(counts(states))


def reversible(states: int) -> Array:
    return walk(counts(states) + counts(states).T)


def noise(states: int) -> Array:
    """Its eigenvalues fill a disc, which is the hard case for the second modulus."""
    return walk(np.random.default_rng(states).random((states, states)))


def weighted(sources: Array, targets: Array) -> Array:
    return sparse.coo_array((np.random.default_rng(2).integers(1, 10, len(sources)), (sources, targets)))


def digraph(size: int) -> Array:
    nodes = np.arange(size)
    return weighted(
        np.tile(nodes, 5), np.append(np.roll(nodes, 1), np.random.default_rng(1).choice(size, 4 * size))
    )


def grid(size: int) -> Array:
    square = np.arange(math.isqrt(size) ** 2).reshape(math.isqrt(size), -1)
    near, far = np.append(square[:-1], square[:, :-1]), np.append(square[1:], square[:, 1:])
    return weighted(np.append(near, far), np.append(far, near))


def lazy_grid(size: int) -> Array:
    links = grid(size)
    return links + links.T + sparse.eye_array(links.shape[0], dtype=int) * 10


def leaky_grid(size: int) -> Array:
    """Two corners have no link out."""
    links = grid(size)
    links.data[(links.row == 0) | (links.row == links.shape[0] - 1)] = 0
    return links


def lines(rows: Array) -> list[str]:
    return [",".join(map(str, row.tolist())) for row in rows]


def as_doubles(path: Path, matrix: Array) -> None:
    matrix.T.tofile(path)


def from_doubles(path: Path) -> Array:
    values = np.fromfile(path)
    return values.reshape(math.isqrt(values.size), -1).T


def as_table(path: Path, rows: Array) -> None:
    path.write_text("\n".join(lines(rows)) + "\n")


def as_data(path: Path, rows: Array) -> None:
    path.write_text('{"counts": [[' + "],\n[".join(lines(rows)) + "]]}")


def law_by_solving(chain: Array) -> Array:
    system = np.array(chain.T, order="F")
    system[np.diag_indices_from(system)] -= 1
    system[-1] = 1
    return solve(system, np.eye(1, len(chain), len(chain) - 1)[0])


def solve(system: Array, right: Array) -> Array:
    return scipy.linalg.lapack.dgesv(system, right, overwrite_a=True)[2]


def law_by_arnoldi(chain: Array) -> Array:
    law = eigs(chain.T, 1, tol=1e-12)[1][:, 0].real
    return law / law.sum()


def law_and_modulus(chain: Array, basis: int = 20) -> Array:
    values, vectors = eigs(chain.T, 2, tol=1e-9, ncv=min(basis, len(chain)))
    law = vectors[:, abs(values).argmax()].real
    return np.append(law / law.sum(), abs(values).min())


def classes_and_period(chain: Array) -> Array:
    """QuantEcon takes minutes to find a period; a loop in the only class settles it."""
    count = csgraph.connected_components(sparse.csr_array(chain), connection="strong")[0]
    return count, int(chain.diagonal().any())


def is_reversible(chain: Array) -> Array:
    flows = law_by_arnoldi(chain)[:, None] * chain
    return np.allclose(flows, flows.T, rtol=1e-6, atol=0)


def hitting_times(chain: Array) -> Array:
    system = -chain[1:, 1:]
    system[np.diag_indices_from(system)] += 1
    return solve(system, np.ones(len(system)))


def distance_after(chain: Array) -> Array:
    law = chain[0]
    for _ in range(STEPS - 1):
        law = law @ chain
    return np.append(law, abs(law - law_by_arnoldi(chain)).sum() / 2)


def metropolis(proposal: Array) -> Array:
    weights = np.arange(1.0, len(proposal) + 1)
    kernel = np.minimum(proposal, proposal.T * weights / weights[:, None])
    kernel[np.diag_indices_from(kernel)] += 1 - kernel.sum(axis=1)
    return kernel


def mean_state(chain: Array) -> Array:
    return quantecon.MarkovChain(chain).simulate_indices(PATH_STEPS, 0, random_state=1).mean() + 1


def pagerank(chain: Array) -> Array:
    """Stops at the bound on the error that mixwell uses."""
    arrivals, size = chain.T, chain.shape[0]
    ranks = np.full(size, 1 / size)
    while True:
        following = DAMPING * (arrivals @ ranks)
        following += (1 - following.sum()) / size
        change, ranks = abs(following - ranks).sum(), following
        if change * DAMPING <= 1e-12 * (1 - DAMPING):
            return ranks


def read_walk(path: Path) -> Array:
    links = sparse.csr_array(scipy.io.mmread(path, spmatrix=False), dtype=float)
    links.eliminate_zeros()
    links.data /= np.repeat(links.sum(axis=1), np.diff(links.indptr))
    return links


def factor(chain: Array, shift: float = 1) -> Array:
    system = sparse.csc_array(shift * sparse.eye_array(chain.shape[0]) - chain)
    return splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


def law_by_factoring(chain: Array) -> Array:
    law = np.append(1, factor(chain.T[1:, 1:]).solve(chain[[0], 1:].toarray()[0]))
    return law / law.sum()


def absorption_times(chain: Array) -> Array:
    return factor(chain[1:-1, 1:-1]).solve(np.ones(chain.shape[0] - 2))


def gap_by_inverting(chain: Array) -> Array:
    symmetric, shift = (chain * chain.T).sqrt(), 1 + 1e-9
    inverse = LinearOperator(chain.shape, factor(symmetric, shift).solve, dtype=float)
    return 1 - shift + 1 / eigsh(inverse, 2, tol=1e-7, ncv=12, return_eigenvectors=False).min()


def after(read: Peer, peers: Mapping[str, Peer], reader: str) -> dict[str, Peer]:
    return {
        f"{reader}, {name}": partial(lambda peer, path: peer(read(path)), peer)
        for name, peer in peers.items()
    }


LAW = {"LAPACK": law_by_solving, "eigs": law_by_arnoldi}
MODULUS = {"eigs": lambda chain: abs(eigs(chain, 2, tol=1e-9, return_eigenvectors=False)).min()}
# With its usual basis of 20, eigs settles on the wrong eigenvalue of the crowded chain.
CROWDED = {"eigs": lambda chain: law_and_modulus(chain, basis=60)[-1]}
SPECTRUM = {"LAPACK": lambda chain: abs(np.linalg.eigvals(chain))}
REAL_SPECTRUM = {"LAPACK": lambda chain: np.linalg.eigvalsh(np.sqrt(chain * chain.T))}
DENSE = 5, 500, 5000
# The job, its case in finite_benchmark.cpp, the chain, its sizes and the peers.
LIBRARY: Rows = (
    ("Stationary law, dense", "stationary", observed, DENSE, LAW),
    ("Classes and period", "classes", observed, DENSE, {"csgraph": classes_and_period}),
    ("Reversibility", "reversible", reversible, DENSE, {"eigs, NumPy": is_reversible}),
    ("Second modulus", "modulus", observed, DENSE, MODULUS),
    ("Second modulus, crowded", "modulus", noise, (20, 200, 2000), CROWDED),
    ("All eigenvalues", "eigenvalues", observed, (5, 100, 1000), SPECTRUM),
    ("All eigenvalues, reversible", "eigenvalues", reversible, (5, 100, 1000), REAL_SPECTRUM),
    ("Hitting times", "hitting", observed, DENSE, {"LAPACK": hitting_times}),
    (f"Law and distance after {STEPS} steps", "evolution", observed, DENSE, {"NumPy, eigs": distance_after}),
    ("Metropolis matrix", "metropolis", observed, DENSE, {"NumPy": metropolis}),
    ("Path of 10^6 steps", "path", observed, DENSE, {"QuantEcon": mean_state}),
    ("PageRank, dense", "pagerank", observed, DENSE, {"NumPy": pagerank}),
)
# The job, the graph, its largest size, the options, the answer in the output, and the peers.
GRAPHS: Rows = (
    ("Stationary law, random digraph", digraph, 10**6, (), "stationary", {"eigs": law_by_arnoldi}),
    (
        "PageRank, random digraph",
        digraph,
        10**6,
        ("--damping", str(DAMPING)),
        "stationary",
        {"SciPy": pagerank},
    ),
    ("Stationary law, directed grid", grid, 250_000, (), "stationary", {"splu": law_by_factoring}),
    (
        "Absorption, directed grid",
        leaky_grid,
        250_000,
        (),
        "mean_steps_to_absorption",
        {"splu": absorption_times},
    ),
)
# The job, its formula of the chain P of n states, and the peers.
FORMULAS: Rows = (
    (
        "Law, classes, reversibility and modulus",
        "concat(stationary(P), [second_eigenvalue_modulus(P) * irreducible(P) * period(P) + reversible(P)])",
        {"eigs": law_and_modulus},
    ),
    ("Hitting times", "hitting_times(P, 1)", {"LAPACK": hitting_times}),
    (
        f"PageRank, and distance after {STEPS} steps",
        f"concat(pagerank(P, {DAMPING}), [distance_to_stationarity(P, 1, {STEPS})])",
        {"NumPy, eigs": lambda chain: np.append(pagerank(chain), distance_after(chain)[-1])},
    ),
    ("Metropolis matrix", "metropolis_kernel(1:rows(P), P)", {"NumPy": metropolis}),
)


def chain(field: Peer, options: tuple[str, ...], path: Path) -> checked.Timed:
    return checked.command(field, "chain", path, *options)


def jobs(folder: Path) -> Iterator[table.Job]:
    files = partial(checked.files, folder)
    for name, case, make, sizes, peers in LIBRARY:
        inputs = Inputs("states", sizes, files("", make, as_doubles), from_doubles)
        tolerance = 0.03 if case == "path" else 1e-7  # the paths differ
        yield checked.job(
            name, "library", inputs, partial(checked.library, f"finite/{case}"), peers, tolerance
        )

    for name, make, sizes, basis in (("", counts, DENSE, 20), (", crowded", noise, (20, 200, 2000), 60)):
        yield checked.job(
            f"Everything about a dense chain{name}",
            "command",
            Inputs("states", sizes, files(".csv", make, as_table)),
            partial(chain, lambda out: [*out["stationary"][0], out["second_eigenvalue_modulus"]], ()),
            after(
                lambda path: walk(np.loadtxt(path, delimiter=",")),
                {"eigs": partial(law_and_modulus, basis=basis)},
                "loadtxt",
            ),
        )
    for name, make, size, options, field, peers in GRAPHS:
        inputs = Inputs("nodes", (100, size // 10, size), files(".mtx", make, scipy.io.mmwrite))
        ours = partial(chain, partial(lambda key, out: out[key], field), ("--no-spectrum", *options))
        yield checked.job(name, "command", inputs, ours, after(read_walk, peers, "mmread"))
    yield checked.job(
        "Spectral gap, undirected grid",
        "command",
        Inputs("nodes", (100, 25_000, 250_000), files(".mtx", lazy_grid, scipy.io.mmwrite)),
        partial(chain, lambda out: 1 - out["second_eigenvalue_modulus"], ()),
        after(read_walk, {"splu, eigsh": gap_by_inverting}, "mmread"),
        1e-4,
    )

    for name, formula, peers in FORMULAS:
        yield checked.job(
            name,
            "experiment",
            Inputs("states", DENSE, files(".json", counts, as_data)),
            partial(
                checked.experiment,
                {"P": "diag_pre_multiply(1 / row_sums(counts), counts)", "answer": formula},
            ),
            after(lambda path: walk(np.array(json.loads(path.read_bytes())["counts"], float)), peers, "json"),
        )
