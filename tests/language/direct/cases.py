"""Whole claims, and what each says in a model."""

import operator
from dataclasses import dataclass, replace
from fractions import Fraction

from tests.language.direct import forms, values
from tests.language.direct.expressions import At, Draw, Expression, Run, built, name
from tests.language.direct.models import DECLARATIONS, DRAWS, Model, Random
from tests.language.direct.settings import MARK, Problem, setting_givens

TOLERANCE = Fraction(1, 10**7)
ANSWERS = {False: "c", True: "Answer"}
"""The name that is given a term's direct value, by whether the term is random."""


@dataclass(frozen=True)
class Expected:
    met: set
    """The right answers to whether the givens hold, with what is taken to be finite."""
    truth: set
    """The right answers to whether the claim holds, if they do. `None` is "no value"."""
    forms: set
    """Those that had a value."""
    infinite: bool


@dataclass(frozen=True)
class Case:
    conclusion: Expression
    givens: tuple
    declarations: tuple
    term: Expression | None = None
    """The claim is that this term is close to the answer."""
    setting: str | None = None
    width: int = 1
    """That of the loss's range."""

    @property
    def given(self):
        return [*self.declarations, *(given.text for given in self.givens if given.text)]

    def __str__(self):
        return " ;; ".join([self.conclusion.text, *self.given])

    def names(self, *roles):
        return set().union(*(part.names(*roles) for part in (self.conclusion, *self.givens)))

    def model(self, rng):
        if self.setting is None:
            return Model(rng)
        problem = Problem(rng, self.setting)
        problem.names["L"] = Fraction(self.width)
        return problem

    def expected(self, rng, model):
        """Also sets the answer in the model: mostly the right one, and sometimes one that is wrong at one outcome."""
        run = Run(model)
        places = [at for at, _ in At(run).outcomes()]
        if self.term is not None:
            found = {at.outcome: self.term(at) or 0 for at in places}
            if max(map(abs, found.values())) > 10**5:
                raise values.Unclear
            answers = dict.fromkeys(model.weights, 77) | {
                o: Fraction(round(x * 10**9), 10**9) for o, x in found.items()
            }
            outcome = rng.choice(places).outcome
            answers[outcome] += rng.random() < 0.1
            model.names[ANSWERS[self.term.random]] = Random(answers) if self.term.random else answers[outcome]
        truths = {self.conclusion(at) for at in places}
        if False in truths and run.valueless and (self.conclusion.random or self.conclusion.level == forms.RELATION):
            truths.add(None)  # false at one place and without a value at another: either verdict is right
        holds = {given(at) for given in self.givens for at in places} <= {True} and not run.infinite
        met = {holds, holds and not run.infinite_aside}
        return Expected(met, truths - {True} or {True}, run.forms, run.infinite)


def containing(draw, form):
    """A number or a condition with this form in it."""
    part = draw.of(form)
    if form.kind in ("number", "condition"):
        return form.kind, part
    if form.kind.startswith("law"):
        return "number", forms.call("TV", [part, draw.simply(form.kind)], values.total_variation)
    if form.kind == "vector":
        return "number", forms.call("dot", [part, draw.simply("vector")], values.dot)
    if form.kind in ("point", "example"):
        return "condition", forms.infix(part, " = ", draw.simply.random(form.kind), forms.RELATION, lambda x, y: x == y)
    other = draw.simply("things")
    body = built(f"{part}; {other}", [part, other], forms.together([part, other]))
    return "number", forms.over_all(draw, "I", body, values.information).inside("entropy")


def drawn_case(rng, forms_by_kind, form, setting=None):
    draw = Draw(rng, forms_by_kind, rng.choice([1, 1, 2] if setting or DRAWS == 1 else [1, 2, 2, 3]))
    kind, part = containing(draw, form)
    term, givens = None, []
    if kind == "number":
        term = part
        if setting and term.random:  # a setting has no random variable that could hold the answer
            term = forms.infix(term, "*", MARK, forms.PRODUCT, operator.mul)
            term = forms.over_all(draw, "E", term, values.mean)
        answer = name(ANSWERS[term.random], random=term.random)
        text = f"abs({term} - {answer}) < {TOLERANCE}"
        part = forms.applied(text, [term, answer], lambda x, y: abs(x - y) < TOLERANCE)
    elif rng.random() < 0.35:
        part, givens = draw.simply("condition"), [part]
    elif rng.random() < 0.15:
        givens = [Draw(rng, forms_by_kind, 1)("condition")]
    if any(given.names("index") - part.names() for given in givens):  # it could be meant for one value or for all
        part, givens = givens[0], []
    case = Case(part, tuple(givens), (), term, setting)
    if setting is None:
        return replace(case, declarations=declarations(rng, case))
    wider = rng.random() < 0.15
    declared = [text for text in ("function g", "distribution P", "distribution Q") if text[-1] in case.names()]
    givens += setting_givens(case.names("index"), wider)
    return replace(case, declarations=(f"setting {setting}", *declared), givens=tuple(givens), width=3 if wider else 1)


def declarations(rng, case):
    names = case.names()
    if rng.random() < 0.5:  # a capital that stands only inside means and entropies needs none
        names -= (case.names("mean") - case.names("bare")) & set(DECLARATIONS["random"].split())
    found = {kind: [text for text in members.split() if text in names] for kind, members in DECLARATIONS.items()}
    return tuple(f"{kind} {', '.join(used)}" for kind, used in found.items() if used)
