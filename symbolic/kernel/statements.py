"""The statement that a reader sees. It comes from the checked claim, and shows all that the verdict depends on."""

from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, suppress
from copy import copy
from typing import NamedTuple

from symbolic.kernel.claims import Claim, Symbol, words_of
from symbolic.kernel.declarations import Declarations
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.domains import as_written, conditions, reduced
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.notation import outcome
from symbolic.kernel.printed import CONJUNCT, LISTED, SIDE, Printed, form, leaf, listed
from symbolic.kernel.printer import MAX_PRINTED, Hidden, Printer, named
from symbolic.kernel.shipped import is_shipped
from symbolic.kernel.terms import Definition, Term, chain, conjunction, make, num, rebuild, replace, subterms, var
from symbolic.kernel.types import REAL, Type
from symbolic.kernel.verdicts import Proof, met_without_end

TOTAL = (
    "where an undefined term, such as 1/0 or log(0), also within an infinite KL, is an unknown real, and a/b is a*(1/b)"
)
"""Said of every claim that does not assert that its terms have values."""
_CONJUNCTS_IN_A_LINE = 6


class Line(NamedTuple):
    """The conclusion has no keyword, or `and` where it goes on."""

    keyword: str
    body: Printed


def _spelled(term: Term, kept: Container[Term]) -> Term:
    """Without definitions, but for the uses that are kept."""
    if term in kept:
        return term
    plainer = reduced(term)
    return rebuild(term, [_spelled(arg, kept) for arg in term.args]) if plainer is None else _spelled(plainer, kept)


def _setting(printer: Printer, weight: Term) -> Printed:
    """What the short forms under this weight mean, from its definition."""
    o, marked = outcome(weight), "under a mark ~, " * bool(printer.marks[weight])
    parts = [form(marked + "{} has weight {}", printer.text(o), printer.text(_spelled(weight(o), printer.names)))]
    for term, name in printer.names.items():
        if term.op == "def" and o in term.free and (name == "S" or not marked):
            parts.append(form("{} = {}", leaf("name", name), printer.text(unfolded(term), LISTED)))
    return listed(parts)


def _large(printer: Printer, claim: Claim, n: Term, proof: Proof | None) -> Printed:
    """The order of the quantifiers: what is fixed before the threshold is chosen, and what is not."""
    name = named(n.data)
    start = [] if proof is None or proof.threshold is None else [printer.text(proof.threshold, SIDE)]
    if proof is not None and not met_without_end(claim, proof):
        return form("{} >= {} (the givens are not shown to be met at arbitrarily large {})", name, *start, name)
    names: dict[Symbol, str] = {Type(name): name for name in claim.types}
    names |= {x: x.data for x in claim.variables if x is not n}
    names |= {name: name for name in claim.random}
    fixed, tied = ([named(s) for x, s in names.items() if (x in claim.varying) == kind] for kind in (False, True))
    template = "large({})" + " (from {} on)" * len(start) + ", for fixed {}" * bool(fixed)
    parts = [name, *start, *([listed(fixed)] if fixed else []), *([listed(tied), name] if tied else [])]
    return form(template + ", while {} may vary with {}" * bool(tied), *parts)


def _definition(outer: Printer, definition: Definition, kept: int, moved: bool) -> Printed:
    """The first `kept` parameters are the claim's variables. If another hides a name of the claim, no form is short."""
    own, used = definition.parameters[kept:], {x.data for t in (*outer.names, *outer.marks) for x in t.free}
    printer = copy(outer)
    if moved or {x.data for x in own} & {*used, *outer.names.values(), *"Z" * outer.positions}:
        printer = Printer(definition.parameters, budget=outer.budget)
        printer.implicit, printer.spelled, printer.total = outer.implicit, outer.spelled, outer.total
    printer.taken = printer.taken | {x.data for x in own} | {name for x in own for name in x.type.variables}
    printer.free, printer.functions = printer.free | set(own), printer.functions - set(own)
    printer.typed = outer.typed or any(x.type != REAL for x in own)
    with ExitStack() as stack:
        shown = {x: stack.enter_context(printer.bound(x.type)) if x.type.name == "*" else x for x in own}
        texts = [(printer.text(x), x.type) for x in shown.values()]
        typed = [name if type_ == REAL else form("{} in {}", name, printer.type(type_)) for name, type_ in texts]
        head, body = outer.head(definition, typed), printer.text(replace(definition.body, shown))
    outer.budget = printer.budget
    return form("at any types, " * moved + "{} = {}", head, body)


def _definitions(declared: Declarations) -> list[Line]:
    """The definitions that were printed by name, each after those that it uses."""
    printer = declared.printer
    own = (d for d in reversed(declared.definitions) if d in printer.spelled and not is_shipped(d))
    found = [Line("where", _definition(printer, d, printer.implicit[d], d in declared.moved)) for d in own][::-1]
    shipped = [named(d.name) for d in declared.definitions if d in printer.spelled and is_shipped(d)]
    return [*found, *([Line("where", form("the library defines {}", listed(shipped)))] if shipped else [])]


