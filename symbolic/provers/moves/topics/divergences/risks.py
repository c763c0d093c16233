"""Bounds that tie the two expected risks to an information. They follow from the one on their relative entropy."""

from symbolic.kernel.logic import logic
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ZERO, Term, conjuncts, eq, fn, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.probability import N, loss, size
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, head, move
from symbolic.provers.moves.topics.divergences import binary
from symbolic.provers.moves.topics.divergences.joining import by_any_of, with_relative_entropy
from symbolic.provers.moves.topics.divergences.offers import Offer, is_hopeful, restored
from symbolic.provers.moves.topics.divergences.reading import closed_parts
from symbolic.provers.moves.topics.information.quantities import I
from symbolic.provers.moves.topics.settings.setting import Setting, settings_in
from symbolic.provers.moves.topics.solving import factored
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained


def _expected(setting: Setting) -> dict[Term, Term]:
    """The mean of each of the two risks."""
    return {risk: setting.mean(setting.outcome, risk) for risk in setting.risks(setting.outcome)}


def _split(setting: Setting, atom: Term) -> Term | None:
    """A mean that is linear in the risks, as the same combination of their means."""
    if head(atom) != "E" or atom.args[0] is not setting.weight:
        return None
    o, means = setting.outcome, _expected(setting)
    value = replace(atom.args[1](o), means)
    return value if o not in value.free and Sums().key(value) == Sums().key(atom) else None


def _is_information(term: Term) -> bool:
    """Or a divergence, or a sum or a mean of such."""
    if head(term) in ("sum", "E") and term.args[-1].op == "fn":
        return _is_information(term.args[-1].args[0])
    return head(term) in ("I", "KL", "finite_KL")


def _at_most(place: Place, setting: Setting, by_examples: Term, told: Term) -> Theorem | None:
    """The sum of what the hypothesis tells about each example is at most the other information."""
    if told.op == "sum":
        return deepening(place, by_examples <= told, SHORT)
    o = setting.outcome
    whole = I(setting.weight, fn(o, setting.W(o)), fn(o, setting.S(o)))
    rest = deepening(place, whole <= told, SHORT)
    return rest and chained(place.require(by_examples <= whole), rest)


def _by_relative_entropy(place: Place, setting: Setting, goal: Term, told: Term) -> Theorem | None:
    lemma = setting.cite(place, "laws/kl-of-risks", loss=loss)
    *conditions, bound = (logic(part, [lemma]) for part in conjuncts(lemma.conclusion))
    average = bound.conclusion.args[1]
    if not (larger := _at_most(place, setting, average.args[0], told)):
        return None
    bound = chained(bound, next(slopes(place, average, 0)).carry(larger))
    inner, above = place.knowing(*conditions).aiming(goal), Offer(bound.conclusion, lambda: bound)
    true, fitted = _expected(setting).values()
    linear = place.attempt(lambda: _by_a_linear_bound(inner, goal, (fitted, true, told), bound))
    return linear or by_any_of(inner, goal, with_relative_entropy(inner, fitted, true, above), DIRECT)


def _by_a_linear_bound(place: Place, goal: Term, own: tuple[Term, Term, Term], bound: Theorem) -> Theorem | None:
    """For a goal that is a combination of the two risks and the information, with no constant."""
    fitted, true, told = own
    parts = tidied(polynomial(gap(goal), lambda part: not {*own}.isdisjoint(atoms(part))))
    if parts.keys() != {(atom,) for atom in own}:
        return None
    scale = factored(place, parts[told,] * size(N))
    factors = factored(place, -parts[fitted,] / scale), factored(place, -parts[true,] / scale)
    offer = binary.linear_bound(place, fitted, true, factors)
    if not is_hopeful(place, offer):
        return None
    inner = place.knowing(place.require(ZERO < scale))
    found = chained(offer.prove(), bound)
    return rearranged(inner, goal, next(slopes(inner, scale * found.conclusion.args[0], 1)).carry(found))


@move("<=", rank=29, effort=DIRECT)
def by_their_relative_entropy(place: Place, goal: Term, effort: int) -> Theorem | None:
    settings = settings_in([goal]) if loss in goal.free else []
    if len(settings) != 1 or (setting := settings[0]).is_super:
        return None
    values = {atom: value for atom in atoms(goal) if (value := _split(setting, atom)) is not None}
    others = [atom for atom in atoms(goal) if atom not in values and atom.op != "var" and atom is not size(N)]
    simple = replace(goal, values)
    told, (true, _) = others or [*filter(_is_information, closed_parts(place))][:1], _expected(setting).values()
    if len(told) != 1 or not _is_information(told[0]) or true not in atoms(simple):
        return None
    found = place.remembered(("by risks", simple), lambda: _by_relative_entropy(place, setting, simple, told[0]))
    return found and restored(found, goal, [algebra(eq(*pair)) for pair in values.items()])
