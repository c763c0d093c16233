"""From the lines of a statement to its claim."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from flint import fmpq

from symbolic.kernel.claims import Claim, Instance, leaves
from symbolic.kernel.declarations import Declarations
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.evaluator import Table
from symbolic.kernel.limits import Rejected
from symbolic.kernel.notation import uses
from symbolic.kernel.printer import own_definitions
from symbolic.kernel.shipped import is_shipped, library
from symbolic.kernel.statements import TOTAL, statement
from symbolic.kernel.terms import Definition, Term, fresh, subterms, type_variables, var
from symbolic.kernel.text import read_name
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.kernel.vocabulary import RESERVED
from symbolic.language.lowering.claims import lowered
from symbolic.language.lowering.scopes import Defined
from symbolic.language.lowering.symbols import type_of
from symbolic.language.probability import loss, loss_in, n
from symbolic.language.statements.lines import layouts, split
from symbolic.language.statements.scope import Declared, parts_of, setting_space
from symbolic.language.statements.variables import Variables
from symbolic.language.syntax import Unreadable, parse_term
from symbolic.language.syntax.phrases import Phrase

MAX_LENGTH = 200_000
LARGE = re.compile(r'given large\("?([^"()]+)"?\)(?: \(from (.*) on\))?((?:, (?:for fixed|while) .*)?)')
_REMARK = re.compile(r" \((?:so that each part|the givens are not shown) [^()]*\)$")
_DEFINITION = re.compile(r'where,? (?:at any types.*?, (?="?\w+"?\())?("?)([\w\']+)\1(?:\((.*?)\))? = (.*)')
_OF_THE_PROOF = ("where the conclusion counts as having a value only if ", "where an infinite divergence or sup has no")
_ABBREVIATIONS = ("where log2(", "where h(", "where kl(", "where given(", "where n = size(N)")
_RELEASED = (
    "n = size(N)",
    "(S, W) has weight prod(p[S[i]], i in N)*Q[S, W]",
    "(T, J, W) has weight prod(p[T[i, false]]*p[T[i, true]]/2, i in N)*Q[S, W], S[i] = T[i, J[i]]",
    "((T, J), W) has weight prod(prod(p[T[i, b]], b in Bool), i in N)*prod(1/2, i in N)*Q[S, W], "
    "S = (i in N -> T[i, J[i]])",
)
_OF_TODAY = re.compile(
    r"given (finite|setting )|.*(?<!valued )\b(random|event|vector|function|distribution|table|element) "
)
"""A line that release 0.1.0 did not print. That release also left it unsaid that a claim with types is total."""


def read_statement(text: str, total: bool = False) -> Claim:
    """Raises `Unreadable` unless the text is one statement.

    A line that only explains notation must be as the kernel prints it.
    `total` stands for the line which says that an undefined term is an unknown real.
    """
    return reading(f"{TOTAL}\n{text.strip()}" if total else text)[0]


def scope_of(claim: Claim) -> Declared:
    """The variables, settings and definitions of a claim, for text that is written as its statement is."""
    scope = _Statement([*statement(claim).split("\n")[:-1], "true"], None).scope()
    left_out = Declarations(claim).printer.implicit
    own = {d.name: Defined(d, d.parameters[: left_out[d]]) for d in _definitions_of(claim) if not is_shipped(d)}
    return replace(scope, definitions={**scope.definitions, **own}, integers=claim.integers)


def reading(text: str, like: Claim | None = None) -> tuple[Claim, list[str]]:
    """The claim, and the lines.

    With `like`, the text is to be compared with that claim, which supplies the notation: a setting may then be
    explained as an earlier release did it, and parameters may lack types.
    """
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"claim: the limit for a statement is {MAX_LENGTH:,} characters; type something shorter")
    for name in {d.name for d in _definitions_of(like)} & (RESERVED - DEFINITIONS.keys()):
        text = re.sub(rf"(?<![\w\"]){name}\(", f'"{name}"(', text) if f"where {name}(" in text else text
    errors = []
    for ways in layouts(text, at_spaces=like is not None):
        found = []
        for lines in ways:
            try:
                found.append((_Statement(lines, like).claim(), lines))
            except (Unreadable, Rejected, RecursionError) as error:
                errors.append(str(error))
        if len(found) == 1:
            return found[0]
        if found:
            break
    unclear = "it is not clear where the conclusion starts; give it a line of its own"
    cause = errors[0 if "\n" in text else -1] if errors and not found else unclear
    raise Unreadable(f"the statement: {cause}")


def _in_any_order(line: str) -> str | frozenset[str]:
    """The library's names are listed as the givens use them, and the order of the givens is not kept."""
    names = line.removeprefix("where the library defines ")
    return line if names == line else frozenset(names.split(", "))


