"""One certificate for the values of a problem: as many of them as the kernel can replay within a budget of work."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.documents import parse
from symbolic.kernel.domains import conditions
from symbolic.kernel.limits import Rejected, TooLarge, metered, work_left
from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import TRUE, Term, conjunction, eq, num, var
from symbolic.kernel.verdicts import Proof, evaluator_at
from symbolic.language.functions import between
from symbolic.language.probability import on_supersample, own_variables
from symbolic.language.reading import Unreadable
from symbolic.language.writer import Document, certificate, dumps
from symbolic.learning import formulas
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.engines.kernel_work import estimate
from symbolic.learning.engines.shapes import OVER_REALS, walk
from symbolic.learning.formulas import Lookup, Written
from symbolic.learning.kernel_claims import has_unit_range, instance_of, range_of, scope_of
from symbolic.learning.problems.problem import Problem
from symbolic.learning.questions import is_finiteness
from symbolic.learning.values import Skipped, Value

ID = "bounds/problem"
BUDGET = 15_000_000
"""Units of the kernel's work for all quantities together. It is well within the limit of one replay."""
MAX_QUANTITIES = 400
MAX_EXAMPLES = 24
MAX_PARTS = 50_000
MAX_EXPONENT = 2000
"""The largest power of ten in an end of an enclosure."""

_TAKEN = re.compile(r"[enpQRSTJWZ]|i[0-9]+|pi|true|false|loss|prior|beta|number|position")
_TOO_LARGE = "too large: replaying it would pass the budget of the kernel's work"


class Certified(NamedTuple):
    document: Document | None
    """None if no quantity could be replayed."""
    replayed: list[str]
    left_out: dict[str, str]
    """The reason for each name."""


class _Stated(NamedTuple):
    name: str
    variable: Term
    term: Term
    given: tuple[Term, ...]
    """That its positions exist."""
    formula: Term
    """What is claimed of the variable."""
    work: int


def certify(
    problem: Problem,
    values: Mapping[Quantity, Value],
    lookup: Lookup,
    progress: Callable[[str], None] | None = None,
    budget: int = BUDGET,
) -> Certified:
    """Raises `Rejected` if the kernel finds that one of the values is wrong."""
    left_out: dict[str, str] = {}
    stated: dict[str, _Stated] = {}
    scope = scope_of(problem, lookup)
    for quantity, value in values.items():
        try:
            variable = _variable(quantity.name, {entry.variable for entry in stated.values()})
            entry = _state(problem, quantity, value, variable, scope)
            if entry.work > budget or len(stated) >= MAX_QUANTITIES:
                raise Skipped(_TOO_LARGE)
            stated[quantity.name] = entry
        except Skipped as skipped:
            left_out[quantity.name] = skipped.reason
        except (Rejected, Unreadable) as error:
            left_out[quantity.name] = f"too large: {error}"
    try:
        left_out |= _failures(problem, [*stated.values()], budget, progress) if stated else {}
    except Skipped as skipped:
        left_out |= dict.fromkeys(stated, skipped.reason)
    kept = [entry for entry in stated.values() if entry.name not in left_out]
    document = None
    if kept:
        about = {"quantities": {entry.name: entry.variable.data for entry in kept}}
        document = certificate(ID, _claim(problem, kept), Proof("derivation"), about)
        try:
            Verifier().document(parse(dumps(document)))
        except Rejected as error:
            left_out |= {entry.name: f"the kernel did not replay the certificate: {error}" for entry in kept}
            document, kept = None, []
    reasons = {quantity.name: left_out[quantity.name] for quantity in values if quantity.name in left_out}
    return Certified(document, [entry.name for entry in kept], reasons)


