"""Fast rates by an information about the bits: bounds linear in the two risks, or on their relative entropy."""

from collections.abc import Iterable

from symbolic.kernel.logic import logic
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ZERO, Term, conjuncts, eq, replace, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.probability import N, kl_conditions, loss, size
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import algebra_at, rearranged
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.cases import after
from symbolic.provers.moves.topics.information.comparing import by_known_numbers, is_flat
from symbolic.provers.moves.topics.settings.setting import Setting, settings_in
from symbolic.provers.scalar.methods.divergence import kl_parts
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms

_RISKS = var("R'"), var("r'")


def _in_risks(setting: Setting, term: Term) -> Term:
    """With a variable for each of the two expected risks, in the means that are linear in them."""
    o, new = setting.outcome, {}
    names = dict(zip(setting.risks(o), _RISKS, strict=True))
    for mean in (atom for atom in atoms(term) if head(atom) == "E" and atom.args[0] is setting.weight):
        if o not in (body := replace(mean.args[1](o), names)).free:
            new[mean] = body
    return replace(term, new)


@move("<=", rank=30, effort=DIRECT)
def by_fast_rate(place: Place, goal: Term, effort: int) -> Theorem | None:
    settings = settings_in([goal]) if loss in goal.free else []
    told = [atom for atom in atoms(goal) if any(head(part) == "I" for part in subterms([atom]))] if settings else []
    if len(settings) != 1 or not settings[0].is_super or len(told) != 1:
        return None
    setting, own = settings[0], (*_RISKS, told[0])
    if not is_flat(gap(goal)) or any(head(part) == "sqrt" for part in subterms(told)):
        return None
    parts = polynomial(_in_risks(setting, gap(goal)), lambda part: any(atom in own for atom in atoms(part)))
    if not {(_RISKS[0],), (told[0],)} <= parts.keys() <= {(), *((atom,) for atom in own)}:
        return None
    o, ring = setting.outcome, Algebra(fact.conclusion for fact in algebra_at(place, goal).facts)
    scale, perfect = parts[(told[0],)] * size(N), eq(setting.mean(o, setting.risks(o)[1]), 0)
    if place.plausible(perfect) and (none := place.prove(perfect, DIRECT)):
        fact = setting.cite(place, "gap/interpolating", none, loss=loss)
    else:
        a, c = ring.tidy(-parts[(_RISKS[0],)] / scale), ring.tidy(parts.get((_RISKS[1],), ZERO) / scale)
        if a is c:
            return None
        fact = setting.cite(place, "gap/fast-rate", loss=loss, a=a, c=c)
    bound = fact.conclusion.args[1]
    if bound.args[0] is not told[0]:
        fact = rewriting.chained(fact, next(slopes(place, bound, 0)).carry(place.require(bound.args[0] <= told[0])))
    return by_known_numbers(place.knowing(fact), goal)


def _halfway(goal: Term) -> tuple[Setting, Term, Term] | None:
    """In a supersample: the expected empirical risk, and its mean with the population risk."""
    settings = settings_in([goal]) if loss in goal.free else []
    if len(settings) != 1 or not (setting := settings[0]).is_super:
        return None
    true, fitted = (setting.mean(setting.outcome, risk) for risk in setting.risks(setting.outcome))
    return setting, fitted, (fitted + true) / 2


def _respelled(place: Place, goal: Term, written: Iterable[Term], halfway: Term, effort: int) -> Theorem | None:
    key = Sums().key
    old = next((t for t in written if t.type == REAL and t is not halfway and key(t) == key(halfway)), None)
    return None if old is None else after(place, goal, algebra(eq(old, halfway)), effort)


@move("or", rank=2)
def halfway_has_a_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    if goal.args[0].op != "<" or not (found := _halfway(goal)):
        return None
    setting, fitted, halfway = found
    if goal in kl_conditions(fitted, halfway):
        return logic(goal, [setting.cite(place, "gap/kl-of-risks", loss=loss)])
    return _respelled(place, goal, goal.args[0].args, halfway, effort)


@move("<=", rank=29, effort=DIRECT)
def by_the_halfway_entropy(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The relative entropy of the empirical risk from the mean of the two risks."""
    (small, large), found = goal.args, _halfway(goal)
    if not found or not (written := [b for _, a, b in kl_parts(small) if a is found[1]]):
        return None
    setting, _, halfway = found
    if halfway not in written:
        return _respelled(place, goal, written, halfway, effort)
    lemma = setting.cite(place, "gap/kl-of-risks", loss=loss)
    bound = logic([*conjuncts(lemma.conclusion)][-1], [lemma])
    if small is not bound.conclusion.args[0]:
        bound = next(slopes(place, size(N) * bound.conclusion.args[0], 1)).carry(bound)
    rest = deepening(place, bound.conclusion.args[1] <= large, effort)
    return rest and rearranged(place, goal, rewriting.chained(bound, rest))
