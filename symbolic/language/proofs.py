"""Reads a proof in text: a list of claims, each with the lemmas that give it. docs/proofs.md is the manual."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, NoReturn

from symbolic.kernel import terms
from symbolic.kernel.claims import Claim
from symbolic.kernel.replay import shipped_path
from symbolic.kernel.shipped import SHIPPED
from symbolic.kernel.terms import RELATIONS, Term
from symbolic.language.lowering.claims import lowered
from symbolic.language.statements import is_statement, scope_of
from symbolic.language.statements.lines import outside_brackets, split
from symbolic.language.syntax import Unreadable, parse_claim, parse_term
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.vocabulary import TOKENS
from symbolic.system.text import shortened, suggestion

MAX_PROOF_BYTES, MAX_CLAIMS = 1_000_000, 500
_LABEL = r"[A-Za-z][\w./-]{0,99}"
_LABELLED = re.compile(rf"({_LABEL}):(?:\s+|$)(.*)")
_TYPESET = r"[≤≥⩽⩾]|\\[lg](?:e|eq|eqslant|t)(?![A-Za-z])"
_RELATION = rf"<=(?!>)|>=|(?<![<>!=:])=(?![>=])|(?<![<-])<(?![<=])|(?<![=>-])>(?!=)|{_TYPESET}"
_UNFINISHED = rf"(?:[-+*/^,;:=<>]|{_TYPESET}|\b(?:and|or|not))$"
_NO_CHAIN = "a chain goes on only from a relation; type this as a whole claim"
_USE = re.compile(rf"({_LABEL})(?:\s*\((.*)\))?")
_ARGUMENT = re.compile(r"(\w+)\s*=\s*(\S.*)")
_QUANTIFIERS = re.compile(r"(?:\s*(?:forall|∀|\\forall)[^:]*:)*")


class Use(NamedTuple):
    """An earlier claim by its label, or a certificate that ships by its id; and values for some of its variables."""

    name: str
    values: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Step:
    line: int
    id: str
    claim: str
    given: tuple[str, ...]
    by: tuple[Use, ...] = ()


class _Line(NamedTuple):
    number: int
    text: str
    indented: bool


def _is_unfinished(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}")) or bool(re.search(_UNFINISHED, text))


def _goes_on(before: str, line: str) -> bool:
    """Whether an indented line is more of the line before it. One that starts with a relation may be a link."""
    if _is_unfinished(before):
        return True
    if re.match(_RELATION, line):
        return before.split()[0] == "given"
    both = all(split(_RELATION, text)[1:] for text in (before, line))
    return bool(re.match(r"=>|<=>|(and|or)\b" if both else r"=>|<=>|(and|or)\b|[-+*/^,]", line))


def _may_be_a_link(before: _Line, line: str) -> bool:
    """Whether a line after a claim's own given could go on from either."""
    whole = before.text.split()[0] == "given" and not _is_unfinished(before.text)
    return before.indented and whole and bool(re.match(_RELATION, line))


def _lines(text: str, file: str) -> list[_Line]:
    """Without comments, and with those joined that were only broken."""
    found: list[_Line] = []
    for number, raw in enumerate(text.splitlines(), 1):
        if line := re.sub(r"(^|\s)#.*", "", raw).strip():
            indented, is_clause = bool(found) and raw[0].isspace(), line.split()[0] in ("given", "by")
            if indented and _may_be_a_link(found[-1], line):
                cause = "keep the given on one line, or type it after the last link of the chain"
                raise ValueError(f"{file}:{number}: this may go on from the given or from the claim; {cause}")
            if indented and not is_clause and _goes_on(found[-1].text, line):
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {line}")
            elif indented and not is_clause and not re.match(_RELATION, line):
                cause = "start a claim at the margin, each given with `given`, or break a long line at an operator"
                raise ValueError(f"{file}:{number}: it is not clear whether this goes on from the line before; {cause}")
            else:
                found.append(_Line(number, line, indented))
    return found


def read_proof(text: str, file: str) -> list[Step]:
    """Raises `ValueError` with the line and the cause. The formulas stay text."""
    chains: list[list[Step]] = []
    given: tuple[str, ...] = ()

    def refuse(cause: str) -> NoReturn:
        raise ValueError(f"{file}:{line.number}: {cause}")

    for line in _lines(text, file):
        keyword, rest = (*line.text.split(maxsplit=1), "")[:2]
        goes_on = keyword in ("given", "by") or re.match(_RELATION, line.text)
        if keyword in ("given", "by") and not rest:
            refuse(f"type what the claim needs after `{keyword}`")
        if keyword == "given" and not line.indented:
            given = (*given, *split(r";\s*", rest))
        elif not goes_on:
            label, claim = found.groups() if (found := _LABELLED.fullmatch(line.text)) else ("", line.text)
            if split(r"\sby\s+(?=[A-Za-z])", claim)[1:]:
                refuse("type `by` and its lemmas on a line of their own, after the claim")
            if any(links[0].id == label for links in chains) or shipped_path(label):
                refuse(f"another claim is called {label} too; rename this one")
            chains.append([Step(line.number, label or f"line-{line.number}", claim, given)])
        elif not chains:
            refuse("this belongs to the claim before it, and there is none; type one")
        elif keyword == "given":
            chains[-1] = [replace(link, given=(*link.given, *split(r";\s*", rest))) for link in chains[-1]]
        elif keyword == "by":
            uses = read_uses(rest, [links[0].id for links in chains[:-1]], refuse)
            chains[-1][-1] = replace(chains[-1][-1], by=(*chains[-1][-1].by, *uses))
        elif not split(_RELATION, (last := chains[-1][-1]).claim)[1:]:
            chains[-1][-1] = replace(last, claim=f"{last.claim} {line.text}")
        else:
            start, sides, _ = _sides(last.claim, refuse)
            chains[-1].append(replace(last, line=line.number, claim=f"{start}{sides[-1]} {line.text}", by=()))
            _whole(chains[-1], refuse)
        if sum(map(len, chains)) > MAX_CLAIMS:
            refuse(f"the limit is {MAX_CLAIMS} claims; split the proof")
    if not chains:
        raise ValueError(f"{file}: it holds no claim; type one a line")
    return [step for links in chains for step in (_joined(_whole(links, refuse), file) if links[1:] else links)]


