"""The terms of a proof as a person would write them: with the claim's own abbreviations, and no `1*x` or `x - 0`."""

import re
from collections.abc import Container, Iterator, Sequence
from copy import copy
from functools import reduce
from operator import add, mul, sub

from flint import fmpq

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.meaning import expand
from symbolic.kernel.printed import Printed
from symbolic.kernel.printer import Printer, bound_name
from symbolic.kernel.shipped import library
from symbolic.kernel.terms import ONE, SHANNON, ZERO, Term, is_whole, make, num, rebuild, replace, subterms, var
from symbolic.kernel.verdicts import Checked
from symbolic.language.printed import claim_printer, nodes
from symbolic.provers.steps.abbreviations import opened
from symbolic.settling.explaining.sentences import say, series

_LONGEST, _MOST_SYMBOLS = 320, 300
_USUAL = re.compile(r"[A-Za-np-z][0-9']?|alpha|beta|gamma|delta|epsilon|eta|theta|lambda|mu|nu|rho|sigma|tau|phi|psi")
_POINTS = ("*", "O", "'O")
_UNDER_A_WEIGHT = [DEFINITIONS[name] for name in ("E", "Pr", "I", "KL")]
_EXACT = {"+": add, "-": sub, "*": mul}
_SHORT = (*SHANNON, "e", "log2", "sinh", "cosh", "tanh", "erf", "ceil", "h", "kl")


def parts(term: Term, op: str, whole: Container[Term] = ()) -> list[Term]:
    """The terms of a sum, or the factors of a product. Those in `whole` are not taken apart."""
    found: list[Term] = []
    todo = [term]
    while todo and len(found) < _MOST_SYMBOLS:
        part = todo.pop()
        if part.op == op and part not in whole:
            todo += reversed(part.args)
        else:
            found.append(part)
    return [*found, *reversed(todo)]


def _fraction(term: Term) -> Term:
    """A product with its numbers first, and its negative powers under one bar."""
    scale = fmpq(1)
    top: list[Term] = []
    bottom: list[Term] = []
    todo = [(term, True)]
    while todo:
        part, upper = todo.pop()
        if (part.op == "*" or (part.op == "/" and upper)) and len(todo) + len(top) + len(bottom) < _MOST_SYMBOLS:
            todo += [(part.args[1], upper and part.op == "*"), (part.args[0], upper)]
        elif part.op == "neg":
            scale = -scale
            todo.append((part.args[0], upper))
        elif part.op == "num" and (upper or part is not ZERO):
            scale *= part.data if upper else 1 / part.data
        else:
            (top if upper else bottom).append(part)
    top = [num(abs(scale.p))] * (abs(scale.p) != 1 or not top) + top
    bottom = [num(scale.q)] * (scale.q != 1) + bottom
    result = reduce(mul, top) / reduce(mul, bottom) if bottom else reduce(mul, top)
    return ZERO if scale == 0 else -result if scale < 0 else result


def _plain(term: Term) -> Term:
    """The same value, in a shorter form if the outermost operation has one."""
    op, (a, b) = term.op, (*term.args, ZERO, ZERO)[:2]
    if op in _EXACT and a.op == b.op == "num":
        return num(_EXACT[op](a.data, b.data))
    if op == "^" and is_whole(b) and b.data < 0:
        return 1 / _plain(a ** num(-b.data))
    if (op in ("+", "-") and b is ZERO) or (
        op == "^" and is_whole(b) and (b is ONE or a is ONE or (a is ZERO and b.data > 0))
    ):
        return a
    if op in ("+", "-") and a.op in ("+", "-") and b.op == a.args[1].op == "num":
        return _plain(a.args[0] + _EXACT[op](_EXACT[a.op](0, a.args[1].data), b.data))
    if op in ("*", "/"):
        return _fraction(term)
    if op in ("+", "-") and a is ZERO:
        return b if op == "+" else _plain(-b)
    if op == "neg" and a.op in ("neg", "-", "num"):
        return num(-a.data) if a.op == "num" else a.args[0] if a.op == "neg" else a.args[1] - a.args[0]
    if op in ("+", "-") and (b.op == "neg" or (b.op == "num" and b.data < 0)):
        return make("-" if op == "+" else "+", a, _plain(-b))
    if op == "+" and b.op in ("+", "-"):
        return make(b.op, _plain(a + b.args[0]), b.args[1])
    if (op == "log" and a is ONE) or (op == "exp" and a is ZERO):
        return ZERO if op == "log" else ONE
    if op == "not" and a.op in ("<", "<=", "="):
        return make("!=", *a.args) if a.op == "=" else make("<=" if a.op == "<" else "<", a.args[1], a.args[0])
    if op in ("<", "<=") and a is ZERO and b.op == "-":
        return make(op, b.args[1], b.args[0])
    return term