def _abbreviations(declared: Declarations) -> Iterator[Line]:
    """In a total claim, these keep their formulas outside their domains too.

    `given` is left out where only short forms hold it, since those condition on a value that occurs.
    """
    used = {term.op for term in subterms([*declared.terms, *(d.body for d in declared.definitions)])}
    x, y, given = var("x"), var("y"), DEFINITIONS["given"]
    meanings = {use: expand(use) for use in (make("log2", x), make("h", x), make("kl", x, y)) if use.op in used}
    if given in declared.printer.spelled:
        meanings[given(*given.parameters)] = given.body
    for pair in meanings.items():
        yield Line("where", form("{} = {}", *map(Printer(pair).text, pair)))
    yield Line("where", form(TOTAL.removeprefix("where ")))


def _conclusion(printer: Printer, claim: Claim) -> list[Line]:
    """Many facts about an instance take a line each."""
    parts: list[Term] = []
    todo = [claim.conclusion]
    while todo and len(parts) < MAX_PRINTED:
        part = todo.pop()
        if claim.instance is not None and part.op == "and" and not chain(part):
            todo += reversed(part.args)
        else:
            parts.append(part)
    if todo or len(parts) - 1 <= _CONJUNCTS_IN_A_LINE:
        return [Line("", printer.text(claim.conclusion))]
    return [Line("and" if k else "", printer.text(part, CONJUNCT)) for k, part in enumerate(parts)]


def _instance(printer: Printer, claim: Claim) -> Iterator[Line]:
    if (instance := claim.instance) is not None:
        sizes = [(leaf("type", t), printer.table(size)) for t, size in sorted(instance.sizes.items())]
        yield Line("for", listed(form("size({}) = {}", *pair) for pair in sizes))
        for t, weights in sorted(instance.weights.items()):
            yield Line("with", form("weights {} on {}", printer.table(tuple(map(num, weights))), leaf("type", t)))
        for x, table in instance.values.items():
            yield Line("with", form("{} = {}, in {}", printer.text(x), printer.table(table), printer.type(x.type)))
        yield from (Line("given", printer.text(make("integer", n))) for n in claim.integers)


def _lines(declared: Declarations, proof: Proof | None) -> list[Line]:
    claim, printer = declared.claim, declared.printer
    header, printer.wished = declared.header() if claim.instance is None else None, [*claim.bound]
    found = [*([] if header is None else [Line("for all", header)]), *_instance(printer, claim)]
    given = [*declared.words, *(printer.text(formula) for formula in claim.given if formula not in declared.said)]
    given += [form("{} (so that each part of the givens has a value)", printer.text(c)) for c in claim.unwritten]
    given += [] if claim.large is None else [_large(printer, claim, claim.large, proof)]
    found += [Line("given", text) for text in given]
    found += [Line("assuming", form("{}: {}", leaf("word", k), printer.text(f))) for k, f in claim.assumes.items()]
    conclusion, last, printer.wished = _conclusion(printer, claim), list[Printed](), []
    where = [form("the setting gives {}", printer.text(conjunction(declared.laws)))] if declared.laws else []
    if "n" in printer.names.values():
        where.append(form("{} = size({})" + ", and Z[i] is S[i]" * printer.positions, named("n"), leaf("type", "N")))
    where += [_setting(printer, weight) for weight in printer.marks if weight.op == "def"]
    if proof is not None and proof.method == "no-value":
        if any(word.endswith(("sup", "KL", "chi2", "renyi")) for word in words_of(claim.conclusion)):
            last.append(form("an infinite divergence or sup has no value"))
        if set(claim.needed) != set(claim.domain):
            asked = printer.text(conjunction(conditions(claim.conclusion, False, as_written)))
            last.append(form("the conclusion counts as having a value only if {}", asked))
    found += [*(Line("where", text) for text in where), *_definitions(declared)]
    found += _abbreviations(declared) if claim.total else []
    printer.whole("")
    return [*found, *(Line("where", text) for text in last), *conclusion]


def laid_out(claim: Claim, proof: Proof | None, more: Sequence[Term] = ()) -> tuple[Declarations, list[Line]]:
    more = [*more, *([] if proof is None or proof.threshold is None else [proof.threshold])]
    with suppress(Hidden):
        declared = Declarations(claim, more)
        for term in more:
            declared.printer.text(term)
        return declared, _lines(declared, proof)
    declared = Declarations(claim, more, spaces=False)
    return declared, _lines(declared, proof)


def lines(claim: Claim, proof: Proof | None = None) -> list[Line]:
    """Every variable, given, assumption and definition, and then the conclusion."""
    return laid_out(claim, proof)[1]


def library_lines(claim: Claim) -> list[Line]:
    """The definitions that the statement only names, and those that they use."""
    declared = laid_out(claim, None)[0]
    printer = Printer([])
    printer.spelled = {d for d in declared.printer.spelled if d in declared.definitions and is_shipped(d)}
    printer.implicit = {d: len(d.parameters) for d in declared.definitions if is_shipped(d)}
    found = [_definition(printer, d, 0, False) for d in reversed(declared.definitions) if d in printer.spelled]
    return [Line("where", text) for text in reversed(found)]


def statement(claim: Claim, proof: Proof | None = None) -> str:
    return "\n".join(f"{keyword} {body}".lstrip() for keyword, body in lines(claim, proof))
