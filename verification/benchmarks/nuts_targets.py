"""The seven targets of the NUTS comparison, for mixwell, Stan and NumPyro."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Data = dict[str, Any]

STAN = {
    "normal": "data { int D; } parameters { vector[D] x; } model { x ~ std_normal(); }",
    "scaled": "data { int D; vector[D] s; } parameters { vector[D] x; } model { x ~ normal(0, s); }",
    "schools": """
        data { int J; vector[J] y, sigma; }
        parameters { real mu; real<lower=0> tau; vector[J] z; }
        model {
          mu ~ normal(0, 5); tau ~ cauchy(0, 5); z ~ std_normal(); y ~ normal(mu + tau * z, sigma);
        }""",
    "logistic": """
        data { int N, K; matrix[N, K] X; array[N] int y; }
        parameters { vector[K] b; }
        model { b ~ std_normal(); y ~ bernoulli_logit_glm(X, 0, b); }""",
    "linear": """
        data { int N, K, flat; matrix[N, K] X; vector[N] y; }
        parameters { real a; vector[K] b; real<lower=0> sigma; }
        model {
          if (!flat) { a ~ normal(0, 10); b ~ normal(0, 10); }
          sigma ~ cauchy(0, 2.5);
          y ~ normal_id_glm(X, a, b, sigma);
        }""",
    "grouped": """
        data { int N, J; array[N] int group; matrix[N, 1] X; vector[N] y; }
        parameters { vector[J] z; vector[1] b; real mu; real<lower=0> tau, sigma; }
        model {
          z ~ std_normal(); b ~ normal(0, 10); mu ~ normal(0, 10); tau ~ std_normal(); sigma ~ std_normal();
          y ~ normal_id_glm(X, (mu + tau * z)[group], b, sigma);
        }""",
}


@dataclass
class Target:
    model_file: str  # below experiments/targets
    data: Data  # for that file
    form: str  # the peers' model
    peer_data: Data


def regression(x: Any, y: Any, **more: Any) -> Data:
    matrix = np.column_stack(x).astype(float)
    return {"N": len(y), "K": matrix.shape[1], "X": matrix, "y": np.array(y), **more}


def targets(models: Path, folder: Path) -> dict[str, Target]:
    """`folder` holds three data sets of posteriordb, at any depth."""

    def read(pattern: str) -> Data:
        for path in folder.rglob(pattern):
            return dict(json.loads(path.read_text()))
        raise SystemExit(f"there is no {pattern} below {folder}")

    schools = json.loads((models / "eight-schools.json").read_text())["data"]
    random = np.random.default_rng(0)
    x = random.normal(size=(1000, 25))
    chances = 1 / (1 + np.exp(-x @ random.normal(size=25) / 5))
    logistic = regression(x.T, (random.random(1000) < chances).astype(int))
    kidiq, ark, radon = read("kidiq*/data.json"), read("arK*/data.json"), read("radon_mn.json")
    order, series = ark["K"], ark["y"]
    lags = [series[order - k : -k] for k in range(1, order + 1)]
    return {
        "normal100": Target("benchmarks/normal100.json", {}, "normal", {"D": 100}),
        "illcond1000": Target(
            "benchmarks/illcond1000.json", {}, "scaled", {"D": 1000, "s": np.logspace(-2, 2, 1000)}
        ),
        "schools": Target("eight-schools.json", {}, "schools", schools),
        "logistic": Target("benchmarks/logistic.json", logistic, "logistic", logistic),
        "kidiq": Target(
            "posteriors/kidiq-kidscore_momiq.json",
            kidiq,
            "linear",
            regression([kidiq["mom_iq"]], kidiq["kid_score"], flat=1),
        ),
        "ark": Target("posteriors/arK-arK.json", ark, "linear", regression(lags, series[order:], flat=0)),
        "radon": Target(
            "benchmarks/radon.json",
            radon,
            "grouped",
            regression([radon["floor_measure"]], radon["log_radon"], J=radon["J"], group=radon["county_idx"]),
        ),
    }


def numpyro_model(target: Target) -> Callable[[], None]:
    from numpyro import distributions as law
    from numpyro import sample

    d: Data = {name: np.array(v) if isinstance(v, list) else v for name, v in target.peer_data.items()}

    def normals(name: str, scale: Any, *shape: int) -> Any:
        return sample(name, law.Normal(0.0, scale).expand(shape))

    def flat(name: str, *shape: int) -> Any:
        return sample(name, law.ImproperUniform(law.constraints.real, (), shape))

    def model() -> None:
        if target.form in ("normal", "scaled"):
            normals("x", d.get("s", 1.0), d["D"])
        elif target.form == "schools":
            effects = normals("mu", 5.0) + sample("tau", law.HalfCauchy(5.0)) * normals("z", 1.0, d["J"])
            sample("y", law.Normal(effects, d["sigma"]), obs=d["y"])
        elif target.form == "logistic":
            sample("y", law.Bernoulli(logits=d["X"] @ normals("b", 1.0, d["K"])), obs=d["y"])
        elif target.form == "linear":
            a = flat("a") if d["flat"] else normals("a", 10.0)
            b = flat("b", d["K"]) if d["flat"] else normals("b", 10.0, d["K"])
            sample("y", law.Normal(a + d["X"] @ b, sample("sigma", law.HalfCauchy(2.5))), obs=d["y"])
        else:
            effects = normals("mu", 10.0) + sample("tau", law.HalfNormal(1.0)) * normals("z", 1.0, d["J"])
            means = effects[d["group"] - 1] + normals("b", 10.0) * d["X"][:, 0]
            sample("y", law.Normal(means, sample("sigma", law.HalfNormal(1.0))), obs=d["y"])

    return model
