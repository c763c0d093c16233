"""Laws, and how two of them compare. A law is its mean."""

from collections.abc import Sequence

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ZERO, Term, eq, fn, fresh
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import VECTOR, WORDS
from symbolic.language.functions import indicator
from symbolic.language.lowering.binders import tuple_of
from symbolic.language.lowering.conditioning import CONDITIONED, conditioning, function_of, presume_random, thing
from symbolic.language.lowering.core import NAMES, Lowering, head_of
from symbolic.language.lowering.evidence import has_normal
from symbolic.language.lowering.forms import arguments, misused
from symbolic.language.lowering.inference import described, is_unknown, law_on, points_of
from symbolic.language.lowering.names import argument, from_outside
from symbolic.language.lowering.scopes import weight_of, weighted
from symbolic.language.lowering.symbols import RANDOM
from symbolic.language.syntax.phrases import Phrase


def mixed(lower: Lowering, term: Term) -> Term:
    """A sum of multiples of laws has a value only if it is a law."""
    summed = term.op == "fn" and (term.args[0].op in ("series", "sum") or uses(term.args[0], "sum_where"))
    return lower.use("mixed_law", term) if summed or uses(term, "scaled_law", "added_laws") else term


def is_table(lower: Lowering, term: Term) -> bool:
    """Whether it has a number for each point of a finite type."""
    type_ = lower.types.resolved(term.type)
    return type_.name == "->" and type_.parts[1] == REAL and type_.parts[0].finite and type_ != VECTOR


def as_law(lower: Lowering, phrase: Phrase, term: Term) -> Term:
    type_ = lower.types.resolved(term.type)
    if points_of(type_):
        return mixed(lower, term)
    if is_table(lower, term):
        symbol = lower.symbol(phrase)
        if symbol is None or symbol.kind != "function":
            return weighted(lower.cast(term, type_))
    advice = "`law(X)`" if lower.space.outcome in term.free else "the given `distribution P`, or a law such as `law(X)`"
    found = described(REAL if is_unknown(type_) else type_)
    return phrase.refuse(f"this is {found}, and a law is needed here; type {advice}")


def _is_random_name(lower: Lowering, phrase: Phrase) -> bool:
    """Refuses a name that has no declaration."""
    head = head_of(phrase)
    if phrase.op == "tuple" or head.op not in NAMES or lower.binding_of(head.value):
        return phrase.op == "tuple"
    outside = lower.scope.lower(lower, phrase)
    if outside is not None or (outside := from_outside(lower, head)) is not None:
        return lower.space.outcome in outside.free and outside.type.parts[1:] != (REAL,)
    if head.value not in lower.survey.declarations:
        phrase.refuse(f"a law is needed here; type the given `distribution {head.value}`, or `law({phrase.typed})`")
    return lower.survey.declarations[head.value].kind in RANDOM


def law(lower: Lowering, phrase: Phrase, call: Phrase | None = None) -> Term:
    """A phrase where a law must stand. In the `call` of a divergence, a random variable stands for its law."""
    if _is_random_name(lower, phrase) and call is not None:
        return _law_of(lower, call, [[phrase]], ())
    return as_law(lower, phrase, lower.term(phrase))


def _law_of(lower: Lowering, call: Phrase, lists: Sequence[list[Phrase]], marks: Sequence[str]) -> Term:
    if tuple(marks) not in CONDITIONED:
        misused(call)
    with lower.averaging(call) as space:
        function = function_of(lower, space, thing(lower, lists[0]))
        return lower.use("law_of", conditioning(lower, call, lists[1:], marks).law(lower, space), function)


def law_of(lower: Lowering, phrase: Phrase) -> Term:
    return _law_of(lower, phrase, *phrase.lists())


def product(lower: Lowering, phrase: Phrase) -> Term:
    def build(parts: Sequence[Phrase]) -> Term:
        half = (len(parts) + 1) // 2
        return lower.use("product_law", build(parts[:half]), build(parts[half:])) if parts[1:] else law(lower, parts[0])

    return build(arguments(phrase, max(2, len(phrase.parts))))


def bernoulli(lower: Lowering, phrase: Phrase) -> Term:
    return lower.use("coin_law", lower.number(*arguments(phrase, 1)))


def normal(lower: Lowering, phrase: Phrase) -> Term:
    """The mean 0 is a vector if the law meets one."""
    centre, spread = arguments(phrase, 2)
    mean, variance = lower.operand(centre), lower.number(spread)
    type_ = lower.survey.slot(phrase) if mean is ZERO else mean.type
    lower.types.prefer_number(type_)
    if type_ == VECTOR:
        return lower.use("vector_normal_law", lower.fit(centre, mean, VECTOR), variance)
    if type_ != REAL and not is_unknown(type_):
        phrase.refuse(f"this is a law of a number or a vector, and one of {described(type_)} is needed here")
    return lower.cast(lower.use("normal_law", mean, variance), law_on(type_))


