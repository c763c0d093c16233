"""An expression is its text together with its direct evaluation. A form is a way to draw one from smaller ones."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from tests.language.direct import values

QUANTIFIER, IFF, IMPLIES, OR, AND, NOT, RELATION, SUM, PRODUCT, MINUS, POWER, ATOM = range(12)


@dataclass
class Run:
    """One evaluation in a model, and what it met."""

    model: object
    infinite: bool = False
    """Something that the claim takes to be finite is not."""
    infinite_aside: bool = False
    """The same, but only where a condition makes it irrelevant."""
    valueless: bool = False
    forms: set = field(default_factory=set)
    memory: dict = field(default_factory=dict)


@dataclass(frozen=True)
class At:
    run: Run
    outcome: object = None
    bound: dict = field(default_factory=dict)
    aside: bool = False

    @property
    def model(self):
        return self.run.model

    def __getitem__(self, name):
        return self.bound[name] if name in self.bound else self.model.names[name]

    def where(self, **bound):
        return At(self.run, self.outcome, self.bound | bound, self.aside)

    def unless(self, irrelevant):
        return replace(self, aside=True) if irrelevant else self

    def outcomes(self):
        return [(At(self.run, o, self.bound, self.aside), mass) for o, mass in self.model.weights.items() if mass]

    def law(self, expression):
        return values.law((expression(at), mass) for at, mass in self.outcomes())


@dataclass(frozen=True, eq=False)
class Expression:
    text: str
    evaluate: Callable
    level: int = ATOM
    random: bool = False
    uses: frozenset = frozenset()
    """Its free names, each with a role: `bare`, in a `mean`, in an `entropy`, as an `index` or as an `argument`."""
    form: str = ""

    def __call__(self, at):
        key = self, at.outcome if self.random else None, tuple(at.bound.items()), at.aside
        if key not in at.run.memory:
            value = self.evaluate(at)
            if value is values.INFINITE:
                setattr(at.run, "infinite_aside" if at.aside else "infinite", True)
                value = None
            if value is None:
                at.run.valueless = True
            elif not at.aside:
                at.run.forms.add(self.form)
            at.run.memory[key] = value
        return at.run.memory[key]

    def __format__(self, level):
        """`{x:8}` brackets x unless it binds at least so tightly."""
        return f"({self.text})" if self.level < int(level or 0) else self.text

    def names(self, *roles):
        return {name for name, role in self.uses if role in roles or not roles}

    def used_as(self, role):
        return replace(self, uses=self.uses | {(name, role) for name in self.names()})

    def inside(self, role):
        return replace(self, uses=frozenset((name, role if old == "bare" else old) for name, old in self.uses))

    def binding(self, *names):
        return replace(self, uses=frozenset(use for use in self.uses if use[0] not in names))


def built(text, parts, evaluate, level=ATOM, random=None):
    """`evaluate` takes the place. Unless told otherwise, the whole is random if a part is."""
    random = any(part.random for part in parts) if random is None else random
    return Expression(text, evaluate, level, random, frozenset().union(*(part.uses for part in parts)))


def applied(text, parts, function, level=ATOM):
    """`function` takes the values of the parts. If one has no value, neither has the whole."""

    def evaluate(at):
        arguments = [part(at) for part in parts]
        return None if any(x is None for x in arguments) else function(*arguments)

    return built(text, parts, evaluate, level)


def constant(text, value, level=ATOM):
    return Expression(text, lambda _: value, level)


def name(text, *indices, random=False):
    def evaluate(at):
        value = at[text]
        for index in indices:
            value = value[index(at)]
        return at.model.meaning(value, at.outcome)

    uses = frozenset([(text, "bare")]).union(*(index.used_as("index").uses for index in indices))
    return Expression(f"{text}[{commas(indices)}]" if indices else text, evaluate, ATOM, random, uses)


def commas(parts):
    return ", ".join(part.text for part in parts)


def together(parts, template="{}"):
    return applied(template.format(commas(parts)), parts, lambda *xs: xs)


@dataclass(frozen=True)
class Form:
    name: str
    kind: str
    make: Callable
    leaf: bool
    exact: bool
    weight: float


class Grammar:
    def __init__(self, *parents):
        self.forms = {key: form for parent in parents for key, form in parent.forms.items()}

    def form(self, kinds, title, *, leaf=False, exact=True, weight=1):
        """Register a function from a `Draw` to an expression. With several kinds, it also takes the kind."""

        def register(make):
            for kind in (several := kinds.split(", ")):
                label = f"{title} [{kind}]"
                maker = (lambda draw, kind=kind: make(draw, kind)) if several[1:] else make
                self.forms[label] = Form(label, kind, maker, leaf, exact, weight)
            return make

        return register

    def by_kind(self):
        found = defaultdict(list)
        for form in self.forms.values():
            found[form.kind].append(form)
        return found


@dataclass(frozen=True)
class Draw:
    """A place in an expression that is being drawn. Calling it with a kind draws one of that kind."""

    rng: Random
    forms: dict
    depth: int
    bound: dict = field(default_factory=dict)
    """The kind of each bound name."""
    exact: bool = False
    """Only rational values are wanted, since they will be tested for equality."""

    def __call__(self, kind):
        if (names := self.bound_to(kind)) and self.rng.random() < (0.15 if self.depth > 0 else 0.55):
            return name(self.rng.choice(names))
        leaf = self.depth <= 0 or self.rng.random() < 0.25
        forms = [form for form in self.forms[kind] if form.exact or not self.exact]
        forms = [form for form in forms if form.leaf == leaf] or forms
        return self.of(self.rng.choices(forms, [form.weight for form in forms])[0])

    def of(self, form):
        made = form.make(replace(self, depth=self.depth - 1))
        return replace(made, form=form.name) if not made.form else built_on(made, form.name)

    def bound_to(self, kind):
        return [text for text, its in self.bound.items() if its == kind]

    def pick(self, *options):
        return self.rng.choice(options)

    def within(self, **bound):
        return replace(self, bound=self.bound | bound)

    @property
    def exactly(self):
        return replace(self, exact=True)

    @property
    def simply(self):
        return replace(self, depth=0)

    def such(self, kind, wanted):
        """Draw until it is as wanted."""
        for _ in range(300):
            if wanted(expression := self(kind)):
                return expression
        raise values.Unclear

    def random(self, kind):
        return self.such(kind, lambda expression: expression.random)


def built_on(expression, form):
    """The same expression, counted as one more form."""
    return replace(expression, evaluate=expression, form=form)
