"""The learning problem as a scope: `setting standard` and `setting supersample`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import count

from symbolic.kernel.terms import Term, replace, var
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.language import probability
from symbolic.language.functions import indicator
from symbolic.language.lowering import setting_advice as advice
from symbolic.language.lowering import setting_words as words
from symbolic.language.lowering.conditioning import is_condition
from symbolic.language.lowering.core import NAMES, Lowering, word_of
from symbolic.language.lowering.scopes import Scope, Space, weighted
from symbolic.language.lowering.setting_loss import LossRange, loss_range
from symbolic.language.lowering.setting_positions import Positions
from symbolic.language.lowering.setting_sums import only_positions
from symbolic.language.probability import STANDARD, SUPERSAMPLE, N, Q, Standard, loss_in, n, number, own_variables
from symbolic.language.syntax.phrases import Phrase, Text
from symbolic.language.syntax.source import Place

SETTINGS = {"standard": STANDARD, "supersample": SUPERSAMPLE}
ANY_LOSS = " with any loss"
_KINDS = {"n": "integer", "loss": "function", **dict.fromkeys(("W", "S", "Z", "R", "r_S"), "random")}
_MORE_KINDS = dict.fromkeys(("T", "J", "Lambda"), "random")
_NAMES = (*_KINDS, *_MORE_KINDS, "L", "prior")


@dataclass
class Quantities(Scope):
    """What a setting is told from outside. Override the methods to give it named quantities."""

    width: Term | None = None
    """What `L` stands for, whatever the givens say."""
    closed: bool = False
    """The text may have no variable of its own."""
    one_number: bool = False
    """The text is a number that is not random."""

    def quantity(self, name: Phrase, supersample: bool, unit: bool) -> tuple[Term, Sequence[Term]]:
        """The term for `[name]` and the givens that it brings, in the variables of `language.probability`.

        `unit` says that the loss is in [0, 1].
        """
        name.refuse("no quantity has this name")

    def nearest(self, word: str) -> str | None:
        """The name of a quantity that may be meant."""
        return None


@dataclass
class Setting(Scope):
    problem: Standard = SUPERSAMPLE
    outer: Quantities = field(default_factory=Quantities)
    taken: frozenset[str] = frozenset()
    """The names that a variable of the setting must not have."""
    lent: frozenset[str] = frozenset()
    """The names of the setting that the text uses for things of its own."""
    free_positions: frozenset[str] = frozenset()
    """The free names that are positions and nothing else."""
    range: LossRange = field(default_factory=LossRange)
    renamed: dict[Term, Term] = field(default_factory=dict)
    """The variable that this claim has for each of `language.probability`."""

    def __post_init__(self) -> None:
        self.positions = Positions(self)
        self.told: set[Place] = set()
        """The lists of which only what they tell matters, and not their values."""
        self.counted: set[Place] = set()
        """The bits whose law is that of a number."""

    def own(self, term: Term) -> Term:
        """A term of `language.probability`, in the variables of this claim."""
        for x in term.free - self.renamed.keys():
            if x.type != REAL and x not in (STANDARD.outcome, SUPERSAMPLE.outcome):
                stem = "learner" if x is Q and x.data in self.taken else x.data
                names = (stem + "'" * primes for primes in count())
                self.renamed[x] = var(next(name for name in names if name not in self.taken), x.type)
        moved = {x: self.renamed[x] for x in term.free if self.renamed.get(x, x) is not x}
        return replace(term, moved) if moved else term

    def word(self, lower: Lowering, phrase: Phrase) -> str | None:
        ours = phrase.op in NAMES and phrase.value in _NAMES and phrase.value not in self.lent
        return phrase.value if ours and not lower.binding_of(phrase.value) else None

    def lower(self, lower: Lowering, phrase: Phrase) -> Term | None:
        if self.outer.one_number and phrase is lower.survey.text.claim:
            return self._one_number(lower, phrase)
        return self._lower(lower, phrase)

    def _lower(self, lower: Lowering, phrase: Phrase) -> Term | None:
        if phrase.op in NAMES:
            return self._name(lower, phrase)
        builder = words.TABLE.get(word_of(phrase))
        return builder(self, lower, phrase) if builder else None

    def _one_number(self, lower: Lowering, phrase: Phrase) -> Term:
        term = self._lower(lower, phrase)
        term = lower.general(phrase) if term is None else term
        if is_condition(lower, phrase, term):
            phrase.refuse("a number is needed here; type one side, or `Pr(RELATION)` for the probability")
        term = lower.fit(phrase, term, REAL)
        if lower.space.outcome in term.free:
            advice.random_number(lower, phrase, "type `E(...)` around it, or around all that holds it")
        return term

    def _name(self, lower: Lowering, phrase: Phrase) -> Term | None:
        name, symbol = self.word(lower, phrase), lower.binding_of(phrase.value)
        if symbol is not None and symbol.value == N and symbol.part is None:
            return self.own(number)(lower.survey.meaning(symbol))
        if symbol is None and phrase.value in self.free_positions:
            return self.own(number)(var(phrase.value, N))
        if name is None:
            known = (lower.survey.declarations, self.names, self.definitions, self.lent, ("Rademacher",))
            if symbol is None and not any(phrase.value in names for names in known):
                advice.check_unknown(lower, phrase, self.outer)
            return None
        if name in ("n", "L"):
            return n if name == "n" else self.width(lower, phrase)
        if name in ("loss", "prior"):
            return self.own(probability.loss) if name == "loss" else weighted(self.own(probability.prior))
        if name in _MORE_KINDS and self.problem is not SUPERSAMPLE:
            phrase.refuse(f"type the given `setting supersample` to use {name}, or `real {name}` if it is a number")
        if name in ("Z", "Lambda"):
            advice.misused(phrase, name)
        return self.own(getattr(self.problem, "r" if name == "r_S" else name))

    def width(self, lower: Lowering, phrase: Phrase) -> Term:
        return self.range.width(lower, phrase) if self.outer.width is None else self.outer.width

    def convert(self, lower: Lowering, phrase: Phrase, term: Term, wanted: Type) -> Term | None:
        found = lower.types.resolved(term.type)
        if (found, wanted) == (REAL, N):
            return self.positions.position(lower, phrase, term)
        if (found, wanted) == (N, REAL):
            return self.own(number)(term)
        if (found, wanted) == (BOOL, REAL):
            return None if is_condition(lower, phrase, term) else indicator(term)
        if wanted == REAL:
            advice.check_number(phrase, found)
        return None

    def is_integer(self, term: Term) -> bool:
        return term is n or self.positions.numbered(term) is not None or super().is_integer(term)

    def hypotheses(self, formulas: Sequence[Term]) -> tuple[Sequence[Term], Sequence[Term]]:
        free = {x for formula in formulas for x in formula.free}
        variables, given = own_variables(usual for usual, x in self.renamed.items() if x in free)
        given = (*given[:2], *([loss_in(0, 1)] if self.range.default else []), *given[2:])
        return [*map(self.own, variables), *self.variables], [*map(self.own, given), *self.given]


def _written(phrases: Iterable[Phrase]) -> set[str]:
    return {part.value for phrase in phrases for part in phrase.walk() if part.op in NAMES}


def opened(text: Text, outer: Scope) -> Scope:
    """The scope of a text that has a setting."""
    name = (text.setting or "").removesuffix(ANY_LOSS)
    if name not in SETTINGS:
        text.claim.refuse("this setting is not known; type the given `setting standard` or `setting supersample`")
    if text.large is not None and text.large.value == "n":
        text.large.refuse("the size of a sample cannot be `large`; type a threshold, such as the given `n >= 100`")
    kinds, lent = _KINDS | (_MORE_KINDS if name == "supersample" else {}), set[str]()
    for word, declared in text.declarations.items():
        if word in kinds and declared.kind != kinds[word]:
            declared.place.refuse(f"the setting has its own {word}; leave this declaration out, or type another name")
        if word not in kinds and (word, declared.kind) != ("prior", "distribution"):
            lent.add(word)
    lent |= {"L"} & {*_written(text.givens), *text.integers}
    problem = SETTINGS[name]
    inherited = {each.name: getattr(outer, each.name) for each in fields(Scope)}
    names = {*text.names, *text.declarations}
    outside = {x.data for term in (*outer.variables, *outer.names.values()) for x in term.free if x.type == REAL}
    setting = Setting(
        **inherited,
        problem=problem,
        outer=outer if isinstance(outer, Quantities) else Quantities(),
        taken=frozenset((names - set(_NAMES)) | lent | outside),
        lent=frozenset(lent),
        free_positions=frozenset() if isinstance(outer, Quantities) and outer.closed else only_positions(text, lent),
        range=loss_range(text, name != text.setting),
    )
    setting.spaces = [Space(problem.outcome, setting.own(problem.weight))]
    return setting
