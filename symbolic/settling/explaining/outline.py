"""A proof as the few claims that a person would write, each with what gives it. All comes from the checked steps.

The claims are the uses of the deepest lemmas, the steps of arithmetic that have something to say, and enough others
to break up long stretches. A claim's reason is found by walking back from it as far as the claims before it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.meaning import expand
from symbolic.kernel.printer import brief
from symbolic.kernel.terms import FALSE, Term, conjuncts, subterms, type_variables
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Checked
from symbolic.settling.explaining.arithmetic import KEY, MINOR, USEFUL, Arithmetic, Told, origin
from symbolic.settling.explaining.formulas import Formulas
from symbolic.settling.explaining.identity import citation, is_result, library_topic, shown_id
from symbolic.settling.explaining.importance import (
    NAMED,
    PLAIN,
    ROUTINE,
    cited_in,
    importance,
    is_side_condition,
    lemma_of,
    restated,
)
from symbolic.settling.explaining.sentences import Citation, Sentence, capitalized, say, series

_MOST_CLAIMS, _FEW_CLAIMS, _MOST_LEMMAS, _LONGEST_CASE = 7, 4, 3, 70
_STRETCH = 40
"""So many steps with no claim among them are too many to follow."""
_TOTALS = ("def", "sum", "prod", "mean", "series")
_INDUCTIVE, _SOME_CASE = say("In the inductive step: "), say("In one case: ")
_AT_THE_WITNESS = {
    "derivation": "The kernel evaluated the givens and the conclusion at this instance.",
    "contradiction": "The kernel evaluated the givens at this instance, and one fails.",
    "counterexample": "At the counterexample, the givens hold and the conclusion fails.",
    "no-value": "At this point, the givens hold and a side has no value.",
}


@dataclass(frozen=True)
class Step:
    sentence: Sentence
    shows: str = ""
    case: tuple[str, ...] = ()
    why: str = ""
    after: tuple[int, ...] = ()
    """The numbers of the earlier steps that it uses, from 1."""

    def record(self, number: int) -> dict[str, Any]:
        cites = [piece.id for piece in self.sentence.pieces if isinstance(piece, Citation)]
        return {
            "step": number,
            "shows": self.shows,
            "if": [*self.case],
            "by": self.why.removeprefix("by "),
            "from": [*self.after],
            "cites": cites,
        }


def _needed(results: Iterable[Theorem], domain: set[Term]) -> set[Theorem]:
    """The steps behind the results, apart from those that show that a term has a value or is continuous."""
    found: set[Theorem] = set()
    todo = list(results)
    while todo:
        step = todo.pop()
        if step in found or step.conclusion in domain or step.conclusion.op == "integer":
            continue
        found.add(step)
        source, _, facts = origin(step)
        if source.rule == "monotone":
            todo += facts[2:]
        elif source.rule == "limit":
            todo += facts[1:]
        elif step.rule == "convert":
            todo += [step.arguments["premise"], *step.arguments.get("equations", ())]
        elif source.rule != "law" or len(facts) > 1 or any(not is_comparison(fact.conclusion) for fact in facts):
            todo += step.premises
    return found


def _totals_a_constant(formula: Term) -> bool:
    """As `E(1) = 1` does."""
    totals = [side for side in formula.args if formula.op == "=" and side.op in _TOTALS]
    return any(arg.op == "fn" and arg.args[0].op == "num" for total in totals for arg in total.args)


class _Outline:
    def __init__(self, checked: Checked, is_derived: bool) -> None:
        self.checked, self.claim, self.formulas = checked, checked.claim, Formulas(checked)
        self.givens = self.formulas.givens
        self.has_tables = bool(self.claim.types) or any(x.type != REAL for x in self.claim.variables)
        steps = checked.proof.steps
        premises = {premise for step in steps for premise in step.premises}
        self.results = list(steps[-1:]) if is_derived else [step for step in steps if step not in premises]
        needed = _needed(self.results, set(self.claim.domain) - {expand(self.claim.conclusion)})
        self.steps = sorted((step for step in steps if step in needed), key=lambda step: step.rule != "copy")
        self.users: dict[Theorem, list[Theorem]] = {step: [] for step in self.steps}
        for step in self.steps:
            for premise in needed.intersection(step.premises):
                self.users[premise].append(step)
        self.chosen: dict[Theorem, Told] = {}

    def choose(self) -> None:
        found = list(self._candidates())
        least = USEFUL if self.has_tables or any(told.weight > MINOR for _, told, _ in found) else MINOR
        said: set[tuple[str, str]] = set()
        uses: Counter[tuple[int, int]] = Counter()
        for step, told, lemma in sorted(found, key=lambda one: (one[1].weight, one[2]))[::-1]:
            words = self._case(told.under(step)), told.why if told.shows is None else self.formulas.text(told.shows)
            is_news = words not in said and (told.why or uses[lemma] < _MOST_LEMMAS)
            room = _MOST_CLAIMS if lemma[0] > PLAIN else _FEW_CLAIMS
            if told.weight >= least and is_news and len(self.chosen) < room:
                self.chosen[step] = told
                said.add(words)
                uses[lemma] += 1
        while self.has_tables and len(self.chosen) < _FEW_CLAIMS - 1 and (middle := self._midway()):
            self.chosen[middle] = Told(MINOR, middle.conclusion, "")

    def _candidates(self) -> Iterator[tuple[Theorem, Told, tuple[int, int]]]:
        """Each step that could be a claim, and the importance of the lemma that it uses."""
        arithmetic = Arithmetic(self.checked, self.formulas)
        restating = set(map(restated, self.steps))
        for step in self.steps:
            lemma = None if step in restating else lemma_of(step)
            with suppress(Rejected):
                if lemma and (not self.has_tables or importance(lemma)[0] > ROUTINE):
                    if use := self._use(step, lemma):
                        yield use[0], Told(KEY, use[1], ""), max(importance(lemma), (PLAIN, 0))
                elif not lemma and (not self.has_tables or step.rule == "use"):
                    told = arithmetic.told(step)
                    if told and (told.shows is None or self._is_telling(told.shows)):
                        yield step, told, (NAMED, 0)

    def _is_telling(self, formula: Term) -> bool:
        """In a proof about spaces, side conditions and facts about any numbers go without saying."""
        is_own = type_variables([formula]) or formula.free <= {*self.claim.variables}
        is_aside = is_side_condition(formula) or _totals_a_constant(formula) or not is_own
        return not (self.has_tables and is_aside) and self.formulas.is_readable(formula)

    def _use(self, step: Theorem, lemma: Checked) -> tuple[Theorem, Term] | None:
        """What a lemma gives here, in the shortest of the forms that the proof puts it in."""
        goes_on = any(
            user.rule in ("use", "at_types") and user.arguments["premise"] is step for user in self.users[step]
        )
        if goes_on or step.conclusion.op == "=>" or step.rule != "use":
            return None
        forms = [(step, step.conclusion if lemma.claim.total else conjuncts(step.conclusion)[-1])]
        while len(users := self.users[step]) == 1 and users[0].arguments.get("premise") is step:
            if (step := users[0]).rule not in ("algebra", "convert"):
                break
            forms.append((step, step.conclusion))
        telling = [form for form in reversed(forms) if self._is_telling(form[1])]
        return min(telling, key=lambda form: len(self.formulas.text(form[1])), default=None)

    def _behind(self, ends: Iterable[Theorem]) -> tuple[list[Theorem], set[Theorem]]:
        """The steps that lead to these with no claim between, and the claims at which the way back stops."""
        seen, stops = dict.fromkeys(ends), set()
        todo = list(seen)
        while todo:
            for premise in todo.pop().premises:
                if premise in self.chosen:
                    stops.add(premise)
                elif premise in self.users and premise not in seen:
                    seen[premise] = None
                    todo.append(premise)
        return list(seen), stops

    def _midway(self) -> Theorem | None:
        """A short comparison near the middle of the longest stretch."""
        stretch = max((self._behind([end])[0] for end in [*self.chosen, *self.results]), key=len, default=[])
        if len(stretch) < _STRETCH:
            return None
        below: dict[Theorem, int] = {}
        for place, step in enumerate(filter(set(stretch).__contains__, self.steps)):
            below[step] = 1 << place
            for premise in step.premises:
                below[step] |= below.get(premise, 0)
        share = {step: min(count := bits.bit_count(), len(stretch) - count) for step, bits in below.items()}
        said = {told.shows for told in self.chosen.values()} | {expand(self.claim.conclusion)}
        for step in sorted(share, key=lambda step: -share[step]):
            if share[step] < _STRETCH // 4:
                break
            formula = step.conclusion
            is_new = (
                is_comparison(formula) and formula not in said and any(t.op in _TOTALS for t in subterms([formula]))
            )
            if is_new and self._is_telling(formula) and self._case(step.hypotheses) not in (_INDUCTIVE, _SOME_CASE):
                return step
        return None

    def _case(self, hypotheses: frozenset[Term]) -> Sentence:
        if not (extra := [h for h in hypotheses - self.givens if h.op != "integer"]):
            return say("")
        if any(h.op in ("=>", "forall") for h in extra) and self.claim.integers:
            return _INDUCTIVE
        text = series(sorted(map(self.formulas.text, extra)), " and ", " and ")
        is_short = len(text) <= _LONGEST_CASE and all(map(self.formulas.is_readable, extra))
        return say("For {}: ", text) if is_short else _SOME_CASE

    def _by(self, stretch: list[Theorem], own: Checked | None) -> str:
        """The lemmas that a person would name. A paper's step is known by the numbered result that gives it."""
        lemmas = sorted(cited_in(stretch), key=lambda lemma: (lemma is own, importance(lemma)), reverse=True)
        notable = [lemma for lemma in lemmas if lemma is own or importance(lemma)[0] > PLAIN]
        least = ROUTINE if library_topic(self.checked) and not self.chosen else PLAIN
        names: list[str] = []
        for lemma in notable[:_MOST_LEMMAS] or [lemma for lemma in lemmas if importance(lemma)[0] >= least][:2]:
            name = citation(lemma, self.checked)
            results = [] if is_result(lemma) else [*filter(is_result, cited_in(lemma.proof.steps))]
            names.append(say("{} (as in {})", citation(results[0], self.checked), name) if len(results) == 1 else name)
        if any(step.rule == "law" and step.arguments["name"] == "subset-induction" for step in stretch):
            names.insert(0, "induction on the subset")
        return say("by {}", series(names)) if names else ""

    def _step(self, steps: list[Theorem], told: Told, numbers: dict[Theorem, int], start: str = "") -> Step:
        stretch, stops = self._behind(steps)
        after = tuple(sorted({numbers[stop] for stop in stops if stop in numbers}))
        own = steps[0]
        while own.rule in ("algebra", "convert") and own.arguments.get("premise"):
            own = own.arguments["premise"]
        why = told.why or self._by(stretch, lemma_of(own))
        earlier = (
            f"from step{'s' * (len(after) > 1)} {series(map(str, after))}"
            if after and (told.shows is not None or not told.why)
            else ""
        )
        if not why and not earlier:
            is_given = any(step.rule == "assume" and step.conclusion in self.givens for step in stretch)
            why = "by calculation from the givens" if is_given else "by calculation"
        shows = (
            "" if told.shows is None else "a contradiction" if told.shows is FALSE else self.formulas.text(told.shows)
        )
        case = self._case(told.under(steps[0]))
        lead = shows or why
        if not case and not start and (told.shows is None or told.shows is FALSE):
            lead = capitalized(lead)
        sentence = say(
            "{}{}{}.", case, start, series(filter(None, [lead, earlier, why] if shows else [earlier, lead]), ", ")
        )
        return Step(sentence, shows, (case.removeprefix("For ").removesuffix(": "),) if case else (), why, after)

    def _is_nearly(self, told: Told, goal: Term) -> bool:
        """Does it only put the goal's symbols in another order?"""
        if told.why or told.shows is None or not self.formulas.is_readable(goal):
            return False
        one, other = (Counter(re.findall(r"\w+", self.formulas.text(formula))) for formula in (told.shows, goal))
        return one == other and self.formulas.text(told.shows) != self.formulas.text(goal)

    def told(self, is_derived: bool) -> list[Step]:
        goal = FALSE if self.checked.proof.method == "contradiction" else self.claim.conclusion
        order = [step for step in self.steps if step in self.chosen]
        if is_derived and self.has_tables and order and self._is_nearly(self.chosen[order[-1]], goal):
            del self.chosen[order.pop()]
        numbers = {step: number for number, step in enumerate(order, 1)}
        found = [self._step([step], self.chosen[step], numbers) for step in order]
        if not is_derived:
            return found
        if goal is FALSE:
            return [*found, Step(say("So no point meets all the givens."), after=(*numbers.values(),))]
        if found and found[-1].shows == self.formulas.text(goal) and not found[-1].case:
            return found
        if self.formulas.is_readable(goal):
            return [*found, self._step(self.results, Told(KEY, goal, ""), numbers, "Hence " * bool(found))]
        return [*found, self._step(self.results, Told(KEY, None, ""), numbers, "The claim follows ")]


