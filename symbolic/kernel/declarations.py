"""What a statement declares: its settings, its spaces, and each variable with its kind.

A declaration stands for givens, such as that a weight is a distribution. It is made only if the claim has them.
"""

from collections.abc import Sequence

from symbolic.kernel.claims import Claim, leaves, words_of
from symbolic.kernel.definitions import DEFINITIONS, LAWS, OUTCOMES, UNIT_LOSS
from symbolic.kernel.notation import outcome, uses, whole_space
from symbolic.kernel.printed import Printed, form, leaf, listed
from symbolic.kernel.printer import Printer, named, own_definitions
from symbolic.kernel.shipped import is_shipped
from symbolic.kernel.terms import ONE, Definition, Term, fn, make, random_variables, subterms, type_variables, var
from symbolic.kernel.text import Reader
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.vocabulary import VECTOR, WORDS

_LOSS = WORDS["R"].parameters[1]
_STANDARD = DEFINITIONS["standard"](*DEFINITIONS["standard"].parameters)
_dist = DEFINITIONS["dist"]


class Declarations:
    """With `spaces`, the outcome and the seed are implicit. If a text needs them, the printer raises `Hidden`."""

    def __init__(self, claim: Claim, more: Sequence[Term] = (), spaces: bool = True) -> None:
        self.claim, self.terms = claim, [*claim.formulas, *leaves(claim.instance), *more]
        self.said: set[Term | str] = set()
        """The givens, variables and types that a declaration stands for."""
        self.words: list[Printed] = []
        """The settings, and `finite`."""
        self.laws: list[Term] = []
        """The givens that the setting of a learning problem stands for."""
        self.drawn: dict[Term, str] = {}
        self.printer = printer = self._settings([*claim.variables, *self.terms])
        if spaces and claim.instance is None:
            self._spaces()
        small = claim.scope == "general" and claim.types and claim.defined and all(Type(t).finite for t in claim.types)
        asked = claim.instance is None and (small or any(w[:7] == "finite_" for w in words_of(*claim.formulas)))
        self.words += [leaf("word", "finite")] * bool(asked or self.said & {"N", "O", "Seed"})
        printer.total = claim.total
        printer.typed = printer.typed or bool(claim.types) or "@" in words_of(*claim.formulas)
        self.definitions = own_definitions(self.terms)
        called = {d.name for d in self.definitions}
        printer.functions = {x for x in (*printer.functions, *claim.functions) if x.data not in called}
        self.moved = self._at_other_types()
        self._leave_out()
        for given in claim.given if claim.instance is None else ():
            if given.op == "def" and is_shipped(given.data) and given.args == given.data.parameters:
                self.words.append(form("setting {}", named(given.data.name)))
                self.said |= {given, *(x for x in given.args if x not in claim.integers and x not in self.drawn)}
                self.said |= {name for x in given.args for name in x.type.variables}
                printer.spelled.add(given.data)

    def _settings(self, terms: list[Term]) -> Printer:
        """Short forms are used only if all settings are about the same variables, and no name of theirs is taken."""
        claim, parts, random = self.claim, list(subterms(terms)), random_variables(terms)
        weights = [t for name in OUTCOMES for t in parts if uses(t, name)]
        weights = weights or [_STANDARD] * (claim.defined is True and _STANDARD.free <= set(claim.variables))
        names = {x.data for term in terms for x in term.free} | random
        p, Q = weights[0].args if weights else (ONE, ONE)
        usual = p.op == Q.op == "var" and Q.type == arrow(arrow(Type("N"), Type("Z")), Type("H"), REAL)
        usual = usual and all(weight.args == (p, Q) for weight in weights) and not random
        if usual and not {*names, *{*claim.types} - {"Z"}} & {*Printer(terms, weights).names.values(), "Z", "n"}:
            reader = Reader([], DEFINITIONS)
            reader.variables = {"p": p, "Q": Q, "loss": _LOSS}
            laws = [*map(reader.term, LAWS)]
            clear = _LOSS in claim.variables or "loss" not in names
            if claim.instance is None and clear and set(laws) <= set(claim.given):
                own = "" if (p.data, Q.data) == ("p", "Q") else f"({p.data}, {Q.data})"
                any_loss = "" if reader.term(UNIT_LOSS) in claim.given else " with any loss"
                self.words.append(form("setting {}" + own + any_loss, leaf("name", weights[0].data.name)))
                self.said, self.laws = {*laws, p, Q, _LOSS, "N", "Z", "H"}, laws
            weights = weights if self.laws or (p.data, Q.data) == ("p", "Q") else []
        else:
            weights = []
        printer = Printer(terms, weights)
        printer.taken |= random | {*claim.types} | ({"Z"} if weights else set())
        printer.sure = bool(self.laws)
        size = make("sum", fn(var("i", Type("N")), 1))
        if "N" in claim.types and "n" not in {*names, *claim.types} and (weights or size in parts):
            printer.names[size] = "n"
            printer.taken.add("n")
        return printer

    def _spaces(self) -> None:
        claim, printer = self.claim, self.printer
        anywhere = "'" * (not printer.marks and bool({"'O", "'Seed"} & set(claim.types)))
        for kind, name in (("random", f"{anywhere}O"), ("distribution", f"{anywhere}Seed")):
            on = [x for x in claim.variables if x.type.name == "->" and x.type.parts[0] == Type(name)]
            weight = next((x for x in on if not anywhere and x.type.parts[1] == REAL and _dist(x) in claim.given), None)
            law = whole_space(Type(name)) if anywhere and name in claim.types else weight
            on = [x for x in on if x is not weight]
            given = {make("measurable", x) for x in on} if weight is None else {_dist(weight)}
            odd = bool(printer.marks) if kind == "random" else any(_indexed(x.type.parts[1])[1].finite for x in on)
            if law is None or odd or not given <= set(claim.given):
                continue
            if kind == "random":
                printer.marks[law], printer.sure = "", True
            else:
                printer.seed = law
            printer.names |= {x(outcome(law)): named(x.data) for x in on}
            printer.hidden |= {name, outcome(law), law, *on}
            self.drawn |= dict.fromkeys(on, kind)
            self.said |= {name, law, *given}

    def _at_other_types(self) -> set[Definition]:
        """The own definitions in which the name of a type stands for another type too."""
        calls = (t for t in subterms([*self.terms, *(d.body for d in self.definitions)]) if t.op == "def")
        moved = {t.data for t in calls if any(Type(k) != actual for k, actual in t.data.types(t.args).items())}
        return {d for d in own_definitions(d(*d.parameters) for d in moved) if type_variables(d.parameters)}

    def _leave_out(self) -> None:
        """A definition's first parameters are left out, if every use has the claim's own variables of those names."""
        implicit, visible = self.printer.implicit, set(self.claim.variables) - self.printer.hidden
        implicit |= {d: 0 if d in self.moved and not is_shipped(d) else len(d.parameters) for d in self.definitions}
        for user in (None, *reversed(self.definitions)):
            known = visible if user is None else user.parameters[: implicit[user]]
            for call in subterms(self.terms if user is None else [] if is_shipped(user) else [user.body]):
                if call.op == "def" and call.data in implicit and not is_shipped(call.data):
                    same = [x is arg and x in known for x, arg in zip(call.data.parameters, call.args, strict=True)]
                    implicit[call.data] = min(implicit[call.data], [*same, False].index(False))

    def header(self) -> Printed | None:
        """Every type and variable that no setting declares."""
        claim, printer = self.claim, self.printer
        groups: dict[tuple[str, Type | None], list[Printed]] = {("type", None): [], ("finite", None): []}
        for x in (x for x in claim.variables if x not in self.said):
            kind, index, type_ = self._kind(x)
            name = form(f"{{}}[{', '.join('ikjlm'[:index])}]", named(x.data)) if index else named(x.data)
            groups.setdefault((kind, type_), []).append(name)
        for t in claim.types:
            if t not in self.said and (t != "Dim" or all("vector" not in kind for kind, _ in groups)):
                groups["finite" if Type(t).finite else "type", None].append(leaf("type", t))
        groups["finite-valued random", None] = [leaf("name", name) for name in claim.random]
        parts = []
        for (kind, type_), names in groups.items():
            link, of = (" on {}" if kind == "distribution" else " in {}"), [printer.type(type_)] if type_ else []
            parts += [form(f"{kind} {{}}{link * len(of)}", listed(names), *of)] if names else []
        return listed(parts, "; ") if parts else None

    def _kind(self, x: Term) -> tuple[str, int, Type | None]:
        """The word that declares it, how many indices it has, and its type if the word does not say."""
        drawn, function = self.drawn.get(x, ""), x in self.printer.functions
        index, type_ = _indexed(x.type.parts[1] if drawn else x.type, function)
        if drawn:
            word = {REAL: "random", BOOL: "event", VECTOR: "random vector"}.get(type_) if drawn == "random" else None
            return word or drawn, index, None if word else type_
        if not function and any(uses(given, "dist") and given.args[0] is x for given in self.claim.given):
            self.said.add(_dist(x))
            return "distribution", 0, type_.parts[0]
        word = "integer" if x in self.claim.integers else {REAL: "real", BOOL: "Boolean", VECTOR: "vector"}.get(type_)
        other = "element" if type_.name != "->" else "function" if function else "table"
        return word or other, index, None if word else type_


def _indexed(type_: Type, function: bool = False) -> tuple[int, Type]:
    """How many numbers a family takes, and the type of a member. A function keeps its own argument."""
    count = 0
    while count < 5 and type_.parts[:1] == (REAL,) and type_.name == "->":
        if function and (type_.parts[1].name != "->" or type_.parts[1] == VECTOR):
            break
        count, type_ = count + 1, type_.parts[1]
    return count, type_
