"""An SGLD experiment, read from a mapping or a file. docs/sgld.md is the manual."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symbolic.learning.problems.problem_files import load_problem
from symbolic.system.fields import BadProblem, check_keys, items, refuse, shown, whole
from symbolic.training.sgld.model import Floats, Model
from symbolic.training.sgld.models.reading import read_model
from symbolic.training.sgld.settings import positive, real, schedule

MAX_EXAMPLES = 1_000_000
MAX_STEPS = 1_000_000
MAX_RUNS = 100_000_000
MAX_CHAINS = 10_000
MAX_ENTRIES = 50_000_000
"""Of N x T, for the batches of one outer draw, and of chains x N x parameters, for the gradients of one step."""
DEFAULT_RUNS = 400
DEFAULT_CHAINS = 16
SMALL, SMALL_CHAINS = 100, 64
"""While N x parameters is small, more chains cost little, and they shrink the bias of a root."""

_REQUIRED = ("N", "T", "eta", "sigma")
_OPTIONAL = ("K", "theta0", "range", "lipschitz", "runs", "chains", "data", "loss", "model")


@dataclass(frozen=True, eq=False)
class Config:
    """`runs` outer draws of `chains` chains. `eta` and `sigma` have the shape (T,)."""

    N: int
    K: int
    T: int
    eta: Floats
    sigma: Floats
    range: tuple[float, float]
    lipschitz: float | None
    runs: int
    chains: int
    model: Model
    inputs: tuple[Path, ...] = ()
    """The files that the config names."""


def load_config(path: Path, *, allow_code: bool = False, **overrides: object) -> Config:
    """Read JSON or TOML. An override that is not None replaces the key of that name."""
    data = load_problem(path)
    if isinstance(data.get("config"), dict) and "N" not in data:
        data = data["config"]
    data |= {key: value for key, value in overrides.items() if value is not None}
    try:
        return config_from(data, folder=path.parent, allow_code=allow_code)
    except BadProblem as error:
        raise BadProblem(f"{path}: {error}") from error.__cause__


def config_from(data: Mapping[str, Any], *, folder: Path = Path(), allow_code: bool = False) -> Config:
    """Raises `BadProblem` with the key and the cause. Files are named relative to `folder`."""
    if not isinstance(data, Mapping):
        refuse("", f"a config is an object with the keys {', '.join(_REQUIRED)}, and this is {shown(data)}")
    data = {key: value for key, value in data.items() if value is not None or key != "lipschitz"}
    check_keys(data, "", _REQUIRED, _OPTIONAL)
    n, steps = whole(data["N"], "N", 1, MAX_EXAMPLES), whole(data["T"], "T", 1, MAX_STEPS)
    k = whole(data.get("K", n), "K", 1, 10**18)
    if k > n:
        refuse("K", f"a batch of {k} is larger than the training set, N = {n}")
    if n * steps > MAX_ENTRIES:
        refuse("N and T", f"N x T = {n * steps:,} is beyond the limit of {MAX_ENTRIES:,}")
    runs = whole(data.get("runs", DEFAULT_RUNS), "runs", 2, MAX_RUNS)
    sizes = {"N": n, "K": k, "T": steps}
    eta, sigma = schedule(data["eta"], "eta", sizes, zero=True), schedule(data["sigma"], "sigma", sizes, zero=False)
    span = _range(data.get("range", (0, 1)))
    lipschitz = positive(data["lipschitz"], "lipschitz") if "lipschitz" in data else None
    model = read_model(data, folder, allow_code)
    usual = SMALL_CHAINS if n * model.dimension <= SMALL else DEFAULT_CHAINS
    chains = whole(data.get("chains", usual), "chains", 1, MAX_CHAINS)
    if (entries := chains * n * model.dimension) > MAX_ENTRIES:
        cause = f"{chains:,} x {n:,} x {model.dimension:,} = {entries:,} is beyond the limit of {MAX_ENTRIES:,}"
        refuse("chains x N x parameters", cause)
    return Config(n, k, steps, eta, sigma, span, lipschitz, runs, chains, model, _inputs(data, folder))


def _inputs(data: Mapping[str, Any], folder: Path) -> tuple[Path, ...]:
    parts = [part for key in ("data", "model") if isinstance(part := data.get(key), Mapping)]
    names = [part["file"] for part in parts if "file" in part]
    names += [part["code"].rpartition(":")[0] for part in parts if "code" in part]
    return tuple(folder / name for name in names)


def _range(value: object) -> tuple[float, float]:
    ends = items(value, "range", 2, "the least and the greatest loss")
    low, high = real(ends[0], "range[0]"), real(ends[1], "range[1]")
    if not low < high:
        refuse("range", f"the first end, {low:g}, must be below the second, {high:g}")
    return low, high
