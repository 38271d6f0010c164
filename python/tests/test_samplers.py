"""Samplers that are written in NumPy."""

import functools
import traceback
from typing import Any

import numpy as np
import pytest
from support import AWKWARD, NORMAL, QUICK, WITH_DATA, Broken, TooWide
from walk import Walk

import mixwell as mw

SMALL: dict[str, Any] = {"targets": ["isotropic-normal"], "budget": 100, "warmup": 0}


def test_a_correct_sampler_passes_and_a_wrong_one_fails() -> None:
    mw.assert_correct(Walk, targets=AWKWARD, **QUICK)
    assert not mw.test_sampler(TooWide, targets=AWKWARD, **QUICK)
    with pytest.raises(AssertionError, match="does not keep the target"):
        mw.assert_correct(TooWide, targets=NORMAL, **QUICK)


def test_a_sampler_that_does_not_move_is_not_asserted_correct() -> None:
    with pytest.raises(AssertionError, match="INCONCLUSIVE"):
        mw.assert_correct(functools.partial(Walk, scale=0), targets=NORMAL, **QUICK)


def test_each_chain_is_given_its_own_simulated_data() -> None:
    class OneAtATime(Walk):
        def step(self, x: Any) -> Any:
            return x + self.target.log_density(x[:1])

    assert mw.test_sampler(Walk, targets=WITH_DATA, data={"y": [1]}, **QUICK)
    with pytest.raises(mw.Error, match="a density of its own"):
        mw.test_sampler(OneAtATime, targets=WITH_DATA, data={"y": [1]}, **QUICK)


