"""Finds the results that ship and can be cited, by words or by the shape of their conclusions."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.documents import load
from symbolic.kernel.shipped import SHIPPED
from symbolic.kernel.statements import lines, statement
from symbolic.language.patterns import Pattern, is_pattern
from symbolic.language.writer import Document

INDEX_FILE = "library/index.jsonl"


def index_text(documents: Iterable[Document]) -> str:
    """A line for each certificate that proves a claim about all values of its variables."""
    rows = []
    for data in documents:
        claim = read_claim(data["claim"])[0]
        if data["proof"]["method"] == "derivation" and claim.instance is None and claim.large is None:
            conclusion = " and ".join(line.body for line in lines(claim) if line.keyword in ("", "and"))
            about = {key: data["about"][key] for key in ("name", "summary")}
            rows.append({"id": data["id"], **about, "conclusion": conclusion})
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def _folded(text: str) -> str:
    """Hoelder, Hölder and Holder are one word, and so are its spellings with s and z."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.sub(r"[\W_]+", " ", letters.replace("oe", "o").replace("z", "s").replace("sub-", "sub"))


def found(queries: Sequence[str]) -> list[Document]:
    """Those that meet every query, with the library's first, and the shortest. Raises `ValueError` for a bad one."""
    patterns = [Pattern(query) for query in queries if is_pattern(query)]
    words = [word for query in queries if not is_pattern(query) for word in _folded(query).split()]
    ranked = []
    for row in map(json.loads, (SHIPPED / INDEX_FILE).read_text("utf-8").splitlines()):
        name = _folded(row["name"]).split()
        rest = _folded(" ".join([row["id"], row["summary"], *re.findall(r"(\w\w+)\(", row["conclusion"])])).split()
        in_name, anywhere = ([any(x.startswith(word) for x in text) for word in words] for text in (name, name + rest))
        if all(anywhere) and all(pattern.matches(row["conclusion"]) for pattern in patterns):
            ranked.append(((-sum(in_name), not row["id"].startswith("library/"), len(row["conclusion"])), row))
    return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]


def described(row: Document) -> Document:
    """With the statement and the scope, which are printed from the certificate's own claim."""
    claim = read_claim(load(SHIPPED / f"{row['id']}.json")["claim"])[0]
    about = {key: row[key] for key in ("id", "name", "summary")}
    return about | {"statement": statement(claim), "scope": claim.scope, "assumes": [*claim.assumes]}
