"""The published samplers, as one would write them for speed in JAX, Numba and emcee. All store their draws.

Arrays in JAX are [coordinate, chain], and the noise of a whole run is drawn at once.
"""

from peers import Array  # isort: skip

from collections.abc import Callable

import emcee
import jax
import jax.numpy as jnp
import numba
import numpy as np
from sampler_peers import LEAPFROGS, STEP, Shape, choose, force, point

LENGTH, OUTER_KICK = 1.8, 0.1931833275037836
LENGTH_IN_STEPS = round(LENGTH / STEP)
WIDE_STEP, REPLICAS, WIDTH = 0.6, 8, 2.0


def noise(key: Array, shape: tuple[int, ...], warmup: int) -> tuple[Array, Array]:
    """Normals for each coordinate, and an exponential for each chain."""
    first, second = jax.random.split(key)
    count = warmup + shape[0]
    return jax.random.normal(first, (count, *shape[1:])), jax.random.exponential(second, (count, *shape[2:]))


def stored(move: Callable[..., Array], state: Array, inputs: Array) -> Array:
    def advance(state: Array, given: Array) -> Array:
        state = move(state, *given)
        return state, state[0]

    return jax.lax.scan(advance, state, inputs)[1]


def two_stage(state: Array, p: Array, threshold: Array) -> Array:
    def leap(_: Array, at: Array) -> Array:
        x = at[0] + STEP / 2 * at[1]
        kicked = at[1] + (1 - 2 * OUTER_KICK) * STEP * force(x)
        x += STEP / 2 * kicked
        return x, kicked + 2 * OUTER_KICK * STEP * force(x)

    x, kicked = jax.lax.fori_loop(0, LEAPFROGS, leap, (state[0], p + OUTER_KICK * STEP * state[2]))
    end = point(x)
    gain = end[1] - state[1] + (p**2 - (kicked - OUTER_KICK * STEP * end[2]) ** 2).sum(axis=0) / 2
    return choose(gain > -threshold, end, state)


def barker(shape: Shape, key: Array) -> Array:
    def move(state: Array, z: Array, threshold: Array, u: Array) -> Array:
        jump = WIDE_STEP * jnp.where(u < jax.nn.sigmoid(WIDE_STEP * z * state[2]), z, -z)
        end = point(state[0] + jump)
        correction = jax.nn.softplus(-jump * state[2]) - jax.nn.softplus(jump * end[2])
        return choose(end[1] - state[1] + correction.sum(axis=0) > -threshold, end, state)

    first, second = jax.random.split(key)
    return stored(
        move, point(jnp.zeros(shape[1:])), (*noise(first, shape, 0), jax.random.uniform(second, shape))
    )


def unit(u: Array) -> Array:
    return u / jnp.sqrt((u**2).sum(axis=0))


def isokinetic_step(state: Array, u: Array, error: Array) -> Array:
    """Of a point, its direction and the energy error so far."""
    freedom, distance = len(u) - 1, STEP * len(u) ** 0.5

    def turn(u: Array, gradient: Array) -> Array:
        slope = jnp.sqrt((gradient**2).sum(axis=0))
        along, angle = (gradient * u).sum(axis=0) / slope, distance / 2 * slope / freedom
        decay = jnp.exp(-angle)
        norm = (1 + along + (1 - along) * decay**2) / 2
        pull = (1 - decay) * (1 + decay + along * (1 - decay)) / (2 * slope)
        return (decay * u + pull * gradient) / norm, freedom * (angle + jnp.log(norm))

    u, first = turn(u, state[2])
    end = point(state[0] + distance * u)
    u, second = turn(u, end[2])
    return end, u, error + first + second - end[1] + state[1]


