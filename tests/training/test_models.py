import pickle
import re
from pathlib import Path

import numpy as np
import pytest

from symbolic.system.fields import BadProblem
from symbolic.training.sgld.config import config_from

SIZES = {"N": 4, "T": 3, "eta": 1, "sigma": 1, "theta0": {"std": 0.5}}
PAIRS = {"values": [[1, -1], [0.5, 2], [-2, 0.25]], "p": ["1/2", "1/3", "1/6"]}
IRIS = {"dataset": "iris", "scale": "standard"}
MANUAL = Path(__file__).parents[2] / "docs/sgld.md"


class Bump:
    dimension = 2

    def __init__(self, vectorized):
        self.vectorized = vectorized

    def loss(self, theta, z):
        return 1 - np.exp(-((theta - z) ** 2).sum(-1))

    def gradient(self, theta, z):
        theta -= z
        return 2 * theta * np.exp(-(theta**2).sum(-1, keepdims=True))


LOSSES = [
    "1/(1+exp(z_2*(theta_1*z_1 + theta_2)))",
    "min(1, max(0, 1/2 - z_1*theta_1)) + abs(theta_2 - z_2)^3",
    "tanh(theta*z_1) - sinh(theta)/cosh(theta - z_2) + erf(theta)*erfc(-theta) + floor(theta) + ceil(theta)",
    "log(1 + theta_1^2)*sqrt(2 + theta_3^2) + log2(e + (theta_1 - z_1)^2) + (1 + theta_1^2)^(theta_3/pi)",
    r"$\frac{1}{1 + e^{z_1 \theta}}$",
]
MODELS = [
    *({"loss": loss, "data": PAIRS} for loss in LOSSES),
    {"model": {"name": "linear", "classes": [1, 2], "bias": True, **IRIS}},
    {"model": {"name": "linear", **IRIS}},
    {"model": {"name": "one-hidden-layer", "hidden": 3, "bias": True, **IRIS}},
    {"model": {"name": "one-hidden-layer", "hidden": 2, "classes": [2, 0], **IRIS}},
    {"model": Bump(False), "data": PAIRS},
    {"model": Bump(True), "data": PAIRS},
]


def sample(model, draws=2, chains=3, count=5):
    rng = np.random.default_rng(1)
    examples = model.draw(rng, draws * count)
    theta = model.initial(rng, draws * chains).reshape(draws, chains, -1)
    return theta, examples.reshape(draws, count, *examples.shape[1:])


@pytest.mark.parametrize("keys", MODELS)
def test_gradients_match_finite_differences(keys):
    model = config_from(SIZES | keys).model
    theta, examples = sample(model)
    steps = 1e-6 * np.eye(model.dimension)
    slopes = [(model.losses(theta + h, examples) - model.losses(theta - h, examples)) / 2e-6 for h in steps]
    np.testing.assert_allclose(model.gradients(theta, examples), np.stack(slopes, -1), atol=1e-7)


@pytest.mark.parametrize("keys", [*MODELS, {"model": {"name": "gaussian-mean", "mean": [1, 0], "std": [1, 0.5]}}])
def test_the_population_risk_is_the_mean_loss(keys):
    model = config_from(SIZES | keys).model
    theta, examples = sample(model, 1, 2, 2000)
    losses = model.losses(theta, examples)[0]
    assert (abs(model.population_risk(theta[0]) - losses.mean(1)) < 4 * losses.std(1) / 2000**0.5).all()


@pytest.mark.parametrize("keys", [*MODELS[:-2], {"model": "gaussian-mean"}])
def test_configs_pickle(keys):
    config = config_from(SIZES | keys)
    point = sample(config.model)
    assert (pickle.loads(pickle.dumps(config)).model.gradients(*point) == config.model.gradients(*point)).all()


def test_own_objects_agree_with_the_typed_loss():
    typed = config_from(SIZES | {"loss": "1 - exp(-(theta_1 - z_1)^2 - (theta_2 - z_2)^2)", "data": PAIRS}).model
    for vectorized in (False, True):
        own = config_from(SIZES | {"model": Bump(vectorized), "data": PAIRS}).model
        np.testing.assert_allclose(own.gradients(*sample(own)), typed.gradients(*sample(typed)))


def slope(loss, theta):
    model = config_from(SIZES | {"loss": loss, "data": {"values": [1]}}).model
    return model.gradients(np.full((1, 1, 1), float(theta)), np.ones((1, 1, 1))).item()


@pytest.mark.parametrize(
    ("loss", "theta", "expected"),
    [
        ("abs(theta)", 0, 0),
        ("sqrt(theta^2)", 0, 0),
        ("max(0, theta)", 0, 0.5),
        ("min(3*theta, theta)", 0, 2),
        ("sqrt(max(0, theta))", -1, 0),
        ("1/(1+exp(z*theta))", 1000, 0),
        ("min(1, exp(theta))", 1000, 0),
    ],
)
def test_kinks_and_overflow(loss, theta, expected):
    assert slope(loss, theta) == expected


def test_a_loss_outside_its_domain_names_the_point():
    with pytest.raises(BadProblem, match="loss: the value is nan at theta = -2 and z = 1"):
        slope("log(theta)", -2)


def test_a_wrong_shape_from_an_own_object_is_refused():
    own = Bump(False)
    own.gradient = lambda theta, z: 1.0
    model = config_from(SIZES | {"model": own, "data": PAIRS}).model
    with pytest.raises(BadProblem, match=r"model.gradient: expected a result of the shape \(2,\), and found \(\)"):
        model.gradients(*sample(model))


def test_code_runs_only_when_allowed_and_travels_with_the_model(tmp_path):
    source = re.search(r"```python\n(import numpy.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    (tmp_path / "bump.py").write_text(f"{source}\nopen(__file__ + '.ran', 'w').close()\n")
    keys = SIZES | {"model": {"code": "bump.py:Bump"}}
    with pytest.raises(BadProblem, match="--allow-code"):
        config_from(keys, folder=tmp_path)
    assert not (tmp_path / "bump.py.ran").exists()
    sent = pickle.dumps(config_from(keys, folder=tmp_path, allow_code=True).model)
    assert (tmp_path / "bump.py.ran").exists()
    (tmp_path / "bump.py").unlink()
    assert pickle.loads(sent).losses(np.zeros((1, 1, 2)), np.ones((1, 1, 2))).item() == pytest.approx(1 - np.exp(-2))
