"""All the strings of one claim, read together: each may decide what a name in another is."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from symbolic.kernel.limits import Rejected
from symbolic.language.syntax.applications import check_needless
from symbolic.language.syntax.context import Context
from symbolic.language.syntax.declarations import Declared, read_declaration, read_setting
from symbolic.language.syntax.grammar import Node, parse
from symbolic.language.syntax.phrases import Declaration, Phrase, Text
from symbolic.language.syntax.reader import sequence
from symbolic.language.syntax.roles import settled, standing_alone
from symbolic.language.syntax.source import MAX_GIVENS, Place, Source, Unreadable
from symbolic.language.syntax.spaces import check_spaces
from symbolic.language.syntax.statements import Formula, Statements
from symbolic.language.syntax.tokens import Scanner
from symbolic.language.syntax.usage import Findings, Usage
from symbolic.language.syntax.vocabulary import CONSTANTS, INDEXED, SETTING

_PASSES = 4


@contextmanager
def within_limits(source: Source) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        source.refuse(0, len(source.text), "this is nested too deeply; type something smaller")
    except Rejected as error:
        source.refuse(0, len(source.text), f"{error}; type something smaller")


def parse_claim(
    claim: str, given: Sequence[str] = (), integers: Sequence[str] = (), *, known: Mapping[str, str] | None = None
) -> Text:
    """Raises `Unreadable` unless the strings have exactly one reading.

    `known` has the kinds of names from outside.
    """
    return _Parsing(Source("claim", claim), given, integers, known or {}, False).text(relation=True)


def parse_term(
    text: str,
    given: Sequence[str] = (),
    *,
    known: Mapping[str, str] | None = None,
    printed: bool = False,
    label: str = "the expression",
) -> Text:
    """As `parse_claim`, for a text that need not be a condition.

    `printed` says that it is a part of a statement, in which each name is what it says and each product has its `*`.
    """
    return _Parsing(Source(label, text), given, (), known or {}, printed).text(relation=False)


def check_layout(text: str, declarations: Sequence[str] = ()) -> None:
    """Raises `Unreadable` if a relation has no reading or two, whatever else the claim says of its names."""
    parsing = _Parsing(Source("claim", text), declarations, (), {}, False)
    usage = parsing.usage(Findings())
    with within_limits(parsing.sources[0]):
        Statements(parsing.sources[0], parsing.context, usage).givens(parsing.trees[0])
    check_needless(usage.applications)


def is_declaration(text: str) -> bool:
    source = Source("given", text)
    try:
        return read_setting(source) is not None or bool(read_declaration(source))
    except Unreadable:
        return True


class _Parsing:
    def __init__(
        self, claim: Source, given: Sequence[str], integers: Sequence[str], known: Mapping[str, str], printed: bool
    ) -> None:
        if len(given) > MAX_GIVENS:
            raise Unreadable(f"given {MAX_GIVENS + 1}: the limit is {MAX_GIVENS} givens; type fewer")
        self.sources = [claim]
        self.declared: dict[str, Declared] = {}
        self.setting: str | None = None
        self.finite = False
        for k, text in enumerate(given):
            source = Source(f"given {k + 1}", text)
            with within_limits(source):
                self._sort(source, printed)
        kinds = {**(SETTING if self.setting else {}), **known}
        kinds |= {name: each.declaration.kind for name, each in self.declared.items()}
        stems = {each.stem: each.declaration.kind for each in self.declared.values() if each.stem}
        self.listed = _integers(integers, kinds)
        self.context = Context(kinds, stems, self.listed, bool(self.setting), printed)
        self.scanners = [Scanner(source, self.context) for source in self.sources]
        self.trees = self._trees()

    def _sort(self, source: Source, printed: bool) -> None:
        """Tell a declaration from a formula."""
        if (setting := read_setting(source)) is not None:
            if setting and self.setting not in (None, setting):
                source.refuse(0, len(source.text), f"the setting is already `{self.setting}`; type only one")
            self.setting, self.finite = setting or self.setting, self.finite or not setting
        elif not (declared := read_declaration(source, printed=printed)):
            self.sources.append(source)
        else:
            for each in declared:
                self._declare(each)

    def _declare(self, new: Declared) -> None:
        name, kind = new.declaration.name, new.declaration.kind
        if (old := self.declared.setdefault(name, new).declaration.kind) != kind:
            new.declaration.place.refuse(f"{name} is declared both as `{old}` and as `{kind}`; keep one")

    def _trees(self) -> list[Node]:
        alone = standing_alone(scanner.tokens for scanner in self.scanners)
        alone |= set() if self.context.kinds else set(self.listed)
        trees = []
        for scanner in self.scanners:
            with within_limits(scanner.source):
                trees.append(parse(scanner.source, settled(scanner.source, scanner.tokens, self.context, alone)))
        return trees

    def usage(self, known: Findings) -> Usage:
        return Usage(self.scanners, known)

    def _start(self) -> Findings:
        """A name that is declared, and stands only with subscripts, is a family."""
        bare = {token.value for scanner in self.scanners for token in scanner.tokens}
        things = {name for name, kind in self.context.kinds.items() if kind not in ("real", "integer")}
        runs = {each.stem for each in self.declared.values() if each.declaration.indices and each.stem}
        families = (things & set(self.declared)) - bare | runs | set(INDEXED if self.setting else ())
        return Findings(families, typed=bool(self.context.kinds or self.finite))

    def _read(self, usage: Usage, relation: bool) -> tuple[list[Formula], list[Phrase]]:
        formulas: list[Formula] = []
        large: list[Phrase] = []
        for source, tree in zip(self.sources, self.trees, strict=True):
            with within_limits(source):
                reader = Statements(source, self.context, usage)
                found, names = reader.givens(tree) if formulas else ([reader.conclusion(tree, relation)], [])
            formulas, large = formulas + found, large + names
        return formulas, large

    def text(self, relation: bool) -> Text:
        """What one place shows about a name may change how an earlier place is read, so this may read again."""
        known = self._start()
        for _ in range(_PASSES):
            usage = self.usage(known)
            formulas, large = self._read(usage, relation)
            usage.found.bound |= set(usage.bound)
            with within_limits(self.sources[0]):
                if usage.found == known or not (usage.consulted or usage.deferred):
                    break
            known = usage.found
        for place, cause in usage.deferred:
            place.refuse(cause)
        claim, *givens = (formula.phrase for formula in formulas)
        whole = [] if self.context.printed else [g for g in givens if g.value == "integer" and g.parts[0].op == "name"]
        declarations = self._declarations(usage.found.families)
        integers = {
            **usage.limits,
            **self.listed,
            **{formula.parts[0].value: formula.parts[0].place for formula in whole},
        }
        integers |= {name: each.place for name, each in declarations.items() if each.kind == "integer"}
        self._check(usage, formulas, large, integers)
        givens = [given for given in givens if not any(given is formula for formula in whole)]
        return Text(
            claim,
            tuple(givens),
            declarations,
            integers,
            usage.numbers,
            next(iter(large), None),
            self.setting,
            self.finite,
        )

    def _declarations(self, families: set[str]) -> dict[str, Declaration]:
        """`random X_i` declares the family, if the claim makes it one."""
        declared, self.declared = self.declared, {}
        for declaration, stem in declared.values():
            self._declare(Declared(declaration._replace(name=stem) if stem in families else declaration, stem))
        return {name: each.declaration for name, each in self.declared.items()}

    def _check(self, usage: Usage, formulas: list[Formula], large: list[Phrase], integers: Mapping[str, Place]) -> None:
        _check_integers(self.listed, usage)
        for name in large:
            if name.value != large[0].value:
                name.refuse("only one variable can be large; type a given such as `m >= n` for the other")
            if name.value in usage.subscripts:
                usage.subscripts[name.value].refuse(sequence(name.value))
        check_spaces(usage.spaces, [formula.phrase for formula in formulas])
        if not self.context.printed:
            usage.check(integers, _idle(formulas), {*self.context.kinds, *self.declared})


def _idle(formulas: Sequence[Formula]) -> set[str]:
    """The variables that no chain of givens ties to the first formula."""
    tied, rest = set(formulas[0].free), list(formulas[1:])
    while linked := [formula for formula in rest if formula.free & tied]:
        rest = [formula for formula in rest if not formula.free & tied]
        tied.update(*(formula.free for formula in linked))
    return {name for formula in rest for name in formula.free}


def _integers(texts: Sequence[str], declared: Mapping[str, str]) -> dict[str, Place]:
    """Each string is a name in any spelling, or a list of names."""
    found: dict[str, Place] = {}
    for source in (Source("integers", text) for text in texts):
        for token in Scanner(source, whole_words=True).tokens:
            found_before = token.type == "NAME" and found and source.text[token.start - 1 : token.start].isalnum()
            if token.type not in ("NAME", "FUNCTION", "COMMA") or found_before or "?" in token.value:
                source.refuse(0, len(source.text), "type the names of variables, as in `n,m`")
            if token.value in CONSTANTS and token.value not in declared:
                cause = f"{token.value} is a constant, and cannot be a variable; rename it, as in `{token.value}_0`"
                source.refuse(token.start, token.end, cause)
            if token.type != "COMMA":
                found[token.value] = Place(source, token.start, token.end)
    return found


def _check_integers(listed: dict[str, Place], usage: Usage) -> None:
    def outline(name: str) -> str:
        return name.replace("_", "").lower()

    real = {outline(name): name for name in usage.numbers if name not in listed}
    for name, place in listed.items():
        if name in usage.random:
            place.refuse(f"{name} is a random variable; list only numbers as integers")
        if name in usage.quantified and name not in usage.numbers and not usage.found.typed:
            cause = rf"`forall` is over real numbers, but {name} is listed as an integer; "
            cause += rf"type `\forall {name} \in \mathbb{{Z}}:`, or do not list it"
            usage.quantified[name].refuse(cause)
        if name not in usage.numbers and name not in usage.bound:
            meant = real.get(outline(name)) or (",".join(name) if set(name) <= set(usage.numbers) else "")
            if meant:
                place.refuse(f"the claim has no variable {name}; type `{meant}`")
