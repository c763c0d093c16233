"""Obeys the commands that decide what a later display prints: definitions, groups, tests and files."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from symbolic.language.tex.conditions import BRANCHING, Conditions
from symbolic.language.tex.definitions import Macro, is_definer, read_definition, spelt_name
from symbolic.language.tex.effects import Effects
from symbolic.language.tex.macros import MAX_EXPANSION, Macros
from symbolic.language.tex.sources import Sources
from symbolic.language.tex.tokens import PARAGRAPH, Refused, Stream, Token, braced, quoted, spell

_PACKAGE = re.compile(r"\\(?:usepackage|RequirePackage(?:WithOptions)?)")
_CLASS = re.compile(r"\\(?:documentclass|LoadClass(?:WithOptions)?)")
_INPUT = (r"\input", r"\include", r"\InputIfFileExists", r"\@input", r"\@@input")
_STRUCTURE = {r"\[", r"\begin", r"\end", r"\iffalse", r"\iftrue", r"\fi", "$", r"\usepackage", r"\csname", *_INPUT}
_STRUCTURE |= {r"\begingroup", r"\endgroup", r"\bgroup", r"\egroup", r"\RequirePackage"}
_NOT_FOLLOWED = (r"\subfile", r"\import", r"\subimport", r"\inputfrom", r"\includefrom")
_ENVIRONMENT = re.compile(r"\\(?:(?:re)?newenvironment|(?:New|Renew|Provide|Declare)(?:DocumentEnvironment|Environ))")
_OPTIONS = re.compile(r"\\(?:(?:Process|Execute)\w*Options\w*|setkeys)")
_GROUPING = re.compile(
    r"\\(?:[^A-Za-z@]|text[a-z]+|emph|underline|[a-z]*box|footnote|caption|(?:sub)*(?:section|paragraph)|chapter"
    r"|label|[a-zC]*ref|cite[a-z]*|noindent|item|(?:small|med|big)skip|[hv]space|centering|appendix"
    r"|(?:new|clear)page|newline|relax|color|tiny|small|(?:script|footnote|normal)size|[lL]arge|allowdisplaybreaks)"
)
"""Braces after one of these undo the definitions in them, as they do on their own."""


class Commands:
    def __init__(self, path: Path, stream: Stream) -> None:
        self._stream = stream
        self.sources = Sources(path.parent, stream)
        self.macros = Macros(self.sources.packages)
        self._conditions = Conditions(stream, self.macros)
        self.effects = Effects(stream, self.macros, self._conditions)
        self.in_formula = False
        self.documents = 0
        """How many are open: a figure of the `standalone` class is one within the paper."""
        self._spent = 0
        self._groups: list[Token | None] = []
        """For each open group: the command whose argument it may be."""
        self._caller: Token | None = None
        """The command whose argument the next braces may be."""
        self._option = False
        self._doubtful: list[int] = []
        """How many groups were open at each test such as `\\ifthenelse` whose arguments are being read."""
        self._included: set[str] | None = None
        self._comments: dict[str, bool] = {}
        """The environments that take their body as an argument, and whether each surely leaves it out."""
        self._ended: dict[Path, set[str]] = {}
        """The files that may have ended at an `\\endinput`, and the macros that there were then."""
        self.sources.enter(path)

    def end_paragraph(self) -> None:
        self.in_formula, self._caller, self._option = False, None, False

    def expand(self, token: Token) -> bool:
        """In the text, a macro is expanded only if it or an argument may hold a display, a file or a definition."""
        macro = self.macros.known.get(token.text)
        if not macro:
            return False
        reached = self._reached(macro.body, token)
        if macro.doubt or token.text in reached or (macro.packaged and any(map(self._is_programming, reached))):
            self.effects.call(token)
            if macro.delimiter and not macro.packaged:
                with suppress(Refused):
                    self._stream.push(braced(self._stream.delimited(macro.delimiter), token))
            return False
        if not any(map(self._is_structure, reached)):
            arguments = self._stream.peek_arguments(macro.arguments - (macro.default is not None))
            if not any(map(self._is_structure, self._reached(arguments, token) - {"$"} | _displays(arguments))):
                return False
        tokens = self.macros.substitute(token, self._stream)
        self._spent += len(tokens) + 1 - sum(part[1:] != token[1:] for part in tokens)
        if self._spent > 10 * MAX_EXPANSION or len(tokens) > MAX_EXPANSION:
            cause = f"{quoted(token.text)} expands past the limit; it may be defined by itself"
            raise ValueError(f"{token.place}: {cause}")
        if macro.primitive and spell(tokens) in self.macros.known:
            return False
        self._stream.push(tokens)
        return True

    def _reached(self, tokens: Iterable[Token], at: Token) -> set[str]:
        """The tokens, and those of the macros among them at every depth."""
        pending, seen = [tokens], set[str]()
        while pending:
            words = {part.text for part in pending.pop()}
            self._stream.spend(len(words) // 10 + 1, at)
            for macro in filter(None, map(self.macros.known.get, words - seen)):
                pending += [macro.body, *macro.others]
            seen |= words
        return seen

    def _is_structure(self, text: str) -> bool:
        return text in _STRUCTURE or is_definer(text) or bool(self._conditions.flag_set_by(text))

    def _is_programming(self, text: str) -> bool:
        """Whether what it does cannot be followed."""
        inner = "@" in text[1:] and text not in self.macros.known and not self._is_structure(text)
        return inner or self._conditions.is_unknown_test(text) or bool(BRANCHING.fullmatch(text))

    @contextmanager
    def display(self, token: Token, name: str) -> Iterator[None]:
        self.macros.open_group()
        self.in_formula = True
        self._begin(token, name)
        self.effects.fire("display")
        yield
        self.macros.close_group()
        self.end_paragraph()

    def obey_in_display(self, token: Token) -> bool:
        """Says whether the token is used up. A definition stays, and is refused."""
        conditions = self._conditions
        if self._define(token):
            return False
        return conditions.certain and not conditions.is_unknown_test(token.text) and conditions.follow(token, None)

    def obey(self, token: Token, name: str) -> None:
        """`name` is that of the environment, after `\\begin` and `\\end`."""
        text, caller = token.text, self._caller
        self._option = bool(caller) and (text == "[" or (self._option and text != "]"))
        if not self._option and text not in ("*", "]"):
            self._caller = None
        if text == r"\begin" and self._comments.get(name):
            self._skip_environment(token, name)
        elif text in ("{", r"\begingroup", r"\bgroup"):
            self._open(caller if text == "{" else None)
        elif text == r"\begin":
            self._open(token._replace(text=name) if name in self._comments else None, "the environment")
            self._begin(token, name)
            self._caller = token._replace(text=name) if self.effects.keeps(f"\\{name}") else None
        elif text in ("}", r"\end", r"\endgroup", r"\egroup"):
            if text == r"\end":
                self.documents -= name == "document"
                self._run_environment(token, f"end{name}", name)
            self._close(token)
        elif text[0] != "\\" or self._conditions.follow(token, self._depth) or self._define(token):
            pass
        elif not self._read_file(token) and not self._other(token) and self._may_take_braces(text):
            self._caller = caller if self._option else token

    def _may_take_braces(self, text: str) -> bool:
        """Whether braces after this command may be an argument, and no group."""
        macro = self.macros.known.get(text)
        if not macro or macro.packaged:
            return not _GROUPING.fullmatch(text)
        return bool(macro.doubt or macro.arguments) or any(part.text[0] == "\\" for part in macro.body)

    def _open(self, caller: Token | None, within: str = "the argument of") -> None:
        self._groups.append(caller)
        if not self._doubtful:
            doubt = caller and f"it is defined in {within} {quoted(caller.text)} ({caller.place}), which may not last"
            self.macros.open_group(doubt or "")

    def _close(self, token: Token) -> None:
        caller = self._groups.pop() if self._groups else None
        self._conditions.close_group(len(self._groups))
        if not self._doubtful:
            self.macros.close_group()
            self._caller = caller if token.text == "}" else None
        elif len(self._groups) <= self._doubtful[-1]:
            self._next_branch(token)

    def _begin(self, token: Token, name: str) -> None:
        if name == "document":
            self.documents += 1
            self.effects.fire("document")
        self._run_environment(token, name, name)

    def _run_environment(self, token: Token, command: str, name: str) -> None:
        doubt = f"the environment {quoted(name)} may define it"
        self.effects.fire(f"\\{command}", doubt)
        self.effects.run([token._replace(text=f"\\{command}")], f"{doubt} ({token.place})")

    def _skip_environment(self, start: Token, name: str) -> None:
        for token in self._stream:
            if token.text == r"\end" and spell(self._stream.argument()) == name:
                return
            if token.ends_file:
                break
        raise ValueError(f"{start.place}: this {name} environment never ends")

    def _other(self, token: Token) -> bool:
        text, stream = token.text, self._stream
        self.effects.keep_hook(token)
        if _ENVIRONMENT.fullmatch(text):
            stream.take("*")
            name, _, _ = spell(stream.argument()), stream.optional(), stream.optional()
            if text.endswith("Environ") or ("Document" in text and "b" in spell(stream.argument())):
                self._comments[name] = False
            self.effects.keep(f"\\{name}", token, stream.argument())
            self.effects.keep(f"\\end{name}", token, [] if text.endswith("Environ") else stream.argument())
        elif text in (r"\excludecomment", r"\includecomment"):
            sure = self._conditions.certain and not self._doubtful
            self._comments[spell(stream.argument())] = sure and text == r"\excludecomment"
        elif text in (r"\csname", r"\csuse", r"\@nameuse"):
            letters = stream.until(r"\endcsname") if text == r"\csname" else stream.argument()
            name = spelt_name(letters, self.macros.known)
            stream.push([token._replace(text=name)] * (name in self.macros.known or self._is_structure(name)))
        elif text in (r"\noexpand", r"\string", r"\meaning", r"\show"):
            stream.operand()
        elif text in (r"\aftergroup", r"\global"):
            if (name := spell(stream.peek_arguments(1))) in self.macros.known:
                stream.operand()
                self.effects.call(token._replace(text=name), everywhere=True)
        elif text == r"\maketitle":
            self.effects.fire("title")
        elif _OPTIONS.fullmatch(text):
            self.effects.fire("options")
        elif BRANCHING.fullmatch(text):
            self._doubtful.append(len(self._groups))
            self._next_branch(token)
        else:
            return False
        return True

    @property
    def _depth(self) -> int | None:
        return None if self._doubtful or self.in_formula else len(self._groups)

    def _next_branch(self, token: Token) -> None:
        if self._stream.take("{"):
            self._stream.push([token._replace(text="{")])
        else:
            self._doubtful.pop()

    def _define(self, token: Token) -> bool:
        if definition := read_definition(token, self._stream, self.macros.known):
            ended = definition.name in self._ended.get(token.file, ())
            changed = ended and self.macros.known.get(definition.name, Macro()).meaning != definition.macro.meaning
            sure = self._conditions.certain and not self._doubtful and not changed
            cause = "is inside a formula" if self.in_formula else "" if sure else "depends on a condition"
            self.macros.define(definition, cause and f"its definition ({token.place}) {cause}")
        return bool(definition)

    def _read_file(self, token: Token) -> bool:
        text, stream = token.text, self._stream
        if text == r"\documentclass" and self.documents:  # The preamble of a file within the paper is skipped.
            stream.push([next(t for t in stream if t.text == r"\begin" or t.ends_file)])
        elif _PACKAGE.fullmatch(text) or _CLASS.fullmatch(text):
            stream.optional()
            first, _, rest = self._file_name(stream.argument()).partition(",")
            if rest:  # The next is loaded when this one has been read.
                stream.push([token, *braced([token._replace(text=rest)], token)])
            suffix = ".cls" if _CLASS.fullmatch(text) else ".sty"
            if path := self.sources.package(first.strip() + suffix, self._folders):
                self.sources.enter(path, True, self._package_end())
        elif text in _INPUT:
            self._input(token, self._file_name(stream.until("}") if stream.take("{") else self._bare_name()))
        elif text == r"\includeonly":
            self._included = {name.strip() for name in self._file_name(stream.argument()).split(",")}
        elif text == r"\endinput" and self._conditions.certain and not self._doubtful:
            rest_of_line = []  # TeX reads this still.
            for following in stream:
                if following.ends_file or following[1:] == token[1:]:
                    rest_of_line.append(following)
                if following.ends_file:
                    break
            stream.push(rest_of_line)
        elif text == r"\endinput":
            self._ended.setdefault(token.file, set(self.macros.known))
        elif text in _NOT_FOLLOWED and token.file not in self.sources.packages:
            stream.take("*")
            name = spell(stream.argument())
            self.sources.missing.append(name)
            if text != r"\subfile":  # That one is read in a group.
                code = self.sources.code(str(Path(name, spell(stream.argument()))))
                self.effects.run(code, f"the file of {quoted(text)} may define it ({token.place})")
            raise Refused(rf"{quoted(text)} is not followed; use `\input`")
        else:
            return False
        return True

    @property
    def _folders(self) -> list[str]:
        bodies = self.macros.known.get(r"\input@path", Macro()).bodies
        return [folder for body in bodies for folder in re.findall(r"\{([^{}\\]*)\}", spell(body))]

    def _file_name(self, tokens: list[Token]) -> str:
        return spell(self.macros.expanded(Stream(tokens))).strip('"')

    def _bare_name(self) -> list[Token]:
        self._stream.take(" ")
        name = []
        for token in self._stream:
            if token.blank or token.text in (PARAGRAPH, r"\relax", "}"):
                self._stream.push([token])
                break
            name.append(token)
        return name

    def _input(self, token: Token, name: str) -> None:
        optional = token.text == r"\InputIfFileExists"
        try:
            path = self.sources.input(token, name, self._folders, needed=token.text in (r"\input", r"\include"))
        except Refused:
            for own in [own for own, macro in self.macros.known.items() if not macro.packaged and not macro.doubt]:
                self.macros.doubt(own, f"the missing file {quoted(name)} may define it again ({token.place})")
            raise
        if optional:  # Its two branches are read as those of any test, after the file.
            self._stream.push([token._replace(text=r"\IfFileExists")])
        if not path:
            return
        if token.file in self.sources.packages or path.suffix in (".sty", ".cls"):
            self.sources.enter(path, True, self._package_end())
        elif token.text == r"\include" and self._included is not None and name not in self._included:
            # Its displays are checked, but this run of TeX does not see its definitions and another would.
            self._open(token._replace(text=r"\includeonly"), "a file that is left out by")
            self.sources.enter(path, at_end=lambda: self._close(token))
        else:
            self.sources.enter(path)

    def _package_end(self) -> Callable[[], None]:
        """A package leaves no test or group open, whatever its code seemed to do."""
        close_tests, groups, doubtful = self._conditions.restorer(), len(self._groups), list(self._doubtful)
        depth = self.macros.depth

        def end() -> None:
            close_tests()
            del self._groups[groups:]
            self._doubtful[:] = doubtful
            self.macros.abandon_groups(depth)
            self.effects.fire("package")
            self._caller = None

        return end


def _displays(tokens: list[Token]) -> set[str]:
    return {"$"} if "$$" in "".join(token.text for token in tokens) else set()