def keeps_threshold(text: str, checked: str) -> bool:
    """Whether what a statement says after `large(n)`, which only a proof settles, stands in the checked one too."""

    def clauses(whole: str) -> list[str]:
        return [
            x for line in re.split(r"[;\n]", whole) if (found := LARGE.fullmatch(line.strip())) for x in found.groups()
        ]

    return all(not asked or asked == found for asked, found in zip(clauses(text), clauses(checked), strict=False))


def _as_released(line: str) -> bool:
    """Whether an earlier release explained a setting so, with whatever bound names."""
    line = re.sub(r"\b[jk]\b", "i", re.sub(r"\bc\b", "b", line)).replace(", under E~, Pr~, I~ and KL~,", "")
    return line.removeprefix("where ") in _RELEASED


def _definitions_of(claim: Claim | None) -> list[Definition]:
    return [] if claim is None else own_definitions([*claim.formulas, *leaves(claim.instance)])


class _Statement:
    def __init__(self, lines: Sequence[str], like: Claim | None) -> None:
        *self.lines, self.conclusion = lines
        self.like, self.definitions = like, dict[str, Defined]()
        self.explaining: list[str] = []
        self._parse(self.conclusion, "the conclusion")  # a wrong cut fails here, and soon
        self.variables = variables = Variables("given finite" in lines)
        unsaid = like is not None and like.total and bool(like.types) and not any(map(_OF_TODAY.match, self.lines))
        self.total = TOTAL in lines or unsaid
        self.tables: dict[Term, str] = {}
        for line in self.lines:
            if line.startswith("for all "):
                variables.header(line.removeprefix("for all "))
            elif line.startswith("given setting "):
                variables.open_setting(line.removeprefix("given setting "))
            elif found := re.fullmatch(r'with "?([\w\']+)"? = (.*), in (.*)', line):
                self.tables[variables.add(var(read_name(found[1]), self._binder(f"x in {found[3]}")[1]))] = found[2]
        weighted = [line for line in self.lines if line.startswith("where") and " has weight " in line]
        settings = ["supersample" if "(T, J" in line else "standard" for line in weighted] or variables.setting.split()
        if len(settings) == 1 and any("~(" in line for line in lines):
            settings = ["standard", "supersample"]
        p, Q = (variables.all.get(x.data, x) for x in variables.problem)
        self.spaces = [setting_space(name, p, Q, [*variables.all.values()]) for name in settings]
        if (settings or any(line.startswith("where n = size(N)") for line in self.lines)) and "n" not in variables.all:
            variables.names["n"] = n
        self.declared_spaces = [*variables.spaces.values()]
        self.spaces = self.spaces or [variables.space("O", "mu", [])]

    def _parse(self, text: str, label: str) -> Phrase:
        return parse_term(text, printed=True, label=label).claim

    def _binder(self, text: str) -> tuple[Phrase, Type]:
        pattern, *type_ = split(" in ", text)
        binder = self._parse(f"{pattern} in ({' in '.join(type_) or 'Real'}) -> 0", "a declaration")
        if binder.op != "fn":
            binder.refuse("type a name, `in` and a type")
        return binder.parts[0].parts[0], type_of(binder.parts[0].parts[1])

    def scope(self, own: Mapping[str, Term] | None = None) -> Declared:
        """What has been declared so far, and the `own` parameters of a definition."""
        variables, own = self.variables, own or {}
        visible = {*variables.all.values(), *own.values(), *(space.weight for space in self.spaces)}
        shipped = {k: Defined(d, tuple(takewhile(visible.__contains__, d.parameters))) for k, d in library().items()}
        shipped = {name: found for name, found in shipped.items() if name not in variables.names}
        hides = any(name in space.names for name in own for space in self.spaces)
        return Declared(
            names={**variables.names, **own},
            definitions={k: d for k, d in (shipped | self.definitions).items() if not (k in own and d.leading)},
            spaces=[replace(space, names={}) for space in self.spaces] if hides else self.spaces,
            events=variables.events,
            finite=variables.finite or any("markov(" in line for line in (*self.lines, self.conclusion)),
            explicit=True,
            total=self.total,
            typed=self.like is None and any(x.type != REAL for x in variables.all.values()),
        )

    def _term(self, text: str, label: str, wanted: Type | None = BOOL, own: dict[str, Term] | None = None) -> Term:
        variables, parsed = self.variables, parse_term(text, printed=True, label=label)
        known = {*variables.names, *self.definitions, *library(), *(x for s in self.spaces for x in s.names)}
        for name in parsed.names if own is None else ():
            if not name[1:] and name not in known and self._may_be_left_out(name):
                variables.add(var(read_name(name)))
        term = lowered(parsed.claim, self.scope(own), wanted)
        if any(space.outcome in term.free for space in self.spaces):
            parsed.claim.refuse("this is random; type `almost surely` after it")
        return term

    def _may_be_left_out(self, name: str) -> bool:
        """A real variable of one letter need not be declared, if nothing is or if the claim to compare with has it."""
        if self.like is not None:
            return var(name) in self.like.variables
        return not any(line.startswith(("for ", "given setting ")) for line in self.lines)

    def _define(self, name: str, written: str, body: str) -> None:
        """The variables of the claim that the body uses are its first parameters."""
        same = [d for d in _definitions_of(self.like) if d.name == name]
        parameters, own = list[Term](), dict[str, Term]()
        for text in split(", ", written) if written else ():
            pattern, type_ = self._binder(text)
            type_ = next((x.type for d in same for x in d.parameters if x.data == text), type_)
            taken = [*parameters, *self.variables.all.values()]
            parameters.append(fresh("v", type_, taken) if pattern.parts else var(read_name(pattern.value), type_))
            own |= parts_of(pattern, parameters[-1])
        term = self._term(body, f"the definition of {name}", None, own)
        used = {d.name for d in own_definitions([term])} & self.definitions.keys()
        for x in (x for each in used for x in self.definitions[each].leading if x.data in own):
            raise Unreadable(
                f"{x.data} is both a parameter of {name} and a variable that it uses; rename the parameter"
            )
        others = [x for x in self.variables.all.values() if x.data not in {each.data for each in parameters}]
        leading = [x for x in others if x in term.free]
        for type_name in sorted(type_variables([term])):
            if type_name not in type_variables([*leading, *parameters]):
                leading += [x for x in others if type_name in x.type.variables][:1]
        if name in self.definitions:
            raise Unreadable(f"{name} is defined twice; keep one")
        self.definitions[name] = Defined(Definition(read_name(name), (*leading, *parameters), term), tuple(leading))

    def _table(self, text: str, type_: Type, label: str) -> Table:
        if text.startswith("[") and type_.name == "->":
            return tuple(self._table(entry, type_.parts[1], label) for entry in split(", ", text[1:-1]))
        return int(text) if type_.finite and re.fullmatch("[0-9]{1,99}", text) else self._term(text, label, type_)

    def _instance(self) -> Instance | None:
        sizes, weights = dict[str, int](), dict[str, tuple[fmpq, ...]]()
        for line in self.lines:
            if line.startswith("for size("):
                if not re.fullmatch(r"for size\([\w']+\) = [0-9]{1,9}(, size\([\w']+\) = [0-9]{1,9})*", line):
                    raise Unreadable("type the sizes as in `for size(H) = 2, size(Z) = 3`")
                sizes |= {name: int(size) for name, size in re.findall(r"size\(([\w']+)\) = (\d+)", line)}
            elif found := re.fullmatch(r"with weights \[(.*)\] on ('\w+)", line):
                row = [self._term(text, "a weight", REAL) for text in split(", ", found[1])]
                if any(weight.op != "num" for weight in row):
                    raise Unreadable("type each weight as a fraction")
                weights[found[2]] = tuple(weight.data for weight in row)
        values = {x: self._table(text, x.type, f"the value of {x.data}") for x, text in self.tables.items()}
        return Instance(values, sizes, weights=weights) if sizes or values else None

    def claim(self) -> Claim:
        given, assumes, large = list[Term](), dict[str, Term](), list[Term]()
        for line in (line for line in self.lines if line.startswith("where") and not line.startswith(_OF_THE_PROOF)):
            found = None if line.startswith(_ABBREVIATIONS) or " has weight " in line else _DEFINITION.fullmatch(line)
            if found:
                self._define(found[2], found[3] or "", found[4])
            else:
                self.explaining.append(line)
        for number, line in enumerate(self.lines, 1):
            if found := LARGE.fullmatch(line):
                large.append(self._term(f'"{found[1]}"', f"line {number}", REAL))
            elif found := re.fullmatch(r"assuming ([a-z][a-z0-9-]*): (.*)", line):
                if found[1] in assumes:
                    raise Unreadable(f"line {number}: two assumptions are called {found[1]}; rename one")
                assumes[found[1]] = self._term(found[2], f"line {number}")
            elif line.startswith("given ") and not re.match("given (finite$|setting )", line):
                given.append(self._term(_REMARK.sub("", line.removeprefix("given ")), f"line {number}"))
            elif not re.match(r"given |for all |for size\(|where|with (weights .* on |.* = .*, in )", line):
                raise Unreadable(f"line {number}: type `for all`, `given`, `assuming NAME:` or `where` at its start")
        if large[1:]:
            raise Unreadable("only one variable can be large; type a given such as `m >= n` for the other")
        return self._checked(self._assembled(given, dict(sorted(assumes.items())), next(iter(large), None)))

    def _assembled(self, given: list[Term], assumes: dict[str, Term], large: Term | None) -> Claim:
        variables, conclusion, instance = (
            self.variables,
            self._term(self.conclusion, "the conclusion"),
            self._instance(),
        )
        used = set(subterms([*given, *assumes.values(), conclusion]))
        spaces = (s for s in variables.spaces.values() if s.weight in used or s in self.declared_spaces)
        weights = [space.weight for space in spaces if space.weight is not None]
        unit = [loss_in(0, 1)] if variables.bounded_loss and loss_in(0, 1) not in given else []
        if unit and any(
            loss in formula.free and (formula.op == "forall" or uses(formula, "subgaussian")) for formula in given
        ):
            raise Unreadable(
                "a given may be meant in place of the loss's range [0, 1]; type `with any loss` after the setting"
            )
        given = [*map(DEFINITIONS["dist"], weights), *variables.given, *unit, *given]
        idle = (
            variables.setting and loss not in {*used, *subterms(given)} and not any(", R = " in x for x in self.lines)
        )
        everything = tuple(x for x in (*weights, *variables.all.values()) if not (idle and x is loss))
        functions = tuple(variables.functions)
        claim = Claim(conclusion, everything, tuple(given), tuple(variables.integers), assumes, large, instance)
        asked = replace(claim, defined=not self.total, functions=functions)
        usual = claim.total if self.total else all(x.type == REAL for x in everything) and not claim.types
        return claim if usual and not functions and not claim.unwritten and claim.domain == asked.domain else asked

    def _checked(self, claim: Claim) -> Claim:
        """A line that explains notation has no say in the claim, so it must not say anything else."""
        printed = [*map(_in_any_order, statement(claim).split("\n"))]
        for line in self.explaining:
            if _in_any_order(line) not in printed and not (self.like and _as_released(line)):
                raise Unreadable(f"`{line[:60]}` is not what this notation means here; leave the line out")
        return claim
