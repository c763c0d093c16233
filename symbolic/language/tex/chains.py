"""Joins rows into chains, and cuts each chain into links at its relations."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from symbolic.language.syntax.vocabulary import ADVICE, TOKENS
from symbolic.language.tex.rows import GAP, RELATIONS, Row, is_space
from symbolic.language.tex.tokens import Refused, Token, quoted, spell

_OPERATORS = {spelling for spelling, (kind, _) in TOKENS.items() if kind in ("SIGN", "TIMES")} | {"−"}
_DEPTH = {
    spelling: 1 if kind != "CLOSE" else -1
    for spelling, (kind, _) in TOKENS.items()
    if kind in ("OPEN", "FENCE", "CLOSE")
}
_ARROWS = {spelling for spelling, (kind, _) in TOKENS.items() if kind in ("IMPLIES", "IFF")}
_LOGIC = {spelling for spelling, (kind, _) in TOKENS.items() if kind in ("QUANTIFIER", "NOT", "AND", "OR")}
_MINUS = ("-", "−")
_UNEQUAL = {spelling for spelling in RELATIONS if TOKENS[spelling][1] == "!="}
_SIDE_BY_SIDE = "two formulas seem to stand side by side; give each a row, and put conditions in the mark"


@dataclass
class Step:
    """One relation with its two sides."""

    text: str
    at: Token
    label: str
    ignored: tuple[str, ...]


@dataclass
class _Chain:
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    relations: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """For each relation: the label of a row that its right side stands in."""
    ignored: dict[int, list[str]] = field(default_factory=dict)
    """The reasons that were taken out of each row, by the number of the row's last relation."""
    depth: int = 0
    closed: bool = False
    aligned: bool = False
    """Whether a row has had an `&` just before or after a relation."""

    def add(self, row: Row) -> None:
        first = len(self.relations) - (bool(self.relations) and _visible(row)[0].text not in RELATIONS)
        for token in row.tokens:
            self.depth += _DEPTH.get(token.text, 0)
            if not self.depth and token.text in RELATIONS:
                self.relations.append(token)
                self.labels.append("")
                self.sides.append([])
            elif not self.depth and token.text in (",", ";"):
                raise Refused(_SIDE_BY_SIDE, token)
            else:
                self.sides[-1].append(token._replace(text=" ") if token.text in ("&", GAP) else token)
        self.sides[-1].append(row.tokens[-1]._replace(text=" "))
        self.labels[first:] = [label or row.label for label in self.labels[first:]]
        self.ignored.setdefault(max(len(self.relations) - 1, 0), []).extend(row.ignored)
        self.closed = row.closed
        texts = [token.text for token in row.tokens if token.text == "&" or not is_space(token)]
        self.aligned |= any("&" in pair and not RELATIONS.isdisjoint(pair) for pair in pairwise(texts))

    @property
    def last(self) -> str:
        return next((t.text for t in reversed(self.sides[-1]) if not is_space(t)), "")


def read_steps(rows: list[Row], one_number: bool) -> list[Step]:
    """With `one_number`, a label anywhere in the display is that of all its steps."""
    shared = next((row.label for row in rows if row.label), "") if one_number else ""
    outside = _outside([token for row in rows for token in row.tokens])
    for token in outside:
        if TOKENS.get(token.text, ("",))[0] == "LAW" and token.text != "~" and token.text in ADVICE:
            raise Refused(f"{quoted(token.text)}: {ADVICE[token.text]}", token)
    if logic := [token for token in outside if token.text in _ARROWS or token.text in _LOGIC]:
        quantified = any(TOKENS[token.text][0] == "QUANTIFIER" for token in logic)
        return _conditions(rows, [] if quantified else [token for token in logic if token.text in _ARROWS], shared)
    chains: list[_Chain] = []
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        if not chains or not _continues(chains[-1], row, below):
            chains.append(_Chain())
        _check_gaps(row, chains[-1])
        chains[-1].add(row)
    if not chains:
        raise Refused("the display is empty")
    return [step for chain in chains for step in _steps(chain, shared)]


def _outside(tokens: list[Token]) -> list[Token]:
    """The tokens that no brackets hold."""
    depths = accumulate((_DEPTH.get(token.text, 0) for token in tokens), initial=0)
    return [token for token, before in zip(tokens, depths, strict=False) if not before]


