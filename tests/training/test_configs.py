import re
from pathlib import Path

import numpy as np
import pytest

from symbolic.system.fields import BadProblem
from symbolic.training.sgld.config import config_from, load_config

ROOT = Path(__file__).parents[2]
SIZES = {"N": 4, "T": 3, "eta": "1/2", "sigma": 1}
TYPED = SIZES | {"data": {"values": [-1, 1]}, "loss": "1/(1+exp(z*theta))"}


@pytest.mark.parametrize(
    ("eta", "values"),
    [("1/4", [0.25] * 3), ([1, "1/2", 0], [1, 0.5, 0]), ("6/t", [6, 3, 2]), ("N*2^-floor(t/T)", [4, 4, 2])],
)
def test_schedules(eta, values):
    assert config_from(TYPED | {"eta": eta}).eta.tolist() == values


def test_theta0_may_be_random():
    rng = np.random.default_rng(0)
    normal = config_from(TYPED | {"theta0": {"mean": 3, "std": 2}}).model.initial(rng, 10_000)
    assert (normal.mean(), normal.std()) == pytest.approx((3, 2), abs=0.08)
    uniform = config_from(TYPED | {"theta0": {"low": 1, "high": 2}}).model.initial(rng, 10_000)
    assert (uniform.min(), uniform.max()) == pytest.approx((1, 2), abs=0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"K": 5}, "K: a batch of 5 is larger than the training set, N = 4"),
        ({"sigma": 0}, "sigma: must be positive, and is 0"),
        ({"sigma": [1, -1, 1]}, "sigma[1] (t = 2): must be positive"),
        ({"sigma": "1 - t/T"}, "sigma at t = 3: must be positive"),
        ({"sigma": 1e-200}, "sigma: 1e-200 is beyond"),
        ({"eta": "1/(t-1)"}, "eta at t = 1: inf is not a finite number"),
        ({"eta": float("nan")}, "eta: nan is not a finite number"),
        ({"eta": "NaN"}, "eta: 'NaN' is not a finite number"),
        ({"eta": "0,5"}, "use a decimal point"),
        ({"eta": [1, 2]}, "eta: expected 3 entries"),
        ({"eta": "1/s"}, "eta: unknown variable 's'"),
        ({"sigm": 1}, "unknown key 'sigm'; did you mean 'sigma'?"),
        ({"N": 10**12}, "N: 1000000000000 is beyond the limit"),
        ({"N": 10**6, "T": 10**6}, "N and T: "),
        ({"N": 10**6, "chains": 1000}, "chains x N x parameters: "),
        ({"range": [1, 0]}, "range: the first end"),
        ({"lipschitz": -1}, "lipschitz: must be positive"),
        ({"theta0": None}, "theta0: expected a number"),
        ({"theta0": [0, 0]}, "theta0: expected 1 entry"),
        ({"theta0": {"std": -1}}, "theta0.std: "),
        ({"data": {"values": [[1, 2], 3]}}, "data.values[1]: expected 2 entries"),
        ({"data": {"values": [1, 2], "p": [0.5, 0.4]}}, "data.p: the probabilities sum to 9/10"),
        ({"data": {"values": [[1, 2]]}}, "type z_1 to z_2, not z"),
        ({"data": {"file": "absent.csv"}}, "absent.csv: the file cannot be read"),
        ({"loss": "theta*z_2"}, "ends at z_1"),
        ({"loss": "thetta*z"}, "did you mean 'theta'?"),
        ({"loss": "theta_0*z"}, "indices run from 1"),
        ({"loss": "theta*theta_2"}, "both alone and with an index"),
        ({"loss": "z"}, "theta does not occur"),
        ({"loss": "theta +"}, "loss, column 7, at `+`: the text ends too early"),
        ({"loss": "theta < z"}, "loss: type an expression alone"),
        ({"loss": "factorial(theta)"}, "cannot be used here"),
        ({"loss": "__import__('os').getcwd()"}, "loss, column"),
        ({"model": "linear"}, "loss: the model has its own"),
    ],
)
def test_bad_keys(change, message):
    with pytest.raises(BadProblem, match=re.escape(message)):
        config_from(TYPED | change)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("linaer", "did you mean 'linear'?"),
        ("linear", "give either dataset"),
        ({"name": "linear", "dataset": "digit"}, "did you mean 'digits'?"),
        ({"name": "linear", "dataset": "iris", "classes": [0, 7]}, "model.classes[1]: no example has the label 7"),
        ({"name": "linear", "dataset": "iris", "classes": [0]}, "needs 2 to 100 classes"),
        ({"name": "one-hidden-layer", "dataset": "iris", "hidden": 10**6}, "parameters are beyond the limit"),
        ({"name": "gaussian-mean", "mean": [0, 0], "std": [1]}, "model.std: expected 2 entries"),
        (object(), "has no method loss"),
    ],
)
def test_bad_models(model, message):
    with pytest.raises(BadProblem, match=re.escape(message)):
        config_from(SIZES | {"model": model})


def test_csv_and_npz_give_the_same_classifier(tmp_path):
    (tmp_path / "d.csv").write_text("Beetles\n\n;a;b;kind\n0;0,5;2;x\n1;1;4;y\n")
    np.savez(tmp_path / "d.npz", X=[[0.5, 2], [1, 4]], y=["x", "y"])
    for name in ("d.csv", "d.npz"):
        model = config_from(SIZES | {"model": {"name": "linear", "file": name}}, folder=tmp_path).model
        assert model.signed.tolist() == [[-0.5, -2], [1, 4]]
    np.savez(tmp_path / "d.npz", X=[[0.5, 2], [1, 4]], y=[0, 1, 1])
    with pytest.raises(BadProblem, match=r"y: expected the shape \(2,\)"):
        config_from(SIZES | {"model": {"name": "linear", "file": "d.npz"}}, folder=tmp_path)


def test_two_spellings_of_a_label_are_not_taken_for_two_classes(tmp_path):
    (tmp_path / "d.csv").write_text("a,kind\n1,moth\n2,fly\n3,Moth\n")
    with pytest.raises(BadProblem, match="line 4, column 'kind': 'Moth' and 'moth' may be one class"):
        config_from(SIZES | {"model": {"name": "linear", "file": "d.csv"}}, folder=tmp_path)


def test_the_digits_example_is_the_reference_population():
    signed = load_config(ROOT / "examples/digits.toml").model.signed
    assert signed.shape == (357, 64)
    assert np.linalg.norm(signed, axis=1).max() / 4 == pytest.approx(1.1503, abs=1e-4)


def test_the_configs_of_the_manual_load(tmp_path):
    dimensions = []
    for text in re.findall(r"```toml\n(.*?)```", (ROOT / "docs/sgld.md").read_text(), re.DOTALL):
        (tmp_path / "c.toml").write_text(text)
        dimensions.append(load_config(tmp_path / "c.toml").model.dimension)
    assert dimensions == [1, 5 * 4 + 5 * 3]
