"""The report's plots. One is drawn only if the shipped certificates that it takes its values from have replayed."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from flint import fmpq

from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import Term, as_term, replace
from symbolic.report.charts import BLUE, GREEN, GREY, ORANGE, RED, Chart
from symbolic.settling.replaying import Result
from symbolic.system.text import counted, listed, natural

Shipped = Mapping[str, Result]
_LARGEST_X, _POINTS_A_UNIT = 6, 12


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    svg: str
    """The only field that is markup."""


def figures(results: Iterable[Result]) -> list[Figure]:
    shipped = {result.checked.id: result for result in results if result.checked and result.ships}
    shipped = {id_: shipped[id_] for id_ in sorted(shipped, key=natural)}
    return [figure for draw in (_squared_gap, _step_bounds, _monte_carlo) if (figure := draw(shipped))]


def _evidence(result: Result, kind: str) -> dict[str, dict[str, str]]:
    return {record["name"]: record for record in (result.unchecked("evidence") or {}).get(kind, [])}


def _holds(shipped: Shipped, id_: str) -> bool:
    return id_ in shipped and shipped[id_].verdict in ("proved", "conditional")


def _squared_gap(shipped: Shipped) -> Figure | None:
    gaps = {}
    for id_, result in shipped.items():
        size = re.fullmatch(r"samplewise/(?:construction|thm-III\.1/g2)/n([0-9]+)-d([0-9]+)", id_)
        if size and _holds(shipped, id_):
            recorded = _evidence(result, "values")
            gaps[int(size[1]), int(size[2])] = id_, float((recorded.get("G2") or recorded["E(R - r_S)^2"])["value"])
    zeros = "samplewise/thm-III.1-b", "samplewise/sec-IV/vanish"
    if not gaps or not all(_holds(shipped, id_) for id_ in zeros):
        return None
    sizes = sorted(gaps)
    chart = Chart((-0.5, len(sizes) - 0.5), (-0.01, 0.2))
    ticks = {float(place): f"n = {n}, d = {d}" for place, (n, d) in enumerate(sizes)}
    chart.axes("n examples of d bits", ticks, "value", (0, 0.05, 0.1, 0.15, 0.2))
    points = [(place, gaps[size][1], gaps[size][0]) for place, size in enumerate(sizes)]
    chart.dots(points, RED, "the expected squared gap", radius=5)
    for x, y, _ in points:
        chart.note((x, y), f"{y:.4f}")
    chart.line([(x, 1 / 16) for x in chart.xs], GREY, "the paper's lower bound on it, 1/16", dashes="5 4")
    chart.dots([(x, 0, zeros[0]) for x in ticks], BLUE, "each I(W; Zᵢ), and the bounds (17), (19), (20)", radius=5)
    title = "The sample-wise terms are 0, and the squared gap is not"
    conditional = [id_ for id_ in (*(gaps[size][0] for size in sizes), *zeros) if shipped[id_].verdict == "conditional"]
    caption = (
        "The partition construction of the sample-wise paper. The squared gaps are the values recorded in"
        f" {listed(gaps[size][0] for size in sizes)}. The zeros are the conclusions of {listed(zeros)}."
    )
    if conditional:
        caption += f" Of these certificates, {len(conditional)} are conditional on counting facts that they name."
    return Figure(title, caption, chart.svg(title))


def mixture_divergence(x: float) -> float:
    """The KL from N(0, 1) to its even mixture with N(sqrt(2x), 1), by the trapezoid rule in floats."""
    shift, step = math.sqrt(2 * x), 1 / 8
    noises = (k * step for k in range(-80, 81))
    total = math.fsum(math.exp(-z * z / 2) * -math.log((1 + math.exp(shift * z - x)) / 2) for z in noises)
    return total * step / math.sqrt(2 * math.pi)


def curve(term: Term) -> list[tuple[float, float]]:
    """A term in one variable, by the kernel's enclosures."""
    (variable,) = term.free
    xs = [fmpq(k, _POINTS_A_UNIT) for k in range(_LARGEST_X * _POINTS_A_UNIT + 1)]
    enclosure = Enclosure(precision=64)
    return [(float(x), float(enclosure.of(replace(expand(term), {variable: as_term(x)}))[0][1])) for x in xs]


