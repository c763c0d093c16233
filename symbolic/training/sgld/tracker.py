"""The SGLD bounds from a user's own training loop. It is quick to import; docs/sgld.md is the manual."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from symbolic.training.results import DEFAULT_CONFIDENCE, Estimates, checked_confidence

if TYPE_CHECKING:
    from symbolic.training.sgld.tracker_run import Chain, Run


class Tracker:
    """Collects runs of SGLD, and gives the bounds of `boundcert sgld`. Raises `ValueError` for bad input.

    The settings are the config keys of the same names. `pairs` is how many of the N pairs are tracked; without it one
    is, and gradients have no axis for the pair.
    """

    def __init__(
        self,
        *,
        N: int,
        T: int,
        eta: Any,
        sigma: Any,
        K: int | None = None,
        range: tuple[float, float] = (0, 1),
        lipschitz: float | None = None,
        pairs: int | None = None,
    ) -> None:
        from symbolic.training.sgld.tracker_inputs import read_setting

        self._setting = read_setting(N, N if K is None else K, T, eta, sigma, range, lipschitz, pairs)
        self._draws: dict[Hashable, list[Chain]] = {}
        self._open: dict[str, Hashable] = {}
        self._too_steep: set[str] = set()
        self._started = 0

    def run(self, draw: object = None) -> "Run":
        """Start a chain. Runs with the same `draw` label share their data and batches; by default a run shares none."""
        from symbolic.training.sgld.tracker_inputs import label
        from symbolic.training.sgld.tracker_run import Run

        name = f"run {self._started + 1}"
        key = object() if draw is None else label(draw, f"{name}: draw")
        name += "" if draw is None else f" (draw {key})"

        def keep(chain: "Chain") -> None:
            if key in self._draws and self._draws[key][0].batches != chain.batches:
                raise ValueError(f"{name}: its batches differ from those of the draw's first run; only the noise may")
            self._draws.setdefault(key, []).append(chain)
            del self._open[name]
            self._too_steep.discard(name)

        self._started += 1
        self._open[name] = key
        return Run(self._setting, name, keep, lambda: self._too_steep.add(name))

    def results(self, confidence: float = DEFAULT_CONFIDENCE) -> Estimates:
        """Estimates and intervals from the runs that have finished. They allow for any outcome of the others."""
        from symbolic.training.sgld.tracker_summary import summarize

        if not self._draws:
            raise ValueError("no run has finished; call finish() after the last step of each run")
        setting = self._setting
        if self._too_steep:  # The runs that finished were merely lucky.
            setting = replace(setting, lipschitz=None)
        unfinished = set(self._open.values())
        return summarize(setting, self._draws, unfinished, checked_confidence(confidence))
