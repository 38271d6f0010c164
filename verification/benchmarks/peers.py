"""What the jobs of samplers and formulas share: their files, and the timing of JAX."""

import timing  # isort: skip

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import numpy as np

Array = Any  # of NumPy or JAX
Json = dict[str, Any]
REPLICATES = 32  # of an experiment whose claims are decided at once
RANDOM = np.random.Generator(np.random.SFC64(1))  # NumPy's fastest

jax.config.update("jax_enable_x64", True)


def write(folder: Path, content: Json, name: str = "job") -> Path:
    path = folder / f"{name}.json"
    path.write_text(json.dumps(content, default=np.ndarray.tolist))
    return path


def experiment(run: Json, **more: Any) -> Json:
    """One run, with a measure that reads every draw of x."""
    claim = {"id": "finite", "that": "square", "above": -1e9, "about": "transient"}
    return {
        "title": "A job",
        "runs": {"r": run},
        "measures": {"square": "sum(r.x^2)"},
        "claims": [claim],
    } | more


def experiment_seconds(path: Path) -> float:
    return timing.seconds(lambda: timing.run(timing.MIXWELL, "run", path, "--only", "*", "--threads", "1"))


def jax_seconds(work: Callable[..., Array], *arguments: Array) -> float:
    """Without the compilation."""
    compiled = jax.jit(work).lower(*arguments).compile()
    return timing.seconds(lambda: jax.block_until_ready(compiled(*arguments)))
