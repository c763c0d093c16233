import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from symbolic import Tracker
from symbolic.training.sgld.chains import PairChains
from symbolic.training.sgld.config import config_from
from symbolic.training.sgld.summary import SUMS

SETTING = {"N": 3, "K": 2, "T": 3, "eta": [1, 0.75, 0.5], "sigma": [0.5, 0.4, 0.25], "lipschitz": 0.86}
BY_QUADRATURE = {
    "gap": 0.12168782,
    "total-variation": 0.24642738,
    "subset/eq-14": 0.33329378,
    "subset/eq-15": 1.10204029,
    "subset/eq-16": 0.42112706,
    "subset/cor-2": 0.33329378,
    "subset/cor-2/repaired": 0.33329378,
    "subset/eq-40": 0.812428,
}


def loss(theta, z):
    return 1 - np.exp(-((theta - z) ** 2))


def gradient(theta, z):
    return 2 * (theta - z) * np.exp(-((theta - z) ** 2))


def draw(rng):
    return *rng.choice([-1.0, 1.0], (2, 3), p=[0.4, 0.6]), [rng.permutation(3)[:2] for _ in range(3)]


def train(run, trained, held_out, batches, noise, sigma=SETTING["sigma"], one=False):
    theta = 0.25
    for batch, eta, scale, eps in zip(batches, SETTING["eta"], sigma, noise, strict=True):
        if not one:
            run.step(gradient(theta, trained[batch]), gradient(theta, held_out[batch]), eps, batch)
        elif 0 in batch:
            run.step(gradient(theta, trained[0]), gradient(theta, held_out[0]), eps)
        else:
            run.skip()
        theta += scale * eps - eta * gradient(theta, trained[batch]).mean()
    run.finish(*(loss(theta, z[0] if one else z) for z in (trained, held_out)))


def test_the_same_data_and_noise_give_the_simulators_numbers():
    rng, setting = np.random.default_rng(0), SETTING | {"sigma": [0.1, 0.2, 0.25], "range": (0, 2)}
    model = {"theta0": 0.25, "data": {"values": [-1, 1], "p": ["2/5", "3/5"]}, "loss": "1-exp(-(theta-z)^2)"}
    config, tracker = config_from(setting | model), Tracker(**setting, pairs=3)
    trained, held_out, batches = np.array([1.0, -1, 1]), np.array([-1.0, 1, 1]), np.array([[0, 1], [1, 2], [0, 1]])
    noise, examples = rng.standard_normal((3, 6)), config.model.draw(rng, 50)
    slopes = config.model.gradients(np.zeros((1, 1, 1)), examples[None]).ravel()
    coded = {1: examples[slopes.argmin()], -1: examples[slopes.argmax()]}
    chains = PairChains(
        config, *(np.array([[coded[z] for z in zs]]) for zs in (trained, held_out)), np.full((1, 6, 1), 0.25)
    )
    for t, batch in enumerate(batches):
        chains.step(t, batch[None], noise[t].reshape(1, 6, 1))
    for eps in noise.T:
        train(tracker.run("only"), trained, held_out, batches, eps, setting["sigma"])
    found, roots = tracker.results(), np.sqrt(chains.sums[:, 0].sum(axis=1) / 6).mean(axis=1)
    names = {key: name for name, key in SUMS.items()}
    estimates = [found[names[key]].estimate for key in ("f", "g", "least", "c", "weighted_r2")]
    assert estimates == pytest.approx(roots * [*[2 * math.sqrt(2)] * 4, 0.86 * 2], rel=1e-12)
    assert found["total-variation"].estimate == pytest.approx(2 * chains.total_variation()[0], rel=1e-12)
    assert found.units == 1 and found["subset/eq-39/repaired"].skipped


@pytest.mark.parametrize(
    ("chains", "pairs", "lipschitz"), [(1, 3, 0.86), (2, 3, 0.86), (1, None, 0.86), (2, None, None)]
)
def test_the_intervals_hold_the_true_values(chains, pairs, lipschitz):
    rng, tracker = np.random.default_rng(1), Tracker(**SETTING | {"lipschitz": lipschitz}, pairs=pairs)
    for label in range(200):
        drawn = draw(rng)
        for _ in range(chains):
            train(tracker.run(label), *drawn, rng.standard_normal(3), one=pairs is None)
    found = tracker.results()
    for name, value in BY_QUADRATURE.items():
        if lipschitz or name not in ("subset/eq-15", "subset/eq-40"):
            assert value - 0.3 < found[name].lo <= value <= found[name].hi, name
            assert found[name].hi < value + (0.6 if lipschitz else 0.8) or (name, lipschitz) == ("subset/eq-14", None)
    assert (found["subset/eq-14"].hi == math.inf) == (lipschitz is None)
    assert ("biased low" in str(found)) == (chains == 1)


