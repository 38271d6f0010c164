"""Times mixwell's NUTS beside CmdStan's and NumPyro's, on one core.

Each runs one chain of 1000 + 1000 iterations at its default settings; figures are medians of five seeds.
Seconds and gradients include the warm-up. ESS is ArviZ's bulk ESS, the least over the sampled parameters, and
"squares" is that of their squared deviations. For ESS a second, CmdStan is timed as a process that writes
almost no draws, NumPyro as a scan compiled beforehand, and mixwell from reading the model to the last draw.
"To answer" is all the time from the text of a model to its draws, and for mixwell to their summary too.

Needs ArviZ, NumPyro, make, and CMDSTAN set to CmdStan's folder.
"""

from timing import MIXWELL, ROOT, cpu_seconds, pin_to_one_core, print_table, run  # isort: skip

import argparse
import hashlib
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from nuts_targets import STAN, Data, Target, numpyro_model, targets

MODELS = ROOT / "experiments" / "targets"
LENGTH = 1000
SEEDS = range(1, 6)
Scores = dict[str, float]


def scores(draws: NDArray[np.float64], gradients: float, seconds: float, to_answer: float) -> Scores:
    import arviz  # late, so that it does not count towards NumPyro's start

    values = {"x": draws[None], "squares": (draws - draws.mean(axis=0))[None] ** 2}
    ess = arviz.ess(arviz.from_dict({"posterior": values}))
    bulk, squares = float(ess["x"].min()), float(ess["squares"].min())
    return {
        "ESS/s": bulk / seconds,
        "squares/s": squares / seconds,
        "ESS/1000 gradients": 1000 * bulk / gradients,
        "squares/1000 gradients": 1000 * squares / gradients,
        "s to answer": to_answer,
        "ESS/s to answer": bulk / to_answer,
    }


def write_data(data: Data, folder: Path) -> Path:
    path = folder / "data.json"
    path.write_text(json.dumps(data, default=np.ndarray.tolist))
    return path


def read_stan_csv(path: Path) -> dict[str, NDArray[np.float64]]:
    header, *rows = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    return dict(zip(header.split(","), np.loadtxt(rows, delimiter=",").T, strict=True))


def parameters(columns: dict[str, NDArray[np.float64]]) -> NDArray[np.float64]:
    sampled = [v for name, v in columns.items() if not name.endswith("__") and not name.startswith("theta.")]
    return np.column_stack(sampled)[-LENGTH:]


def mixwell_runs(target: Target, folder: Path) -> Iterator[Scores]:
    options = ["--data", str(write_data(target.data, folder)), "--chains", "1", "--threads", "1", "--json"]
    for seed in SEEDS:
        sample = partial(run, MIXWELL, "sample", MODELS / target.model_file, *options, "--seed", str(seed))
        gradients = json.loads(sample("--out", folder / "out"))["gradients"]
        draws = parameters(read_stan_csv(folder / "out" / "draws" / "chain-1.csv"))
        seconds = min(json.loads(sample())["seconds"] for _ in range(3))
        yield scores(draws, gradients, seconds, cpu_seconds(sample, 3))


def compile_stan(form: str, cache: Path) -> tuple[Path, float]:
    """The program, and the time that building it took when it entered the cache."""
    program = cache / f"{form}_{hashlib.sha256(STAN[form].encode()).hexdigest()[:8]}"
    record = program.with_suffix(".seconds")
    if not record.exists():
        make = partial(
            run, "make", "-C", os.environ["CMDSTAN"], "STAN_NO_RANGE_CHECKS=true", "STANCFLAGS=--O1"
        )
        # The first build may also compile CmdStan itself, which is not to count.
        for _ in range(1 if any(cache.glob("*.seconds")) else 2):
            program.with_suffix(".stan").write_text(STAN[form])
            seconds = cpu_seconds(partial(make, program), 1)
        record.write_text(str(seconds))
    return program, float(record.read_text())