def step_terms(conclusion: Term) -> tuple[Term, Term]:
    """f and g, from the first comparison in the claim about their crossing, which is g < f."""
    while conclusion.op != "<":
        conclusion = conclusion.args[0]
    return conclusion.args[1], conclusion.args[0]


def _step_bounds(shipped: Shipped) -> Figure | None:
    result = shipped.get("subset/crossover")
    if not result or not result.checked or result.verdict != "proved":
        return None
    f, g = map(curve, step_terms(result.checked.claim.conclusion))
    recorded = _evidence(result, "values")
    x, y, threshold = (float(recorded[name]["value"]) for name in ("x", "f there", "threshold"))
    chart = Chart((0, _LARGEST_X), (0, 1.5))
    chart.axes("x = η²‖ζ‖² / (2σ²K²)", {k: str(k) for k in range(_LARGEST_X + 1)}, "nats", (0, 0.5, 1, 1.5))
    chart.line(f, BLUE, "f, the summand of (14), from the Gaussian prior")
    chart.line(g, ORANGE, "g, the summand of (16), from the mixture prior", dashes="8 3")
    chart.line([(at, mixture_divergence(at)) for at, _ in f], GREEN, "the exact KL to the mixture prior", dashes="2 3")
    chart.dots([(x, y, f"f = g = {y:.4f}")], "currentColor")
    chart.note((x, y), f"f = g at x = {x:.4f}", anchor="end")
    title = "The two bounds on one SGLD step, and where they cross"
    caption = (
        "One step with the estimate π = 1/2. The curves f and g are the terms of subset/crossover, evaluated by the"
        f" kernel's enclosures, and the crossing is the value recorded there: η‖ζ‖/(σK) = {threshold:.4f}. For the"
        " Gaussian prior, f is the KL itself. The KL to the mixture is a numerical integral, which no certificate"
        " checks."
    )
    return Figure(title, caption, chart.svg(title))


def _monte_carlo(shipped: Shipped) -> Figure | None:
    checks: dict[tuple[float, ...], str] = {}
    confidences = set()
    for id_, result in shipped.items():
        exact = _evidence(result, "values")
        for name, record in _evidence(result, "monte_carlo").items():
            if name in exact:
                numbers = exact[name]["value"], record["low"], record["estimate"], record["high"]
                checks.setdefault(tuple(map(float, numbers)), f"{id_}, {name}")
                confidences.add(float(record["confidence"]))
    if not checks:
        return None
    ordered = sorted(checks)
    chart = Chart((-1, len(ordered)), (-2, 2))
    ticks = {float(place): f"{ordered[place][0]:.3g}" for place in range(0, len(ordered), 1 + len(ordered) // 7)}
    y_name = "distance from the exact value, in half-widths of the interval"
    chart.axes("exact value, in increasing order", ticks, y_name, range(-2, 3))
    chart.line([(x, 0) for x in chart.xs], RED, "the exact value", width=1.2)
    points = []
    for place, key in enumerate(ordered):
        value, low, estimate, high = key
        bottom, middle, top = ((number - value) / ((high - low) / 2) for number in (low, estimate, high))
        chart.line([(place, bottom), (place, top)], GREY, "" if place else "the simulation's interval", width=1.2)
        points.append((place, middle, f"{checks[key]}: {estimate:g} against {value:.6g}"))
    chart.dots(points, BLUE, "the simulation's mean", radius=3)
    inside = sum(low <= value <= high for value, low, _, high in ordered)
    title = "Monte Carlo against the exact values"
    caption = (
        f"{counted(len(ordered), 'distinct simulation')} that the certificates record beside an exact value of the same"
        f" name. The interval, at a confidence of at least {min(confidences):g}, holds that value in {inside} of them."
        " They were run when the certificates were written, and bear on no verdict."
    )
    return Figure(title, caption, chart.svg(title))
