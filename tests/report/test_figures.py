import math
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import mpmath
import pytest

from symbolic.kernel.replay import SHIPPED
from symbolic.report.figures import curve, figures, mixture_divergence, step_terms
from symbolic.settling.replaying import Result, replay


@pytest.fixture(scope="module")
def crossover():
    return next(replay([SHIPPED / "subset/crossover.json"]))


def unreplayed(id_, verdict):
    return Result(SHIPPED / f"{id_}.json", SimpleNamespace(id=id_, verdict=verdict))


def tips(figure):
    return [title.text for title in ElementTree.fromstring(figure.svg).iter("title")]


def test_the_curves_are_the_two_bounds_and_lie_above_the_exact_divergence(crossover):
    for (x, f), (_, g) in zip(*map(curve, step_terms(crossover.checked.claim.conclusion)), strict=True):
        assert (f, g) == pytest.approx((x / 4, -math.log((1 + math.exp(-x)) / 2)))
        assert mixture_divergence(x) <= min(f, g)


@pytest.mark.parametrize("x", [0.25, 6])
def test_the_divergence_agrees_with_its_definition(x):
    def integrand(z):
        own = mpmath.npdf(z)
        return own * mpmath.log(2 * own / (own + mpmath.npdf(z, math.sqrt(2 * x))))

    assert mixture_divergence(x) == pytest.approx(float(mpmath.quad(integrand, [-12, 0, 3, 12])), abs=1e-9)


def test_a_figure_needs_a_shipped_certificate_that_replayed(crossover, tmp_path):
    (figure,) = figures([crossover])
    assert "2.2079" in figure.caption and tips(figure) == ["f = g = 0.6094"]
    assert figures([crossover]) == [figure]
    (copy := tmp_path / "copy.json").write_bytes(crossover.path.read_bytes() + b" ")
    assert figures([replace(crossover, checked=None), replace(crossover, path=copy)]) == []


def test_the_squared_gap_is_drawn_only_beside_certified_zeros():
    gap = unreplayed("samplewise/construction/n4-d4", "conditional")
    zeros = [unreplayed(f"samplewise/{slug}", "conditional") for slug in ("thm-III.1-b", "sec-IV/vanish")]
    squared, simulated = figures([gap, *zeros])
    assert f">{2005 / 13728:.4f}<" in squared.svg and "3 are conditional" in squared.caption
    assert "samplewise/construction/n4-d4, G2: 0.146 against 0.146052" in tips(simulated)
    assert figures([gap, zeros[0]]) == [simulated]
