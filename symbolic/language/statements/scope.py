"""The names that the lines of a statement declare, and the notation of its settings."""

from dataclasses import dataclass, replace

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.notation import outcome, setting_names
from symbolic.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, make
from symbolic.kernel.terms import replace as substitute
from symbolic.kernel.types import BOOL, Type
from symbolic.language.lowering.core import Lowering
from symbolic.language.lowering.scopes import Scope, Space
from symbolic.language.syntax.phrases import Phrase


def setting_space(name: str, p: Term, Q: Term, variables: list[Term]) -> Space:
    """With the names that the printer gives to the parts of its outcome."""
    weight = DEFINITIONS[name](p, Q)
    space = Space.on(outcome(weight).type, weight)
    parts = setting_names(weight, variables).items()
    names = {name: substitute(term, {outcome(weight): space.outcome}) for term, name in parts if name[0] != "("}
    return replace(space, names={**names, "Z": names["S"]})


@dataclass
class Declared(Scope):
    total: bool = False
    typed: bool = False
    """Whether a binder must have a type. A reader might take an index for an integer, and here that is not implied."""

    @property
    def positions(self) -> bool:
        return any(space.names for space in self.spaces)

    def lower(self, lower: Lowering, phrase: Phrase) -> Term | None:
        ranges = phrase.op == "call" and phrase.value in ("sup", "inf", "sum") and phrase.marks[1:] in ((), (":",))
        binder = phrase.parts[ranges : ranges + 1] if ranges or phrase.op in ("forall", "exists") else ()
        if self.typed and binder and binder[0].op != "in":
            binder[0].refuse("a statement says what each name ranges over; type `in Integer` or `in Real` after this")
        if not self.positions or phrase.op not in ("call", "apply"):
            return None
        parts = phrase.parts

        def made(op: str, *of: Phrase, value: object = None) -> Phrase:
            return Phrase(op, of, value, phrase.place, (",",) * (len(of) - 1) * (op == "call"))

        def over_positions(word: str, body: Phrase, index: Phrase) -> Phrase:
            return made("call", body, made("in", index, made("type", value="N")), value=word)

        if phrase.value in ("sum", "prod") and len(parts) == 4 and parts[1].op == "name":
            whole = lower.term(parts[2]) is ONE and lower.term(parts[3]) is self.names["n"]
            return lower.term(over_positions(phrase.value, *parts[:2])) if whole else None
        if phrase.value == "pairs" and len(parts) == 3:
            apart = made("!=", *parts[1:])
            body = made("*", made("call", apart, value="ind"), parts[0])
            body = body if self.total else made("if", apart, parts[0], made("num", value=ZERO.data))
            return lower.term(over_positions("sum", over_positions("sum", body, parts[2]), parts[1]))
        risk = lower.space.names.get(parts[0].value) if phrase.op == "apply" and parts[0].op == "name" else None
        if risk is not None and risk.op == "def" and len(risk.args) == 3 and len(parts) == 2:
            return lower.use(risk.data, *risk.args[:2], lower.expect(parts[1], risk.args[2].type))
        return None

    def convert(self, lower: Lowering, phrase: Phrase, term: Term, wanted: Type) -> Term | None:
        """The sides of a pair of examples are 0 and 1."""
        return {ZERO: FALSE, ONE: TRUE}.get(term) if self.positions and wanted == BOOL else None


def parts_of(pattern: Phrase, whole: Term) -> dict[str, Term]:
    """What each name of a binder stands for."""
    if pattern.op != "tuple":
        return {pattern.value: whole}
    if len(pattern.parts) != 2 or whole.type.name != "*":
        pattern.refuse("type two names for each pair")
    return parts_of(pattern.parts[0], make("fst", whole)) | parts_of(pattern.parts[1], make("snd", whole))
