"""Times the experiment files in kernels/ beside the fastest forms of the same samplers in JAX, on one core.

Both sides draw their random numbers and store their draws. JAX's compilation is left out; mixwell's time is
that of the whole command.
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import timing

# isort: split
import jax
import jax.numpy as jnp

Array = Any
Sampler = Callable[[Array], Array]
KERNELS = Path(__file__).parent / "kernels"
CHAINS, DRAWS = 1024, 4000
DIMENSION, LEAPFROGS = 1024, 32
RHO = 0.9


def random_walk(shape: tuple[int, ...], key: Array) -> Array:
    def advance(x: Array, noise: Array) -> tuple[Array, Array]:
        jump, threshold = noise
        moved = jnp.where((x + jump) ** 2 - x**2 < threshold, x + jump, x)
        return moved, moved

    first, second = jax.random.split(key)
    noise = 2.4 * jax.random.normal(first, shape), -2 * jnp.log(jax.random.uniform(second, shape))
    return jax.lax.scan(advance, jnp.zeros(shape[1:]), noise)[1]


def gibbs(shape: tuple[int, ...], key: Array) -> Array:
    def advance(second: Array, noise: Array) -> tuple[Array, Array]:
        first = RHO * second + noise[0]
        second = RHO * first + noise[1]
        return second, (first, second)

    noise = (1 - RHO**2) ** 0.5 * jax.random.normal(key, (shape[0], 2, *shape[1:]))
    return jax.lax.scan(advance, jnp.zeros(shape[1:]), noise)[1]


def hmc(unroll: int, key: Array) -> Array:
    step = 0.15
    force = jax.grad(lambda x: -(x @ x) / 2)

    def leap(_: Array, point: Array) -> Array:
        x = point[0] + step * point[1]
        return x, point[1] + step * force(x)

    def advance(x: Array, noise: Array) -> tuple[Array, Array]:
        p, threshold = noise
        end, kicked = jax.lax.fori_loop(0, LEAPFROGS, leap, (x, p + step / 2 * force(x)), unroll=unroll)
        last = kicked - step / 2 * force(end)
        moved = jnp.where(end @ end + last @ last - x @ x - p @ p < 2 * threshold, end, x)
        return moved, moved

    keys = jax.random.split(key, 3)
    noise = jax.random.normal(keys[0], (DRAWS, DIMENSION)), jax.random.exponential(keys[1], (DRAWS,))
    return jax.lax.scan(advance, jax.random.normal(keys[2], (DIMENSION,)), noise)[1]


def jax_seconds(sampler: Sampler, generator: str) -> float:
    key = jax.random.key(1, impl=generator)
    compiled = jax.jit(sampler).lower(key).compile()
    return timing.cpu_seconds(lambda: jax.block_until_ready(compiled(key)), 3)


def mixwell(name: str) -> int:
    """Runs one file, and returns the number of replicates that it made."""
    file = KERNELS / f"{name}.json"
    output = timing.run(timing.MIXWELL, "run", file, "--only", "*", "--json", "--threads", "1")
    return int(json.loads(output)["claims"][0]["cases"][0]["replicates"])


def compare(name: str, work: int, forms: dict[str, Sampler]) -> tuple[object, ...]:
    ours = work * mixwell(name) / timing.cpu_seconds(partial(mixwell, name), 3)
    theirs, form = max(
        (work / jax_seconds(sampler, generator), f"{form}, {generator}")
        for form, sampler in forms.items()
        for generator in ("threefry2x32", "rbg")
    )
    return name, ours / 1e6, form, theirs / 1e6, ours / theirs


def kernel_rows() -> Iterator[tuple[object, ...]]:
    shapes = {"one chain": (CHAINS * DRAWS,), f"{CHAINS} chains": (DRAWS, CHAINS)}
    for name, sampler in (("random-walk", random_walk), ("gibbs", gibbs)):
        yield compare(name, CHAINS * DRAWS, {form: partial(sampler, shape) for form, shape in shapes.items()})
    yield compare("hmc", DRAWS * LEAPFROGS, {"loop": partial(hmc, 1)})
    yield compare("hmc", DRAWS * LEAPFROGS, {f"unrolled by {n}": partial(hmc, n) for n in (4, LEAPFROGS)})


def main() -> None:
    timing.pin_to_one_core()
    jax.config.update("jax_enable_x64", True)
    timing.print_table(("kernel", "mixwell, M/s", "JAX's best form", "JAX, M/s", "ratio"), kernel_rows())


if __name__ == "__main__":
    main()