def outline(checked: Checked) -> list[Step]:
    """Each step comes after those that it uses. A counterexample that was only evaluated has none."""
    proof = checked.proof
    is_derived = proof.method in ("derivation", "contradiction") and checked.claim.instance is None
    found = []
    if proof.steps:
        made = _Outline(checked, is_derived)
        made.choose()
        found = made.told(is_derived)
    if not is_derived and (found or proof.method in ("derivation", "contradiction")):
        found.append(Step(say(_AT_THE_WITNESS[proof.method])))
    return found


def sentences(checked: Checked) -> list[Sentence]:
    return [step.sentence for step in outline(checked)]


def record(checked: Checked, steps: list[Step]) -> dict[str, Any]:
    return {
        "method": checked.proof.method,
        "checked_steps": len(checked.proof.steps),
        "uses": [*map(shown_id, cited_in(checked.proof.steps))],
        "steps": [step.record(number) for number, step in enumerate(steps, 1)],
    }


def every_step(checked: Checked) -> dict[str, Any]:
    """The steps as the kernel took them, each under the name of its rule."""
    numbers, givens = {step: n for n, step in enumerate(checked.proof.steps)}, set(checked.claim.hypotheses)

    def rule(step: Theorem) -> str:
        if step.rule == "cite":
            return shown_id(step.arguments["cited"])
        return f"the law {step.arguments['name']}" if step.rule == "law" else step.rule

    steps = [
        {
            "step": number,
            "shows": brief(step.conclusion),
            "if": sorted(map(brief, step.hypotheses - givens)),
            "by": rule(step),
            "from": [numbers[premise] for premise in step.premises if premise in numbers],
        }
        for step, number in numbers.items()
    ]
    return {"rules": dict(Counter(step.rule for step in numbers).most_common()), "steps": steps}
