"""Settles the tokens whose role depends on what stands far from them, so that the grammar needs no such knowledge."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from symbolic.language.syntax.brackets import Level, levels, pair_bars
from symbolic.language.syntax.context import Context
from symbolic.language.syntax.source import Source, Token
from symbolic.language.syntax.vocabulary import CALLS, CONSTANTS, DEFINITIONS, ENDS_OPERAND

_BRACKETS = ("(", "[", "\\{")


def standing_alone(strings: Iterable[list[Token]]) -> set[str]:
    """The names that stand somewhere with no bracket of their own after them."""
    return {
        token.value
        for tokens in strings
        for token, after in pairwise([*tokens, Token("", "", 0, 0)])
        if (token.type == "NAME" and (after.type != "OPEN" or after.value not in _BRACKETS))
        or (token.argument and (token.type == "NAME" or token.value in CALLS))
    }


def settled(
    source: Source, tokens: list[Token], context: Context, alone: Collection[str], caller: str = ""
) -> list[Token]:
    """The tokens for the grammar. `alone` are the names of the claim that stand somewhere without a bracket."""
    for token in tokens:
        if token.type == "FUNCTION" and (token.value in DEFINITIONS or _is_shadowed(source, token, context, alone)):
            token.type = "NAME"
    tokens = _with_densities(tokens, context)
    found = levels(source, tokens)
    apart = any((tokens[k].type, tokens[k].value) == ("LAW", "indep") for k in found[-1].inside)
    pair_bars(source, tokens, found, caller or "indep" * apart)
    found = levels(source, tokens)
    closings = {level.opening: level.closing for level in found}
    for level in found:
        _mark_quantifiers(tokens, level)
        if level.opening >= 0 and tokens[level.opening].value == "norm":
            _skip_two(source, tokens, level.closing + 1, closings)
    for k in found[-1].inside:
        if tokens[k].type == "COMMA" and not caller:
            tokens[k].type = "AND"
    _mark_brackets(source, tokens, {level.closing: level.opening for level in found}, context, alone)
    return [token for token in tokens if token.type != "SKIPPED"]


def _is_shadowed(source: Source, word: Token, context: Context, alone: Collection[str]) -> bool:
    """In a claim about numbers alone, `E(1 - E)` is a product."""
    typed = source.text[word.start : word.end]
    as_a_name = typed == word.value or (f"{word.value}}}" in typed and "mathb" not in typed)
    return word.value in CALLS and word.value in alone and as_a_name and not (context.kinds or context.printed)


def _with_densities(tokens: list[Token], context: Context) -> list[Token]:
    """`\\frac{dP}{dQ}(x)` becomes `density(P, Q, x)`. Without a point it has only the two laws."""
    done: list[Token] = []
    k = 0
    while k < len(tokens):
        stack, *rest = tokens[k : k + 10]
        shape = [token.value for token in rest[:2] + rest[3:6] + rest[7:8]] if stack.type == "STACK" else []
        laws = rest[2:7:4]
        if shape == ["{", "d", "{", "{", "d", "{"] and all(
            context.kind(law.value, law.stem) == "distribution" or law.stem == "P" for law in laws
        ):
            end, applied = rest[7].end, [(token.type, token.value) for token in rest[8:]] == [("OPEN", "(")]
            done += [Token("FUNCTION", "density", stack.start, stack.end), Token("OPEN", "(", stack.end, stack.end)]
            done += [laws[0], Token("COMMA", ",", laws[0].end, laws[0].end), laws[1]]
            done.append(Token("COMMA", ",", end, end) if applied else Token("CLOSE", "(", end, end))
            k += 8 + applied
        else:
            done.append(stack)
        k += 1
    return done


def _skip_two(source: Source, tokens: list[Token], k: int, closings: dict[int, int]) -> None:
    """The subscript of a norm, before or after its power, may only say that it is Euclidean."""
    if tokens[k + 1 :] and tokens[k].type == "POWER":
        k = closings.get(k + 1, k + 1) + 1
    if tokens[k + 1 :] and tokens[k].type == "SUB":
        script = tokens[k : closings.get(k + 1, k + 1) + 1]
        if [token.value for token in script[1:] if token.value != "{"] != ["2"]:
            cause = "only the Euclidean norm is read; type `norm(u)`, or `TV(P, Q)` for the largest gap on an event"
            source.refuse(script[0].start, script[-1].end, cause)
        for token in script:
            token.type = "SKIPPED"


def _mark_quantifiers(tokens: list[Token], level: Level) -> None:
    """A quantifier comes before its `BODY`, or is `TRAILING`. The commas among its variables become `ALSO`."""
    inside = level.inside
    for before, after in pairwise(inside):
        if tokens[before].type == "COMMA" and tokens[after].type in ("AND", "OR", "SURELY", "COLON"):
            tokens[before].type = "SKIPPED"
    starts = [j for j, k in enumerate(inside) if tokens[k].type == "QUANTIFIER"]
    waiting = False
    for j, stop in pairwise([*starts, len(inside)]):
        quantifier, last = tokens[inside[j]], tokens[inside[j] - 1] if inside[j] else Token("", "", 0, 0)
        rest = [tokens[k] for k in inside[j + 1 : stop]]
        rest = rest[: next((k for k, token in enumerate(rest) if token.type == "SEPARATOR"), None)]
        body = next((k for k, token in enumerate(rest) if token.type == "COLON"), None)
        commas = [k for k, token in enumerate(rest) if token.type == "COMMA"]
        if waiting and last.type != "COMMA":
            quantifier.type = "FURTHER"
        elif last.type in (*ENDS_OPERAND, "SURELY") or (last.type == "COMMA" and body is None):
            quantifier.type = "TRAILING"
            last.type = "SKIPPED" if last.type == "COMMA" else last.type
        if quantifier.type != "TRAILING" and body is None:
            body = _comma_before_body(rest, commas, more=stop < len(inside))
        waiting = quantifier.type != "TRAILING" and body is None
        for k in commas:
            rest[k].type = "ALSO" if body is None or k < body else "COMMA"
        if body is not None:
            rest[body].type = "BODY"
        elif commas and commas[-1] == len(rest) - 1:
            rest[-1].type = "COMMA"


def _comma_before_body(rest: list[Token], commas: list[int], more: bool) -> int | None:
    """Names come first, then at most one guard, and then one condition or the next quantifier."""
    if not commas or any(b - a != 2 for a, b in pairwise([-1, *commas[:-1]])):
        return None
    guarded = commas[-1] < len(rest) - 1 or more
    return commas[-1] if guarded else None


def _mark_brackets(
    source: Source, tokens: list[Token], openings: dict[int, int], context: Context, alone: Collection[str]
) -> None:
    """A bracket that holds indices becomes `INDEX`, and one that holds the arguments of a function `APPLY`."""
    functions: set[int] = set()
    for k, (last, token) in enumerate(pairwise(tokens)):
        name = last.type == "NAME" and not last.argument
        inner = tokens[openings[k]].type if k in openings else ""
        if name and (context.is_function(last.value, last.stem) or last.value[0] == '"' or last.value in DEFINITIONS):
            functions |= set() if last.value in DEFINITIONS and last.value in alone else {k}
        elif inner == "INDEX" and openings[k] - 1 in functions:
            functions.add(k)
        if token.type != "OPEN" or token.value not in ("(", "["):
            continue
        close = last.end == token.start and source.text[token.start] in "(["
        if context.printed:
            own = close and last.type in ("NAME", "CLOSE")
        elif token.value == "(":
            own = k in functions
        elif name:
            number = context.kind(last.value, last.stem) in ("", "real", "integer")
            constant = last.value in CONSTANTS and last.value not in context.kinds
            scalar = last.value in alone or (context.setting and last.value in ("n", "L"))
            own = close and not constant and not (number and scalar)
        else:
            own = close and inner in ("INDEX", "APPLY") and not source.latex
        if own:
            token.type = "APPLY" if token.value == "(" else "INDEX"