def _conditions(rows: list[Row], arrows: list[Token], shared: str) -> list[Step]:
    """A display with words of logic is one link, or one for each of its `arrows`.

    Its columns and line breaks stay as wide spaces, so that the reader of claims refuses two formulas side by side.
    """
    sides: list[list[Token]] = [[]]
    labels = [""]
    cuts = set(map(id, arrows))
    for row in rows:
        for token in row.tokens:
            if id(token) in cuts:
                sides.append([])
                labels.append("")
            else:
                sides[-1].append(token._replace(text=GAP) if token.text == "&" else token)
        if row.closed and row is not rows[-1]:
            raise Refused("this row ends a formula, and another follows; give each a display", row.tokens[-1])
        sides[-1].append(row.tokens[-1]._replace(text=GAP))
        labels[-1] = labels[-1] or row.label
    texts = [re.sub(r"^(?:\\quad|\{\}|\s)+|(?:\\quad|\s)+$", "", spell(side)) for side in sides]
    ignored = tuple(words for row in rows for words in row.ignored)
    if not arrows:
        return [Step(texts[0], rows[0].tokens[0], labels[0] or shared, ignored)]
    links = zip(pairwise(texts), arrows, labels[1:], strict=True)
    return [Step(f"{a} {arrow.text} {b}", arrow, label or shared, ignored) for (a, b), arrow, label in links]


def _visible(row: Row) -> list[Token]:
    return [token for token in row.tokens if not is_space(token)]


def _relations(row: Row, depth: int = 0) -> list[int]:
    """Where the relations outside brackets are."""
    found = []
    for k, token in enumerate(row.tokens):
        depth += _DEPTH.get(token.text, 0)
        if not depth and token.text in RELATIONS:
            found.append(k)
    return found


def _continues(chain: _Chain, row: Row, below: Row | None) -> bool:
    first, last = _visible(row)[0], chain.last
    unclear = Refused(
        "this row may continue the one above or start a formula; "
        "end the row above with a comma to part them, or with the operator to join them",
        first,
    )
    if last in _OPERATORS and first.text in _OPERATORS:
        if last == first.text == "+":
            return True
        raise Refused("an operator stands on both sides of the line break; keep one", first)
    if chain.depth or not last or last in _OPERATORS or first.text in RELATIONS:
        return True
    cells = [token.text == "&" for token in row.tokens if token.text == "&" or not is_space(token)]
    if chain.closed:
        if first.text in _OPERATORS and (first.text not in _MINUS or row.broken or (chain.aligned and cells[0])):
            raise Refused("this row seems to continue one that ends in punctuation; remove that", first)
        return False
    if first.text in _OPERATORS and first.text not in _MINUS:
        return True
    left_of_column = not cells[0] and any(cells)
    related = bool(_relations(row))
    if first.text in _MINUS:
        if not chain.relations or row.broken or (chain.aligned and cells[0]) or not (related or left_of_column):
            return True
        if related and left_of_column and chain.aligned:
            return False
        raise unclear
    if related and chain.relations and not row.broken and not (chain.aligned and cells[0]):
        return False
    leads = below is not None and _visible(below)[0].text in RELATIONS
    if related or (leads and chain.relations) or first.text[0].isdigit():
        raise unclear
    return True


def _check_gaps(row: Row, chain: _Chain) -> None:
    """A column or a wide space must stand at a relation or an operator, and not between two formulas."""
    relations = _relations(row, chain.depth)
    before, gaps = "", set[str]()
    for k, token in enumerate(row.tokens):
        if is_space(token):
            gaps.add(token.text)
            continue
        if token.text == "=" and before == "!" and not gaps and k > 1 and is_space(row.tokens[k - 2]):
            raise Refused(r"TeX prints `!=` as a factorial; type `\ne`, or `n! = ...`", token)
        joined = not before or before in RELATIONS or before in _OPERATORS or token.text in RELATIONS
        if not joined:
            follows = bool(chain.relations) or (bool(relations) and relations[0] < k)
            between = follows and bool(relations) and k < relations[-1]
            wide, signed = bool(gaps & {"&", GAP}), token.text in _OPERATORS
            if (wide and not signed) or (between and gaps - {" ", "{}", r"\,"} and (wide or token.text != "+")):
                raise Refused(_SIDE_BY_SIDE, token)
        before, gaps = token.text, set()


def _steps(chain: _Chain, shared: str) -> list[Step]:
    sides = [re.sub(r"^(?:\{\}|\s)+|(?<![_^])\{\}$", "", spell(side)).strip() for side in chain.sides]
    if chain.depth:
        raise Refused("the brackets do not match", chain.sides[-1][0])
    if not chain.relations:
        raise Refused(f"{quoted(sides[0])} has no relation; type one of < <= = >= > !=", chain.sides[0][0])
    if sum(relation.text in _UNEQUAL for relation in chain.relations) > 1:
        raise Refused(r"several `\ne` may or may not say that all sides differ; give each a row", chain.relations[0])
    steps: list[Step] = []
    for (left, right), relation, label in zip(pairwise(sides), chain.relations, chain.labels, strict=True):
        if not left or not right:
            raise Refused(f"{quoted(relation.text)} lacks a side; a chain must start in its own display", relation)
        ignored = tuple(chain.ignored.get(len(steps), ()))
        steps.append(Step(f"{left} {relation.text} {right}", relation, label or shared, ignored))
    return steps
