"""What a claim ranges over, in words. "Every n" is said only if no given could restrict the sizes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from operator import itemgetter

from symbolic.kernel.claims import Claim
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, Term, conjuncts, is_whole, type_variables
from symbolic.kernel.types import Type
from symbolic.provers.steps.abbreviations import opened
from symbolic.settling.explaining.formulas import parts
from symbolic.system.text import listed

_SAMPLE = "N"
"""The type whose size a statement calls n."""
_TURNED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
_MOST_GIVENS = 200


@dataclass(frozen=True)
class Scope:
    brief: str
    """For a column."""
    text: str
    """It completes "The claim is"."""


def _sized(term: Term) -> str | None:
    """The type variable whose size this is."""
    if term.op == "sum" and term.args[0].op == "fn" and term.args[0].args[0] is ONE:
        type_ = term.args[0].type.parts[0]
        return type_.name if type_.variables == {type_.name} else None
    return None


def _applied(term: Term) -> Term:
    while term.op == "@":
        term = term.args[0]
    return term


def _body(formula: Term) -> Term:
    while formula.op == "forall" and formula.args[0].op == "fn":
        formula = formula.args[0].args[0]
    return formula


class _Sizes:
    """The bounds on each size that the givens state outright, and the types that other givens might restrict."""

    def __init__(self, claim: Claim) -> None:
        self.least = dict.fromkeys(claim.types, 1)
        self.most: dict[str, int] = {}
        self.unclear: set[str] = set()
        givens = [part for formula in claim.formulas[:-1] for part in conjuncts(formula)]
        self._laws = [_applied(body.args[0]) for body in map(_body, givens) if uses(body, "dist")]
        self._differ: set[frozenset[Term]] = set()
        for given in givens:
            if not (self._compares_a_size(given) or self._lists(given) or self._parts(given) or self._is_free(given)):
                self.unclear |= type_variables([given])
        for type_ in {x.type for pair in self._differ for x in pair}:
            self._count_apart(type_, claim)
        if len(givens) > _MOST_GIVENS:
            self.unclear |= set(claim.types)

    def _bound(self, name: str, least: int = 1, most: int | None = None) -> bool:
        self.least[name] = max(self.least[name], least)
        if most is not None:
            self.most[name] = min(self.most.get(name, most), most)
        return True

    def _compares_a_size(self, given: Term) -> bool:
        if given.op not in _TURNED:
            return False
        for op, (size, bound) in ((given.op, given.args), (_TURNED[given.op], given.args[::-1])):
            if (name := _sized(size)) and is_whole(bound) and abs(bound.data) < 10**18:
                k = int(bound.data.p)
                least, most = {">": k + 1, ">=": k, "=": k}.get(op, 1), {"<": k - 1, "<=": k, "=": k}.get(op)
                return self._bound(name, least, most)
        return False

    def _lists(self, given: Term) -> bool:
        """`forall x: x = a or x = b` leaves room for two elements, and `forall x, y: x = y` for one."""
        cases = parts(_body(given), "or")
        if given.op != "forall" or not all(case.op == "=" for case in cases):
            return False
        type_, kinds = cases[0].args[0].type, {tuple(sorted(arg.op for arg in case.args)) for case in cases}
        if type_.name not in self.least or any(case.args[0] is case.args[1] for case in cases):
            return False
        is_list = kinds == {("bound", "var")} and _body(given) is given.args[0].args[0]
        return (is_list or (kinds == {("bound", "bound")} and not cases[1:])) and self._bound(
            type_.name, 1, len({*cases})
        )

    def _parts(self, given: Term) -> bool:
        """Two variables differ."""
        pair = given.args if given.op == "!=" else given.args[0].args if given.op == "not" else ()
        if given.op == "not" and given.args[0].op != "=":
            return False
        if not pair or any(x.op != "var" or x.type.name not in self.least for x in pair):
            return False
        self._differ.add(frozenset(pair))
        return True

    def _count_apart(self, type_: Type, claim: Claim) -> None:
        named = [x for x in claim.variables if x.type == type_ and any(x in pair for pair in self._differ)]
        is_whole_set = len(named) <= _MOST_GIVENS and all(frozenset(p) in self._differ for p in combinations(named, 2))
        self._bound(type_.name, len(named) if is_whole_set else 2)
        self.unclear |= set() if is_whole_set else {type_.name}

    def _is_free(self, given: Term) -> bool:
        """Can it be met at every size? It makes a table a law, or bounds the entries of another table by numbers."""
        body = _body(given)
        if uses(body, "dist"):
            law = body.args[0]
            return _applied(law).op == "var" and self._laws.count(_applied(law)) == 1
        if uses(body, "subgaussian"):
            return body.args[0] in self._laws and self._is_entry(body.args[1]) and not type_variables(body.args[2:])
        links = conjuncts(body)
        return all(link.op in ("<", "<=", ">=", ">") and self._bounds_an_entry(link) for link in links)

    def _is_entry(self, term: Term) -> bool:
        """Of a table that is no law, at places that the given ranges over."""
        table = _applied(term)
        return term.op == "@" and table.op == "var" and table not in self._laws and term.free == {table}

    def _bounds_an_entry(self, link: Term) -> bool:
        typed = [side for side in link.args if type_variables([side])]
        return len(typed) <= 1 and all(map(self._is_entry, typed))

    def stated(self) -> Iterator[tuple[str, str]]:
        for name in sorted(self.least, key=lambda name: name != _SAMPLE):
            size, least, most = "n" if name == _SAMPLE else f"size({name})", self.least[name], self.most.get(name)
            if most is not None:
                start = f"{least} <= " if 1 < least != most else ""
                yield name, f"{start}{size} {'=' if least == most else '<='} {most}"
            elif least > 1:
                yield name, f"{size} >= {least}"


def _of_types(claim: Claim) -> Scope:
    sizes = _Sizes(claim)
    stated = dict(sizes.stated())
    fixed = {name for name in stated if sizes.least[name] == sizes.most.get(name)}
    unclear = sizes.unclear - fixed
    has_n, others = _SAMPLE in claim.types, [name for name in claim.types if name != _SAMPLE and name not in stated]
    sets = "finite alphabets" if has_n else "sets" if all(name[0] == "'" for name in others) else "finite sets"
    ranges = [(name in unclear, f"{text} only" if name in sizes.most else text) for name, text in stated.items()]
    if has_n and _SAMPLE not in stated:
        ranges.insert(0, (True, "n") if _SAMPLE in unclear else (False, "every n"))
    if others:
        sets = f"other {sets}" if stated.keys() - {_SAMPLE} else sets
        ranges.append((True, sets) if unclear.intersection(others) else (False, f"all {sets}"))
    phrases = []
    for is_unclear, group in groupby(ranges, itemgetter(0)):
        texts = [text for _, text in group]
        phrases.append(f"the {listed(texts)} that its givens allow" if is_unclear else listed(texts))
    brief = ", ".join(stated.values()) or ("sizes as given" if unclear else "every n" if has_n else sets)
    return Scope(brief, f"for {', and '.join(phrases)}")


def scope(claim: Claim) -> Scope:
    if claim.instance is not None:
        sizes = sorted(claim.instance.sizes.items(), key=lambda pair: (pair[0] != _SAMPLE, pair[0]))
        stated = listed(f"{'n' if name == _SAMPLE else f'size({name})'} = {size}" for name, size in sizes)
        return Scope("one instance", f"about one instance, with {stated}")
    large = "" if claim.large is None else f", from a threshold of {claim.large.data} on"
    if claim.scope == "universal":
        return Scope("all spaces", f"about all spaces and laws{large}")
    if claim.types:
        found = _of_types(opened(claim))
        return Scope(found.brief, found.text + large)
    if claim.random:
        return Scope("entropies", f"about entropies, of random variables on any finite alphabets{large}")
    return Scope("numbers", f"about {'numbers' if claim.variables else 'given numbers'} only{large}")