def mams(shape: Shape, key: Array) -> Array:
    """The chains share each path's length, so that none waits for another."""

    def move(state: Array, z: Array, threshold: Array, steps: Array) -> Array:
        start = state, unit(z), jnp.zeros(shape[2])
        end, _, error = jax.lax.fori_loop(0, steps, lambda _, at: isokinetic_step(*at), start)
        return choose(error < threshold, end, state)

    first, second = jax.random.split(key)
    steps = jax.random.randint(second, shape[:1], 1, 2 * LENGTH_IN_STEPS)
    return stored(move, point(jnp.ones(shape[1:])), (*noise(first, shape, 0), steps))


def mclmc(shape: Shape, key: Array) -> Array:
    """It stores a draw after each half of a length."""
    deflection = (np.expm1(2 / LENGTH_IN_STEPS) / shape[1]) ** 0.5

    def step(at: Array, z: Array) -> Array:
        end, u, error = isokinetic_step(at[0], at[1], 0)
        return choose(error < 1000, (end, unit(u + deflection * z)), (at[0], unit(z))), None

    def advance(at: Array, zs: Array) -> Array:
        at = jax.lax.scan(step, at, zs)[0]
        return at, at[0][0]

    zs = jax.random.normal(key, (shape[0], LENGTH_IN_STEPS // 2, *shape[1:]))
    return jax.lax.scan(advance, (point(jnp.ones(shape[1:])), unit(zs[-1, -1])), zs)[1]


def chees(shape: Shape, warmup: int, key: Array) -> tuple[Array, Array]:
    """With a fixed step, and Adam on the log of the number of steps. It counts a chain's gradients too."""

    def path(state: Array, p: Array, threshold: Array, steps: Array) -> Array:
        def leap(_: Array, at: Array) -> Array:
            x = at[0] + STEP * at[1]
            return x, at[1] + STEP * force(x)

        x, kicked = jax.lax.fori_loop(0, steps, leap, (state[0], p + STEP / 2 * state[2]))
        end = point(x)
        kicked -= STEP / 2 * end[2]
        gain = end[1] - state[1] + (p**2 - kicked**2).sum(axis=0) / 2
        return choose(gain > -threshold, end, state), x, kicked, gain

    def tune(at: Array, given: Array) -> Array:
        (state, log_steps, squares), (p, threshold, share, t) = at, given
        steps = jnp.ceil(share * jnp.exp(log_steps)).astype(int)
        new, x, speed, gain = path(state, p, threshold, steps)
        before, after = (y - y.mean(axis=1, keepdims=True) for y in (state[0], x))
        slopes = steps * (after**2 - before**2).sum(axis=0) * (after * speed).sum(axis=0)
        slope = (jnp.exp(jnp.minimum(gain, 0)) * slopes).mean()
        squares = 0.95 * squares + 0.05 * slope**2
        return (new, log_steps + 0.025 * slope / jnp.sqrt(squares / (1 - 0.95**t)), squares), steps

    t = np.arange(1, warmup + shape[0] + 1)
    shares = sum((t >> bit & 1) / 2 ** (bit + 1) for bit in range(32))
    inputs = *noise(key, shape, warmup), shares, t
    start = point(jnp.zeros(shape[1:])), 0.0, 0.0
    (state, log_steps, _), spent = jax.lax.scan(tune, start, [each[:warmup] for each in inputs])
    steps = jnp.ceil(inputs[2][warmup:] * jnp.exp(log_steps)).astype(int)
    draws = stored(lambda *given: path(*given)[0], state, (inputs[0][warmup:], inputs[1][warmup:], steps))
    return draws, spent.sum() + steps.sum()


def tempering(shape: Shape, warmup: int, key: Array) -> Array:
    """MALA on a fixed ladder, whose even and odd pairs take turns. Arrays are [coordinate, rung, chain]."""
    beta, rungs = np.linspace(0, 1, REPLICAS)[:, None] ** 2, np.arange(REPLICAS)
    partners = jnp.array([rungs ^ 1, np.clip(((rungs - 1) ^ 1) + 1, 0, REPLICAS - 1)])

    def reference(x: Array) -> Array:
        return -(x**2).sum(axis=0) / (2 * WIDTH**2)

    def pull(state: Array) -> Array:
        return WIDE_STEP / 2 * (beta * state[2] - (1 - beta) * state[0] / WIDTH**2)

    def advance(state: Array, given: Array) -> Array:
        z, threshold, swap_threshold, partner = given
        p = z + pull(state)
        end = point(jnp.where(beta == 0, WIDTH * z, state[0] + WIDE_STEP * p))
        gain = beta * (end[1] - state[1]) + (1 - beta) * (reference(end[0]) - reference(state[0]))
        gain += (z**2 - (p + pull(end)) ** 2).sum(axis=0) / 2
        state = choose((gain > -threshold) | (beta == 0), end, state)
        preference = state[1] - reference(state[0])
        gain = (jnp.asarray(beta)[partner] - beta) * (preference - preference[partner])
        swapped = jax.tree.map(lambda each: each[..., partner, :], state)
        state = choose(gain > -swap_threshold[jnp.minimum(partner, rungs)], swapped, state)
        return state, state[0][:, -1]

    first, second = jax.random.split(key)
    z, thresholds = noise(first, (*shape[:2], REPLICAS, shape[2]), warmup)
    inputs = z, thresholds, jax.random.exponential(second, thresholds.shape), partners[np.arange(len(z)) % 2]
    return jax.lax.scan(advance, point(jnp.zeros(z.shape[1:])), inputs)[1][warmup:]


@numba.njit(fastmath=True)
def fold_into(factor: Array, deviation: Array, kept: float) -> None:
    """Updates a Cholesky factor, whose rows are the columns of the lower triangle."""
    for j in range(len(deviation)):
        column, rest = factor[j, j:], deviation[j:]
        length = np.sqrt(column[0] ** 2 + rest[0] ** 2)
        cosine, sine = column[0] / length, rest[0] / length
        for i in range(len(rest)):
            old = column[i]
            column[i] = kept * (cosine * old + sine * rest[i])
            rest[i] = cosine * rest[i] - sine * old


@numba.njit(fastmath=True)
def adaptive_metropolis(random: Array, shape: Shape, warmup: int) -> Array:
    count, d, chains = shape
    draws, y, deviation = np.empty((chains, count, d)), np.empty(d), np.empty(d)
    for chain in draws:
        x, mean, factor, density = np.zeros(d), np.zeros(d), np.eye(d), 0.0
        step = 2.38 / np.sqrt(d)
        for t in range(-warmup, count):
            for i in range(d):
                y[i] = x[i]
            for j in range(d):
                z, column, rest = step * random.standard_normal(), factor[j, j:], y[j:]
                for i in range(len(rest)):
                    rest[i] += z * column[i]
            new = 0.0
            for i in range(d):
                new -= y[i] ** 2 / 2 + y[i] ** 4 / 20
            gain = new - density
            if gain > -random.standard_exponential():
                x, y, density = y, x, new
            if t >= 0:
                for i in range(d):
                    chain[t, i] = x[i]
                continue
            step *= np.exp((np.exp(min(gain, 0)) - 0.234 - 0.206 / d) / np.sqrt(t + warmup + 10))
            share = 1 / (20 + 5 * d**2 + t + warmup)
            for i in range(d):
                deviation[i] = np.sqrt(share) * (x[i] - mean[i])
                mean[i] += share * (x[i] - mean[i])
            fold_into(factor, deviation, np.sqrt(1 - share))
    return draws.transpose(1, 2, 0)


def stretch(random: Array, shape: Shape) -> Array:
    def density(x: Array) -> Array:
        squares = x * x
        return -(squares * (0.5 + squares / 20)).sum(axis=1)

    sampler = emcee.EnsembleSampler(shape[2], shape[1], density, vectorize=True)
    sampler.random_state = np.random.RandomState(1).get_state()
    sampler.run_mcmc(random.uniform(-2, 2, (shape[2], shape[1])), shape[0])
    return sampler.get_chain().transpose(0, 2, 1)
