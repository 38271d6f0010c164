"""The samplers, as one would write them for speed in JAX and Numba. All store their draws."""

from peers import Array  # isort: skip

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numba
import numpy as np

STEP, LEAPFROGS, RHO, COUPLING = 0.3, 16, 0.8, 0.4
Shape = tuple[int, int, int]  # draws, dimension, chains
Move = Callable[[Array, Array, Array], Array]  # of a state, normal noise, and an exponential for each chain


def log_density(x: Array) -> Array:
    return (-(x**2) / 2 - x**4 / 20).sum(axis=0)


force = jax.grad(lambda x: log_density(x).sum())


def point(x: Array) -> Array:
    return x, log_density(x), force(x)


def choose(accepted: Array, new: Array, old: Array) -> Array:
    return jax.tree.map(lambda a, b: jnp.where(accepted, a, b), new, old)


def random_walk(state: Array, z: Array, threshold: Array) -> Array:
    x = state[0] + STEP * z
    return choose(log_density(x) - state[1] > -threshold, (x, log_density(x), state[2]), state)


def hastings(state: Array, z: Array, threshold: Array) -> Array:
    """An autoregressive proposal, which is reversible for a standard normal."""
    x = RHO * state[0] + (1 - RHO**2) ** 0.5 * z
    ratio = log_density(x) - state[1] + (x**2 - state[0] ** 2).sum(axis=0) / 2
    return choose(ratio > -threshold, (x, log_density(x), state[2]), state)


def hmc(state: Array, p: Array, threshold: Array, leapfrogs: int = LEAPFROGS) -> Array:
    def leap(_: Array, at: Array) -> Array:
        x = at[0] + STEP * at[1]
        return x, at[1] + STEP * force(x)

    x, kicked = jax.lax.fori_loop(0, leapfrogs, leap, (state[0], p + STEP / 2 * state[2]))
    end = point(x)
    gain = end[1] - state[1] + (p**2 - (kicked - STEP / 2 * end[2]) ** 2).sum(axis=0) / 2
    return choose(gain > -threshold, end, state)


def mala(state: Array, z: Array, threshold: Array) -> Array:
    return hmc(state, z, threshold, 1)


def ula(state: Array, z: Array, _: Array) -> Array:
    return state[0] + STEP**2 / 2 * force(state[0]) + STEP * z, *state[1:]


def gibbs(state: Array, z: Array, _: Array) -> Array:
    """Two blocks of correlated pairs."""
    first_noise, second_noise = jnp.split((1 - RHO**2) ** 0.5 * z, 2)
    first = RHO * jnp.split(state[0], 2)[1] + first_noise
    return jnp.concatenate([first, RHO * first + second_noise]), *state[1:]


def jax_chains(move: Move, shape: Shape, key: Array) -> Array:
    def advance(state: Array, noise: Array) -> Array:
        state = move(state, *noise)
        return state, state[0]

    first, second = jax.random.split(key)
    noise = jax.random.normal(first, shape), jax.random.exponential(second, (shape[0], shape[2]))
    return jax.lax.scan(advance, point(jnp.zeros(shape[1:])), noise)[1]


@numba.njit
def numba_walk(random: Array, shape: Shape) -> Array:
    draws = np.empty((shape[2], shape[0], shape[1]))
    proposal = np.empty(shape[1])
    for chain in draws:
        x, density = np.zeros(shape[1]), 0.0
        for t in range(shape[0]):
            new = 0.0
            for i in range(shape[1]):
                proposal[i] = y = x[i] + STEP * random.standard_normal()
                new -= y**2 / 2 + y**4 / 20
            accepted = new - density > -random.standard_exponential()
            density = new if accepted else density
            for i in range(shape[1]):
                chain[t, i] = x[i] = proposal[i] if accepted else x[i]
    return draws


@numba.njit
def numba_ring(random: Array, spins: int, chains: int, steps: int) -> Array:
    """Heat-bath updates of random sites of an Ising ring; it stores the total spin."""
    totals = np.empty((chains, steps))
    for chain in totals:
        s, total = np.ones(spins), float(spins)
        for t in range(steps):
            i = int(random.random() * spins)
            field = s[i - 1] + s[(i + 1) % spins]
            new = 2.0 * (random.random() < 1 / (1 + np.exp(-2 * COUPLING * field))) - 1
            chain[t] = total = total + new - s[i]
            s[i] = new
    return totals


@numba.njit
def density_with(x: Array, i: int, value: float) -> float:
    x[i], total = value, 0.0
    for y in x:
        total -= y**2 / 2 + y**4 / 20
    return total


@numba.njit
def numba_slice(random: Array, shape: Shape) -> Array:
    """With a width of 1. Like any general sampler, it evaluates the whole density at each point."""

    draws = np.empty((shape[2], shape[0], shape[1]))
    for chain in draws:
        x, density = np.zeros(shape[1]), 0.0
        for t in range(shape[0]):
            for i in range(shape[1]):
                start, level = x[i], density - random.standard_exponential()
                left = start - random.random()
                right = left + 1
                while density_with(x, i, left) > level:
                    left -= 1
                while density_with(x, i, right) > level:
                    right += 1
                density = level
                while density <= level:
                    value = left + (right - left) * random.random()
                    density = density_with(x, i, value)
                    left, right = (value, right) if value < start else (left, value)
            chain[t] = x
    return draws