def cmdstan_runs(target: Target, folder: Path, cache: Path) -> Iterator[Scores]:
    program, compiling = compile_stan(target.form, cache)
    data, out = write_data(target.peer_data, folder), folder / "stan.csv"
    for seed in SEEDS:
        rest = ["data", f"file={data}", "random", f"seed={seed}", "output", f"file={out}", "refresh=0"]
        sample = partial(run, program, "sample", f"thin={LENGTH}", *rest)
        seconds = cpu_seconds(sample, 1)
        if seconds < 1:
            seconds = min(seconds, cpu_seconds(sample, 2))
        run(program, "sample", "save_warmup=true", *rest)
        columns = read_stan_csv(out)
        yield scores(parameters(columns), columns["n_leapfrog__"].sum(), seconds, compiling + seconds)


def numpyro_runs(target: Target) -> Iterator[Scores]:
    """Must be the first work of a new process."""
    os.environ.update(JAX_ENABLE_X64="1", JAX_PLATFORMS="cpu")
    import jax
    from numpyro.infer import MCMC, NUTS

    model = numpyro_model(target)
    as_a_user = MCMC(NUTS(model), num_warmup=LENGTH, num_samples=LENGTH, progress_bar=False)
    as_a_user.run(jax.random.PRNGKey(0))
    jax.block_until_ready(as_a_user.get_samples())
    to_answer = time.process_time()

    kernel = NUTS(model)
    starts = [kernel.init(jax.random.PRNGKey(seed), LENGTH, None, (), {}) for seed in SEEDS]

    def advance(state: Any, _: None) -> Any:
        state = kernel.sample(state, (), {})
        return state, (state.z, state.num_steps)

    scan = jax.jit(lambda start: jax.lax.scan(advance, start, length=2 * LENGTH)[1])
    compiled = scan.lower(starts[0]).compile()

    def chain(start: Any) -> Any:
        return jax.block_until_ready(compiled(start))

    for start in starts:
        positions, steps = chain(start)
        values = jax.vmap(kernel.postprocess_fn((), {}))(positions).values()
        draws = np.column_stack([np.asarray(value)[LENGTH:] for value in values])
        yield scores(draws, int(steps.sum()), cpu_seconds(partial(chain, start), 2), to_answer)


def medians(runs: list[Scores]) -> Scores:
    return {key: statistics.median(each[key] for each in runs) for key in runs[0]}


def gains(ours: Scores, peers: list[Scores]) -> Scores:
    """How many times better than the better peer, by each measure."""
    result = {key: ours[key] / max(peer[key] for peer in peers) for key in ours if "answer" not in key}
    result["to answer"] = min(peer["s to answer"] for peer in peers) / ours["s to answer"]
    result["ESS/s, whole process"] = ours["ESS/s to answer"] / max(peer["ESS/s"] for peer in peers)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "data", type=Path, help="a folder with kidiq*/data.json, arK*/data.json, radon_mn.json"
    )
    parser.add_argument(
        "--cache", type=Path, default=MIXWELL.parent / "stan", help="for compiled Stan models"
    )
    parser.add_argument("--numpyro", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    pin_to_one_core()
    chosen = targets(MODELS, arguments.data)
    if arguments.numpyro:
        print(json.dumps(list(numpyro_runs(chosen[arguments.numpyro]))))
        return

    arguments.cache.mkdir(parents=True, exist_ok=True)
    rows: list[list[object]] = []
    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, target in chosen.items():
            ours = medians(list(mixwell_runs(target, Path(folder))))
            peers = {
                "CmdStan": medians(list(cmdstan_runs(target, Path(folder), arguments.cache.resolve()))),
                "NumPyro": medians(
                    json.loads(run(sys.executable, __file__, arguments.data, "--numpyro", name))
                ),
            }
            rows += [[name, tool, *found.values()] for tool, found in {"mixwell": ours, **peers}.items()]
            ratios[name] = gains(ours, list(peers.values()))
    print_table(["target", "tool", *ours], rows)
    keys = list(ratios[name])
    ratios["geometric mean"] = {
        key: statistics.geometric_mean(r[key] for r in ratios.values()) for key in keys
    }
    print("\nTimes better than the better peer:\n")
    print_table(["target", *keys], ([name, *each.values()] for name, each in ratios.items()))


if __name__ == "__main__":
    main()