def _whole(links: Sequence[Step], refuse: Callable[[str], NoReturn]) -> list[Step]:
    """The links of a chain, and then the relation between its ends, which has its label."""
    parts = [_sides(link.claim, refuse) for link in links]
    signs = {TOKENS[sign][1]: sign for _, _, relations in parts for sign in relations if sign != "="}
    if len({sign[0] for sign in signs}) > 1:
        refuse("this chain goes both up and down; end it, and type this as a claim of its own")
    named = [replace(link, id=f"{link.id}/link-{k}") for k, link in enumerate(links, 1)]
    claim = f"{parts[0][0]}{parts[0][1][0]} {signs[min(signs, key=len)] if signs else '='} {parts[-1][1][-1]}"
    return [*named, replace(links[0], claim=claim, by=tuple(Use(link.id) for link in named))]


def _ends(step: Step, file: str) -> tuple[Phrase, Phrase]:
    """The first side and the last, as they are read."""
    phrase = parse_claim(step.claim, step.given).claim
    while phrase.op == "forall":
        phrase = phrase.parts[1].parts[1] if phrase.parts[1].op == "=>" else phrase.parts[1]
    relations = phrase.parts if phrase.op == "and" else [phrase]
    chained = all(x.op in RELATIONS and x.op != "!=" for x in relations)
    if not chained or any(x.parts[1] != y.parts[0] for x, y in pairwise(relations)):
        raise ValueError(f"{file}:{step.line}: {_NO_CHAIN}")
    return relations[0].parts[0], relations[-1].parts[1]


def _shape(side: Phrase) -> list[object]:
    """A variable that the text binds without naming it gets primes until it is new, so these do not count."""
    return [(part.op, str(part.value).rstrip("'"), part.marks, len(part.parts)) for part in side.walk()]


def _joined(steps: list[Step], file: str) -> list[Step]:
    """A side stands in two claims of a chain. What is beside it bears on its reading, which must not differ."""
    try:
        *links, (first, last) = (_ends(step, file) for step in steps)
    except Unreadable:
        return steps  # that claim is refused when its turn comes, and the others still run
    ends = [first, *(side for link in links for side in link), last]
    for step, one, other in zip([steps[0], *steps[1:-1], steps[-2]], ends[::2], ends[1::2], strict=True):
        if _shape(one) != _shape(other):
            raise ValueError(
                f"{file}:{step.line}: `{one.typed}` would be read in two ways in this chain; "
                "type all its lines in one notation, or `*` in each product and each index as in `a[1]`"
            )
    return steps


def read_uses(text: str, earlier: Sequence[str], refuse: Callable[[str], NoReturn]) -> list[Use]:
    """What follows `by`, where these are the labels of the earlier claims."""
    return [_use(each, earlier, refuse) for each in split(r",\s*", text)]


def _use(text: str, earlier: Sequence[str], refuse: Callable[[str], NoReturn]) -> Use:
    if not (found := _USE.fullmatch(text.strip())):
        refuse(f"type a label or an id in place of {shortened(text, 40)!a}, as in `by library/hoeffding(a = 0)`")
    if found[1] not in earlier and not shipped_path(found[1]):
        known = [*earlier, *(path.relative_to(SHIPPED).as_posix()[:-5] for path in SHIPPED.rglob("*.json"))]
        refuse(f"no earlier claim or lemma is called {found[1]}.{suggestion(found[1], known)}")
    values = [_ARGUMENT.fullmatch(each.strip()) for each in split(r",\s*", found[2])] if found[2] else []
    if not all(values):
        refuse(f"type each value for {found[1]} with its name, as in `{found[1]}(sigma = 1/2)`")
    return Use(found[1], tuple((value[1], value[2]) for value in values if value))


def _sides(claim: str, refuse: Callable[[str], NoReturn]) -> tuple[str, list[str], list[str]]:
    """The quantifiers of a link, its sides, and the relations between those."""
    start = found[0] if (found := _QUANTIFIERS.match(claim)) else ""
    rest = claim[len(start) :]
    sides, signs = split(_RELATION, rest), [sign[0] for sign in outside_brackets(_RELATION, rest)]
    if not signs or split(r"=>|[⇒$]|\b(?:and|or|not|surely|for|if|in|when|where|with|forall|exists)\b", rest)[1:]:
        refuse(_NO_CHAIN)
    return f"{start} ".lstrip(), [side.strip() for side in sides], signs


def bound_names(claim: str, given: Sequence[str]) -> list[str]:
    """The names that a claim starts by binding."""
    names, phrase = list[str](), None if is_statement(claim) else parse_claim(claim, given).claim
    while phrase is not None and phrase.op == "forall":
        binder, phrase = phrase.parts
        names.append(str((binder.parts[0] if binder.op == "in" else binder).value))
    return names


def read_value(text: str, claim: Claim, bound: Mapping[str, Term], label: str) -> Term:
    """A value for a lemma's variable, written as the claim's statement is. If it is random, `o` is its outcome."""
    scope = scope_of(claim)
    term = lowered(parse_term(text, printed=True, label=label).claim, replace(scope, names={**scope.names, **bound}))
    return terms.replace(term, {space.outcome: terms.var("o", space.outcome.type) for space in scope.spaces})
