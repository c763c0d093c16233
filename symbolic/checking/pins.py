"""Holds a certificate against the statement that a user pinned it to. The two are compared as claims."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.meaning import expand
from symbolic.kernel.replay import Verifier
from symbolic.kernel.statements import claim_printer
from symbolic.kernel.terms import Term, conjuncts, make, var
from symbolic.kernel.verdicts import Checked, met_without_end
from symbolic.language.reading import Unreadable, read_claim
from symbolic.language.writer import certificate
from symbolic.system.budget import Stuck, counted

MAX_CUTS = 300
"""At how many spaces the start of the conclusion is looked for, in a pin whose lines were joined."""
_GROWTH_SECONDS = 2
_KEYWORD = re.compile(r";?\s+(?=(?:for all|given|assuming|where)\b)")
_LARGE = re.compile(r"given large\((\S+)\)(?: \(from (.*) on\))?((?:, (?:for fixed|while) .*)?)")


def matches(pin: str, checked: Checked, verifier: Verifier) -> bool:
    """Spacing never matters. Nor, in a claim without types, do the order of the givens and their spelling."""
    claim = checked.claim
    if pin.split() == checked.statement.split():
        return True
    if claim.total or claim.types or claim.unwritten:
        return False
    for layouts in _layouts(pin):
        if readings := [(lines, found) for lines, last in layouts if (found := _read(lines, last, claim))]:
            (lines, pinned), *others = readings
            same = not others and _meaning(pinned) == _meaning(replace(claim, defined=True))
            return same and _same_context(lines, checked) and _endless(checked, verifier)
    return False


def _layouts(pin: str) -> Iterator[list[tuple[list[str], str]]]:
    """The ways to take the pin as lines and a conclusion, which no keyword marks: at a break, or else at a space."""
    first, *parts = _KEYWORD.split(f" {pin.strip()}")
    if not parts:
        yield [([], " ".join(first.split()))]
    elif not first:
        *lines, last = parts
        for pattern in (r";?\s*\n\s*|;\s+", r"\s+"):
            cuts = islice(re.finditer(pattern, last), MAX_CUTS)
            texts = ([" ".join(t.split()) for t in (*lines, last[: cut.start()], last[cut.end() :])] for cut in cuts)
            yield [(text[:-1], text[-1]) for text in texts]


def _read(lines: Sequence[str], conclusion: str, like: Claim) -> Claim | None:
    """A formula that is written exactly as one of `like` is printed is that one, whatever notation it has."""
    printer = claim_printer(like)
    known = {printer.text(formula): formula for formula in like.formulas}

    def relation(text: str) -> Term:
        return known[text] if text in known else read_claim(text, printed=True).conclusion

    def facts(text: str) -> list[Term]:
        if text in known:
            return [known[text]]
        found = read_claim("0 = 0", [text], printed=True)
        if found.large is not None:
            raise Rejected("`large` takes a line of its own")
        return [*found.given, *(make("integer", n) for n in found.integers)]

    given: list[Term] = []
    assumes: list[tuple[str, Term]] = []
    large: list[Term] = []
    with suppress(Unreadable, Rejected):
        for line in lines:
            if found := _LARGE.fullmatch(line):
                large.append(var(found[1]))
            elif found := re.fullmatch(r"assuming ([^ :]+): (.*)", line):
                assumes.append((found[1], relation(found[2])))
            elif not line.startswith(("for all ", "where ")):
                given += facts(line.removeprefix("given "))
        if len(large) < 2 and len(dict(assumes)) == len(assumes):
            goal, n = relation(conclusion), large[0] if large else None
            variables = {*like.variables, *large}.union(*(f.free for f in (goal, *given, *dict(assumes).values())))
            return Claim(goal, tuple(variables), tuple(given), like.integers, dict(assumes), n, defined=True)
    return None


def _same_context(lines: Sequence[str], checked: Checked) -> bool:
    printed = checked.statement.split("\n")
    starts = (_same_start(found, checked) for line in lines if (found := _LARGE.fullmatch(line)))
    return _starting("where", lines) == _starting("where", printed) and _same_variables(lines, printed) and all(starts)


def _endless(checked: Checked, verifier: Verifier) -> bool:
    """`large(n)` also says that the givens can be met there. If the certificate does not show that, it is proved."""
    claim, proof = checked.claim, checked.proof
    if met_without_end(claim, proof):
        return True
    from symbolic.provers.scalar.growth import with_growth

    with suppress(Stuck, Rejected), counted(_GROWTH_SECONDS):
        grown = verifier.document(certificate(checked.id, claim, with_growth(claim, proof)))
        return met_without_end(grown.claim, grown.proof)
    return False


def _starting(keyword: str, lines: Sequence[str]) -> set[str]:
    return {line for line in lines if line.startswith(keyword)}


def _same_variables(lines: Sequence[str], printed: Sequence[str]) -> bool:
    """A real or a random variable of one letter need not be declared, since its use shows what it is."""

    def declared(text: Sequence[str]) -> set[tuple[str, str]]:
        parts = (part for line in _starting("for all ", text) for part in line.removeprefix("for all ").split("; "))
        lists = (re.fullmatch(r"(\(.*\)|finite-valued random|\S*) ?(.*)", part) for part in parts)
        return {(found[1], name.strip()) for found in lists if found for name in found[2].split(",")}

    theirs, ours = declared(lines), declared(printed)
    return theirs <= ours and all(
        kind in ("real", "finite-valued random") and not name[1:] for kind, name in ours - theirs
    )


def _same_start(found: re.Match[str], checked: Checked) -> bool:
    """The threshold and the order of the quantifiers may be left out, but must be right if they are there."""
    threshold, (n, start, order) = checked.proof.threshold, found.groups()
    if threshold is None or (order and f"{order}\n" not in checked.statement):
        return False
    if start is None or start == claim_printer(checked.claim).text(threshold):
        return True
    with suppress(Unreadable):
        return expand(read_claim(f"{start} <= {n}", printed=True).conclusion) is expand(threshold <= var(n))
    return False


def _meaning(claim: Claim) -> tuple[object, ...]:
    def parts(*formulas: Term) -> set[Term]:
        return {part for formula in formulas for part in conjuncts(formula)}

    assumes = {name: parts(expand(formula)) for name, formula in claim.assumes.items()}
    return parts(*claim.hypotheses), parts(*claim.needed), parts(expand(claim.conclusion)), assumes, claim.large
