"""From the tree of a whole string to formulas: relations, chains, lists, intervals and `forall`."""

from contextlib import ExitStack
from itertools import pairwise

from symbolic.kernel.terms import TRUE, Term, conjunction, forall, implies, make, shannon, var
from symbolic.language.syntax.constants import constant_alone
from symbolic.language.syntax.expressions import Expressions, arguments
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.shapes import bracket, items, unbraced
from symbolic.language.syntax.source import two_ways
from symbolic.language.syntax.tokens import SEPARATORS
from symbolic.language.syntax.vocabulary import CONSTANTS

_FORALL = "type `forall t: RELATION`, `forall t > 0: RELATION` or `forall t in [a, b]: RELATION`"


class Statements(Expressions):
    """Reads one string as the conclusion or as a given."""

    def conclusion(self, tree: Node) -> Term:
        if tree.kind == "implication":
            self.refuse(tree.parts[1], "type `>=` for at least, and a hypothesis as a given")
        if tree.kind != "facts":
            self.refuse(
                tree, "a claim is one relation, about all values of its variables; type each condition as a given"
            )
        self._check_commas(tree)
        if len(tree.parts) > 1:
            self.refuse(tree.parts[1], "a claim is one relation or chain; type each condition as a given")
        (fact,) = tree.parts
        if fact.kind == "member" and fact.parts[2].kind == "SET":
            self.refuse(fact, "a claim is a relation; type `x = floor(x)` to say that x is an integer")
        return self._checked(conjunction(self._relations(fact)))

    def given(self, tree: Node) -> tuple[list[Term], list[Node]]:
        """The formulas, and the variables that are said to be large."""
        if tree.kind == "implication":
            self.refuse(tree.parts[1], "type `>=` for at least; an implication is read only after `forall t:`")
        if tree.kind != "facts":
            return [self._checked(self._statement(tree))], []
        formulas, large = [], []
        for subjects, fact in self._facts(tree):
            function = fact.parts[0].parts[0].value if fact.kind == "call" and len(fact.parts[0].parts) == 1 else ""
            if subjects or function not in ("large", "indep", "markov"):
                formulas += self._each(subjects, fact)
                continue
            parts = arguments(fact)
            least, most = {"large": (1, 1), "indep": (2, 64), "markov": (3, 64)}[function]
            if not least <= len(parts[::2]) <= most or any(part.kind != "COMMA" for part in parts[1::2]):
                self.misused(fact, function)
            if function == "large":
                self.variable(parts[0])
                self.term(parts[0])
                large.append(unbraced(parts[0]))
            else:
                groups = [*map(self.random, parts[::2])]
                self.usage.related.update(*groups)
                formulas.append(shannon(function, *groups))
        return [self._checked(formula) for formula in formulas if formula is not TRUE], large

    def _checked(self, formula: Term) -> Term:
        for name in sorted(self.signed & set(self.free)):
            cause = f"the index {name} is outside the sum here; put the whole term in brackets, or rename the index"
            self.refuse(self.free[name], cause)
        return formula

    def _check_commas(self, facts: Node) -> None:
        for comma in facts.parts[1::2]:
            if self.source.text[comma.start - 1 : comma.end + 1 : 2].isdigit() and comma.kind == "COMMA":
                self.source.refuse(comma.start - 1, comma.end + 1, SEPARATORS)

    def _facts(self, facts: Node) -> list[tuple[list[Node], Node]]:
        """Each relation of a list, after the names that share it: `a, b > 0` is about a too."""
        self._check_commas(facts)
        for left, comma, right in zip(facts.parts[::2], facts.parts[1::2], facts.parts[2::2], strict=False):
            shared = left.kind == "chain" and left.parts[-1].kind == "NAME" and comma.kind == "COMMA"
            if shared and (right.kind == "NAME" or (right.kind == "chain" and right.parts[0].kind == "NAME")):
                a, b = self.typed(left), self.typed(right)
                first, second = left.parts[-1], right.parts[0] if right.parts else right
                if right.parts and self.typed(first) == self.typed(second):
                    continue  # Both readings of `0 < x, x < 1` say the same.
                before, after = self.source.excerpt(left.start, first.start), self.source.excerpt(second.end, right.end)
                both = " and ".join(f"{before} {self.typed(name)} {after}".strip() for name in (first, second))
                cause = two_ways(f"{a} and {b}", both) if right.parts else f"type each relation in full, as in `{both}`"
                self.source.refuse(left.start, right.end, cause)
        found: list[tuple[list[Node], Node]] = []
        names: list[Node] = []
        for fact in facts.parts[::2]:
            if fact.kind == "NAME" and fact is not facts.parts[-1]:
                names.append(fact)
            else:
                found, names = [*found, (names, fact)], []
        return found

    def _each(self, subjects: list[Node], fact: Node) -> list[Term]:
        if subjects and (fact.kind not in ("chain", "member") or fact.parts[0].kind != "NAME"):
            self.refuse(subjects[0], "only names can share a relation, as in `a, b > 0`; type each relation in full")
        facts = [*(fact._replace(parts=[name, *fact.parts[1:]]) for name in subjects), fact]
        for each in facts:
            self.sides.update(side.start for side in map(unbraced, unbraced(each).parts[::2]) if side.kind == "NAME")
            if constant := constant_alone(self.source, each):
                self.usage.constants.setdefault(constant.value, self.place(each))
        return [conjunction(self._relations(each)) for each in facts]

    def _relations(self, fact: Node) -> list[Term]:
        fact = unbraced(fact)
        if fact.kind == "member":
            return self._membership(self.term(fact.parts[0]), fact.parts[2])
        if fact.kind != "chain":
            self.term(fact)
            self.refuse(fact, "this is not a relation; type one of < <= = >= > != between two sides")
        relations = [part.value for part in fact.parts[1::2]]
        if relations.count("!=") > 1:
            self.refuse(fact, "this may or may not say that all sides differ; type each `!=` in a string of its own")
        sides = [self.term(side) for side in fact.parts[::2]]
        return [make(op, *pair) for op, pair in zip(relations, pairwise(sides), strict=True)]

    def _membership(self, x: Term, where: Node) -> list[Term]:
        if where.kind == "SET":
            if where.value == "N":
                self.refuse(
                    where, "the natural numbers start at 0 or at 1; list the integer, and type `n >= 0` or `n >= 1`"
                )
            if where.value == "R" and x.op not in ("var", *CONSTANTS):
                self.refuse(where, "every expression is real; type a relation")
            return [make("integer", x)] if where.value == "Z" else []
        if bracket(where) not in ("(", "[") or [part.kind for part in items(where)[1::2]] != ["COMMA"]:
            self.refuse(
                where, "type an interval such as `[0, 1)`; for a set of integers, list the variable as an integer"
            )
        low, _, high = items(where)
        links = []
        for end, mark, sign in ((low, where.parts[0], "-"), (high, where.parts[2], "+")):
            signs = [part.value for part in end.parts] if end.kind == "signed" else ["+", end.value]
            if signs != [sign, "inf"] or mark.value != "(":
                sides = (self.term(end), x) if end is low else (x, self.term(end))
                links.append(make("<" if mark.value == "(" else "<=", *sides))
        return links

    def _formula(self, facts: Node) -> Term:
        return conjunction(formula for fact in self._facts(facts) for formula in self._each(*fact))

    def _statement(self, tree: Node) -> Term:
        if tree.kind == "facts":
            return self._formula(tree)
        if tree.kind == "implication":
            return implies(self._formula(tree.parts[0]), self._formula(tree.parts[2]))
        if tree.kind == "forall":
            return self._forall(tree.parts[1], tree.parts[3])
        if tree.kind == "forall_last":
            if len(tree.parts[0].parts) > 1:
                self.refuse(tree, _FORALL)
            return self._forall(tree.parts[2], tree.parts[0])
        facts = tree.parts[1]
        if len(facts.parts) < 3 or facts.parts[-2].kind != "COMMA" or any(f.kind != "NAME" for f in facts.parts[:-3:2]):
            self.refuse(tree, _FORALL)
        self._check_commas(facts)
        return self._forall(facts._replace(parts=facts.parts[:-2]), facts._replace(parts=facts.parts[-1:]))

    def _subject(self, fact: Node) -> Node:
        """The variable that a guard is about."""
        sides = fact.parts[::2] if fact.kind in ("chain", "member") else [fact]
        if len(sides) == 3 and "NAME" not in (sides[0].kind, sides[2].kind):
            sides = sides[1:2]
        if len(sides) > 2 or sides[0].kind != "NAME":
            self.refuse(fact, _FORALL)
        return sides[0]

    def _forall(self, header: Node, body: Node) -> Term:
        facts = self._facts(header)
        names = {name.value: name for subjects, fact in facts for name in (*subjects, self._subject(fact))}
        with ExitStack() as stack:
            variables = [stack.enter_context(self.binding(name)) for name in names.values()]
            guard = conjunction(f for fact in facts if fact[1].kind != "NAME" for f in self._each(*fact))
            formula = self._statement(body)
        for name, node in names.items():
            if var(name) not in formula.free:
                self.refuse(node, f"{name} does not occur in the relation; type the variable that it is about")
            if make("integer", var(name)) is not guard:
                self.usage.quantified.setdefault(name, self.place(node))
        formula = formula if guard is TRUE else implies(guard, formula)
        for variable in reversed(variables):
            formula = forall(variable, formula)
        return formula
