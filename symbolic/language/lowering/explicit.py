"""The forms that printed statements use for the kernel's own operators and definitions."""

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import Term, make, var
from symbolic.kernel.vocabulary import VECTOR
from symbolic.language.functions import total
from symbolic.language.lowering import means
from symbolic.language.lowering.binders import binding
from symbolic.language.lowering.core import NAMES, Builder, Lowering
from symbolic.language.lowering.forms import arguments, misused
from symbolic.language.lowering.inference import described
from symbolic.language.lowering.names import defined
from symbolic.language.lowering.scopes import Defined
from symbolic.language.lowering.symbols import type_of
from symbolic.language.syntax.phrases import Phrase


def function(lower: Lowering, phrase: Phrase) -> Term:
    """`x in Real -> x^2`."""
    with binding(lower, phrase.parts[0]) as binder:
        return binder.function(lower.term(phrase.parts[1]))


def size(lower: Lowering, phrase: Phrase) -> Term:
    return total(var("#x", type_of(*arguments(phrase, 1))), 1)


def projection(lower: Lowering, phrase: Phrase) -> Term:
    whole = lower.term(*arguments(phrase, 1))
    if whole.type.name != "*":
        phrase.refuse(f"this is about {described(whole.type)}; type a pair")
    return make(phrase.value, whole)


def over_type(lower: Lowering, phrase: Phrase) -> Term:
    """`mean(x, t in TYPE)`, and the same with `integrable` or `measurable`."""
    body, bound = arguments(phrase, 2)
    if bound.op != "in":
        misused(phrase)
    with binding(lower, bound) as binder:
        term = lower.term(body) if phrase.value == "measurable" else lower.number(body)
    if phrase.value == "mean":
        lower.need(make("integrable", binder.function(term)))
    return make(phrase.value, binder.function(term))


def integrable(lower: Lowering, phrase: Phrase) -> Term:
    return (
        over_type(lower, phrase) if phrase.parts[1:] and phrase.parts[1].op == "in" else means.integrable(lower, phrase)
    )


def measurable(lower: Lowering, phrase: Phrase) -> Term:
    """Of a random thing, of a function, or of the function of a seed that stands for a law."""
    if phrase.parts[1:]:
        return over_type(lower, phrase)
    term = lower.term(*arguments(phrase, 1))
    if lower.space.outcome in term.free or term.type.name != "->":
        return make("measurable", lower.space.function(term))
    return make("measurable", term.args[1] if uses(term, "law_of") else term)


def in_full(lower: Lowering, phrase: Phrase) -> Term:
    """One of the kernel's definitions, with all its arguments."""
    definition = DEFINITIONS[phrase.value]
    return defined(lower, phrase, Defined(definition), arguments(phrase, len(definition.parameters)))


def or_in_full(builder: Builder) -> Builder:
    """For a word that is also one of the kernel's definitions, which take a table of weights first."""

    def build(lower: Lowering, phrase: Phrase) -> Term:
        count = len(DEFINITIONS[phrase.value.rstrip("~")].parameters)
        plain = phrase.marks == (",",) * (count - 1) and all(part.op != "~" for part in phrase.parts)
        tables = lower.scope.names or lower.scope.explicit or any(d.type for d in lower.survey.declarations.values())
        if plain and tables and phrase.value in DEFINITIONS:
            first = phrase.parts[0]
            if phrase.value not in ("Pr", "iid") or first.op in ("fn", "apply"):
                return in_full(lower, phrase)
            if first.op in (*NAMES, "index", "call", "if") and (type_ := lower.term(first).type).name == "->":
                return builder(lower, phrase) if type_ == VECTOR else in_full(lower, phrase)
        return builder(lower, phrase)

    return build