def _variable(name: str, taken: Container[Term]) -> Term:
    """A name that a certificate can spell: `samplewise/eq-2/m=1` becomes `samplewise_eq_2_m_1`."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", name)[:56]
    stem = stem if stem[:1].isalpha() and not _TAKEN.fullmatch(stem) else f"q_{stem}"
    names = (var(f"{stem}'{copy}" if copy else stem) for copy in range(MAX_QUANTITIES + 1))
    return next(variable for variable in names if variable not in taken)


def _state(problem: Problem, quantity: Quantity, value: Value, variable: Term, scope: Written) -> _Stated:
    if quantity.formula is None:
        raise Skipped("it has no formula that the kernel can evaluate, as with a supremum or a linear program")
    if value.infinite:
        raise Skipped("infinite: a certificate states only real numbers")
    if problem.n > MAX_EXAMPLES:
        raise Skipped(f"too large: the kernel lists every training set, which needs n <= {MAX_EXAMPLES}")
    if value.exact is None:
        formula = between(_number(value.lo), variable, _number(value.hi))
    else:
        formula = eq(variable, num(value.exact))
    read = formulas.number(quantity.formula, scope, has_unit_range(problem))
    if _parts(read.term) > MAX_PARTS:
        raise Skipped("too large: it is too long once the quantities that it names are written out")
    if any(part.op in OVER_REALS for part in walk(on_supersample(read.term))):
        raise Skipped("the kernel cannot evaluate a `sup` or `inf` over the reals, or kl_inverse")
    given = (g for g in formulas.beyond_the_setting(read) if g is not range_of(problem) and not is_finiteness(g))
    return _Stated(quantity.name, variable, read.term, (*given,), formula, estimate(problem, on_supersample(read.term)))


def _number(text: str) -> Term:
    decimal = Decimal(text)
    if not decimal.is_finite() or abs(decimal.adjusted()) > MAX_EXPONENT:
        raise Skipped("too large: an end of its enclosure is too long to write as a fraction")
    return num(fmpq(*decimal.as_integer_ratio()))


def _parts(root: Term) -> int:
    """How many it has when it is printed."""

    @cache
    def count(term: Term) -> int:
        return 1 + sum(map(count, term.args))

    return count(root)


def _laws(problem: Problem, stated: Sequence[_Stated]) -> Claim:
    variables, given = own_variables(term for entry in stated for term in (entry.term, *entry.given))
    return Claim(TRUE, variables, (*given, range_of(problem)), defined=True)


def _claim(problem: Problem, stated: Sequence[_Stated]) -> Claim:
    """Each quantity is a variable of the instance, whose value is its formula."""
    laws, quantities = _laws(problem, stated), {entry.variable: entry.term for entry in stated}
    instance = instance_of(problem, laws)
    return Claim(
        conjunction(entry.formula for entry in stated),
        (*laws.variables, *quantities),
        (*laws.given, *dict.fromkeys(given for entry in stated for given in entry.given)),
        instance=Instance({**instance.values, **quantities}, instance.sizes),
        defined=True,
    )


def _failures(
    problem: Problem, stated: Sequence[_Stated], budget: int, progress: Callable[[str], None] | None
) -> dict[str, str]:
    """Tries the quantities, cheapest first, in one evaluator, so that they share work as they will in the replay."""
    laws = _laws(problem, stated)
    try:
        with metered(budget):
            evaluator = evaluator_at(laws, instance_of(problem, laws))
            if not all(map(evaluator.holds, laws.given)):
                raise Rejected("its probabilities or its losses are not valid")
            budget = work_left()
    except Rejected as error:
        raise Skipped(f"the kernel could not check the problem: {error}") from None
    failures = {}
    for entry in sorted(stated, key=lambda entry: entry.work):
        if entry.work > budget:
            failures[entry.name] = _TOO_LARGE
            continue
        if progress:
            progress(entry.name)
        allowed, wrong = min(budget, 500_000 + 20 * entry.work), False
        with metered(allowed):
            try:
                if all(map(evaluator.holds, (*entry.given, *conditions(entry.term, True)))):
                    evaluator.assign(entry.variable, entry.term)
                    wrong = not evaluator.holds(entry.formula)
                else:
                    failures[entry.name] = "infinite: a part of it is infinite or has no value"
            except (Rejected, RecursionError) as error:
                undecided = "the kernel could not decide it: a part may be exactly 0, or a variable irrational"
                failures[entry.name] = _TOO_LARGE if work_left() < 0 or isinstance(error, TooLarge) else undecided
            budget -= allowed - max(work_left(), 0)
        if wrong:
            raise Rejected(f"the kernel finds that the computed value of {entry.name} is wrong")
    return failures
