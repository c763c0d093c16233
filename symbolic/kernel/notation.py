"""Prints means, laws and information as papers write them. Each short form has one reading, or it is not used.

A law is a table of weights, or else a mean as in `vocabulary`. An implicit outcome is the variable `#`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from symbolic.kernel.claims import words_of
from symbolic.kernel.definitions import DEFINITIONS, DERIVED, OUTCOMES
from symbolic.kernel.meaning import unfolded
from symbolic.kernel.printed import ATOM, LISTED, POWER, PRODUCT, RELATION, SIDE, Printed, at_level, form, leaf
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, conjuncts, fn, make, subterms, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.vocabulary import NOTATIONS, WORDS

if TYPE_CHECKING:
    from symbolic.kernel.printer import Printer

_KNOWN = DEFINITIONS | WORDS
_TEMPLATES = {
    DEFINITIONS["E"]: "E({1:f}{0:m})",
    DEFINITIONS["I"]: "I({1:l}; {2:l}{0:m})",
    DEFINITIONS["KL"]: "KL(law({1:l}{0:m}) || {2:L})",
    DEFINITIONS["subgaussian"]: "subgaussian({1:f}, {2}{0:m})",
    **{definition: notation for definition, notation in NOTATIONS.items() if "{" in notation or notation[:1].isupper()},
}
_LAWS = ["conditioned", *(name for name in WORDS if "law" in name and WORDS[name].body.op == "fn")]
_Place = tuple[Term, str, list[Printed]]
_PARTIAL = re.compile("any_|density|chi2|renyi|mixed|coin|normal")
"""Outside its domain such a word, or `conditioned`, is no unknown real. So a total claim shows its definition."""
_HOLE = re.compile(r"\{(\d):?(\w?)\}")


class _Unusual(Exception):
    """The short form does not fit."""


def uses(term: Term, *names: str) -> bool:
    return term.op == "def" and term.data.name in names and term.data == _KNOWN[term.data.name]


def is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1] is ONE and term.args[2] is ZERO


def whole_space(type_: Type) -> Term:
    """The law that `mean` has on a type."""
    f = var("f", arrow(type_, REAL))
    return fn(f, make("mean", f))


def outcome(law: Term) -> Term:
    points = law.type.parts[0]
    return var("#", points if points.finite else points.parts[0])


def setting_names(weight: Term, variables: Collection[Term]) -> dict[Term, str]:
    """The parts of a setting's outcome, and what is defined from those and from the claim's variables."""
    names: dict[Term, str] = {}

    def name(term: Term, shape: Any) -> str:
        if not isinstance(shape, str):
            shape = f"({name(make('fst', term), shape[0])}, {name(make('snd', term), shape[1])})"
        names[term] = shape
        return str(shape)

    if uses(weight, *OUTCOMES):
        name(outcome(weight), OUTCOMES[weight.data.name])
        parts = {x.data: x for x in variables if x in WORDS["R"].parameters} | {"p": weight.args[0]}
        parts |= {name: term for term, name in names.items()}
        for new, (definition, *of) in DERIVED.items():
            if new not in parts and parts.keys() >= set(of):
                parts[new] = _KNOWN[definition](*map(parts.__getitem__, of))
                names[parts[new]] = new
    return names


def _plain(law: Term) -> Term:
    """The table of a mean that has one."""
    body = law.args[0] if law.op == "fn" and law.type.parts[0].name == "->" and not law.type.parts[0].finite else law
    return body.args[0] if uses(body, "E") and body.args[1].op == "bound" and not body.args[0].loose else law


def worded(printer: Printer, term: Term) -> Printed | None:
    """The term in a short form, if it has one."""
    op, args = term.op, term.args
    with suppress(_Unusual):
        if op in ("mean", "integrable", "measurable") and (law := whole_space(args[0].type.parts[0])) in printer.marks:
            if args[0].type.parts[1].name != "->" or args[0].op != "fn" or args[0].args[0].loose:
                return _filled(printer, f"{'E' if op == 'mean' else op}({{1:f}}{{0:m}})", [law, *args])
        elif op == "@" and uses(args[0], *_LAWS):
            return _filled(printer, "E({1:f}{0:m})", args)
        elif op == "=" and args[1] is ONE and printer.sure and (uses(args[0], "E") or args[0].op == "mean"):
            side = printer.text(args[0])
            if side.form == "Pr({})":
                return form("{} almost surely", at_level(RELATION, side.parts[0]), level=4)
            return form("{} = {}", side, printer.text(ONE), level=RELATION)
        elif op == "sum":
            return _pairs(printer, args[0])
        elif op == "def":
            return _definition(printer, term)
    return None


def _definition(printer: Printer, term: Term) -> Printed | None:
    args = term.args
    if printer.total and _PARTIAL.search(term.data.name):
        return None
    for known, name in printer.names.items() if uses(term, "R", "r") else ():
        if known.op == "def" and known.data == term.data and known.args[:2] == args[:2]:
            return form("{}({})", leaf("name", name), printer.text(args[2], LISTED))
    if uses(term, "Pr") and args[0] in printer.marks:
        return _definition(printer, unfolded(term))
    if uses(term, "sum_where") and conjuncts(args[1](k := var("#k")))[0] is not make("integer", k):
        return printer.call(term)
    if uses(term, "mixed_law") and uses(args[0], "added_laws", "scaled_law"):
        return _mixture(printer, args[0])
    if uses(term, "law_of") and _plain(args[0]) is printer.seed:
        drawn = body = args[1](outcome(printer.seed))
        while body.op == "@" and body not in printer.names and outcome(printer.seed) not in body.args[1].free:
            body = body.args[0]
        return printer.text(drawn) if body.op == "@" and body in printer.names else None
    if term.data not in _TEMPLATES:
        return None
    if term.data.name.startswith("finite_") and "mean" in words_of(*args):
        return None
    same = uses(term, "I") and args[1] is args[2]
    return _filled(printer, "H({1:l}{0:m})" if same else _TEMPLATES[term.data], args)


def _pairs(printer: Printer, function: Term) -> Printed | None:
    if function.type.parts[0].name != "N" or not printer.positions:
        return None
    with printer.bound(Type("N")) as i, printer.bound(Type("N")) as k:
        inner = function(i)
        if inner.op != "sum" or inner.args[0].type != function.type or len((body := inner.args[0](k)).args) < 2:
            return None
        apart, x = make("!=", i, k), body.args[1] if body.args[1].type == REAL else ONE
        if body is make("if", apart, x, 0) or (printer.total and body is make("if", apart, 1, 0) * x):
            return form("pairs({}, {}, {})", printer.text(x, LISTED), printer.text(i), printer.text(k))
    return None


def _mixture(printer: Printer, law: Term) -> Printed:
    if uses(law, "added_laws"):
        left, right = (_mixture(printer, part) for part in law.args)
        return form("{} + {}", left, at_level(PRODUCT, right), level=SIDE)
    if uses(law, "scaled_law"):
        scaled = at_level(POWER, _mixture(printer, law.args[1]))
        return form("{}*{}", printer.text(law.args[0], PRODUCT), scaled, level=PRODUCT)
    return at_level(ATOM, _law(printer, law))


def _is_law(law: Term) -> bool:
    inner = (x for x in law.args if x.type.parts[1:] == (REAL,) and x.type.parts[0].parts[1:] == (REAL,))
    known = law is whole_space(law.type.parts[0].parts[0]) or _plain(law) is not law
    return known or (uses(law, *_LAWS) and all(_is_law(x) for x in inner))


def _law(printer: Printer, law: Term) -> Printed:
    law = _plain(law)
    if (points := law.type.parts[0]).parts[1:] == (REAL,) and points.name == "->" and not _is_law(law):
        raise _Unusual  # not every function of functions is a mean
    if law.op == "fn" and law.type.parts[1] == REAL:  # the table of a random variable's probabilities
        x = var("#value", law.type.parts[0])
        mass = unfolded(law(x)) if uses(law(x), "Pr") else law(x)
        if uses(mass, "E") and x not in mass.args[0].free:
            o = var("#point", mass.args[0].type.parts[0])
            event = mass.args[1](o)
            if is_indicator(event) and event.args[0].op == "=" and event.args[0].args[1] is x:
                with suppress(_Unusual):
                    if x not in (variable := fn(o, event.args[0].args[0])).free:
                        return _filled(printer, "law({1:l}{0:m})", [mass.args[0], variable])
    return printer.text(law, SIDE)


@contextmanager
def _outcome(printer: Printer, word: str, law: Term, functions: Sequence[Term]) -> Iterator[_Place]:
    """The point at which the functions are shown, and the template and parts of what follows them."""
    law = _plain(law)
    about = list(law.args[1:2]) if uses(law, "given", "conditioned") else []
    space = _plain(law.args[0]) if about else law
    o, measures = outcome(space), word in ("I", "H")
    valued = uses(law, "given") and law.args[2] is law.args[1](o)
    event = law.args[2] is TRUE and measures if uses(law, "given") else word not in ("indep", "iid")
    event = event and not printer.total and not (about and printer.positions and about[0](o).op == "@")
    fits = not about or ((valued or event) and word != "subgaussian")
    if space in printer.marks and fits and not any(x.data == "#" for f in (*functions, *about) for x in f.free):
        sure, printer.sure = printer.sure, False
        try:
            by_value = valued and (measures or _holds_truth(law.args[2].type))
            after = [printer.entries(f(o)) for f in about]
            yield o, printer.marks[space] + (" @ {}" if by_value else " | {}") * len(after), after
        finally:
            printer.sure = sure
    elif word in ("E", "Var", "Cov", "integrable") and (law.type.parts[0].finite or law.op == "def"):
        drawn = _law(printer, law)
        with printer.bound(functions[0].type.parts[0], of=functions[0]) as x:
            yield x, ", {} ~ {}", [printer.text(x), drawn]
    else:
        raise _Unusual


def _holds_truth(type_: Type) -> bool:
    """After a bar, a truth value would be taken for an event."""
    return type_ == BOOL or (type_.name == "*" and any(map(_holds_truth, type_.parts)))


def _filled(printer: Printer, template: str, args: Sequence[Term]) -> Printed:
    holes = [(args[int(k)], kind) for k, kind in _HOLE.findall(template)]
    functions = [arg for arg, kind in holes if kind in ("f", "l", "i")]
    word, parts = template.partition("(")[0], list[Printed]()
    with ExitStack() as stack:
        if functions:
            law = next((arg for arg, kind in holes if kind == "m"), whole_space(functions[0].type.parts[0]))
            o, after, more = stack.enter_context(_outcome(printer, word, law, functions))
            marked = "law(" if word == "KL" else f"{word}("
            template = template.replace(marked, marked[:-1] + "~(" if after[:1] == "~" else marked, 1)
            template = template.replace("{0:m}", after.removeprefix("~"))
        for arg, kind in holes:
            if kind == "m":
                parts += more
            elif kind == "i":
                k = stack.enter_context(printer.bound(REAL, counter=True))
                if k not in arg(o, k).free or arg(o, k).op == "list" or k.data in {d.name for d in printer.implicit}:
                    raise _Unusual  # no binder shows the index, so a reader must be able to tell it
                parts += [printer.text(arg(o, k)), printer.text(k)][: 1 + ("{2}" in template)]
                template = template.replace("{1:i}", "{}, {}" if "{2}" in template else "{}")
            elif kind == "f" and word == "E" and is_indicator(arg(o)):
                parts.append(printer.text(arg(o).args[0], LISTED * len(more)))
                template = "Pr" + template[1:]
            elif kind == "f" and arg(o).op == "list":  # without brackets, each entry would be an argument
                parts.append(form("({})", printer.text(arg(o))))
            elif kind in ("f", "l"):
                parts.append(printer.entries(arg(o)) if kind == "l" else printer.text(arg(o), LISTED))
            else:
                parts.append(_law(printer, arg) if kind == "L" else printer.text(arg, LISTED))
    if template == "E({1:f})":  # a conditional information is the mean of a random one
        truths = (uses(t, "given") and _holds_truth(t.args[2].type) for t in subterms(functions))
        if parts[0].form in ("I({}; {} @ {})", "H({} @ {})") and not any(truths):
            return form(parts[0].form.replace("@", "|"), *parts[0].parts)
    return form(_HOLE.sub("{}", template), *parts, level=ATOM if template[-1] in ")r" else RELATION)
