"""What is known of a claim's names before its formulas are read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from symbolic.language.syntax.vocabulary import RISKS


@dataclass
class Context:
    kinds: Mapping[str, str] = field(default_factory=dict)
    """Of the names that are declared, known from outside, or part of the setting."""
    stems: Mapping[str, str] = field(default_factory=dict)
    """The kind of `X`, where `X_i` is declared."""
    integers: Collection[str] = ()
    setting: bool = False
    printed: bool = False
    """Whether each name is what it says, and each product has its `*`."""
    declaring: bool = False
    """Whether the text lists the names of a declaration."""

    def kind(self, name: str, stem: str = "") -> str:
        """Of a name, or else of its family. Nothing if neither is declared."""
        return self.kinds.get(name) or self.kinds.get(stem) or self.stems.get(stem, "")

    def is_function(self, name: str, stem: str = "") -> bool:
        return self.kind(name, stem).endswith("function") or (self.setting and name in RISKS)

    def is_random(self, name: str, stem: str = "") -> bool:
        return self.kind(name, stem).startswith(("random", "event"))

    def is_integer(self, name: str) -> bool:
        return name in self.integers or self.kinds.get(name) == "integer"
