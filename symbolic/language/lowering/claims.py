"""A whole text: both passes, and the variables and givens that its terms bring with them."""

from typing import NamedTuple

from symbolic.kernel.claims import Claim
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import TRUE, Term, make, subterms, var
from symbolic.kernel.types import REAL, Type
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.lowering.idle import check_idle
from symbolic.language.lowering.members import among_named
from symbolic.language.lowering.names import from_outside
from symbolic.language.lowering.scopes import Scope
from symbolic.language.lowering.surely import asserted
from symbolic.language.lowering.survey import Survey
from symbolic.language.lowering.symbols import FUNCTIONS, RANDOM
from symbolic.language.lowering.table import TABLE
from symbolic.language.syntax.parsing import within_limits
from symbolic.language.syntax.phrases import Phrase, Text


class Reading(NamedTuple):
    """A term with what a claim about it would have. If it is random, the outcome of its space is free in it."""

    term: Term
    variables: tuple[Term, ...]
    given: tuple[Term, ...]
    integers: tuple[Term, ...]
    functions: tuple[Term, ...]
    bound: tuple[Term, ...]
    """As in a claim: the names that the text binds."""


def _pass(survey: Survey, formula: bool, wanted: Type | None) -> tuple[Lowering, Term, list[Term]]:
    lower, text, givens = Lowering(survey, TABLE), survey.text, []
    with within_limits(text.claim.place.source):
        lower.in_conclusion = True
        if formula:
            term = asserted(lower, text.claim, lower.condition(text.claim))
        else:
            term = lower.term(text.claim) if wanted is None else lower.expect(text.claim, wanted)
        lower.in_conclusion = False
    for given in text.givens:
        with within_limits(given.place.source):
            givens.append(asserted(lower, given, lower.condition(given)))
    for name, place in text.integers.items():
        listed = Phrase("name", (), name, place)
        if name not in survey.free and (known := from_outside(lower, listed)) is not None:
            whole = lower.fit(listed, known, REAL)
            givens += [] if lower.is_integer(whole) else [asserted(lower, listed, make("integer", whole))]
    return lower, term, [given for given in givens if given is not TRUE or survey.scope.explicit]


def _passes(survey: Survey, formula: bool, wanted: Type | None = None) -> tuple[Lowering, Term, list[Term]]:
    _pass(survey, formula, wanted)
    survey.conclude()
    return _pass(survey, formula, wanted)


def lowered(phrase: Phrase, scope: Scope, wanted: Type | None = None) -> Term:
    """The term for a phrase by itself, with no regard to what it takes to be finite."""
    return _passes(Survey(Text(phrase, (), {}, {}, {}), scope), False, wanted)[1]


def _own_variables(survey: Survey, scalar: bool) -> dict[Term, list[Term]]:
    """The variables of the text in the order of their names, each with what its kind says about it."""
    text, found = survey.text, {}
    written = {part.value for phrase in (text.claim, *text.givens) for part in phrase.walk() if part.op in NAMES}
    for name in dict.fromkeys([*text.names, *survey.free]):
        symbol = survey.free.get(name)
        if symbol is None and (scalar or not (name in written or name in text.declarations or text.setting)):
            found[var(name)] = [make("integer", var(name))] if name in text.integers else []
        elif symbol is not None and (survey.spatial or symbol.kind not in RANDOM):
            found[survey.variable(symbol)] = survey.known(symbol)
    return found


def _bound(survey: Survey) -> tuple[Term, ...]:
    """Those that are ever bound inside others come later, since the printer names binders from the outside in."""
    symbols = [symbol for symbol in survey.bound.values() if symbol.name not in ("true", "false")]
    deepest = {symbol.name: symbol.depth for symbol in sorted(symbols, key=lambda symbol: symbol.depth)}
    symbols.sort(key=lambda symbol: deepest[symbol.name])
    types = ((symbol, survey.variable(symbol).type) for symbol in symbols)
    return tuple(dict.fromkeys(var(s.name, Type("Integer") if s.integer and t == REAL else t) for s, t in types))


def _reading(text: Text, scope: Scope, formula: bool) -> tuple[Reading, bool]:
    with within_limits(text.claim.place.source):
        survey = Survey(text, scope)
    lower, term, givens = _passes(survey, formula)
    scalar = survey.scalar and not survey.spatial
    with within_limits(text.claim.place.source):
        needs = [] if scope.explicit else [lower.space.closed(need) for need in lower.needs]
        if not scope.explicit:
            check_idle(survey, term, givens)
            givens = [among_named(given, [*givens, term], lower.is_integer) for given in givens]
        own = _own_variables(survey, scalar)
        integers = [x for x, known in own.items() if x.type == REAL and known]
        known = [each for x, formulas in own.items() if x not in integers for each in formulas]
        formulas = [*known, *givens, *needs, term]
        first, assumed = scope.hypotheses(formulas)
        used = [part for part in subterms([*assumed, *formulas]) if part.op == "var" and not part.data.startswith("#")]
        weights = [weight for weight in survey.weights if weight in used]
        outcomes = [space.outcome for space in scope.spaces]
        variables = [x for x in dict.fromkeys([*first, *weights, *own, *used]) if x not in outcomes]
        before = [*assumed, *map(DEFINITIONS["dist"], weights), *known]
        after = [need for need in dict.fromkeys(needs) if need not in (*before, *givens)]
        functions = [survey.variable(symbol) for symbol in survey.free.values() if symbol.kind in FUNCTIONS]
    integers = [x for x in variables if x in integers or x in scope.integers]
    functions = [x for x in variables if x in functions]
    return Reading(
        term, tuple(variables), (*before, *givens, *after), tuple(integers), tuple(functions), _bound(survey)
    ), scalar


def lower_term(text: Text, scope: Scope) -> Reading:
    return _reading(text, scope, False)[0]


def lower_claim(text: Text, scope: Scope) -> Claim:
    reading, scalar = _reading(text, scope, True)
    large = None if text.large is None else var(text.large.value)
    if text.large is not None and large not in reading.variables:
        text.large.refuse("only a number that is a variable of the claim can be large; type its name")
    with within_limits(text.claim.place.source):
        scalar = scalar and all(x.type == REAL for x in reading.variables)
        defined, bound = (None, ()) if scalar else (True, reading.bound)
        return Claim(*reading[:4], large=large, defined=defined, functions=reading.functions, bound=bound)
