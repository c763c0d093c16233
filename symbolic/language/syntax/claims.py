"""A whole claim from its strings, and the line that says how it was understood."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.statements import statement
from symbolic.kernel.terms import Term, var
from symbolic.language.syntax.applications import check_needless
from symbolic.language.syntax.expressions import sequence
from symbolic.language.syntax.grammar import parse
from symbolic.language.syntax.source import MAX_GIVENS, Place, Source, Unreadable
from symbolic.language.syntax.statements import Statements
from symbolic.language.syntax.tokens import Scanner
from symbolic.language.syntax.usage import Usage
from symbolic.language.syntax.vocabulary import CONSTANTS


@contextmanager
def _within_limits(source: Source) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        source.refuse(0, len(source.text), "this is nested too deeply; type something smaller")
    except Rejected as error:
        source.refuse(0, len(source.text), f"{error}; type something smaller")


def read_claim(claim: str, given: Sequence[str] = (), integers: Sequence[str] = (), printed: bool = False) -> Claim:
    """Raises `Unreadable` unless the strings have exactly one reading.

    `printed` says that they are parts of a statement, in which each name is what it says and each product has its `*`.
    """
    if len(given) > MAX_GIVENS:
        raise Unreadable(f"given {MAX_GIVENS + 1}: the limit is {MAX_GIVENS} givens; type fewer")
    sources = [Source("claim", claim), *(Source(f"given {k + 1}", text) for k, text in enumerate(given))]
    usage, listed = Usage(), _integers(integers)
    formulas: list[Term] = []
    large: dict[str, Place] = {}
    for source in sources:
        with _within_limits(source):
            scanner, reader = Scanner(source, listed), Statements(source, usage)
            usage.scanners.append(scanner)
            tree = parse(source, scanner.tokens)
            found, names = reader.given(tree) if formulas else ([reader.conclusion(tree)], [])
        formulas += found
        large |= {name.value: reader.place(name) for name in names}
    declared = [f for f in formulas if f.op == "integer" and f.args[0].op == "var"]
    whole = {*listed, *(formula.args[0].data for formula in declared)}
    _check_integers(listed, usage)
    for k, (name, place) in enumerate(large.items()):
        if k:
            place.refuse("only one variable can be large; type a given such as `m >= n` for the other")
        if name in usage.subscripts:
            usage.subscripts[name].refuse(sequence(name))
    if not printed:
        usage.check(whole, _idle(formulas))
    with _within_limits(sources[0]):
        result = Claim(
            formulas[0],
            variables=tuple(map(var, usage.numbers)),
            given=tuple(formula for formula in formulas[1:] if formula not in declared),
            integers=tuple(var(name) for name in usage.numbers if name in whole),
            large=next(map(var, large), None),
        )
        read_as(result)  # a claim that cannot be echoed is refused here
    return result


def check_layout(text: str) -> None:
    """Raises `Unreadable` if a relation has no reading or two, whatever else the claim says of its names."""
    source, usage = Source("claim", text), Usage()
    with _within_limits(source):
        Statements(source, usage).given(parse(source, Scanner(source).tokens))
    check_needless(usage.applications)


def _idle(formulas: Sequence[Term]) -> set[str]:
    """The variables that no chain of givens ties to the first formula."""
    tied, rest = set(formulas[0].free), list(formulas[1:])
    while linked := [formula for formula in rest if formula.free & tied]:
        rest = [formula for formula in rest if not formula.free & tied]
        tied.update(*(formula.free for formula in linked))
    return {variable.data for formula in rest for variable in formula.free}


def _integers(texts: Sequence[str]) -> dict[str, Place]:
    """Each string is a name in any spelling, or a list of names."""
    found: dict[str, Place] = {}
    for source in (Source("integers", text) for text in texts):
        for token in Scanner(source, whole_words=True).tokens:
            found_before = token.type == "NAME" and found and source.text[token.start - 1 : token.start].isalnum()
            if token.type not in ("NAME", "FUNCTION", "COMMA") or found_before:
                source.refuse(0, len(source.text), "type the names of variables, as in `n,m`")
            if token.value in CONSTANTS:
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
        if name in usage.quantified and name not in usage.numbers:
            cause = rf"`forall` is over real numbers, but {name} is listed as an integer; "
            cause += rf"type `\forall {name} \in \mathbb{{Z}}:`, or do not list it"
            usage.quantified[name].refuse(cause)
        if name not in usage.numbers and name not in usage.bound:
            meant = real.get(outline(name)) or (",".join(name) if set(name) <= set(usage.numbers) else "")
            if meant:
                place.refuse(f"the claim has no variable {name}; type `{meant}`")


def read_as(claim: Claim) -> str:
    """The kernel's statement of the claim, with its variables and givens, on one line."""
    return statement(claim).replace("\n", "; ")
