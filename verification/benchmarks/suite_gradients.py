"""Times a gradient of NUTS beside NumPyro's, on one core, on the six targets of the suite that have data.

A figure is the CPU time of warm-up and sampling, over their gradients. mixwell is `sample` at its defaults,
from reading the model to the last draw. NumPyro is one chain at its defaults, compiled beforehand, and is
stopped after a few seconds.
"""

import timing  # isort: skip

import argparse
import json
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from numpyro import distributions as law
from numpyro import factor, sample
from numpyro.infer import NUTS
from peers import Array, Json

HEADER = ("Target", "mixwell, µs", "NumPyro, µs", "Times as fast")
LENGTH = 1000
ITERATIONS_A_CALL = 20
PEER_SECONDS = 2


def german_credit(d: Json) -> None:
    standardised = (d["x"] - d["x"].mean(0)) / d["x"].std(0)
    design = np.column_stack([standardised, np.ones(d["N"])])
    width = [design.shape[1]]
    scales = sample("tau", law.Gamma(0.5, 0.5)) * sample("lambda", law.Gamma(0.5, 0.5).expand(width))
    weights = scales * sample("beta", law.Normal().expand(width))
    sample("y", law.Bernoulli(logits=design @ weights), obs=d["y"])


def item_response(d: Json) -> None:
    skill = sample("mu", law.Normal(0.75)) + sample("ability", law.Normal().expand([d["J"]]))
    difficulty = sample("difficulty", law.Normal().expand([d["K"]]))
    sample("y", law.Bernoulli(logits=skill[d["student"] - 1] - difficulty[d["question"] - 1]), obs=d["y"])


def stochastic_volatility(d: Json) -> None:
    s = sample("s", law.GaussianRandomWalk(sample("sigma", law.Exponential(50)), d["T"]))
    sample("y", law.StudentT(sample("nu", law.Exponential(0.1)), 0, jnp.exp(s)), obs=d["y"])


def brownian_motion(d: Json) -> None:
    x = sample("x", law.GaussianRandomWalk(sample("innovation_scale", law.LogNormal(0, 2)), d["T"]))
    sample("y", law.Normal(x[d["t"] - 1], sample("observation_scale", law.LogNormal(0, 2))), obs=d["y"])


def lorenz_bridge(d: Json) -> None:
    u = sample("u", law.ImproperUniform(law.constraints.real, (), (d["T"], 3)))
    a, b, c = u[:-1].T
    drift = jnp.stack([10 * (b - a), a * (28 - c) - b, a * b - 8 * c / 3], 1)
    steps = law.Normal(u[:-1] + d["h"] * drift, np.sqrt(d["h"]) * d["innovation_scale"])
    factor("path", law.Normal().log_prob(u[0]).sum() + steps.log_prob(u[1:]).sum())
    sample("y", law.Normal(u[d["t"] - 1, 0], d["observation_scale"]), obs=d["y"])


def cox_process(d: Json) -> None:
    distance = np.linalg.norm(d["location"][:, None] - d["location"], axis=2)
    r = np.sqrt(3) * distance / (sample("length_scale", law.LogNormal(-1, 1)) + 0.001)
    variance = (sample("amplitude", law.LogNormal(-1, 0.5)) + 0.001) ** 2
    mean = np.full(d["N"], np.log(d["count"] / d["extent"]).mean())
    f = sample("f", law.MultivariateNormal(mean, variance * (1 + r) * jnp.exp(-r) + 1e-6 * np.eye(d["N"])))
    sample("count", law.Poisson(d["extent"] * jnp.exp(f)), obs=d["count"])


MODELS: dict[str, Callable[[Json], None]] = {
    "german-credit": german_credit,
    "item-response": item_response,
    "stochastic-volatility": stochastic_volatility,
    "brownian-motion": brownian_motion,
    "lorenz-bridge": lorenz_bridge,
    "cox-process": cox_process,
}


def our_seconds(name: str, data: Path) -> float:
    model = timing.ROOT / "experiments" / "targets" / "suite" / f"{name}.json"
    found = json.loads(
        timing.run(timing.MIXWELL, "sample", model, "--data", data, "--json", "--threads", "1")
    )
    return float(found["seconds"] / found["gradients"])


def numpyro_seconds(name: str, data: Path) -> float:
    fields = json.loads(data.read_text())
    values = {key: np.array(value) if isinstance(value, list) else value for key, value in fields.items()}
    kernel = NUTS(lambda: MODELS[name](values))
    state = kernel.init(jax.random.key(1), LENGTH, model_args=(), model_kwargs={})

    def advance(before: Array, _: None) -> Array:
        after = kernel.sample(before, (), {})
        return after, after.num_steps

    stretch = jax.jit(lambda now: jax.lax.scan(advance, now, length=ITERATIONS_A_CALL)).lower(state).compile()
    start, gradients = time.process_time(), 0
    for _ in range(2 * LENGTH // ITERATIONS_A_CALL):
        state, steps = stretch(state)
        gradients += int(np.asarray(steps).sum())
        if time.process_time() - start > PEER_SECONDS:
            break
    return (time.process_time() - start) / gradients


def rows(folder: Path) -> Iterator[Sequence[object]]:
    ratios = []
    for name in MODELS:
        ours, theirs = (timer(name, folder / name / "data.json") for timer in (our_seconds, numpyro_seconds))
        ratios.append(theirs / ours)
        yield f"`{name}`", 1e6 * ours, 1e6 * theirs, ratios[-1]
    yield "Geometric mean", "", "", statistics.geometric_mean(ratios)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the suite's data, as `compare --suite` takes it")
    timing.pin_to_one_core()
    timing.print_table(HEADER, rows(parser.parse_args().folder))