def test_the_seed_decides_the_draws_whatever_the_threads() -> None:
    one, two, other = (
        mw.test_sampler(Walk, targets=NORMAL, seed=seed, threads=threads, **QUICK).to_dict()
        for seed, threads in [(3, 1), (3, 2), (4, 1)]
    )
    assert one == two
    assert one["claims"] != other["claims"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", range(12))
def test_the_target_takes_any_points_in_any_layout_and_charges_each(seed: int) -> None:
    rng = np.random.default_rng(seed)
    dimension, chains = int(rng.integers(1, 6)), int(rng.integers(1, 6))
    leading = [(), (0,), (chains,), (int(rng.integers(1, 200)),), (3, 5), (chains,)][seed % 6]
    points = rng.normal(size=(*leading, 2 * dimension))[..., ::-2]
    points = [points, np.asarray(points, order="F"), np.asarray(points, order="C")][seed // 2 % 3]

    class Asks(Walk):
        def step(self, x: Any) -> Any:
            value, gradient = self.target.gradient(points)
            np.testing.assert_allclose(value, -(points**4).sum(axis=-1))
            np.testing.assert_allclose(gradient, -4 * points**3)
            np.testing.assert_allclose(self.target.log_density(points), value)
            return x

    model = {"parameters": {"x": f"real[{dimension}]"}, "log_density": "-x^4"}
    fit = mw.sample(model, sampler=Asks, chains=chains, warmup=2, draws=5)
    assert fit.to_dict()["gradients"] == 7 * points.size // dimension


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_order_of_calls_and_that_arrays_are_the_samplers_to_keep() -> None:
    calls, given = [], []

    class Counts(Walk):
        def restart(self, x: Any) -> None:
            calls.append("restart")

        def warm_up(self, x: Any) -> Any:
            calls.append("warm_up")
            return x + 1

        def step(self, x: Any) -> Any:
            calls.append("step")
            given.append(x)
            return x + 1

    fit = mw.sample(NORMAL, sampler=Counts, chains=3, warmup=2, draws=4, start={"x": 10})
    assert calls == ["restart"] + 2 * ["warm_up"] + 4 * ["step"]
    assert np.array(given).tolist() == [[[value]] * 3 for value in (12, 13, 14, 15)]
    assert fit["x"].tolist() == [[13, 14, 15, 16]] * 3


def test_a_sampler_that_counts_its_own_warm_up_gets_all_of_it() -> None:
    class WrongAtFirst(TooWide):
        steps = 0

        def step(self, x: Any) -> Any:
            self.steps += 1
            return TooWide.step(self, x) if self.steps <= 100 else Walk.step(self, x)

    assert mw.test_sampler(WrongAtFirst, targets=NORMAL, tolerance=0.05, warmup=100)
    assert not mw.test_sampler(WrongAtFirst, targets=NORMAL, tolerance=0.05, warmup=20)


def test_a_fault_that_builds_up_in_the_state_is_found() -> None:
    class Tires(Walk):
        def restart(self, x: Any) -> None:
            self.count = 0

        def step(self, x: Any) -> Any:
            self.count += 1
            return super().step(x) * (1.2 if self.count > 100 else 1)

    assert mw.test_sampler(Tires, targets=NORMAL, **QUICK).to_dict()["outcome"] == "failed"


class Spread(Walk):
    """Its step depends on the chain's own position, by less the more chains there are."""

    def step(self, x: Any) -> Any:
        self.scale = 2 * x.std(axis=0)
        return super().step(x)


class Learns(Walk):
    """It never stops following the share of its chains that have moved."""

    def step(self, x: Any) -> Any:
        y = super().step(x)
        self.scale = 0.3 + 12 * np.mean(y != x) ** 3
        return y


class Halves(Walk):
    """It is correct: one half takes its step from the other, which stands still."""

    def step(self, x: Any) -> Any:
        assert len(x) >= 6
        moves = self.rng.permutation(len(x)) < len(x) // 2
        self.scale = 2 * x[~moves].std(axis=0) + 0.5
        return np.where(moves[:, None], super().step(x), x)


@pytest.mark.parametrize("sampler", [Spread, type("Declared", (Spread,), {"population": True})])
def test_a_fault_that_shrinks_with_the_number_of_chains_is_found(sampler: Any) -> None:
    verdict = mw.test_sampler(sampler, NORMAL, tolerance=0.05)
    assert "FAILS: it does not keep the target with 4 chains" in str(verdict)


def test_chains_that_affect_one_another_may_pass_and_may_refuse_to_be_few() -> None:
    verdict = mw.test_sampler(Halves, NORMAL, tolerance=0.04, warmup=0)
    assert verdict.passed
    assert "also with 6 chains to within 0.04 sd" in str(verdict)


def test_a_sampler_may_refuse_all_but_the_widest_batch() -> None:
    class Wide(Walk):
        population = True

        def step(self, x: Any) -> Any:
            assert len(x) >= 2 * x.shape[1]
            return self.rng.normal(size=x.shape)

    space = {"parameters": {"x": "real[10]"}, "log_density": "x ~ normal(0, 1)"}
    mw.assert_correct(Wide, space, **QUICK)


def test_independent_chains_are_tested_when_few_on_one_target_only() -> None:
    targets = [NORMAL, {"parameters": {"x": "real"}, "log_density": "x ~ normal(1, 2)"}]
    assert str(mw.test_sampler(Walk, targets, **QUICK)).count("with 4 chains") == 1
    assert str(mw.test_sampler(Learns, targets, **QUICK)).count("with 4 chains") == 2


def test_chains_that_only_take_turns_at_the_random_numbers_get_a_coarser_test_when_few() -> None:
    class TakesTurns(Walk):
        def step(self, x: Any) -> Any:
            self.rng.random(np.count_nonzero(x > 0))
            return super().step(x)

    assert "4 chains to within 0.05 sd" in str(mw.test_sampler(TakesTurns, NORMAL, tolerance=0.04))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_population_gets_the_chains_that_it_needs() -> None:
    stated = type("Stated", (Halves,), {"least_chains": staticmethod(lambda dimension: dimension + 7)})
    assert "also with 8 chains" in str(mw.test_sampler(stated, NORMAL, **QUICK))
    assert mw.sample(NORMAL, stated, warmup=0, draws=4)["x"].shape == (16, 4)
    with pytest.raises(mw.Error, match="at least 8 chains, not 6"):
        mw.sample(NORMAL, stated, chains=6)
    space = {"parameters": {"x": "real[9]"}, "log_density": "x ~ normal(0, 1)"}
    unstated = type("Unstated", (Halves,), {"population": True})
    assert mw.sample(space, unstated, warmup=0, draws=4)["x"].shape == (20, 4, 9)


def test_an_exception_keeps_its_traceback() -> None:
    for call in (lambda: mw.test_sampler(Broken), lambda: mw.sample(NORMAL, sampler=Broken)):
        with pytest.raises(ZeroDivisionError) as raised:
            call()
        assert traceback.extract_tb(raised.value.__traceback__)[-1].line == "return x * (1 // 0)"


def test_in_a_comparison_an_exception_takes_no_other_sampler_with_it() -> None:
    with pytest.warns(RuntimeWarning, match="1 // 0"):
        result = mw.compare([Broken, "mala:step=0.3"], **SMALL)
    assert not result.passed
    assert isinstance(result.errors[0], ZeroDivisionError)
    assert "ZeroDivisionError" in str(result)
    with pytest.raises(ZeroDivisionError):
        mw.compare([Broken], **SMALL)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (lambda x: x[:, 0], r"Odd.step returned the shape \(4,\).*\(4, 1\)"),
        (lambda x: None, "Odd.step returned None"),
        (lambda x: (x, 0.5), "Odd.step returned a tuple"),
        (lambda x: x * np.nan, r"Odd.step returned NaN at x\[0, 0\]"),
    ],
)
def test_a_wrong_result_is_named(step: Any, words: str) -> None:
    with pytest.raises(mw.Error, match=words):
        mw.sample(NORMAL, sampler=type("Odd", (Walk,), {"step": staticmethod(step)}))


def test_nan_is_a_finding_of_the_test() -> None:
    odd = type("Odd", (Walk,), {"step": staticmethod(lambda x: x * np.nan)})
    assert mw.test_sampler(odd, targets=NORMAL, **QUICK).to_dict()["targets"][0]["outcome"] == "not finite"


def test_a_target_that_outlives_its_run_refuses() -> None:
    targets = []

    def make(target: mw.BatchTarget, rng: np.random.Generator) -> Walk:
        targets.append(target)
        return Walk(target, rng)

    mw.sample(NORMAL, sampler=make, draws=4000)
    with pytest.raises(mw.Error, match="only while"):
        targets[0].log_density(np.zeros((4, 1)))


def test_the_targets_may_follow_the_sampler_with_no_keyword() -> None:
    mw.assert_correct(Walk, NORMAL, **QUICK)
    assert not mw.test_sampler(TooWide, [NORMAL, AWKWARD], **QUICK)
