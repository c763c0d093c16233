"""The means that a setting fixes, in the normal form; the ranges of the risks; and the two weights as one."""

from collections.abc import Iterator

from symbolic.kernel.notation import is_indicator
from symbolic.kernel.reduction import Reducer
from symbolic.kernel.scalar import whole
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, TRUE, Term, eq, fn, fresh, make, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import indicator, pair, total
from symbolic.language.probability import N, dist, size
from symbolic.provers.moves.closing import about, rearranged
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, consequence, head, move, rewrite, source
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.finite import Sum
from symbolic.provers.moves.topics.information.bits import by_cases, unselected
from symbolic.provers.moves.topics.settings.setting import (
    COIN,
    E,
    Setting,
    abstracted,
    positions,
    setting_of,
    settings_in,
    shown,
)
from symbolic.provers.steps import rewriting


def _opened(term: Term) -> tuple[Setting, Term, Term] | None:
    if not (setting := setting_of(term.args[0])):
        return None
    o = fresh("v", setting.outcome.type, [term])
    return setting, o, term.args[1](o)


def _from(term: Term, equation: Theorem) -> Theorem:
    """With this left side, which is the same by algebra, and with truth values worked out on the right."""
    value = equation.conclusion.args[1]
    has_truth = any(part.op in ("not", "if") and part.args[0] in (TRUE, FALSE) for part in subterms([value]))
    return algebra(eq(term, Reducer(())(value) if has_truth else value), equation, unfolding=["selected"])


@rewrite("E", rank=40)
def by_positions(place: Place, term: Term) -> Theorem | None:
    """A sum over the positions goes outside the mean."""
    if not (found := _opened(term)):
        return None
    setting, o, body = found
    factors = next(iter(polynomial(body, lambda part: o in part.free)))
    sums = [k for k, factor in enumerate(factors) if factor.op == "sum" and factor.args[0].type.parts[0] == N]
    if not sums:
        return None
    i = fresh("i", N, [term, o])
    each = product_of(tuple(factor.args[0](i) if k == sums[0] else factor for k, factor in enumerate(factors)))
    return algebra(eq(term, total(i, setting.mean(o, each))))


@rewrite("E")
def over_examples(place: Place, term: Term) -> Theorem | None:
    """A function of one or two examples of the sample, or of one pair."""
    if not (found := _opened(term)) or found[0].weight is not found[0].base:
        return None
    setting, o, body = found
    sample, read = next(setting.families()), positions([body], setting.S(o))
    function = abstracted(body, o, *map(setting.S(o), read)) if 1 <= len(read) <= 2 else None
    if function is not None and len(read) == 1:
        return setting.of_family(place, sample, "one", g=function, i=read[0])
    if function is not None:
        both = setting.of_family(place, sample, "two", G=function, i=read[0], k=read[1])
        apart = shown(place, negation(eq(*read)))
        return rewriting.transitive(both, branch(both.conclusion.args[1], apart)) if apart else both
    for i in positions([body], setting.T(o))[:1] if setting.is_super else ():
        if (function := abstracted(body, o, setting.T(o)(i, FALSE), setting.T(o)(i, TRUE))) is not None:
            return setting.cite(place, "setting/pair-law", G=function, i=i)
    return None


@rewrite("sum")
def one_position(place: Place, term: Term) -> Theorem | None:
    """The count of the positions that equal a given one."""
    if term.args[0].type.parts[0] != N:
        return None
    body = term.args[0](i := fresh("i", N, [term]))
    is_single = is_indicator(body) and body.args[0].op == "=" and body.args[0].args.count(i) == 1
    return algebra(eq(term, 1)) if is_single else None


@rewrite("E")
def over_a_bit(place: Place, term: Term) -> Theorem | None:
    """Without the hypothesis, a bit is fair."""
    if not (found := _opened(term)) or not found[0].is_super:
        return None
    setting, o, body = found
    for i in positions([plain := unselected(body)], setting.J(o))[:1]:
        if (function := abstracted(plain, o, setting.T(o), setting.J(o)(i))) is not None:
            name = "fair-bit" if setting.weight is setting.base else "setting/fair-bit-given"
            return _from(term, setting.cite(place, name, F=function, i=i))
    return None


@rewrite("E")
def over_a_coin(place: Place, term: Term) -> Theorem | None:
    if term.args[0] is not COIN:
        return None
    return _from(term, algebra(eq(term, (term.args[1](FALSE) + term.args[1](TRUE)) / 2)))


@rewrite("E", rank=45)
def over_a_hidden_bit(place: Place, term: Term) -> Theorem | None:
    """Beside the hypothesis too, if its pair is known only by the roles of the two examples."""
    if not (found := _opened(term)) or head(found[0].weight) != "supersample":
        return None
    setting, o, body = found
    for i in positions([body], setting.J(o))[:1] if setting.W(o) in subterms([body]) else ():
        flag, unused = indicator(setting.J(o)(i)), setting.T(o)(i, negation(setting.J(o)(i)))
        factors = next(iter(polynomial(body, lambda part: o in part.free)))
        rest = product_of(tuple(factor for factor in factors if factor is not flag))
        if flag in factors and (function := abstracted(rest, o, setting.S(o), setting.W(o), unused)) is not None:
            return _from(term, setting.cite(place, "setting/hidden-bit", F=function, i=i))
    return None


