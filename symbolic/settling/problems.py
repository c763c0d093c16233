"""Claims about learning problems: how they are read, and the values of their sides on one problem."""

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.learning import formulas
from symbolic.learning.catalogue.later.entries import ON_UNIT_RANGE
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.catalogue.selection import Selection
from symbolic.learning.certificates import MAX_EXAMPLES
from symbolic.learning.engines.planner import Planner
from symbolic.learning.expressions import printing
from symbolic.learning.expressions.reading import read_relation
from symbolic.learning.expressions.tree import Node, kind
from symbolic.learning.kernel_claims import claim_of, high, instance_of, low, setting
from symbolic.learning.kernel_terms import inlined, translate
from symbolic.learning.problems.problem import Problem
from symbolic.learning.results import DEFAULT_DELTA
from symbolic.learning.values import Skipped
from symbolic.refuters.problems import typed
from symbolic.settling.questions import Question
from symbolic.system.budget import Stuck


def read(question: Question) -> tuple[Claim, str]:
    """The claim of a search, or about one problem. Raises `Stuck` if the kernel cannot list that problem."""
    if (problem := question.problem) is None:
        found = typed.read(question.claim)
        return claim_of(found.relation, typed.lookup), printing.text(found.tree)
    selection = Selection(problem, [], [], fmpq(DEFAULT_DELTA))
    tree = read_relation(question.claim, selection)

    def lookup(name: str) -> Quantity:
        found = selection.lookup(name)
        if reason := found.skip(problem):
            raise Skipped(f"[{name}] does not apply to this problem: {reason}")
        on_unit_range = tuple(problem.range) == (0, 1)
        return replace(found, formula=ON_UNIT_RANGE.get(name, found.formula)) if on_unit_range else found

    try:
        if problem.n > MAX_EXAMPLES:
            raise Skipped(f"the kernel lists every training set, which needs n <= {MAX_EXAMPLES}")
        relation = inlined(tree, lookup)
        term, conditions = translate(relation, high - low)
        variables, given = setting([term, *conditions])
        general = Claim(term, variables, (*given, *conditions))
        claim = replace(general, instance=instance_of(problem, general))
    except (Skipped, Rejected) as error:
        raise Stuck(str(error)) from None
    return claim, printing.text(tree)


def _labelled(relation: Node) -> list[tuple[Node, dict[str, str]]]:
    links = typed.links(relation)
    sides = [links[0].args[0], *(link.args[1] for link in links)]
    labels = ["left", *["middle"] * (len(sides) - 2), "right"]
    return [(side, {"side": printing.text(side), "label": label}) for side, label in zip(sides, labels, strict=True)]


def enclosures(text: str, problem: Problem) -> Iterator[dict[str, str]]:
    """The sides of a claim about one problem, from the engines of `bounds`. They never give a verdict."""
    selection = Selection(problem, [], [], fmpq(DEFAULT_DELTA))
    relation = read_relation(text, selection)
    planner = Planner(problem, [*selection.tails.values()])
    for side, named in _labelled(relation):
        if side.random or kind(side) != "number" or all(node.op in ("num", "/", "neg") for node in side.walk()):
            continue
        try:
            value = planner.expression(formulas.formula(named["side"])).run()
        except Skipped as skipped:
            yield named | {"skipped": skipped.reason}
        else:
            yield (
                named | {"lo": value.lo, "hi": value.hi} | ({} if value.exact is None else {"exact": str(value.exact)})
            )