def small(**changes):
    return Tracker(**{"N": 4, "K": 2, "T": 2, "eta": 1, "sigma": 1, "lipschitz": 9, "pairs": 2} | changes)


def test_layers_lists_and_single_precision_read_like_one_array():
    own, other, noise = np.arange(12.0).reshape(2, 6) / 8, np.ones((2, 6)), np.array([1, -1, 0.5, 0, 2, -0.25])

    def layers(a):
        return [a[..., :4].reshape(*a.shape[:-1], 2, 2), a[..., 4:]]

    def result(form):
        tracker = small()
        run = tracker.run()
        for _ in range(2):
            run.step(form(own), form(other), form(noise))
        run.finish()
        return tracker.results().record()

    forms = layers, np.ndarray.tolist, np.float32, lambda a: dict(zip("ab", layers(a), strict=True))
    assert all(result(form) == result(np.array) for form in forms)
    assert "skipped" in result(np.array)["quantities"]["gap"]


GOOD = {"trained": np.ones((2, 3)), "held_out": np.zeros((2, 3)), "noise": np.array([1, -1, 0.5])}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"trained": [[0, 0, 0], [0, math.nan, 0]]}, r"trained: the entry at \[1, 1\] is nan"),
        ({"trained": [np.ones((2, 3)), None]}, "trained, layer 1: expected an array of real numbers"),
        ({"noise": "123"}, "noise: expected an array of real numbers"),
        ({"noise": np.ones(3) * 1j}, "noise: expected an array of real numbers"),
        ({"noise": np.ones(4)}, "noise has 4 coordinates, but trained has 3"),
        ({"noise": np.ones(3) * 100}, "noise: .* not standard normal"),
        ({"held_out": np.ones((3, 3))}, "held_out: expected one row for each of the 2 indices"),
        ({"held_out": np.ones((2, 3)) * [[1], [6]]}, "held_out: the gradient of pair 1 .* above lipschitz = 9"),
        ({"indices": [1, 1]}, "indices: the index 1 is repeated"),
        ({"indices": [0, 2]}, "indices: the tracked pairs are numbered 0 to 1, not 2"),
        ({"indices": [True, False]}, "indices: expected a list of indices"),
        ({"trained": [1, 1], "held_out": [0, 0], "noise": 1}, "there are 1 coordinates, but earlier steps had 3"),
    ],
)
def test_a_bad_step_is_named_and_changes_nothing(change, message):
    trackers = small(), small()
    for tracker in trackers:
        run = tracker.run()
        run.step(**GOOD)
        if tracker is trackers[0]:
            with pytest.raises(ValueError, match=f"^run 1, step 2: {message}"):
                run.step(**GOOD | change)
        run.step(**GOOD)
        run.finish()
    assert trackers[0].results().record() == trackers[1].results().record()


@pytest.mark.parametrize("change", [{"sigma": 0}, {"K": 5}, {"pairs": 5}, {"eta": [1]}, {"range": (1, 1)}, {"T": 0}])
def test_a_bad_setting_is_named(change):
    with pytest.raises(ValueError, match=f"^{next(iter(change))}"):
        small(**change)


def test_a_run_has_exactly_its_steps_and_its_draws_batches():
    tracker = small()
    first, second = tracker.run(7), tracker.run(7)
    with pytest.raises(ValueError, match="no run has finished"):
        tracker.results()
    with pytest.raises(ValueError, match="only 0 of T = 2 steps"):
        first.finish()
    first.step(**GOOD), first.skip(), second.skip(), second.step(**GOOD)
    with pytest.raises(ValueError, match="step 3: there are only T = 2"):
        first.skip()
    with pytest.raises(ValueError, match=r"held_out: the loss 1\.5 of pair 1 is outside"):
        first.finish([0, 0], [1, 1.5])
    first.finish([0, 0.5], [1, 1])
    with pytest.raises(ValueError, match="has finished"):
        first.finish()
    with pytest.raises(ValueError, match=r"run 2 \(draw 7\): its batches differ"):
        second.finish()
    assert tracker.results()["gap"].estimate == 0.75 and "not finish in 1 of 1 draws" in tracker.results().warnings[0]
    with pytest.raises(ValueError, match="holds at least 2 tracked pairs, not 0"):
        small(K=4).run().skip()


