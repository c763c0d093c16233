"""What a text says, in one spelling and before anything has a type. Nothing is simplified, and brackets are gone.

| `op` | `parts` | `value` | From |
|---|---|---|---|
| `num` | | an `fmpq` >= 0 | |
| `pi`, `e`, `true`, `false`, `infinity` | | | a declared `pi` or `e` is a `name` |
| `name` | | the name | `x`, `sigma_t`, `W`, `prior`, `Rademacher` |
| `quoted` | | the name | `"sum"`: a name, even if the language has such a word |
| `named` | | the name | `[gap]` |
| `+`, `-`, `*`, `/`, `^`; `neg` | two; one | | |
| `call` | the arguments | the word | `sqrt(x)`, `E(x \\| A)`, `E~(x)`: a word of the language |
| `apply` | the function, the arguments | | `f(w, z)`, `f[k](z)`, `R(w)`, `loss(W, Z[i])`, a definition |
| `index` | the family, the indices | | `a[i, k]`, `a_{i,k}`, `f(x)[i]` |
| `range` | first, last | | `1..k`, only as an index |
| `complement` | a name | | `~u`, only as an index |
| `tuple` | two or more, or one list | | `(X, Y)`, `(X[1..n])` |
| `<`, `<=`, `=`, `>=`, `>`, `!=`, `<<` | two | | a chain or an interval is the `and` of its links |
| `~` | a name, a tuple or any term; a law | | the draw in `E(f(x), x ~ P)`, or the given `X ~ P` |
| `not`, `surely` | a condition | | `C almost surely` |
| `and`, `or` | two or more | | they group from the right |
| `=>`, `<=>` | two | | `=>` groups from the right |
| `forall`, `exists` | one binder, a condition | | a guard is spelled out, with `=>` or with `and` |
| `if` | a condition, two terms | | |
| `fn` | a binder with a type, a term | | `x in Real -> x^2` |
| `in` | a pattern, a type | | a binder with a type |
| `type` | | `Real`, `Integer`, `Bool`, `N`, `'W` | |
| `type*`, `type->` | two types | | both group from the right |

A pattern is a `name` (or `quoted`), or a `tuple` of patterns. A binder is a pattern, or an `in`.

`marks` has the separators between the arguments of a `call`: `,` `;` `|` `||` `@` `:`. Binders are arguments like any
other: `sum(x, k, 1, n)`, `sum(x, k in Integer: C)`, `sup(x, t: t > 0)`, `E(x, z ~ P)`. `size` takes a type.
Other spellings become these calls: `ln` is `log`, `|x|` is `abs`, `n!` is `factorial`, `1[C]` is `ind`,
`\\log_b x` is `log(x)/log(b)`, `\\max_w` is `sup`, `P \\otimes Q` is `product`, and `x \\in \\mathbb{Z}` is `integer`.
The functions of numbers have their right number of arguments, and `min` and `max` have two.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from symbolic.kernel.terms import RELATIONS
from symbolic.language.syntax.source import Place

LOGIC = (*RELATIONS, "<<", "~", "not", "surely", "and", "or", "=>", "<=>", "forall", "exists", "true", "false")


@dataclass(frozen=True)
class Phrase:
    op: str
    parts: tuple[Phrase, ...]
    value: Any
    place: Place = field(compare=False, repr=False)
    marks: tuple[str, ...] = ()
    size: int = field(init=False, compare=False, repr=False)
    """How many phrases `walk` gives."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", 1 + sum(part.size for part in self.parts))

    def refuse(self, cause: str) -> NoReturn:
        self.place.refuse(cause)

    @property
    def typed(self) -> str:
        """The text that it was read from, short and safe to print."""
        return self.place.source.excerpt(self.place.start, self.place.end)

    def lists(self) -> tuple[list[list[Phrase]], tuple[str, ...]]:
        """The lists that commas join in a call, and the other marks: `I(A, B; C | D)` has three lists, `;` and `|`."""
        lists = [list(self.parts[:1])]
        for mark, part in zip(self.marks, self.parts[1:], strict=True):
            if mark != ",":
                lists.append([])
            lists[-1].append(part)
        return lists, tuple(mark for mark in self.marks if mark != ",")

    def walk(self) -> Iterator[Phrase]:
        """Itself and all that it holds, from left to right."""
        todo = [self]
        while todo:
            phrase = todo.pop()
            yield phrase
            todo += reversed(phrase.parts)


class Declaration(NamedTuple):
    """One name of a given such as `random X, Y`, or of the first line of a statement.

    `kind` is `real`, `integer`, `Boolean`, `random`, `event`, `vector`, `random vector`, `function`,
    `vector function`, `distribution`, `table` or `element`; or, for the name of a type, `type` or `finite`.
    """

    kind: str
    name: str
    place: Place
    indices: int = 0
    """How many it is written with: `d[i, k]` has two."""
    type: Phrase | None = None
    """What follows `in` or `on`."""


@dataclass(frozen=True)
class Text:
    """All the strings of one claim."""

    claim: Phrase
    givens: tuple[Phrase, ...]
    """Without declarations and `large`. Unless it is printed, `a, b > 0` and `a > 0 and b > 0` are two givens."""
    declarations: Mapping[str, Declaration]
    integers: Mapping[str, Place]
    """The names listed as integers or given as `n \\in \\mathbb{Z}`, those of `integers n`, and n in `[n]`."""
    names: Mapping[str, Place]
    """The free names in the order in which they are first read, but for the bare arguments of `H`, `I`, `indep` and
    `markov`. Also those that only a given such as `x \\in \\mathbb{R}` has."""
    large: Phrase | None = None
    setting: str | None = None
    """The words after `setting`: `standard`, `supersample`, `standard with any loss`, or a definition's name."""
    finite: bool = False
