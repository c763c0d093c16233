"""The claim that the kernel gets is the one that was typed.

Claims are drawn at random, form by form, and evaluated in small models: directly, and as the kernel's claim. The two
must agree on whether the givens hold, on whether the conclusion has a value, and on its truth.
"""

import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from symbolic.language.reading import Unreadable, read_as, read_claim
from symbolic.learning.formulas import CATALOGUE
from tests.language.direct.cases import drawn_case
from tests.language.direct.extras import EXTENDED
from tests.language.direct.forms import COMMON
from tests.language.direct.kernel_side import UNDECIDED, evaluable, says
from tests.language.direct.models import DRAWS
from tests.language.direct.settings import STANDARD, SUPERSAMPLE, problem_of_two
from tests.language.direct.values import Unclear

GRAMMARS = {None: EXTENDED, "standard": STANDARD, "supersample": SUPERSAMPLE}
FORMS = {setting: grammar.by_kind() for setting, grammar in GRAMMARS.items()}
SITUATIONS = {
    "universal": r"(?!.*(\| A|\| G|@|H\(|density|markov|; C\)))",
    "infinite": r"KL |chi2|renyi|sup |inf ",
    "no value": r"KL |chi2|renyi|.*\| C\)|Bernoulli|t\*P|density|x/y|log|kl",
}
"""What must be met as well outside the settings, and by which forms."""


def roots():
    """Each form once. Those of any space also occur inside those of the settings, and at their root with more draws."""
    known = set()
    for setting, grammar in GRAMMARS.items():
        for title, form in grammar.forms.items():
            again = DRAWS > 1 or (setting == "standard" and title not in COMMON.forms)
            if form.kind not in ("range", "integer", "position") and (again or title not in known):
                yield pytest.param(setting, form, id=f"{setting or 'declared'}: {title}")
            known.add(title)


def readings(case):
    if case.setting:
        return [read_claim(case.conclusion.text, case.given, scope=CATALOGUE)]
    universal, finite = (read_claim(case.conclusion.text, [*case.given, *more]) for more in ([], ["finite"]))
    if case.declarations or re.search(r"[^E]\[", str(case)):
        assert {n.data for n in universal.integers} == case.names("index"), case
    return [universal] if universal.formulas == finite.formulas else [universal, finite]


def described(case, claim, model):
    return f"{case}\nwas read as {read_as(claim)}\nin {vars(model)}"


def compare(rng, case, form):
    """Yields what each comparison met."""
    claims = [evaluable(claim) for claim in readings(case)]
    for k in range(2 if case.setting else 4):
        expected = case.expected(rng, model := case.model(rng))
        claim = claims[k % len(claims)]
        met, truth = says(claim, model)
        if met == UNDECIDED or (met and truth == UNDECIDED):
            yield UNDECIDED
            continue
        assert met in expected.met, described(case, claim, model)
        assert not met or truth in expected.truth, described(case, claim, model)
        yield "compared"
        if not met:
            yield "infinite" if expected.infinite else "not met"
        elif truth is None:
            yield "no value"
        elif form.name in expected.forms:
            yield from ("value", "finite" if claim.scope == "general" else "universal", truth)


@pytest.mark.parametrize(("setting", "form"), list(roots()))
def test_a_form_means_what_it_says(setting, form, record_property):
    rng, seen = random.Random(f"{setting} {form.name}"), Counter()
    wanted = Counter(value=(2 if setting or form.leaf else 4) * DRAWS)
    wanted.update([True, False] if form.kind == "condition" else [])
    wanted.update(["infinite"] * form.name.startswith("KL(W"))
    wanted.update(name for name, pattern in SITUATIONS.items() if not setting and re.match(pattern, form.name))
    for _ in range(150 * DRAWS):
        try:
            seen.update(compare(rng, drawn_case(rng, FORMS[setting], form, setting), form))
        except Unclear:
            seen["unclear"] += 1
        except Unreadable as error:
            assert "can be read in two ways" in str(error)
            seen["refused"] += 1
        if seen >= wanted:
            break
    record_property("counts", dict(seen))
    assert seen >= wanted, "the form was not compared often enough"


@pytest.mark.parametrize("other", ["Z[2]", "Z[1..1]", "Z[n - 1]"])
def test_the_first_position_cannot_be_mistaken_for_another(other):
    """A claim may take any element for position 1, so its givens must tie that to the other positions that it names."""
    claim = read_claim(f"I(W; Z[1]) <= I(W; {other})", ["setting standard"])
    problem = problem_of_two()
    assert says(claim, problem)[0] is True
    problem.names["i1"] = 2
    assert says(claim, problem)[0] is False


def test_the_direct_evaluation_uses_nothing_of_the_product():
    script = (
        "import sys, tests.language.direct.cases, tests.language.direct.extras; sys.exit('symbolic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3]).returncode == 0
