"""The author's macros: their scopes, and TeX's textual substitution."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbolic.language.syntax.vocabulary import ACCENTS, ARITY, LETTER_NAMES, TOKENS
from symbolic.language.tex.definitions import Definition, Macro, is_definer
from symbolic.language.tex.tokens import Refused, Stream, Token, braced, quoted, spell

MAX_EXPANSION = 50_000
"""Tokens that the macros of one display, or one macro in the text, may produce."""

_STACKS = {spelling for spelling, (kind, _) in TOKENS.items() if kind == "STACK"}
_SIZE = re.compile(r"\\[Bb]igg?")
_ONE_ARGUMENT = re.compile(
    r"\\(?:(?:wide)?(?:hat|tilde)|bar|overline|math(?:rm|it|sf|bb)|operatorname|text(?:rm|it|normal|up)?|mbox|boxed|ensuremath"
    r"|lefteqn|shove(?:left|right)|smash|tag|label|(?:short)?intertext|[hv]?phantom|[hvm]space|color)"
)
_TWO_ARGUMENTS = {*_STACKS, r"\overset", r"\underset", r"\stackrel", r"\textcolor"}
_OPTIONS = (r"\sqrt", r"\smash", r"\color", r"\textcolor", r"\cfrac")
_LETTERS = {f"\\{name}" for name in LETTER_NAMES}
_ALWAYS_DEFINED = {
    *(_LETTERS - {r"\varkappa"}),
    *re.findall(r"\S+", r"\exp \log \ln \sqrt \sinh \cosh \tanh \min \max \sum \prod \frac \le \ge \leq \geq \ne \neq"),
}
_USUALLY_DEFINED = {*TOKENS, *_LETTERS, *_ALWAYS_DEFINED, r"\H", r"\large"} - {r"\lt", r"\gt"}
_UNDEFINED = (r"\relax", r"\undefined", r"\@undefined")
_FONTS = (r"\DeclareMathSymbol", r"\DeclareMathAccent")
"""For a letter or an accent, these only pick its font."""
_NEW = (r"\newcommand", r"\DeclareMathOperator", r"\DeclarePairedDelimiter")
_LAYOUT = re.compile(
    r"\\(?:[^A-Za-z@]|label|tag|nonumber|notag|qedhere|q?quad|begin|end|par|relax|protect|left|right|[Bb]igg?[lrm]?"
    r"|(?:display|text)style|text[a-z]*|mbox|emph|rm|mathrm|color|[a-zC]*ref|cite[pt]?|(?:short)?intertext|l?eqno|cr"
    r"|[hv]space|tiny|scriptsize|footnotesize|small|input|include|usepackage|RequirePackage|documentclass)"
)
"""A class may define these anew, and no formula changes."""
_TYPESETTING = re.compile(
    r"\\(?:math(?:op|rm)|operator(?:name|@font)|(?:no|display)?limits|rm|(?:begin|end)group|qopname\s*\\relax\s*[om])"
    r"(?![A-Za-z@])|[{}\s]"
)


def _restates(name: str, macro: Macro) -> bool:
    """Whether it is the usual meaning of a function or of `\\frac`, written in TeX's own commands."""
    body = _TYPESETTING.sub("", " ".join(token.text for token in macro.body))
    if name == r"\frac":
        return macro.arguments == 2 and body.replace("@@", "") == r"#1\over#2"
    return name in _ALWAYS_DEFINED and name[1:] in ARITY and not macro.arguments and body == name[1:]


@dataclass
class _Group:
    doubt: str
    """Set if the braces may be those of an argument, which undo nothing."""
    before: dict[str, Macro | None] = field(default_factory=dict)