def kind_of(lower: Lowering, *laws: Term) -> str:
    """Which form of a word is about these laws."""
    return "finite" if lower.finite and not has_normal(*laws) else "any"


def on_one_space(lower: Lowering, phrases: Sequence[Phrase], laws: Sequence[Term]) -> list[Term]:
    first, second = laws
    if not lower.types.unify(first.type, second.type):
        found = " and the second is ".join(described(lower.types.resolved(each.type)) for each in laws)
        tuple_of(phrases).refuse(f"the first is {found}; type two laws on one space")
    return [lower.cast(each, first.type) for each in laws]


def compared(lower: Lowering, word: str, phrases: Sequence[Phrase], laws: Sequence[Term]) -> Term:
    return lower.use(f"{kind_of(lower, *laws)}_{word}", *on_one_space(lower, phrases, laws))


def dominated(lower: Lowering, phrase: Phrase) -> Term:
    if not (lower.survey.declarations or lower.scope.names or lower.scope.spaces or phrase.parts[0].op == "call"):
        phrase.refuse("`<<` is read only between laws; type `<=` with a constant, or the given `distribution P, Q`")
    return compared(lower, "dominated", phrase.parts, [law(lower, part) for part in phrase.parts])


def distributed(lower: Lowering, phrase: Phrase) -> Term:
    """`X ~ P`."""
    subject, second = phrase.parts
    presume_random(lower, [subject])
    other = law(lower, second, phrase)
    with lower.averaging(phrase) as space:
        term = thing(lower, [subject])
        if points_of(lower.types.resolved(other.type)) == REAL:
            term = lower.fit(subject, term, REAL)
        own = lower.use("law_of", space.law, function_of(lower, space, term))
    return compared(lower, "same", phrase.parts, [own, other])


def _two_laws(lower: Lowering, call: Phrase, skipped: int) -> list[Term]:
    """Those of a divergence, with `||` or one comma between. `A @ G` is the law of A given G."""
    parts, marks = call.parts[skipped:], call.marks[skipped:]
    if len(parts) < 2 or (marks.count("||") != 1 and marks != (",",)) or set(call.marks[:skipped]) - {","}:
        misused(call)
    cut, laws = marks.index("||") + 1 if "||" in marks else 1, []
    for side in (slice(0, cut), slice(cut, len(parts))):
        lists, own = Phrase("call", parts[side], None, call.place, marks[side.start : side.stop - 1]).lists()
        laws.append(_law_of(lower, call, lists, own) if parts[side][1:] else law(lower, lists[0][0], call))
    return on_one_space(lower, [parts[0], parts[-1]], laws)


def _by_weights(lower: Lowering, first: Term, second: Term) -> Term | None:
    """The kernel's own KL, of the law of a random thing from a table or from another such law."""

    def on_space(each: Term) -> Term | None:
        weight = weight_of(each.args[0]) if uses(each, "law_of") else None
        outcomes = [space.outcome.type for space in (lower.space, *lower.scope.spaces)]
        return weight if weight is not None and weight.type.parts[0] in outcomes else None

    weight, table, other = on_space(first), weight_of(second), on_space(second)
    if other is not None:
        outcomes, points = second.args[1].type.parts
        o, x = fresh("#o", outcomes, [second]), fresh("#y", points, [second])
        table = fn(x, DEFINITIONS["E"](other, fn(o, indicator(eq(second.args[1](o), x)))))
    return None if weight is None or table is None else DEFINITIONS["KL"](weight, first.args[1], table)


def divergence(lower: Lowering, phrase: Phrase) -> Term:
    word = phrase.value.rstrip("~")
    if len(phrase.parts) < 2 + (word == "renyi"):
        misused(phrase)
    order = [lower.number(phrase.parts[0])] if word == "renyi" else []
    laws = _two_laws(lower, phrase, len(order))
    kind = kind_of(lower, *laws)
    value = _by_weights(lower, *laws) if lower.final and (kind, word) == ("finite", "KL") else None
    if value is None:
        value = lower.use(f"{kind}_{word}", *order, *laws)
    needs = [lower.use(f"{kind}_has_{word}", *order, *laws)] if f"{kind}_has_{word}" in WORDS else []
    return lower.finite_value(value, *needs)


def density(lower: Lowering, phrase: Phrase) -> Term:
    *pair, point = arguments(phrase, 3)
    laws = on_one_space(lower, pair, [law(lower, part) for part in pair])
    if has_normal(*laws):
        phrase.refuse("the density is read only between laws on a finite space; type that of a `Normal` as a formula")
    lower.only_finite(phrase)
    return lower.use("finite_density", *laws, argument(lower, point, laws[0].type.parts[0].parts[0]))