@rewrite("E")
def by_roles(place: Place, term: Term) -> Theorem | None:
    """Beside the hypothesis, the examples of a pair are the one that is used and a fresh one."""
    if not (found := _opened(term)) or head(found[0].weight) != "supersample":
        return None
    setting, o, body = found
    parts = {*subterms([body])}
    for i in positions([body], setting.T(o)) if setting.W(o) in parts else ():
        two, bit = setting.T(o)(i), setting.J(o)(i)
        used, unused = setting.S(o)(i), two(negation(bit))
        if two(bit) in parts or two(TRUE) in parts or two(FALSE) in parts:
            roles = {two(bit): used, unused: unused}
            no, yes = (
                replace(body, {**roles, two(a): used, two(b): unused}) for a, b in ((FALSE, TRUE), (TRUE, FALSE))
            )
            same = by_cases(eq(body, no if no is yes else make("if", bit, yes, no)), bit)
            return rewriting.congruent(term, {1: rewriting.extensional(o, same)})
        if unused in parts and (function := abstracted(body, o, setting.S(o), setting.W(o), unused)) is not None:
            return setting.cite(place, "setting/ghost", F=function, i=i)
    return None


def on_supersample(place: Place, term: Term) -> Theorem | None:
    """`term = other`, with its means and informations under the standard weight moved to the supersample."""

    def moved(part: Term) -> Theorem | None:
        if head(part) not in ("E", "I") or head(part.args[0]) != "standard":
            return None
        setting = Setting(part.args[0], part.args[0])
        if head(part) == "I":
            return setting.cite(place, "setting/same-information", X=part.args[1], Y=part.args[2])
        s, w = (fresh(name, type_, [part]) for name, type_ in zip("sw", setting.outcome.type.parts, strict=True))
        same = setting.cite(place, "supersample-standard", F=fn(s, fn(w, part.args[1](pair(s, w)))))
        return algebra(eq(part, same.conclusion.args[0]), same)

    def variable(function: Term) -> Term:
        taken.append(fresh("x", function.type.parts[0], [term, *taken]))
        return taken[-1]

    taken = [*place.fixed]
    return rewriting.rewritten(term, moved, variable)


@move("< <= =", rank=32, effort=DIRECT)
def on_one_space(place: Place, goal: Term, effort: int) -> Theorem | None:
    equation = on_supersample(place, goal) if len(settings_in([goal])) > 1 else None
    found = equation and deepening(place, equation.conclusion.args[1], effort)
    return rewriting.transported(found, equation) if found and equation else None


@source("sum")
def range_of_risk(place: Place, term: Term) -> Iterator[Theorem]:
    """A sum with the weights of a law keeps the bounds of its terms, and so does an average over the positions."""
    x, inner = inside = Sum(term.args[0].type.parts[0]).inside(place)
    body = term.args[0](x)
    if body.op == "*" and body.args[0].args[1:] == (x,) and place.known(dist(table := body.args[0].args[0])):
        mean = E(table, fn(x, body.args[1]))
        yield from (algebra(replace(fact.conclusion, {mean: term}), fact) for fact in about(place, mean))
    elif x.type == N and body.op == "@" and x in body.free:
        for fact in about(inner, body):
            formula = fact.conclusion
            if formula.op == "<=" and body in formula.args and x not in formula.args[formula.args[0] is body].free:
                sums = Sum(N).compared(place, inside, fact)
                divided = next(slopes(place, term / size(N), 0)).carry(sums)
                yield from filter(None, [rearranged(place, replace(formula, {body: term / size(N)}), divided)])


def _subgaussian(place: Place, formula: Term) -> Theorem | None:
    """It equals the same under the law of an example, if it is about one example."""
    if not (found := _opened(formula)) or found[0].weight is not found[0].base:
        return None
    setting, o, body = found
    for i in positions([body], setting.S(o))[:1]:
        if (function := abstracted(body, o, setting.S(o)(i))) is not None:
            return setting.of_family(
                place, next(setting.families()), "subgaussian", g=function, i=i, sigma=formula.args[2]
            )
    return None


@consequence("subgaussian")
def of_any_example(place: Place, fact: Theorem) -> Iterator[Theorem]:
    if same := _subgaussian(place, fact.conclusion):
        yield rewriting.transported(fact, rewriting.symmetric(same))


@move("subgaussian", rank=30, effort=DIRECT)
def of_one_example(place: Place, goal: Term, effort: int) -> Theorem | None:
    same = _subgaussian(place, goal)
    return same and rewriting.transported(place.require(same.conclusion.args[1], effort), same)


@move("integer", rank=6)
def whole_size(place: Place, goal: Term, effort: int) -> Theorem | None:
    return whole(goal.args[0], [lemma("size-integer").theorem]) if size(N) in subterms([goal]) else None