class Macros:
    def __init__(self, packages: Container[Path]) -> None:
        self.known: dict[str, Macro] = {}
        self.packages = packages
        self.sure = 0
        """How often a macro or a switch has been set without a doubt."""
        self._groups: list[_Group] = []

    @property
    def depth(self) -> int:
        return len(self._groups)

    def open_group(self, doubt: str = "") -> None:
        self._groups.append(_Group(doubt))

    def close_group(self) -> None:
        group = self._groups.pop() if self._groups else _Group("")
        for name, before in group.before.items():
            inside = self.known.pop(name)
            if before:
                self.known[name] = before
            if group.doubt and (inside.doubt or not before or before.meaning != inside.meaning):
                self._set(name, replace(inside, doubt=group.doubt), everywhere=False)

    def abandon_groups(self, depth: int) -> None:
        """Close the groups beyond that depth, which seem open and cannot be."""
        while len(self._groups) > depth:
            self._groups[-1].doubt = "its definition is in a class or a package, where it may or may not last"
            self.close_group()

    def define(self, definition: Definition, doubt: str = "", everywhere: bool = False) -> None:
        command, name, macro, is_global = definition
        packaged = command.file in self.packages
        if not name.startswith("\\") or (packaged and (_LAYOUT.fullmatch(name) or is_definer(name))):
            return
        if command.text in _FONTS and (name in _LETTERS or name[1:] in ACCENTS):
            return
        old = self.known.get(name)
        if _restates(name, macro):
            if not old:
                return
            macro = Macro([command._replace(text=name)], primitive=True)
        undefined = old is not None and old.primitive and not old.doubt and spell(old.body) in _UNDEFINED
        if command.text == r"\providecommand" and not undefined and (old or name in _USUALLY_DEFINED):
            return
        taken = not undefined and not old.doubt and old.meaning != macro.meaning if old else name in _ALWAYS_DEFINED
        if command.text in _NEW and taken:
            doubt = doubt or f"LaTeX refuses its definition ({command.place}), since it has one; use `\\renewcommand`"
        if is_global:
            doubt = doubt or next((group.doubt for group in self._groups if group.doubt), "")
        macro = replace(macro, doubt=doubt or macro.doubt, packaged=packaged or macro.packaged)
        self._set(name, macro, everywhere or is_global)

    def doubt(self, name: str, doubt: str) -> None:
        self._set(name, Macro(doubt=doubt), everywhere=False)

    def _set(self, name: str, macro: Macro, everywhere: bool) -> None:
        old = self.known.get(name)
        if macro.doubt and old:
            bodies = {spell(body): body for body in (*old.bodies, *macro.bodies) if body}
            macro = replace(macro, body=(), others=tuple(bodies.values()))
        self.sure += not macro.doubt
        for group in self._groups if everywhere else ():
            group.before.pop(name, None)
        if self._groups and not everywhere:
            self._groups[-1].before.setdefault(name, old)
        self.known[name] = macro

    def substitute(self, token: Token, stream: Stream) -> list[Token]:
        """One step of expansion. The body takes the place of the call, and the arguments keep theirs."""
        macro = self.known[token.text]
        if macro.doubt:
            raise Refused(f"{quoted(token.text)} is not expanded: {macro.doubt}", token)
        if macro.paired and not stream.take("*") and not _SIZE.fullmatch(spell(stream.optional() or ()) or r"\big"):
            raise Refused(f"{quoted(token.text)} has an option that is not a size", token)
        arguments = []
        if macro.default is not None:
            given = stream.optional()
            arguments.append([token._replace(text=part.text) for part in macro.default] if given is None else given)
        arguments += [stream.argument() for _ in range(macro.arguments - len(arguments))]
        numbered = {str(k + 1): argument for k, argument in enumerate(arguments)}
        result: list[Token] = []
        parts = iter(macro.body)
        for part in parts:
            text = next(parts, part).text if part.text == "#" else part.text
            if part.text == "#" and text in numbered:
                result += numbered[text]
            elif text[0] != "%":
                result.append(token._replace(text=text))
            if len(result) > MAX_EXPANSION:
                break
        return result

    def expanded(self, stream: Stream) -> Iterator[Token]:
        """The tokens of `stream` with no macro left. Nothing is read ahead."""
        budget = MAX_EXPANSION
        for token in stream:
            if token.text in self.known:
                tokens = self.substitute(token, stream)
                budget -= len(tokens) + 1
                if budget < 0:
                    cause = f"{quoted(token.text)} expands past the limit of {MAX_EXPANSION:,} tokens"
                    raise ValueError(f"{token.place}: {cause}; it may be defined by itself")
                if not self.known[token.text].primitive:
                    stream.push(tokens)
                    continue
                if not tokens:
                    continue
                token = tokens[0]
            self._brace_arguments(token, stream)
            yield token

    def _brace_arguments(self, token: Token, stream: Stream) -> None:
        """`\\frac\\a\\b` takes each macro whole. Only `^`, `_` and `\\sqrt` with no degree take its first token."""
        text = token.text
        count = 2 if text in _TWO_ARGUMENTS else 1 if _ONE_ARGUMENT.fullmatch(text) else 0
        tokens = [token._replace(text="*")] if count == 1 and stream.take("*") else []
        if text in _OPTIONS and stream.take("["):
            tokens += [token._replace(text="["), *stream.until("]"), token._replace(text="]")]
            count = count or 1
        for _ in range(count):
            in_braces = stream.take("{")
            argument = stream.until("}") if in_braces else stream.argument()
            whole = in_braces or text in _STACKS or argument[0].text in self.known
            tokens += braced(argument, token) if whole else argument
        if tokens:
            stream.push(tokens)
