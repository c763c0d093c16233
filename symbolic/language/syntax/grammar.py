"""The LALR grammar, from tokens to a tree.

The grammar gives structure and no meaning. It accepts more than a claim may say, such as any list in any brackets, so
that the step from the tree to a term can refuse with a cause.
"""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from symbolic.language.syntax.brackets import match_brackets
from symbolic.language.syntax.source import Source, Token
from symbolic.language.syntax.tokens import STARTS_OPERAND

# The one conflict is settled by shifting: a bracket after a function's head holds its arguments.
GRAMMAR = """
?statement: facts | facts IMPLIES facts -> implication
    | FORALL facts COLON statement -> forall | FORALL facts -> forall_list | facts FORALL facts -> forall_last
facts: fact | facts COMMA fact | facts AND fact
?fact: chain | sum IN group -> member | sum IN SET -> member
?chain: sum | chain RELATION sum
?sum: product | sum SIGN product
?product: signed | product TIMES signed
?signed: run | SIGN signed
?run: piece | run piece
?piece: factor | head | big
head: FUNCTION | head script
big: BIG | big script
script: SUB argument | POWER argument
?factor: postfix | postfix POWER exponent -> power
?exponent: factor | SIGN exponent -> signed_exponent
?postfix: atom | postfix BANG -> factorial
?atom: argument | head group -> call | FENCE sum CLOSE -> fence
    | STACK argument argument -> stack | ROOT argument -> root | NTH_ROOT group argument -> nth_root
?argument: NUMBER | NAME | INFINITY | group
group: OPEN items CLOSE
items: chain | items COMMA chain | items SEPARATOR chain | items OVER chain
%declare AND BANG BIG CLOSE COLON COMMA FENCE FORALL FUNCTION IMPLIES IN INFINITY NAME NTH_ROOT NUMBER OPEN OVER
%declare POWER RELATION ROOT SEPARATOR SET SIGN STACK SUB TIMES
"""
_LISTS = ("facts", "chain", "sum", "product", "run", "head", "big", "items")
"""Rules that recur on the left. Their nodes are flat."""
_UNEXPECTED = {
    "SUB": "a subscript goes on a name, on `log` or on a sum; type a name such as `x_1`",
    "PERIOD": "a full stop may only end the claim; type `*` for a product, and a digit after a decimal point",
    "COLON": "a colon goes only after `forall t`; type `/` for a ratio, and `I(X;Y)` for an information",
    "SEPARATOR": "type one relation a string, and each condition as a given",
    "SET": "a set goes only after `in`; type a relation such as `x > 0`",
    "IMPLIES": "type `>=` for at least, and a hypothesis as a given",
}


class Node(NamedTuple):
    """`kind` is a rule of the grammar, or a terminal, and then `value` is the token's."""

    kind: str
    parts: list[Node]
    start: int
    end: int
    value: str = ""
    indices: frozenset[str] = frozenset()


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(GRAMMAR, start="statement", parser="lalr", lexer="basic", keep_all_tokens=True)


def _node(tree: Any) -> Node:
    if isinstance(tree, Token):
        return Node(tree.type, [], tree.start, tree.end, tree.value, tree.indices)
    kind, children = str(tree.data), tree.children[::-1]
    while kind in _LISTS and getattr(children[-1], "data", None) == kind:
        children += children.pop().children[::-1]
    parts = [_node(child) for child in reversed(children)]
    return Node(kind, parts, parts[0].start, parts[-1].end)


def parse(source: Source, tokens: list[Token]) -> Node:
    from lark import UnexpectedToken

    if not tokens:
        source.refuse(0, 0, "this is empty; type a relation such as `x^2 >= 0`")
    match_brackets(source, tokens)
    parser = _parser().parse_interactive()
    for token in tokens:
        try:
            if token.type != "SKIPPED":
                parser.feed_token(token)
        except UnexpectedToken as error:
            missing = token.type not in STARTS_OPERAND and "NAME" in error.expected and "TIMES" not in error.expected
            cause = (
                "type a number, a name or a bracket before this" if missing else "this cannot come here; add brackets"
            )
            source.refuse(token.start, token.end, _UNEXPECTED.get(token.type, cause))
    try:
        return _node(parser.feed_eof())
    except UnexpectedToken:
        source.refuse(tokens[-1].start, tokens[-1].end, "the text ends too early; type what comes after this")
