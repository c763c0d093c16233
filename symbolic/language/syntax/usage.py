"""How the strings of one claim use each name. Some readings are safe only in the light of all the strings."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, field
from difflib import get_close_matches

from symbolic.language.syntax import glued
from symbolic.language.syntax.applications import Application, check_applications
from symbolic.language.syntax.constants import variable_or_constant
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.source import Place
from symbolic.language.syntax.tokens import Scanner
from symbolic.language.syntax.vocabulary import CALLS, CONSTANTS, FUNCTIONS, KNOWN, MEANS, RISKS

_LIKE_A_NUMBER = re.compile(r"[a-z]|P_?e(?:rr(?:or)?)?\b")
_LIKE_A_LAW = re.compile(r"(?:p|q|mu|nu|rho)(?![a-z])")
_LIKE_A_RANDOM_VARIABLE = re.compile(r"[W-Z](?![A-Za-z])")
_RAISED = re.compile(r"\s*(?:\^|\*\*)\s*([-(\s0-9.*]*[A-Za-z])?")


@dataclass
class Findings:
    """What one reading of all the strings shows, and the next may use."""

    families: set[str] = field(default_factory=set)
    positions: set[str] = field(default_factory=set)
    """The names in indices."""
    bound: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    """The names that go into arithmetic."""
    ranges: dict[str, set[tuple[Phrase, Phrase] | None]] = field(default_factory=dict)
    """The limits that each index has. None stands for limits that hold another index."""
    typed: bool = False
    """Whether the claim has more than numbers and named random variables."""


def unknown_function(name: str) -> str:
    if name in ("random", "real", "vector", "event", "function", "distribution", "integers"):
        return f"type a declaration as a given of its own, as in `{name} X`, and each condition as another"
    nearest = get_close_matches(name, sorted({*CALLS, *FUNCTIONS, "loss"} - {name}), 1, 0.7) if name[2:] else []
    return (
        f"{name} is not a known function, and stands nowhere alone as a number; "
        + "".join(f"the nearest is `{word}`; " for word in nearest)
        + f"type `*` for a product, or the given `function {name}` or `real {name}` "
        + f"(the functions of numbers are {KNOWN})"
    )


class Usage:
    """Each table holds the first place where a name is used in that way."""

    def __init__(self, scanners: Sequence[Scanner] = (), known: Findings | None = None) -> None:
        self.scanners, self.known = scanners, known or Findings()
        self.found = Findings(set(self.known.families), typed=self.known.typed)
        self.consulted = False
        """Whether the reading depends on `known`."""
        self.deferred: list[tuple[Place, str]] = []
        """Refusals that stand unless the next reading knows more."""
        self.spelled = {
            name
            for scanner in scanners
            for token in scanner.tokens
            for name in (token.value, token.stem, *token.indices)
        }
        self._declared: set[str] = set()
        self.work = 0
        """How many nodes have been read."""
        self.limits: dict[str, Place] = {}
        """Names in limits that the phrases show only as bounds."""
        self.spaces: list[tuple[str, Phrase]] = []
        """Each set that is only named, with what is said to be in it."""
        self.numbers: dict[str, Place] = {}
        """Free real variables."""
        self.bound: dict[str, Place] = {}
        self.quantified: dict[str, Place] = {}
        """Variables that a `forall` takes over real numbers."""
        self.random: dict[str, Place] = {}
        self.functions: dict[str, Place] = {}
        self.alone: set[str] = set()
        """Names that stand somewhere as nothing but a number."""
        self.applied: dict[str, Place] = {}
        """Names that stand where a function or a word could."""
        self.subscripts: dict[str, Place] = {}
        """The names that subscripts hold."""
        self.applications: list[Application] = []
        self.computed: set[str] = set()
        """Names that go into arithmetic, which a function would not. To be a whole side of a given is not enough."""
        self.constants: dict[str, Place] = {}
        """Constants that a given is about."""
        self.joint: set[str] = set()
        """Random variables that are in an entropy with others."""
        self.related: set[str] = set()
        """Random variables that are in an information, an independence or a Markov chain."""
        self.entropy_of: dict[str, Place] = {}
        """Names within the binary entropy."""
        self.outside_entropy: set[str] = set()
        self.entropy_of_sum: Place | None = None
        self.indexed: dict[str, tuple[str, Place]] = {}
        """Names in the term of a sum that hold its index as a letter, each with that index."""

    def check(self, integers: Collection[str], idle: Set[str], declared: Set[str]) -> None:
        """`idle` are the variables of the givens that have no bearing on the conclusion."""
        self._declared = {*declared, "Rademacher"}
        self._check_glued(
            {*self.numbers, *self.bound, *integers, *declared}, idle | (set(integers) - set(self.numbers))
        )
        self._check_indexed()
        for name, place in self.applied.items():
            if name not in self.alone and name not in integers and name not in declared:
                place.refuse(unknown_function(name))
        check_applications(self.applications, {*self.computed, *self.bound, *integers, *declared, *CONSTANTS})
        for name, place in self.constants.items():
            place.refuse(f"this given is about a constant alone, so {variable_or_constant(name)}; else leave it out")
        self._check_random()
        self._check_risks(declared)
        self._check_binary_entropies()
        for name, place in self.numbers.items():
            if len(name) > 2 and name in self.functions and name not in declared:
                place.refuse(f"{name} is both a function and a variable; type its argument in brackets, or rename it")
        self._check_spellings()

    def _words(self) -> list[tuple[str, Place]]:
        """Each use of a name that is typed in plain letters only. `\\mathrm{ab}` or `μ` shows that it is one name."""
        words: list[tuple[str, Place]] = []
        sure = set(self._declared)
        for scanner in self.scanners:
            for token in (token for token in scanner.tokens if token.type in ("NAME", "FUNCTION") and token.value[1:]):
                if not scanner.splits:
                    words.append((token.value, Place(scanner.source, token.start, token.end)))
                elif token.type == "NAME":
                    sure.add(token.value)
        return [(name, place) for name, place in words if name not in sure]

    def _check_glued(self, names: set[str], idle: Set[str]) -> None:
        seen: set[tuple[str, bool, bool]] = set()
        for name, place in self._words():
            power = _RAISED.match(place.source.text, place.end)
            raised, varying = bool(power), bool(power and power[1])
            if name not in self.numbers or (name, raised, varying) in seen:
                continue
            seen.add((name, raised, varying))
            other = glued.as_call(name, names) or glued.as_product(name, names, varying)
            if other := other or glued.as_letters(name, names, idle, raised):
                place.refuse(
                    f"this can be read in two ways, as `{other}` or as one variable {name}; "
                    f"type `{other}`, or give the variable another name"
                )

    def _check_indexed(self) -> None:
        words = dict(self._words())
        for name, (index, place) in self.indexed.items():
            if name in words:
                place.refuse(
                    f"this can be read in two ways, as one variable {name} or as a term that varies with {index}; "
                    f"type a formula in {index}, such as `{'*'.join(name)}`, or give the variable another name"
                )

    def _check_random(self) -> None:
        words = dict(self._words())
        for name, place in self.random.items():
            if (name in self.numbers or name in self.bound) and not self.found.typed:
                place.refuse(
                    f"{name} is both a random variable and a number; rename one, or type `h(p)` for the binary entropy"
                )
            if name in words and (parts := ",".join(glued.as_tuple(name, self.random.keys()))):
                place.refuse(
                    f"this can be read in two ways, as `{parts}` or as one random variable {name}; "
                    f"type `{parts}`, or give the variable another name"
                )
            shown = name in self.related or (name in self.joint and not _LIKE_A_LAW.match(name))
            if _LIKE_A_NUMBER.match(name) and not shown and name not in self.bound:
                place.refuse(
                    f"{name} can be read in two ways, as a probability or as a random variable; "
                    f"type `h({name})` for the binary entropy, or a capital such as `X` for a random variable"
                )

    def _check_risks(self, declared: Set[str]) -> None:
        """Without a setting, `E(R - r_S)` would be about any random R and any number r_S."""
        if {*RISKS} <= self.numbers.keys() - declared and self.functions.keys() & {*MEANS} and self.found.typed:
            self.numbers["r_S"].refuse(
                "this can be read in two ways, as the empirical risk or as any number; "
                "type the given `setting standard`, or `real r_S`"
            )

    def _check_binary_entropies(self) -> None:
        for name, place in self.entropy_of.items():
            if _LIKE_A_RANDOM_VARIABLE.match(name) and name not in (*self.outside_entropy, *self._declared):
                place.refuse(
                    f"{name} can be read in two ways, as a probability or as a random variable with a density; "
                    f"type a small letter for a probability, or `H({name})` for a random variable with finite values"
                )
        if "h" in self.numbers and self.entropy_of_sum:
            self.entropy_of_sum.refuse(
                "h is also a variable, so this can be read in two ways, as a product or as the binary entropy; "
                "type `h*(...)` for the product, or give the variable another name"
            )

    def _check_spellings(self) -> None:
        names = self.numbers | self.random | self.bound
        similar: dict[str, str] = {}
        for name, place in names.items():
            if (other := similar.setdefault(name.replace("_", ""), name)) != name:
                place.refuse(f"{other} and {name} would be different variables; type the same name, or rename one")
        words = [name for name in names if len(name) > 1]
        shapes: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for scanner in self.scanners:
            for run in scanner.runs:
                for word in words if len(run.value) > 1 else ():
                    if word.partition("_")[0].rstrip("'") in run.value and word[1] not in "_'":
                        cause = f"each letter is a factor here, but {word} is one name elsewhere in the claim; "
                        cause += f"type `\\mathrm{{{word}}}` for the name, or `*` in each product"
                        scanner.source.refuse(run.start, run.end, cause)
            for letter, typed in scanner.names.shapes:
                seen = shapes[letter.value, typed.isascii()]
                seen.add(typed)
                if len(seen) > 1:
                    cause = f"{' and '.join(sorted(seen))} may be one variable or two; type the same one, or rename one"
                    scanner.source.refuse(letter.start, letter.end, cause)
