"""Names, members of families, values of functions, and tuples."""

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, fn, joined, make, var
from symbolic.kernel.types import REAL, Type, arrow, product
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import choose, integer
from symbolic.language.lowering.binders import tuple_of
from symbolic.language.lowering.core import NAMES, Lowering, head_of
from symbolic.language.lowering.inference import described, is_unknown
from symbolic.language.lowering.scopes import Defined, weight_of
from symbolic.language.lowering.symbols import FUNCTIONS, RANDOM, TYPED, Symbol
from symbolic.language.syntax.phrases import Phrase


def from_outside(lower: Lowering, name: Phrase) -> Term | None:
    """What the scope or the language means by a name, unless the text binds or declares it."""
    if lower.binding_of(name.value) or name.value in lower.survey.declarations:
        return None
    for names in (lower.space.names, lower.scope.names):
        if name.value in names:
            return names[name.value]
    if (found := lower.scope.definitions.get(name.value)) and len(found.leading) == len(found.definition.parameters):
        return found.definition(*found.leading)
    is_law = (name.op, name.value) == ("name", "Rademacher") and not lower.survey.scalar
    return WORDS["sign_law"]() if is_law else None


def _which(name: Phrase) -> str:
    return f"type the given `random {name.value}` or `real {name.value}` to say which it is"


def symbol_of(lower: Lowering, name: Phrase, random: bool = False) -> Symbol:
    """`random` says that only a random thing can stand here, whatever its name."""
    if (symbol := lower.binding_of(name.value)) is not None:
        return symbol
    survey, text = lower.survey, name.value
    implied = random or (lower.within in ("mean", "entropy") and text[0].isupper())
    if text not in survey.free:
        if lower.scope.explicit and not random and text not in survey.declarations:
            name.refuse(f"{text} is not declared; list it after `for all`")
        symbol = survey.free[text] = survey.symbol(name, "random" if implied else "plain", text)
        if symbol.kind in RANDOM and lower.scope.spaces and not lower.scope.explicit:
            name.refuse(
                f"the setting has no random thing {text}, and takes no more of them; "
                f"type the given `real {text}` for a number, or a draw such as `E(f(x), x ~ P)`"
            )
    symbol = survey.free[text]
    if random and symbol.kind == "integer" and not symbol.declared:
        survey.text.integers[text].refuse(f"{text} is a random variable; list only numbers as integers")
    number = symbol.kind == "plain" and implied
    if not symbol.declared and (number or (symbol.kind == "random" and not (random or lower.within))):
        entropy = ", or `h(p)` for the binary entropy" if random or survey.named else ""
        name.refuse(f"{text} is both a random variable and a number; {_which(name)}{entropy}")
    return symbol


def _meaning(lower: Lowering, phrase: Phrase, indices: int) -> Term:
    """Of a name, or of the family of which the phrase is a member."""
    head, is_point = head_of(phrase), lower.point is phrase
    if (term := from_outside(lower, head)) is not None:
        return term
    symbol = symbol_of(lower, head)
    if symbol.kind not in TYPED and not (symbol.part is not None and lower.types.resolved(symbol.value).name == "->"):
        symbol.take_indices(phrase, indices)
    if symbol.kind == "plain" and not is_point:
        lower.types.prefer_number(symbol.value)
    lower.survey.spatial |= symbol.kind in (*RANDOM, "distribution")
    return lower.survey.meaning(symbol)


def name(lower: Lowering, phrase: Phrase) -> Term:
    return _meaning(lower, phrase, 0)


def _function(lower: Lowering, phrase: Phrase, term: Term, what: str) -> Term:
    type_ = lower.types.resolved(term.type)
    if type_.name != "->":
        phrase.refuse(f"this is {described(type_)}, which takes no more {what}; type `*` for a product")
    return lower.cast(term, type_)


def _applied(lower: Lowering, function: Term, argument: Term) -> Term:
    return lower.use("@", function, argument)


def _index(lower: Lowering, phrase: Phrase, own: bool) -> Term:
    """A family of the text's `own` has no member at a number that is not an integer."""
    term = lower.whole(phrase)
    if not (own and lower.final) or lower.scope.explicit or lower.is_integer(term):
        return term
    for part in phrase.walk():
        symbol = lower.symbol(part)
        if symbol is not None and symbol.bound and symbol.kind == "plain" and not symbol.integer:
            part.refuse(
                f"an index is an integer, and {symbol.name} is real here; type the given `integers {symbol.name}`"
            )
    return choose(integer(term), term, make("/", ONE, ZERO))


