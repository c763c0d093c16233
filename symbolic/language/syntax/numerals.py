"""Scans numbers, raised and lowered characters, and fractions of one character."""

import re

from symbolic.language.syntax import vocabulary as known
from symbolic.language.syntax.cursor import Cursor
from symbolic.language.syntax.source import (
    MAX_EXPONENT,
    Token,
    two_ways,
)
from symbolic.language.syntax.spellings import is_indicator

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:(?:\\,|[\u2009\u202f])[0-9]{3})+(?![0-9^.])")
_X_AS_TIMES = re.compile(r" ?[xX]10(?=\^|\*\*|[⁻⁰¹²³⁴-⁹])")
_SCRIPTS = [
    (re.compile(f"[{''.join(table)}]+"), table, type_)
    for table, type_ in ((known.SUPERSCRIPTS, "POWER"), (known.SUBSCRIPTS, "SUB"))
]
SEPARATORS = "type a number with a decimal point and with no separators or leading zeros, as in `1000` or `0.5`"


def power_or_product(digits: str, sign: str, exponent: str) -> str:
    return two_ways(rf"{digits} \cdot 10^{{{sign}{exponent}}}", f"{digits}e {sign} {exponent}")


class Numerals(Cursor):
    def _digit(self, number: re.Match[str]) -> None:
        """TeX gives a command one digit: `\\frac12` is a half, and `2^10` is not 1024."""
        digits, command = number[1], self.tokens[-1]
        if len(digits) > 1 + self._wanted or "." in digits:
            base = self.tokens[-2] if command.type == "POWER" and self.tokens[1:] else command
            typed = self.source.excerpt(base.start, self.at) if command.type != "CLOSE" else ""
            readings = f"{typed}{{{digits}}}", f"{typed}{{{digits[0]}}} \\cdot {digits[1:]}"
            cause = "TeX takes only one digit here; put braces around each argument"
            self.source.refuse(self.at, number.end(1), cause if "." in digits or self._wanted else two_ways(*readings))
        self._emit("NUMBER", digits[0], self.at + 1)

    def _number(self, found: re.Match[str]) -> None:
        if grouped := _THOUSANDS.match(self.text, self.at):
            self._emit("NUMBER", re.sub("[^0-9]", "", grouped[0]), grouped.end())
            return
        digits, sign, exponent = found.groups()
        if re.match("0[0-9]", digits) or re.match(r"(\{,\}|[._'])[0-9]", self.text[found.end() : found.end() + 4]):
            self.source.refuse(self.at, found.end() + 4, SEPARATORS)
        if exponent and (len(exponent) > 9 or int(exponent) > MAX_EXPONENT):
            self.source.refuse(
                self.at, found.end(), f"the limit on this exponent is {MAX_EXPONENT}; type a power of 10"
            )
        if times := _X_AS_TIMES.match(self.text, found.end()):
            cause = "this x can be read in two ways, as a sign for times or as part of a name; type `*` for it"
            self.source.refuse(self.at, times.end(), cause)
        typeset = self.latex or not self.source.text[self.at : found.end()].isascii()
        if typeset and sign and digits != "1" and "." not in digits:
            self.source.refuse(self.at, found.end(), power_or_product(digits, sign, exponent))
        if found[0] == "1" and is_indicator(self.text, found.end(), self.context):
            self._emit("FUNCTION", "ind", found.end())
        else:
            self._emit("NUMBER", found[0].lower(), found.end())

    def _script(self) -> bool:
        """Raised or lowered characters become an operator and a group in braces."""
        for pattern, table, type_ in _SCRIPTS:
            if found := pattern.match(self.text, self.at):
                in_exponent = len(self.tokens) > 1 and self.tokens[-2].type == "POWER"
                if type_ == "POWER" and (in_exponent or self.text[found.end() :].lstrip().startswith(("^", "**"))):
                    self.source.refuse(self.at, found.end(), "put brackets around the inner power")
                self.tokens += [Token(type_, "^", self.at, self.at), Token("OPEN", "{", self.at, self.at)]
                for part in re.finditer("[0-9]+|.", "".join(table[c] for c in found[0])):
                    kind, value = known.TOKENS.get(part[0], ("NUMBER" if part[0].isdigit() else "NAME", part[0]))
                    self.tokens.append(Token(kind, value, self.at + part.start(), self.at + part.end()))
                self.at = found.end()
                self.tokens.append(Token("CLOSE", "{", self.at, self.at))
                return True
        return False

    def _fraction(self) -> bool:
        if parts := known.FRACTIONS.get(self.text[self.at]):
            pieces = ("STACK", "/"), ("NUMBER", parts[0]), ("NUMBER", parts[1])
            self.tokens += [Token(type_, value, self.at, self.at + 1) for type_, value in pieces]
            self.at += 1
        return bool(parts)
