"""The bounds on gradients, and the upper ends that rest on them, or on none."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, log_expit

import symbolic
from scripts import simulate_sgld_coverage as simulation
from symbolic.numerics.arrays import OPERATORS
from symbolic.training.sgld.config import config_from
from symbolic.training.sgld.formulas import read_formula
from symbolic.training.sgld.sizes import Sizes
from symbolic.training.sgld.slopes.jets import Enclosure, Jet
from symbolic.training.sgld.slopes.spans import ONE, Span
from symbolic.training.sgld.slopes.tails import far_slope
from symbolic.training.sgld.summary import gradient_sizes

STEPS = {"N": 2, "T": 3, "eta": 1, "sigma": 1}
VALUES = {"values": [-1, 3]}
BUMP = math.sqrt(2 / math.e)


def sizes(loss, data=VALUES, **more):
    return gradient_sizes(config_from(STEPS | {"loss": loss, "data": data} | more))


@pytest.mark.parametrize(
    ("loss", "data", "least"),
    [
        ("1/(1+exp(z*theta))", VALUES, [1 / 4, 3 / 4]),
        ("exp(z*theta)/(1+exp(z*theta))", VALUES, [1 / 4, 3 / 4]),
        ("1/(1+2^(z*theta))", {"low": -4, "high": 1}, [math.log(2)]),
        ("erfc(z*theta)/2", VALUES, np.array([1, 3]) / math.sqrt(math.pi)),
        ("1-exp(-(theta-z)^2)", {"std": 5}, [BUMP]),
        ("1-exp(-(theta-z)^2/1e-6)", VALUES, [1000 * BUMP] * 2),
        ("min(1, (theta-z)^2)", VALUES, [2, 2]),
        ("min(1, log(1+exp(-z*theta)))", VALUES, np.array([1, 3]) * (1 - 1 / math.e)),
        ("(theta-z)^2/(1+(theta-z)^2)", VALUES, [3 * math.sqrt(3) / 8] * 2),
        ("z*theta/sqrt(1+(z*theta)^2)", VALUES, [1, 3]),
        ("(theta-z)*exp(-(theta-z)^2)", {"std": 1}, [1]),
        ("(theta-z)^2*exp(-(theta-z)^2)", VALUES, [0.5872] * 2),
        ("(theta-z)*2^(-(theta-z)^2)", VALUES, [1, 1]),
        ("z*tanh(theta)", VALUES, [1, 3]),
        ("tanh(z_3*(theta_1*z_1 + theta_2*z_2))", {"values": [[3, 4, -1], [0, 0, 1]]}, [5, 0]),
        ("tanh(theta) + tanh(1e6*(theta - 1e6))", VALUES, [1e6] * 2),
    ],
)
def test_a_typed_loss_gets_nearly_its_least_bound(loss, data, least):
    found = sizes(loss, data).values
    assert np.all(found >= least) and found == pytest.approx(least, rel=0.03)


@pytest.mark.parametrize("loss", ["(theta-z)^2", "min(1, sqrt(abs(theta-z)))", "tanh(theta_2*tanh(theta_1*z))"])
def test_a_gradient_without_a_bound_gets_none(loss):
    assert sizes(loss) is None
    assert sizes(loss, lipschitz=7).values.tolist() == [7, 7]


def expression(rng, depth):
    if not depth:
        return str(rng.choice(["u", "u", "u", "2", "0.3", "1", "(u-1)"]))
    op = str(rng.choice([*(name for name, row in OPERATORS.items() if row.slopes), "power", "quotient"]))
    a, b = expression(rng, depth - 1), expression(rng, rng.integers(depth))
    special = {
        "neg": f"(-{a})",
        "power": f"({a})^({rng.choice([2, 3, -1, -2, 0.5, 0])})",
        "quotient": f"({a}/({b}+{a}))",
    }
    if op in special:
        return special[op]
    return f"(({a}){op}({b}))" if not op.isalnum() else f"{op}({a}, {b})" if op in ("min", "max") else f"{op}({a})"


def test_enclosures_hold_the_gradients_of_random_formulas():
    rng, checked = np.random.default_rng(0), 0
    ends = np.array([-np.inf, -30, -2, -1, -0.3, 0, 0.01, 0.3, 1, 1.5, 2, 30, np.inf])
    lo, hi = (ends[k] for k in np.triu_indices(len(ends), 1))
    points = np.linspace(lo.clip(-45), hi.clip(None, 45), 9)
    for _ in range(150):
        formula = read_formula(text := expression(rng, 3), "loss")
        given = {at: Jet(Span(lo, hi), ONE) for at, step in enumerate(formula.steps) if step.op == "var"}
        with np.errstate(all="ignore"):
            jet = Enclosure(formula, given)[len(formula.steps) - 1]
            far = far_slope(formula, given)
        value, (slope,) = formula.gradient({"u": points}, ["u"])
        steps = np.abs(np.broadcast_arrays(points, *formula._forward({"u": points})))
        defined = (steps < 1e6).all(axis=0) & np.isfinite(slope)  # Floats lose a slope whose terms are far greater.
        for found, span in ((value, jet.value), (slope, jet.slope), (slope, far)):
            slack = 1e-6 * (1 + np.abs(found))
            with np.errstate(invalid="ignore"):
                assert np.all((span.lo - slack <= found) & (found <= span.hi + slack) | ~defined), text
        checked += (defined & np.isfinite(jet.slope.size)).sum()
    assert checked > 30_000


@pytest.mark.parametrize(
    "model",
    [
        {"name": "linear", "dataset": "iris", "classes": [0, 1]},
        {"name": "linear", "dataset": "iris", "bias": True},
        {"name": "one-hidden-layer", "dataset": "iris", "hidden": 2, "scale": "standard", "bias": True},
    ],
)
def test_a_classifiers_gradients_stay_below_its_bounds(model):
    config = config_from(STEPS | {"model": model, "theta0": {"std": 0.5}})
    bounds, (everyone, _) = gradient_sizes(config).values, config.model.population()
    theta = (
        np.random.default_rng(0).normal(size=(1, 400, config.model.dimension)) * np.geomspace(0.1, 1.5, 400)[:, None]
    )
    shares = np.linalg.norm(config.model.gradients(theta, everyone[None])[0], axis=2) / bounds
    assert (0.1 if "hidden" in model else 0.95) < shares.max() <= 1 + 1e-12


def test_normal_data_give_a_law_of_bounds():
    found = sizes("1/(1+exp(z*theta))", {"mean": 0, "std": 8})
    assert found.p.sum() == pytest.approx(1) and 4 <= found.p @ found.values**2 < 5
    assert 50 <= Sizes.normal(0, 1, 50).p @ Sizes.normal(0, 1, 50).values ** 2 < 53


def test_the_mean_of_g_is_at_most_four_times_the_information():
    noise, odds, x = np.linspace(-9, 9, 721), np.linspace(-12, 12, 25)[:, None], np.geomspace(1e-3, 1e3, 40)
    weights = np.exp(-(noise**2) / 2) / np.exp(-(noise**2) / 2).sum()
    mean_g = information = 0
    for s in (odds, -odds):
        after = (s + x)[..., None] + np.sqrt(2 * x)[:, None] * noise
        mean_g -= expit(s) * np.logaddexp(log_expit(s), log_expit(-s) - x)
        information += expit(s) * (log_expit(after) @ weights - log_expit(s))
    assert np.all((information <= mean_g * (1 + 1e-9)) & (mean_g <= 4 * information))


def test_the_quadrature_gives_known_values():
    assert simulation.true_values(simulation.ONE_STEP)["subset/eq-14"] == pytest.approx(0.07499, abs=1e-5)
    bump = replace(
        simulation.CLIFF,
        eta=(0.25, 2),
        sigma=(0.1, 0.5),
        lipschitz=0.86,
        loss=lambda theta, z: 1 - np.exp(-((theta - z) ** 2)),
        gradient=lambda theta, z: 2 * (theta - z) * np.exp(-((theta - z) ** 2)),
    )
    case = json.loads((Path(__file__).parents[1] / "cases/sgld.jsonl").read_text().splitlines()[1])
    assert simulation.true_values(bump) == pytest.approx(case["values"], abs=1e-3)


@pytest.mark.parametrize("problem", [simulation.ONE_STEP, simulation.TWO_STEPS, simulation.CLIFF], ids=lambda p: p.name)
def test_every_end_holds_when_large_gradients_are_rare(problem):
    truth = simulation.true_values(problem)
    for name, method in simulation.methods(problem).items():
        runs, trials = (40, 1) if "tracker" in name else (400, 3)
        assert all(simulation.covers(method(problem, runs, seed), truth) for seed in range(trials)), name


def test_a_rare_example_costs_little_width():
    found = [symbolic.sgld(simulation.ONE_STEP.config(), seed=seed)["subset/eq-14"] for seed in range(5)]
    assert all(0.05 < at.lo < 0.07499 < at.hi < 0.12 for at in found)


def test_without_a_bound_hi_is_infinite_only_where_it_must_be():
    record = json.loads(json.dumps(simulation.own(simulation.TWO_STEPS, 2000, 0).record(), allow_nan=False))
    his = {name: at["hi"] for name, at in record["quantities"].items() if "hi" in at}
    assert (his.pop("subset/eq-14"), his.pop("subset/eq-39/repaired")) == ("inf", "inf")
    assert max(his.values()) < 0.3 and "No bound on the gradient" in record["notes"][-1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lipschitz": 0.25}, "a gradient has norm 250, above"),
        ({"loss": "z^2*exp(-theta^2)/1e3"}, "outside the declared"),
    ],
)
def test_a_declared_limit_is_held_against_an_example_that_no_run_draws(change, message):
    data = {"values": [-1, 1, 1000], "p": ["1/2", "0.499999999999", "1e-12"]}
    with pytest.raises(ValueError, match=message):
        symbolic.sgld(simulation.TWO_STEPS.config(data=data) | change)
