"""Terms and types from the text that certificates hold: bracketed lists, with the operator first."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from flint import fmpq, fmpz

from symbolic.kernel.limits import MAX_BITS, MAX_DEPTH, Rejected, spend
from symbolic.kernel.terms import BINDERS, SHANNON, SIGNATURES, Definition, Term, fn, make, num, shannon, var
from symbolic.kernel.types import Type, arrow, product

Tree: TypeAlias = "str | list[Tree]"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_']{0,63}")
_RESERVED = {*SIGNATURES, *SHANNON, "fn", "H", "ln", "size", "large"}
_RESERVED -= {"mean", "integrable", "measurable", "sup", "list"}
"""No definition may have these names. One with the name of another operator hides that operator."""
_NUMBER = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")


def quoted(value: object) -> str:
    """Text from a file, made short and safe for a message."""
    text = ascii(value)
    return text if len(text) <= 60 else text[:57] + "..."


def read_tree(text: str) -> Tree:
    spend(len(text) >> 2)
    stack: list[list[Tree]] = [[]]
    for token in re.findall(r"[()]|[^ ()]+", text):
        if token == "(":
            if len(stack) > MAX_DEPTH:
                raise Rejected(f"brackets are nested more than {MAX_DEPTH} deep")
            stack.append([])
        elif token != ")":
            stack[-1].append(token)
        elif len(stack) > 1:
            stack[-2].append(stack.pop())
        else:
            raise Rejected(f"a bracket closes that was not opened in {quoted(text)}")
    if len(stack) != 1 or len(stack[0]) != 1:
        raise Rejected(f"{quoted(text)} is not one whole term")
    return stack[0][0]


def read_name(tree: Tree) -> str:
    if not isinstance(tree, str) or not _NAME.fullmatch(tree) or tree in ("pi", "e", "true", "false"):
        raise Rejected(f"{quoted(tree)} cannot be a name")
    return tree


def read_number(text: str) -> fmpq:
    found = _NUMBER.fullmatch(text)
    if not found or len(text) > MAX_BITS:
        raise Rejected(f"{quoted(text)} is not an integer or a fraction within the limit on size")
    return num(fmpq(fmpz(found[1]), fmpz(found[2] or 1))).data


def read_type(tree: Tree) -> Type:
    if isinstance(tree, str):
        read_name(tree.removeprefix("'"))
        return Type(tree)
    if len(tree) != 3 or tree[0] not in ("*", "->"):
        raise Rejected(f"{quoted(tree)} is not a type")
    type_ = (arrow if tree[0] == "->" else product)(read_type(tree[1]), read_type(tree[2]))
    return type_.substitute({})  # checks the size


class Reader:
    """Reads terms. A name that is not among `variables` is a real variable, and `#k` is `shared[k]`."""

    def __init__(self, variables: Sequence[Term], definitions: Mapping[str, Definition]) -> None:
        self.variables = {variable.data: variable for variable in variables}
        self.definitions = dict(definitions)
        self.shared: dict[str, Term] = {}

    def term(self, text: str) -> Term:
        return self._term(read_tree(text), self.variables)

    def define(self, name: str, parameters: Sequence[Term], body: str) -> Definition:
        if read_name(name) in _RESERVED or name in self.definitions:
            raise Rejected(f"the name {name} already has a meaning")
        scope = {parameter.data: parameter for parameter in parameters}
        self.definitions[name] = Definition(name, tuple(parameters), self._term(read_tree(body), scope))
        return self.definitions[name]

    def _term(self, tree: Tree, scope: Mapping[str, Term]) -> Term:
        if isinstance(tree, str):
            if tree in ("pi", "e"):  # a variable with such a name is always written with its type
                return make(tree)
            if tree in scope or tree in self.shared:
                return scope[tree] if tree in scope else self.shared[tree]
            return num(read_number(tree)) if tree[0] in "-0123456789" else var(read_name(tree))
        if not tree or not isinstance(tree[0], str):
            raise Rejected(f"{quoted(tree)} does not start with an operator")
        op, rest = tree[0], tree[1:]
        if op == ":" and len(rest) == 2:
            return var(str(rest[0]) if rest[0] in ("pi", "e") else read_name(rest[0]), read_type(rest[1]))
        if op in SHANNON and all(isinstance(group, list) for group in rest):
            return shannon(op, *([read_name(name) for name in group] for group in rest))
        if (op in BINDERS and op not in self.definitions and len(rest) >= 3) or (op == "fn" and len(rest) == 3):
            spend(len(scope) >> 4)
            bound = var(read_name(rest[0]), read_type(rest[1]))
            function = fn(bound, self._term(rest[2], {**scope, bound.data: bound}))
            return function if op == "fn" else make(op, function, *[self._term(t, scope) for t in rest[3:]])
        args = [self._term(t, scope) for t in rest]
        if op == "@" and len(args) > 1:
            return args[0](*args[1:])
        if op in self.definitions:
            return self.definitions[op](*args)
        if op not in SIGNATURES:
            raise Rejected(f"{quoted(op)} is not an operator with {len(rest)} arguments")
        return make(op, *args)
