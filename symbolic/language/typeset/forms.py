"""Lays out the forms of the kernel's printer. One that `FORMS` does not have keeps the signs and words of its template.

A bracket goes only where the layout itself groups, as a fraction bar does. A big operator takes the product to its
right, so it is bracketed before another factor, and so is a body with a sign.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from symbolic.kernel.printed import ATOM, PRODUCT, SIGNED, Printed, form
from symbolic.kernel.vocabulary import RESERVED
from symbolic.language.printed import nodes
from symbolic.language.typeset.boxes import (
    AT_A_CLAUSE,
    THIN,
    Box,
    accented,
    fenced,
    fraction,
    leaf,
    may_break,
    root,
    row,
    scripted,
    space,
)
from symbolic.language.typeset.names import Names, sign, symbol, type_box, upright, words

_DEEPEST = 60
"""Browsers flatten markup that is nested some hundreds deep, which would change what it says."""
_TOKEN = re.compile(r"\{\}|[A-Za-z][A-Za-z0-9_-]*(?:~?\()?|<=>|=>|->|[<>!]=|<<|\|\||\.\.|[^ ]")
_POSITION = re.compile(r"[ijklmt][0-9]?|[0-9]+|n")
_OUTCOME = re.compile(r"\([(), A-Z]+")
_FENCED = {
    "abs({})": "||",
    "size({})": "||",
    "norm({})": "‖‖",
    "floor({})": "⌊⌋",
    "ceil({})": "⌈⌉",
    "dot({}, {})": "⟨⟩",
}
_HEADS = {
    "E": upright("𝔼", r"\mathbb{E}"),
    "law": upright("ℙ", r"\mathbb{P}"),
    "log2": scripted(upright("log", r"\log"), symbol("2")),
    "chi2": scripted(symbol("chi"), above=symbol("2")),
    "hellinger2": scripted(upright("Hellinger"), above=symbol("2")),
    **{name: symbol(name) for name in "IHh"},
    **{
        name: upright(name, f"\\{name} ") for name in ("log", "exp", "min", "max", "sinh", "cosh", "tanh", "sup", "inf")
    },
    **{
        name: leaf("mo", big, f"\\{name} ", 'lspace="0" rspace="0"', 0.8) for name, big in (("sum", "∑"), ("prod", "∏"))
    },
}


class TooDeep(Exception):
    """The formula is to be shown as text."""


def _bare(part: Printed) -> Printed:
    return part.parts[0] if part.form == "bracket" else part


def _is_fraction(part: Printed) -> bool:
    return part.form == "{}/{}" or (part.form == "number" and "/" in part and part[0] != "-")


def _is_big(part: Printed) -> bool:
    return part.level == ATOM and part.form.startswith(("sum(", "prod(", "pairs("))


def _factors(part: Printed) -> list[Printed]:
    """Of a product. A sum over a denominator is written after its factor, as in `1/n` times the sum."""
    found: list[Printed] = []
    while part.form == "{}*{}":
        part, last = part.parts
        found[:0] = _factors(_bare(last)) if _bare(last).form == "{}/{}" else [last]
    if part.form == "{}/{}" and _is_big((top := _factors(part.parts[0]))[-1]) and len(top) <= 2:
        return [form("{}/{}", top[0] if top[1:] else form("1"), part.parts[1]), top[-1], *found]
    return [part, *found]


def _head(name: str) -> Box:
    """Of a word of the language, perhaps with the mark of a second setting."""
    stem = name.removesuffix("~")
    box = _HEADS.get(stem) or upright(stem)
    return box if stem == name else accented(box, "tilde")


def _sign(text: str) -> Box:
    return sign(text) or words(text)


class Layout:
    def __init__(self, context: Iterable[Printed]) -> None:
        """`context` is all that is shown together."""
        every = list(nodes(context))
        indexed = {node.parts[0] for node in every if node.form.startswith("{}[")}
        self._called = {node.parts[0] for node in every if node.form == "{}({})"}
        self.names = Names({node for node in every if node.form == "name"}, indexed)
        self._depth = 0

    def __call__(self, part: Printed) -> Box:
        self._depth += (step := part.form not in ("{} + {}", "{} - {}", "{} and {}", "{} or {}"))
        try:
            if self._depth > _DEEPEST:
                raise TooDeep
            if " " in part.form and not part.parts:
                return words(part)
            lay_out = FORMS.get(part.form.replace("~(", "(", 1))
            return lay_out(self, part) if lay_out else self.template(part.form, [*self._parts(part)])
        finally:
            self._depth -= step

    def _parts(self, whole: Printed) -> Iterator[Box]:
        """Equations in a list stand well apart."""
        for at, part in enumerate(whole.parts):
            is_apart = at and whole.form.startswith("{}, ") and part.form == "{} = {}"
            yield row(space(0.7, r"\quad "), self(part)) if is_apart else self(part)

    def _name(self, part: Printed) -> Box:
        return self.template(part, []) if _OUTCOME.fullmatch(part) else self.names.box(part)

    def template(self, template: str, parts: list[Box]) -> Box:
        """Brackets pair up, signs become their symbols, and words stay words."""
        holes, rows, before = iter(parts), [list[Box]()], ""
        for token, text in _tokens(template):
            if token == "{}":
                rows[-1].append(next(holes))
            elif token[-1] in "([":
                rows[-1] += [_head(token[:-1])] if token[1:] else []
                rows.append([])
            elif token in (")", "]") and rows[1:]:
                inside = row(*rows.pop())
                rows[-1].append(fenced(inside, "()" if token == ")" else "[]"))
            elif box := sign(token, first=before not in ("{}", ")", "]")):
                rows[-1].append(box)
            elif len(token) == 1 and token.isalnum() and token != "a":
                rows[-1].append(symbol(token))
            else:
                rows[-1] += [may_break(AT_A_CLAUSE)] * (token in ("and", "or", "then", "else")) + [words(text)]
            before = token
        return row(*(box for boxes in rows for box in boxes))

    def _number(self, part: Printed) -> Box:
        top, _, bottom = part.removeprefix("-").partition("/")
        box = fraction(symbol(top), symbol(bottom)) if bottom else leaf("mn", top, top)
        return self.template("-{}", [box]) if part[0] == "-" else box

    def _word(self, part: Printed) -> Box:
        return symbol(part) if part == "pi" else upright(part) if part == "e" else words(part)

    def _product(self, part: Printed) -> Box:
        factors = [_bare(factor) if _is_fraction(_bare(factor)) else factor for factor in _factors(part)]
        boxes: list[Box] = []
        for at, factor in enumerate(factors):
            box = self._fraction(*factor.parts) if factor.form == "{}/{}" else self(factor)
            box = fenced(box) if box.is_open and factors[at + 1 :] else box
            if at:
                dot = self._needs_dot(factors[at - 1], factor, box) or min(box.width, boxes[-1].width) > 8
                boxes.append(_sign("*") if dot else THIN)  # only a visible sign may start a line
            boxes.append(box)
        return row(*boxes)

    def _fraction(self, top: Printed, bottom: Printed) -> Box:
        return fraction(self(_bare(top)), self(_bare(bottom)))

    def _needs_dot(self, left: Printed, right: Printed, after: Box) -> bool:
        """Where factors side by side would read as a number, a word or an application, or bars could pair otherwise."""
        while left.form in ("{}^{}", "-{}"):
            left = left.parts[0]
        right = right.parts[0] if right.form == "{}^{}" else right
        if after.start in "0123456789/|‖" or left.form in ("abs({})", "size({})", "norm({})"):
            return True
        is_word = any(node.form == "name" and self.names.is_word(node) for node in (left, right))
        return is_word or (left.form in ("name", "{}[{}]") and after.start == "(")

    def _closed(self, part: Printed) -> Box:
        """Bracketed, unless a script or a sign after it is clearly on all of it."""
        box = self(part)
        is_clear = part.form in ("name", "number", "word", "bracket", "({})") or part.form in _FENCED
        return box if is_clear else fenced(box)

    def _power(self, part: Printed) -> Box:
        base, power = part.parts[0], self(_bare(part.parts[1]))
        if base.form == "{}[{}]" and self._is_subscript(*base.parts):
            return scripted(self(base.parts[0]), self(base.parts[1]), power)
        return scripted(self._closed(base), above=power)

    def _is_subscript(self, head: Printed, indices: Printed) -> bool:
        first = indices
        while first.parts:
            first = first.parts[0]
        is_position = head in ("S", "T", "J", "Z") or bool(_POSITION.fullmatch(first))
        is_short = len(indices) < 20 and indices.form.count(",") < 2
        return head.form == "name" and self.names.takes_subscript(head) and is_position and is_short

    def _entry(self, part: Printed) -> Box:
        head, indices = part.parts
        if self._is_subscript(head, indices):
            return scripted(self(head), self(indices))
        is_plain = head.form == "name" and head not in self._called and head not in RESERVED
        base = self(head)
        return row(fenced(base) if base.is_open else base, fenced(self(indices), "()" if is_plain else "[]"))

    def _list(self, part: Printed) -> Box:
        head, first, last = part.parts
        return scripted(self._closed(head), row(self(first), _sign(".."), self(last)))

    def _big(self, part: Printed) -> Box:
        name, _, after = re.split(r"(\(.*\))", part.form)
        body, *limits = part.parts
        under, over = self(limits[0]), None
        if name == "pairs":
            under = row(under, _sign("!="), self(limits[1]))
        elif limits[1:]:
            index = limits[0].parts[0] if limits[0].parts else limits[0]
            under, over = row(self(index), _sign("="), self(limits[1])), self(limits[2])
        head = scripted(_head("sum" if name == "pairs" else name), under, over, limits=True)
        is_loose = body.level < (PRODUCT if _is_big(part) else ATOM) or body.level == SIGNED or body[0] == "-"
        inside = fenced(self(body)) if is_loose and not _is_fraction(body) else self(body)
        box = row(head, may_break() if inside.width > 7 else Box(), THIN, inside)._replace(is_open=True)
        return self.template("{}" + after, [box])

    def _mean(self, part: Printed, template: str, script: str = "") -> Box:
        """A mean or an information. The last parts may go below the head as a draw, or above it as what is given."""
        boxes, head = [*map(self, part.parts)], _head(part.form.partition("(")[0])
        if script:
            text = self.template(script, boxes[-script.count("{}") :])
            head = scripted(head, text) if "~" in script else scripted(head, above=text)
        return row(head, self.template(template, boxes))

    def _law(self, part: Printed) -> Box:
        given = self.template("{} | {}" if part.parts[1:] else "{}", [*map(self, part.parts)])
        return scripted(_head(part.form.partition("(")[0]), given)

    def _divergence(self, part: Printed) -> Box:
        head, _, given = part.form.removeprefix("KL(").partition(") || ")[0].partition("(")
        return self(form("KL({} || {})", form(f"{head}({given})", *part.parts[:-1]), part.parts[-1]))


@cache
def _tokens(template: str) -> list[tuple[str, str]]:
    """Each token, and its text with the spaces about it that no other word has taken."""
    found, end = [], 0
    for token in _TOKEN.finditer(template):
        start = max(end, token.start() - (template[token.start() - 1 : token.start()] == " "))
        is_word = token[0][1:].isalpha() or token[0] == "a"
        end = token.end() + (is_word and template[token.end() : token.end() + 1] == " ")
        found.append((token[0], template[start:end]))
    return found


def _around(fences: str) -> Callable[[Layout, Printed], Box]:
    return lambda lay, part: fenced(lay.template(", ".join(["{}"] * len(part.parts)), [*map(lay, part.parts)]), fences)


def _binomial(lay: Layout, part: Printed) -> Box:
    top, bottom = map(lay, part.parts[0].parts)
    return fenced(stack := fraction(top, bottom, bar=False))._replace(tex=stack.tex)


FORMS: dict[str, Callable[[Layout, Printed], Box]] = {
    "name": Layout._name,
    "number": Layout._number,
    "word": Layout._word,
    "type": lambda _, part: type_box(part),
    "bracket": _around("()"),
    "{}*{}": Layout._product,
    "{}/{}": Layout._product,
    "{}^{}": Layout._power,
    "{}[{}]": Layout._entry,
    "{}[{}..{}]": Layout._list,
    "{}[i]": lambda lay, part: scripted(lay(part.parts[0]), symbol("i")),
    "{}[i, k]": lambda lay, part: scripted(lay(part.parts[0]), lay.template("i, k", [])),
    "{} = {}, in {}": lambda lay, part: row(lay(form("{} = {}", *part.parts[:2])), words(", in "), lay(part.parts[2])),
    "sqrt({})": lambda lay, part: root(lay(part.parts[0])),
    "ind({})": lambda lay, part: row(upright("𝟙", r"\mathbf{1}"), fenced(lay(part.parts[0]), "[]")),
    "factorial({})": lambda lay, part: row(lay._closed(part.parts[0]), leaf("mo", "!", "!", 'lspace="0" rspace="0"')),
    "binomial({})": _binomial,
    **{template: _around(fences) for template, fences in _FENCED.items()},
    **{f"{name}({{}}, {{}}{limits})": Layout._big for name in ("sum", "prod") for limits in ("", ", {}, {}")},
    **dict.fromkeys(("sup({}, {})", "sup({}, {}) < infinity", "inf({}, {})", "inf({}, {}) > -infinity"), Layout._big),
    "pairs({}, {}, {})": Layout._big,
    "E({})": partial(Layout._mean, template="[{}]"),
    "E({} | {})": partial(Layout._mean, template="[{} | {}]"),
    "E({} @ {})": partial(Layout._mean, template="[{}]", script="{}"),
    "E({}, {} ~ {})": partial(Layout._mean, template="[{}]", script="{} ~ {}"),
    "Pr({}, {} ~ {})": partial(Layout._mean, template="({})", script="{} ~ {}"),
    "Var({}, {} ~ {})": partial(Layout._mean, template="({})", script="{} ~ {}"),
    "Cov({}, {}, {} ~ {})": partial(Layout._mean, template="({}, {})", script="{} ~ {}"),
    "I({}; {} @ {})": partial(Layout._mean, template="({}; {})", script="{}"),
    **{f"{name}({{}} @ {{}})": partial(Layout._mean, template="({})", script="{}") for name in ("H", "Pr", "Var")},
    **dict.fromkeys(("law({})", "law({} | {})"), Layout._law),
    **dict.fromkeys(("KL(law({}) || {})", "KL(law({} | {}) || {})"), Layout._divergence),
}