def test_the_example_in_the_manual_runs(capsys):
    page = (Path(__file__).parents[2] / "docs/sgld.md").read_text("utf-8")
    scope = {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1], scope)
    found = scope["tracker"].results()
    assert 0 < found["gap"].estimate < found["subset/eq-14"].hi < 1 and "Statistical" in capsys.readouterr().out


def stepped(trained, held_out, noise, **changes):
    tracker = small(T=1, **changes)
    run = tracker.run()
    run.step(trained, held_out, noise)
    run.finish()
    return tracker.results()["total-variation"].estimate


OWN = {"weight": np.arange(12.0).reshape(2, 2, 3) / 8, "bias": np.array([[1.0, -2], [0, 3]])}
OTHER = {name: np.ones_like(layer) for name, layer in OWN.items()}
NOISE = {"weight": np.array([[1, -1, 0.5], [0, 2, -0.25]]), "bias": np.array([-1.5, 0.75])}


def backward(layers):
    return dict(reversed(layers.items()))


def flat(layers):
    return np.concatenate([layer.ravel() for layer in layers.values()])


def test_layers_meet_by_name_or_in_the_only_order_possible():
    right = stepped(*(list(layers.values()) for layers in (OWN, OTHER, NOISE)))
    for given in (
        (OWN, backward(OTHER), NOISE),
        (OWN, OTHER, backward(NOISE)),
        (OWN, OTHER, list(NOISE.values())),
        (OWN.values(), OTHER.values(), NOISE.values()),
        (OWN, OTHER, list(backward(NOISE).values())),
        (backward(OWN), backward(OTHER), flat(backward(NOISE))),
        (list(OWN.values()), list(OTHER.values()), flat(NOISE)),
        (*(dict(zip((2, 10), layers.values(), strict=True)) for layers in (OWN, OTHER)), flat(NOISE)),
    ):
        assert stepped(*given) == pytest.approx(right, rel=1e-12)
    assert stepped(backward(OWN), backward(OTHER), flat(NOISE)) != pytest.approx(right)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((OWN, OTHER, flat(NOISE)), r"noise has no keys.* order \(weight, bias\) or in the order \(bias, weight\)"),
        ((np.ones((2, 8)), np.zeros((2, 8)), NOISE), "trained has no keys"),
        ((OWN, OTHER, {"w": NOISE["weight"], "b": NOISE["bias"]}), r"noise has the layers \(w, b\), but trained"),
        ((OWN, OTHER, NOISE | {"weight": NOISE["weight"].T}), r"shape \(3, 2\) where trained has \(2, 3\)"),
        ((list(OWN["bias"]), list(OTHER["bias"]), NOISE["bias"]), "each of 2 pairs, or for each of 2 layers"),
    ],
)
def test_an_unclear_layout_is_refused(given, message):
    with pytest.raises(ValueError, match=message):
        stepped(*given)


class Tensor:
    """As PyTorch's: equal by value, and hashed by identity."""

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other.value

    __hash__ = object.__hash__

    def tolist(self):
        return self.value


@dataclass(frozen=True)
class Holder:
    part: object


@pytest.mark.parametrize(
    "form", [Tensor, np.array, np.float32, lambda k: np.array([k, 1]), lambda k: ("a", Tensor(k)), Holder]
)
def test_equal_labels_are_one_draw(form):
    tracker = small(T=1)
    for k in [0, 1, 2] * 3:
        run = tracker.run(form(k))
        run.step(**GOOD)
        run.finish()
    assert tracker.results().units == 3


@pytest.mark.parametrize("label", [object(), (1, object()), Holder(Tensor(1)), math.nan, np.array([math.nan]), {}])
def test_a_label_that_may_differ_from_its_equal_is_refused(label):
    with pytest.raises(ValueError, match="run 1: draw: two equal labels"):
        small().run(label)


def test_runs_that_are_abandoned_by_their_outcome_do_not_bias_the_intervals():
    tracker = Tracker(N=1, T=1, eta=1, sigma=1, lipschitz=1)
    for k in range(400):
        run = tracker.run()
        run.step(0, k % 2, 0.5)
        if k % 2 == 0:
            run.finish(0, 0)
    found = tracker.results()
    assert found["gap"].estimate == 0 and found["gap"].lo < -0.5 < 0.5 < found["gap"].hi
    assert 0.25 < found["subset/eq-14"].hi < math.inf
    with pytest.raises(ValueError, match="above lipschitz"):
        tracker.run().step(0, 50, 0.5)
    assert tracker.results()["subset/eq-14"].hi == math.inf and tracker.results()["subset/eq-40"].skipped