def plain_form(term: Term, done: dict[Term, Term] | None = None) -> Term:
    done = {} if done is None else done
    if term not in done:
        done[term] = _plain(rebuild(term, [plain_form(arg, done) for arg in term.args])) if term.args else term
    return done[term]


def printed(term: Term) -> Printed:
    printer = Printer([term])
    printer.whole(text := printer.text(term))
    return text


def _abbreviated(term: Term, spelled: Term) -> Iterator[tuple[Term, Term]]:
    """Each part of `spelled` that `term` has a name for, and that name."""
    if term is not spelled and not term.loose:
        yield expand(spelled), term
    if term is not spelled and (term.op, term.data, len(term.args)) == (spelled.op, spelled.data, len(spelled.args)):
        for pair in zip(term.args, spelled.args, strict=True):
            yield from _abbreviated(*pair)


class Formulas:
    """Prints the terms of one proof in its claim's notation. A variable that only the proof has gets a usual name."""

    def __init__(self, checked: Checked) -> None:
        claim = self._claim = checked.claim
        quoted = [step.arguments["term"] for step in checked.proof.steps if step.rule == "shannon"]
        parts = list(subterms([*claim.formulas, *quoted]))
        written = [t for t in parts if t.op in (*_SHORT, "def") and not t.loose]
        self._done = {expand(term): term for term in [*written, claim.conclusion]}
        self._done |= dict(_abbreviated(claim.conclusion, opened(claim).conclusion))
        self._done[claim.goal] = claim.conclusion
        if is_comparison(goal := expand(claim.conclusion)) and goal.args[0] is not ZERO:
            self._done[make(goal.op, ZERO, goal.args[1] - goal.args[0])] = claim.conclusion
        self._outcomes = {t.args[0].type.parts[0] for t in parts if t.op == "def" and t.data in _UNDER_A_WEIGHT}
        self.givens = {*claim.hypotheses, *opened(claim).hypotheses}
        self._renamed: dict[Term, Term] = {}
        self._printer = printer = claim_printer(claim)
        if claim.types:  # Reading the library takes longer than most proofs about numbers.
            printer.implicit = {d: len(d.parameters) for d in library().values()} | printer.implicit
        self._texts: dict[Term, Printed] = {}

    def _named(self, x: Term, taken: set[str]) -> Term:
        """As in earlier formulas, if that name is free here."""
        if x not in self._renamed or self._renamed[x].data in taken:
            is_usual = _USUAL.fullmatch(x.data) and x.data not in taken
            others = {*taken, *(other.data for other in self._renamed.values())}
            self._renamed[x] = x if is_usual else var(bound_name(x.type, others), x.type)
        return self._renamed[x]

    def text(self, term: Term) -> Printed:
        if term not in self._texts:
            plain, printer = plain_form(term, self._done), copy(self._printer)
            printer.taken, printer.budget, names = {*printer.taken}, _MOST_SYMBOLS, {}
            for x in sorted(plain.free - {*self._claim.variables}, key=lambda x: x.data):
                names[x] = self._named(x, printer.taken)
                printer.taken.add(names[x].data)
            self._texts[term] = printer.text(replace(plain, names))
        return self._texts[term]

    def is_readable(self, term: Term) -> bool:
        """Is it short, and about neither one outcome nor the parts of a pair?"""
        if any(x.type in self._outcomes or x.type.name in _POINTS for x in term.free - {*self._claim.variables}):
            return False
        text = self.text(term)
        return len(text) <= _LONGEST and not any(
            part.form in ("fst({})", "snd({})") or part == "..." or part[0] == "#" for part in nodes([text])
        )

    def sum(self, terms: Sequence[Term]) -> str:
        """Each term keeps its brackets, so that its sign can be seen."""
        if len(terms) < 2:
            return self.text(terms[0] if terms else ZERO)
        loose = [plain_form(term, self._done).op in ("+", "-", "neg") for term in terms]
        texts = (say("({})", text) if wrap else text for text, wrap in zip(map(self.text, terms), loose, strict=True))
        return series(texts, " + ", " + ")
