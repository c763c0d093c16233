"""The LALR grammar, from tokens to a tree.

The grammar gives structure and no meaning. It accepts more than a claim may say, such as any list in any brackets, so
that the step from the tree to a term can refuse with a cause.
"""

from __future__ import annotations

from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from symbolic.language.syntax.source import Source, Token
from symbolic.language.syntax.vocabulary import ADVICE, STARTS_OPERAND

# Conflicts are settled by shifting: a bracket after a function's head holds its arguments, and what starts with a
# quantifier, `if` or an arrow reaches as far as it can.
GRAMMAR = """
?start: items
?formula: equivalence | formula TRAILING header -> trailing
header: equivalence | header ALSO equivalence
?equivalence: implication | equivalence IFF implication
?implication: disjunction | disjunction IMPLIES implication
?disjunction: facts | disjunction OR facts
?facts: literal | facts AND literal
?literal: fact | fact SURELY -> surely | NOT literal -> negation | QUANTIFIER quantified -> quantifier
    | IF formula THEN formula ELSE formula -> choice | fact ARROW formula -> arrow
quantified: header BODY formula | header FURTHER quantified
?fact: chain | sum IN sum -> member | sum LAW sum -> law | COMPLEMENT NAME -> complement
?chain: sum | chain RELATION sum
?sum: product | sum SIGN product
?product: signed | product TIMES signed
?signed: run | SIGN signed
?run: piece | run piece
?piece: factor | head | big
head: FUNCTION | head script
big: BIG | big script
script: SUB argument | POWER argument
?factor: postfix | postfix POWER exponent -> power | postfix TENSOR factor -> tensor
    | postfix TRANSPOSE postfix -> inner
?exponent: factor | SIGN exponent -> signed_exponent
?postfix: atom | postfix BANG -> factorial | postfix indices -> index | postfix arguments -> apply
?atom: argument | NAMED | SET | DOTS | head group -> call | FENCE sum CLOSE -> fence | INDICATOR argument -> indicator
    | STACK argument argument -> stack | ROOT argument -> root | NTH_ROOT group argument -> nth_root
?argument: NUMBER | NAME | INFINITY | group
group: OPEN items CLOSE
indices: INDEX items CLOSE -> group
arguments: APPLY items? CLOSE -> group
items: formula | items (COMMA | SEPARATOR | COLON | OVER) formula
%declare ALSO AND APPLY ARROW BANG BIG BODY CLOSE COLON COMMA COMPLEMENT DOTS ELSE FENCE FUNCTION FURTHER IF IFF IMPLIES
%declare IN INDEX INDICATOR INFINITY LAW NAME NAMED NOT NTH_ROOT NUMBER OPEN OR OVER POWER QUANTIFIER RELATION ROOT
%declare SEPARATOR SET SIGN STACK SUB SURELY TENSOR THEN TIMES TRAILING TRANSPOSE
"""
_LISTS = ("header", "equivalence", "disjunction", "facts", "chain", "sum", "product", "run", "head", "big", "items")
"""Rules that recur on the left. Their nodes are flat."""
FORALL = "type `forall t: RELATION`, `forall t > 0: RELATION` or `forall t in [a, b]: RELATION`"
UNEXPECTED = {
    "SUB": "a subscript goes on a name, on `log` or on a sum; type a name such as `x_1`",
    "PERIOD": "a full stop may only end the claim; type `*` for a product, and a digit after a decimal point",
    "COLON": "a colon goes only after `forall t`; type `/` for a ratio, and `I(X;Y)` for an information",
    "SEPARATOR": "this goes only inside a function, as in `I(X;Y)`; type one relation a string, and each condition "
    "as a given",
    "SET": "a set goes only after `in`; type a relation such as `x > 0`",
    "IMPLIES": "type `>=` for at least, and a hypothesis as a given",
    "LAW": ADVICE["<<"],
    **dict.fromkeys(
        ("IF", "THEN", "ELSE"), "words are not read; type each condition as a given, or `(if C then a else b)`"
    ),
}


class Node(NamedTuple):
    """`kind` is a rule of the grammar, or a terminal, and then `value` is the token's."""

    kind: str
    parts: list[Node]
    start: int
    end: int
    value: str = ""
    indices: frozenset[str] = frozenset()
    stem: str = ""
    lowered: tuple[int, int] = (0, 0)


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(GRAMMAR, parser="lalr", lexer="basic", keep_all_tokens=True)


def _node(tree: Any) -> Node:
    if isinstance(tree, Token):
        return Node(tree.type, [], tree.start, tree.end, tree.value, tree.indices, tree.stem, tree.lowered)
    kind, children = str(tree.data), tree.children[::-1]
    while kind in _LISTS and getattr(children[-1], "data", None) == kind:
        children += children.pop().children[::-1]
    parts = [_node(child) for child in reversed(children)]
    return Node(kind, parts, parts[0].start, parts[-1].end)


def parse(source: Source, tokens: list[Token]) -> Node:
    """The list of `items` that the tokens are, once their roles are settled."""
    from lark import UnexpectedToken

    if not tokens:
        source.refuse(0, 0, "this is empty; type a relation such as `x^2 >= 0`")
    parser = _parser().parse_interactive()
    for last, token in pairwise([tokens[0], *tokens]):
        try:
            parser.feed_token(token)
        except UnexpectedToken as error:
            token = last if last.type == "COLON" else token
            missing = token.type not in STARTS_OPERAND and "NAME" in error.expected and "TIMES" not in error.expected
            cause = (
                "type a number, a name or a bracket before this" if missing else "this cannot come here; add brackets"
            )
            source.refuse(token.start, token.end, UNEXPECTED.get(token.type, cause))
    try:
        return _node(parser.feed_eof())
    except UnexpectedToken as error:
        cause = FORALL if "BODY" in error.expected else "the text ends too early; type what comes after this"
        source.refuse(tokens[-1].start, tokens[-1].end, cause)
