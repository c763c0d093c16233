"""How nearly an event happens. A probability of 0 or 1 gives a climb no slope, and this does."""

from functools import lru_cache

from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.terms import Term
from symbolic.refuters.models.conditions import Condition, event_of, outcomes_of
from symbolic.refuters.models.elements import FAILURES, is_tie
from symbolic.refuters.models.floats import Code, Env, Points, compiled, word_of
from symbolic.refuters.models.worlds import World


def distance(condition: Condition, world: World, env: Env) -> float | None:
    """From 0 to 1, if the condition bounds a probability that is at the safe end of its range."""
    if condition.relation == "=" or condition.formula.op not in ("<", "<="):
        return None
    for side, safe in zip(condition.formula.args, (0, 1), strict=True):
        if (event := event_of(side)) is not None and is_tie(compiled(side)(world, env), safe):
            try:
                truths = [_truth(event)(world, (outcome, *env)) for outcome in outcomes_of(side)(world, env)]
            except FAILURES:
                return None
            return float(min(map(abs, truths)))
    return None


@lru_cache(maxsize=2**10)
def _truth(formula: Term) -> Code:
    """From -1 to 1, and nearer to 0 the nearer the formula is to changing."""
    op, args = formula.op, formula.args
    if op in ("<", "<="):
        left, right = map(compiled, args)
        return lambda w, env: ((b := right(w, env)) - (a := left(w, env))) / (abs(a) + abs(b) + 0.25)
    if op == "not":
        inner = _truth(args[0])
        return lambda w, env: -inner(w, env)
    if op in ("and", "or", "=>"):
        first, second, pick = _truth(args[0]), _truth(args[1]), min if op == "and" else max
        sign = -1 if op == "=>" else 1
        return lambda w, env: pick(sign * first(w, env), second(w, env))
    if word_of(formula) == "some":
        return _truth(expand(unfolded(formula)))
    if op == "forall" and args[0].op == "fn":
        return _at_worst(args[0])
    plain = compiled(formula)
    return lambda w, env: 1.0 if plain(w, env) else -1.0


def _at_worst(function: Term) -> Code:
    points, body = Points(function, False), _truth(function.args[0])
    return lambda w, env: min([body(w, (x, *env)) for x in points(w, env)], default=1.0)
