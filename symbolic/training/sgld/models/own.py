"""The user's own Python object, with a loss and a gradient."""

import importlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from symbolic.system.fields import BadProblem, refuse, shown, text_of, whole
from symbolic.training.arrays import finite
from symbolic.training.sgld.model import Examples, Floats
from symbolic.training.sgld.models.distributions import (
    MAX_DIMENSION,
    Distribution,
    Finite,
    is_fixed,
    listed,
    mean_loss,
    read_data,
    read_start,
    stated_length,
)
from symbolic.training.sgld.sizes import Sizes

_MAX_SOURCE_BYTES = 10_000_000


@dataclass(frozen=True)
class Code:
    """An object in a module. A file's text travels with it, so a worker needs no copy of the file."""

    module: str
    name: str
    source: str | None


@dataclass(frozen=True, eq=False)
class OwnModel:
    """Calls `loss(theta, z)` and `gradient(theta, z)` once for each pair, or once for all if it is `vectorized`."""

    given: Any
    data: Distribution | None
    start: Distribution

    @property
    def dimension(self) -> int:
        return self.start.dimension

    def draw(self, rng: np.random.Generator, count: int) -> Examples:
        if self.data is not None:
            return self.data.draw(rng, count)
        examples = finite(_run("model.draw", _object(self.given).draw, rng, count), "model.draw")
        if examples.shape[:1] != (count,):
            refuse("model.draw", f"expected {count} examples along the first axis, and found {examples.shape}")
        return examples

    def initial(self, rng: np.random.Generator, count: int) -> Floats:
        return self.start.draw(rng, count)

    def losses(self, theta: Floats, examples: Examples) -> Floats:
        return self._each("loss", theta, examples, ())

    def gradients(self, theta: Floats, examples: Examples) -> Floats:
        return self._each("gradient", theta, examples, (self.dimension,))

    def population_risk(self, theta: Floats) -> Floats | None:
        if not isinstance(self.data, Finite):
            return None
        everyone, width = self.data.values[None], self.dimension + self.data.dimension
        return mean_loss(lambda rows: self.losses(rows[None], everyone)[0], theta, self.data.p, width)

    def population(self) -> tuple[Examples, Floats] | None:
        return listed(self.data)

    def fixed_start(self) -> bool:
        return is_fixed(self.start)

    def gradient_sizes(self, eta: Floats, sigma: Floats) -> Sizes | None:
        return None

    def _each(self, name: str, theta: Floats, examples: Examples, shape: tuple[int, ...]) -> Floats:
        own, place = _object(self.given), f"model.{name}"
        method = getattr(own, name)
        if self.data is not None and self.data.dimension == 1:
            examples = examples[..., 0]
        # np.repeat copies, so the user's code may change its arguments.
        thetas = np.repeat(theta, examples.shape[1], axis=1).reshape(-1, self.dimension)
        zs = np.repeat(examples, theta.shape[1], axis=0).reshape(-1, *examples.shape[2:])
        vectorized = getattr(own, "vectorized", False)
        if vectorized:
            results = _run(place, method, thetas, zs)
        else:
            results = _run(place, lambda: [np.array(method(*pair)) for pair in zip(thetas, zs, strict=True)])
        values, wanted = finite(results, f"the results of {place}"), (len(zs), *shape)
        if [size for size in values.shape if size != 1] != [size for size in wanted if size != 1]:
            cut = 0 if vectorized else 1
            refuse(place, f"expected a result of the shape {wanted[cut:]}, and found {values.shape[cut:]}")
        return values.reshape(*theta.shape[:2], examples.shape[1], *shape).copy()


def read_own_model(given: object, config: Mapping[str, Any], folder: Path) -> OwnModel:
    own = _object(given)
    for name in ("loss", "gradient"):
        if not callable(getattr(own, name, None)):
            refuse("model", f"an object of the type {type(own).__name__} has no method {name}(theta, z)")
    if ("data" in config) == callable(getattr(own, "draw", None)):
        refuse("model", "give the examples in exactly one way: the key data, or a method draw(rng, count)")
    start = config.get("theta0", 0)
    dimension = whole(getattr(own, "dimension", stated_length(start) or 1), "model.dimension", 1, MAX_DIMENSION)
    data = read_data(config["data"], folder) if "data" in config else None
    return OwnModel(given, data, read_start(start, dimension))


def read_code(value: object, folder: Path, allowed: bool) -> Code:
    module, _, name = value.rpartition(":") if isinstance(value, str) else ("", "", "")
    if not module or not name.isidentifier():
        refuse("model.code", f'expected "file.py:Name" or "package.module:Name", and found {shown(value)}')
    if not allowed:
        refuse("model.code", f"this would run the Python code in {shown(module)}; pass --allow-code if you trust it")
    if not module.endswith(".py"):
        return Code(module, name, None)
    return Code(str(folder / module), name, text_of(folder / module, _MAX_SOURCE_BYTES, "model.code"))


def _object(given: object) -> Any:
    return _run("model.code", _load, given) if isinstance(given, Code) else given


@cache
def _load(code: Code) -> Any:
    if code.source is None:
        module = importlib.import_module(code.module)
    else:
        module = ModuleType(f"_boundcert_model_{sha256(repr(code).encode()).hexdigest()[:16]}")
        module.__file__ = code.module
        sys.modules[module.__name__] = module
        exec(compile(code.source, code.module, "exec"), module.__dict__)
    found = getattr(module, code.name)
    return found() if isinstance(found, type) else found


def _run(place: str, function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        raise BadProblem(f"{place}: {type(error).__name__}: {error}") from error
