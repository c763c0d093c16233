"""What the subscript of a mean says: a draw, a law, or the random variables that are averaged out."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from symbolic.language.syntax.binders import Binder, is_pattern
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.phrases import LOGIC, Phrase
from symbolic.language.syntax.products import flattened
from symbolic.language.syntax.ranges import Ranges
from symbolic.language.syntax.shapes import leaves, spelled_out
from symbolic.language.syntax.vocabulary import MEANS, RISKS, SETTING

_DRAW = r"type a draw under the sign, as in `\mathbb{E}_{x \sim P}[f(x)]`, or what is given, as in `E(X | Y)`"
_SUMMARIES = (*MEANS, "H", "I", "KL", "chi2", "renyi", "TV", "hellinger2")


def _family(phrase: Phrase) -> str:
    return str(_family(phrase.parts[0]) if phrase.op == "index" else phrase.value)


def _unaveraged(node: Node) -> Iterator[Node]:
    """The leaves that no mean, information or divergence may reach."""
    if not node.parts:
        yield node
    for part in flattened(node) if node.kind in ("product", "signed", "run") else node.parts:
        if part.kind in ("head", "big") and part.parts[0].value in _SUMMARIES:
            return
        yield from _unaveraged(part)


class Means(Ranges):
    def varies(self, node: Node, head: Node, surely: bool = False) -> bool:
        """Whether a factor holds something that the mean with this head may be over; `surely`, outside other means."""
        drawn = {leaf.value for part in self.below(head) for leaf in leaves(part) if leaf.kind == "NAME"}
        names = [leaf for leaf in (_unaveraged(node) if surely else leaves(node)) if leaf.kind == "NAME"]
        return any(name.value in drawn or self.may_be_random(name.value, name.stem) for name in names)

    def may_be_conditional(self, mean: Node) -> bool:
        """Whether a mean, perhaps raised, has a bar, or a script that is no draw."""
        mean = mean.parts[0] if mean.kind == "power" else mean
        head = mean.parts[0]
        scripted = bool(head.parts[1:]) and all(part.kind != "law" for part in self.below(head))
        return scripted or any(leaf.kind == "SEPARATOR" and leaf.value in ("|", "@") for leaf in leaves(mean))

    def subscripted(self, node: Node, head: Node, read: Callable[[], Phrase]) -> Phrase:
        """The call that `read` gives, under the subscript of its head."""
        parts = self.below(head)
        if not parts:
            return read()
        if parts[-1].kind == "law":
            return self._drawing(node, parts, read)
        parts = spelled_out(parts)
        first = parts[0].parts[0] if parts[0].kind == "index" else parts[0]
        if not parts[1:] and (
            first.kind != "NAME" or first.stem == "P" or not self.may_be_random(first.value, first.stem)
        ):
            return self._under(node, self.law(parts[0]), read())
        over, marks = self.listed(parts, self.term)
        return self._averaging(node, self.call(node, "E", *over, marks=marks), read())

    def _drawing(self, node: Node, parts: list[Node], read: Callable[[], Phrase]) -> Phrase:
        """Each draw is a mean of its own, the first outermost. In `x, y \\sim P` both are drawn."""
        draw = next(part for part in parts if part.kind == "law")
        pattern = draw.parts[0] if draw is parts[0] else parts[0]
        if not is_pattern(pattern) or draw.parts[1].value != "~" or any(mark.kind != "COMMA" for mark in parts[1::2]):
            self.refuse(parts[0], _DRAW)
        binder, law = Binder(pattern), self.law(draw.parts[2])
        with self.binding(binder.names, drawn=True):
            inner = self._drawing(node, parts[2:], read) if parts[2:] else read()
        drawn = self.phrase(draw, "~", self.binder(binder), law)
        if not parts[2:]:
            return self._with(inner, ",", [drawn])
        if inner.value not in ("E", "Pr"):
            self.refuse(parts[2], r"type one draw, as in `(x, y) \sim P \otimes Q`")
        return self.call(node, "E", inner, drawn)

    def _with(self, call: Phrase, mark: str, more: list[Phrase]) -> Phrase:
        marks = [mark, *"," * (len(more) - 1)] if more else []
        return replace(call, parts=(*call.parts, *more), marks=(*call.marks, *marks))

    def _under(self, node: Node, law: Phrase, call: Phrase) -> Phrase:
        """`\\mathbb{E}_P[f]` draws the point that its functions lack, or else the only name that they take."""
        point, held = self.fresh(node, "x"), {thing for part in call.parts for thing in self._held(part)}
        if law.value == "law" and held and held <= set(law.parts) and set(call.marks) <= {","}:
            return self._averaging(node, law, call)

        def applied(phrase: Phrase) -> Phrase:
            head = phrase.parts[0] if phrase.op == "index" else phrase
            if head.op == "name" and self.context.kind(head.value).endswith("function"):
                return Phrase("apply", (phrase, point), None, phrase.place)
            if phrase.value == "density" and phrase.op == "call" and len(phrase.parts) == 2:
                return self._with(phrase, ",", [point])
            if phrase.op == "apply":
                return replace(phrase, parts=(phrase.parts[0], *map(applied, phrase.parts[1:])))
            if phrase.op == "call" and phrase.value in MEANS and phrase is not call:
                return phrase
            return replace(phrase, parts=tuple(map(applied, phrase.parts)))

        whole = applied(call)
        if whole == call:
            arguments = (part for each in call.walk() if each.op == "apply" for part in each.parts[1:])
            held |= {name for part in arguments for name in part.walk() if name.op == "name"}
            point = held.pop() if len(held) == 1 else call
            self.local.update(part.place.start for part in call.walk() if part == point)
        if held or point.op != "name" or point.value in self.scope or (self.context.setting and point.value in SETTING):
            self.refuse(node, f"say what is drawn: {_DRAW}")
        return self._with(whole, ",", [self.phrase(node, "~", point, law)])

    def _averaging(self, node: Node, over: Phrase, call: Phrase) -> Phrase:
        """`\\mathbb{E}_X` is the mean given whatever else is random in its body."""
        (averaged, *more), marks = over.lists()
        things = [*averaged, *(each for listed in more for each in listed)]
        if marks not in ((), ("|",)) or not all(self._held(thing) == [thing] for thing in things):
            self.refuse(node, _DRAW)
        lists, own = call.lists()
        given = [thing for listed in (*lists[1:], *more) for thing in listed]
        held = [*dict.fromkeys(thing for part in lists[0] for thing in self._held(part))]
        whole = {thing.value for thing in averaged if thing.op == "name"}
        whole |= {"Z"} if self.context.setting and "S" in whole else set()
        whole |= {*RISKS} if self.context.setting and {"W", "S"} <= whole else set()
        others = [thing for thing in held if thing not in (*averaged, *given) and _family(thing) not in whole]
        families = {_family(thing) for thing in averaged} | ({"S", *RISKS} if self.context.setting else set())
        unsure = any(
            (_family(thing) in families and "range" in {part.op for each in (thing, *averaged) for part in each.walk()})
            or (self.context.setting and _family(thing) in ("S", *RISKS) and whole != {"W"})
            or (self.context.setting and _family(thing) in RISKS)
            or any(p.op == "name" and p.place.start in self.local and p.value not in self.scope for p in thing.walk())
            for thing in others
        )
        if unsure or (others and (len(others) == len(held) or any(thing.op in LOGIC for thing in given))):
            rest = ", ".join(dict.fromkeys(thing.typed for thing in others))
            cause = f"this can be read in two ways, as a mean over {rest} too or as one that holds it fixed"
            return self.defer(node, f"{cause}; type `E(x)`, or `E(x | A)` with what is given")
        if self.context.setting and "W" in map(_family, others) and not self._is_averaged():
            cause = "this can be read in two ways, as a mean over W too or as one given W, which the sample made"
            return self.defer(node, rf"{cause}; type `\mathbb{{E}}_{{S,W}}` or `E(x)`, or else `E(x | W)`")
        return self._with(call, "," if own else "|", [*(thing for listed in more for thing in listed), *others])

    def _is_averaged(self) -> bool:
        """Whether this is inside a mean that is over more than a draw."""
        return sum(word in MEANS for word in self.opened) > len(self.drawn)

    def _held(self, phrase: Phrase) -> list[Phrase]:
        """The random things that a phrase depends on."""
        if phrase.op in ("name", "index"):
            head = phrase
            while head.op == "index":
                head = head.parts[0]
            if head.op == "name":
                local = head.place.start in self.local and head.value not in self.scope
                random = self.may_be_random(head.value) and not local and head.value not in self.drawn
                return [phrase] if random else [thing for part in phrase.parts[1:] for thing in self._held(part)]
        things = [thing for part in self._random_parts(phrase) for thing in self._held(part)]
        if phrase.value in ("sum", "prod") and phrase.marks == (",",) * 3:
            _, k, first, last = phrase.parts
            span = Phrase("range", (first, last), None, k.place)
            return [replace(x, parts=(x.parts[0], span)) if x.parts[1:] == (k,) else x for x in things]
        return things

    def _random_parts(self, phrase: Phrase) -> Iterator[Phrase]:
        if phrase.op == "apply":
            yield from [replace(phrase.parts[0], value="S")] * (self.context.setting and phrase.parts[0].value == "r_S")
            yield from phrase.parts[1:]
        elif phrase.op == "~":
            yield phrase.parts[1]
        elif phrase.op == "call" and phrase.value in (*MEANS, "law", "H", "I") and phrase.parts[-1].op != "~":
            lists, marks = phrase.lists()
            for mark, given in zip(marks, lists[1:], strict=True):
                if mark == ("@" if phrase.value in ("H", "I") else "|"):
                    yield from (thing for thing in given if thing.op not in LOGIC)
        else:
            yield from phrase.parts