def member(lower: Lowering, phrase: Phrase) -> Term:
    """`a[i, k]`, or the list `X[1..k]`."""
    head, indices = phrase, list[Phrase]()
    while head.op == "index" and (head is phrase or head_of(head).op in NAMES):
        head, indices = head.parts[0], [*head.parts[1:], *indices]
    outside = lower.scope.lower(lower, head) if head.op in NAMES else lower.term(head)
    term = _meaning(lower, phrase, len(indices)) if outside is None else outside
    symbol = lower.symbol(head) if outside is None else None
    own, k, limits = symbol is not None and symbol.kind not in TYPED, var("#member"), list[Term]()
    for index in indices:
        if not own and index.op != "fn" and (table := weight_of(term)) is not None:
            term = table
        term = _function(lower, phrase, term, "indices")
        if index.op == "range" and not limits and term.type.parts[0] == REAL:
            limits, term = [_index(lower, limit, own) for limit in index.parts], term(k)
        elif term.type.parts[0] == REAL:
            term = term(_index(lower, index, own))
            for counter in filter(None, map(lower.symbol, index.walk())):
                counter.indexes = True
        else:
            term = _applied(lower, term, argument(lower, index, term.type.parts[0]))
    return make("list", fn(k, term), *limits) if limits else term


def paired(first: Term, second: Term) -> Term:
    """Both parts of a pair are that pair."""
    same = (first.op, second.op) == ("fst", "snd") and first.args[0] is second.args[0]
    return first.args[0] if same else make("pair", first, second)


def together(terms: list[Term]) -> Term:
    return joined("pair", terms, TRUE)


def tuple_(lower: Lowering, phrase: Phrase) -> Term:
    if len(phrase.parts) == 1:
        return lower.term(phrase.parts[0])
    first, second = map(lower.term, tuple_of(phrase.parts).parts)
    return paired(first, second) if lower.scope.explicit else make("pair", first, second)


def argument(lower: Lowering, phrase: Phrase, wanted: Type) -> Term:
    """A tuple is matched part by part, so that each of its names may be a point, and each 0 a vector."""
    while phrase.op == "tuple" and len(phrase.parts) == 1:
        phrase = phrase.parts[0]
    parts = [lower.types.unknown(), lower.types.unknown()]
    if phrase.op != "tuple" or not lower.types.unify(wanted, product(*parts)):
        return lower.argument(phrase, wanted)
    first, second = (argument(lower, *pair) for pair in zip(tuple_of(phrase.parts).parts, parts, strict=True))
    return paired(first, second)


def _definition(lower: Lowering, head: Phrase) -> Defined | None:
    if head.op not in NAMES or lower.binding_of(head.value) or head.value in lower.survey.declarations:
        return None
    if head.value in lower.scope.definitions or head.value in lower.scope.names:
        return lower.scope.definitions.get(head.value)
    found = DEFINITIONS.get(head.value) or WORDS.get(head.value)
    return None if found is None else Defined(found)


def defined(lower: Lowering, phrase: Phrase, found: Defined, arguments: tuple[Phrase, ...]) -> Term:
    """A use of a definition. A text may write the leading arguments too."""
    definition, takes = found.definition, lower.instance(found.definition)
    leading = found.leading[: max(0, len(takes) - len(arguments))]
    if len(leading) + len(arguments) != len(takes):
        parameters = ", ".join(parameter.data for parameter in definition.parameters[len(found.leading) :])
        phrase.refuse(f"this has the wrong number of arguments; type `{definition.name}({parameters})`")
    for term, type_ in zip(leading, takes, strict=False):
        lower.types.unify(term.type, type_)
    written = [argument(lower, *pair) for pair in zip(arguments, takes[len(leading) :], strict=True)]
    return lower.use(definition, *leading, *written)


def application(lower: Lowering, phrase: Phrase) -> Term:
    """`f(w, z)`. The arguments of a declared function are one tuple."""
    head, arguments = phrase.parts[0], phrase.parts[1:]
    if (found := _definition(lower, head)) is not None:
        return defined(lower, phrase, found, arguments)
    term, symbol = lower.term(head), lower.symbol(head)
    if symbol is not None and symbol.kind == "distribution":
        phrase.refuse(f"{symbol.name} is a law; type `Pr(C, x ~ {symbol.name})` for a probability")
    if symbol is not None and symbol.kind in FUNCTIONS:
        if symbol.arguments not in (None, len(arguments)):
            counts = f"{symbol.arguments} argument{'s' * (symbol.arguments != 1)} elsewhere, and {len(arguments)} here"
            phrase.refuse(f"{symbol.name} has {counts}; type the same number everywhere, or declare another function")
        symbol.arguments = len(arguments)
    elif is_unknown(term.type):
        lower.types.unify(term.type, arrow(lower.types.unknown(), REAL))
    term = _function(lower, phrase, term, "arguments")
    domain = term.type.parts[0]
    as_one = domain.name == "*" or (symbol is not None and symbol.kind in FUNCTIONS)
    for each in [tuple_of(arguments)] if as_one and arguments else arguments:
        term = _function(lower, phrase, term, "arguments")
        term = _applied(lower, term, argument(lower, each, term.type.parts[0]))
    return term
