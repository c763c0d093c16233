"""Fuzzes one reader with Atheris: `uv run --with atheris python scripts/fuzz.py READER`.

A finding is an exception other than the reader's own refusal, or a slow input. The first input of each kind is saved,
and the run goes on. Exits with status 1 if there is a finding.
"""

import argparse
import json
import os
import random
import re
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
SLOW_SECONDS = 2
HANG_SECONDS = 60
_WORD = re.compile(r"\\[A-Za-z]+|\w+|.", re.DOTALL)
_TEX = [
    text.replace("MARK", "\n% boundcert:").replace("NL", "\n")
    for text in (
        r"\newcommand{\f}[2][1]{\frac{#1}{#2}} \def\g#1{\f{#1}} \let\h\g MARK x > 0 NL $$ \h x \ge \f[0]x $$",
        r"\DeclareMathOperator{\erf}{erf} \DeclarePairedDelimiter\abs{|}{|} MARK NL \[ \abs*{\erf(x)} \le 1 \]",
        r"\newif\ifa \atrue \ifa {\gdef\b{1}} \else \def\b{2} \fi \iffalse x \fi MARK NL \[ \b > 0 \ifa + 0 \fi \]",
        r"\def\be{\begin{eqnarray}} MARK integers n NL \be n^2 &\ge& n \\[2pt] &>& n - 1 \tag{a} \end{eqnarray}",
        r"MARK search NL \begin{equation} \begin{split} [gap] &\le \sqrt{I(W;S)/n} \end{split} \end{equation}",
        r"MARK define f(a, b) = a + b; define c = f(1, x) NL \begin{gather} c \overset{(a)}{>} x \end{gather}",
        r"\verb|%| \begin{verbatim} \[ \end{verbatim} \ifthenelse{a}{\def\x{1}}{} \usepackage[a]{b} \input fixed-rate",
    )
]
"""Commands that the example manuscript does not use."""


@dataclass
class Target:
    read: Callable[[bytes], object]
    refusal: type[Exception]
    seeds: list[str]


def _typed_claims() -> list[str]:
    """In the form of the tables of tests/language: ` ;; ` comes before a given, and ` ;; int ` before integers."""
    lines = [
        line for path in sorted(ROOT.glob("tests/language/*.txt")) for line in path.read_text("utf-8").splitlines()
    ]
    return [line.split(" ~~> ")[0] for line in lines if not line.startswith("#")]


def _through(path: Path, read: Callable[[Path], object]) -> Callable[[bytes], object]:
    def from_bytes(data: bytes) -> object:
        path.write_bytes(data)
        return read(path)

    return from_bytes


def claim(_: Path) -> Target:
    from symbolic.language.reading import Unreadable, read_claim

    def read(data: bytes) -> object:
        text, *rest = data.decode(errors="surrogateescape").split(" ;; ")
        return read_claim(text, [s for s in rest if s[:4] != "int "], [s[4:] for s in rest if s[:4] == "int "])

    return Target(read, Unreadable, _typed_claims())


def expression(_: Path) -> Target:
    from symbolic.language.reading import Unreadable
    from symbolic.learning.catalogue.selection import listing
    from symbolic.learning.formulas import claim_of, formula
    from symbolic.learning.table import read_delta

    def read(data: bytes) -> object:
        text = data.decode(errors="surrogateescape")
        return claim_of(text[1:]) if text.startswith("?") else formula(text)

    page = (ROOT / "docs/language.md").read_text("utf-8")
    shown = {text.replace("\\|", "|") for text in re.findall(r"`([^`\n]*)`", page) if "(" in text}
    formulas = sorted(shown | {entry.formula for entry in listing(read_delta("1/20")) if entry.formula})
    return Target(read, Unreadable, [*formulas, *(f"?[gap] <= {text}" for text in formulas)])


def certificate(scratch: Path) -> Target:
    from symbolic.kernel.limits import Rejected
    from symbolic.kernel.replay import SHIPPED, Verifier

    verifier, seeds = Verifier(), []
    for path in sorted(SHIPPED.rglob("*.json")):
        data = json.loads(path.read_bytes())
        text = json.dumps({key: data[key] for key in ("format", "id", "claim", "proof")})
        if len(text) < 3000 and '"cited"' not in text:
            start = time.process_time()
            verifier.file(path)
            if time.process_time() - start < 0.05:
                seeds.append(text)
    return Target(_through(scratch / "input.json", lambda path: Verifier().file(path)), Rejected, seeds)


def claims_file(scratch: Path) -> Target:
    from symbolic.settling.questions import file_names, read_file

    lines = (ROOT / "tests/cases/typed.jsonl").read_text("utf-8").splitlines()
    seeds = ["\n".join(lines[k : k + 2]) for k in range(len(lines))] + [f"[{', '.join(lines[:2])}]"]

    read = _naming_the_file(lambda path: file_names(read_file(path)))
    return Target(_through(scratch / "input.jsonl", read), _Refused, seeds)


def manuscript(scratch: Path) -> Target:
    from symbolic.checking.manuscript import read_manuscript

    files = [path.read_text("utf-8") for path in sorted(ROOT.glob("examples/manuscript/*.tex"))]
    seeds = [*files, *(part for text in files for part in text.split("\n\n")), *_TEX]
    seeds += [f"% boundcert:\n\\[ {text} \\]" for text in _typed_claims() if "\\" in text and ";;" not in text][::4]
    (scratch / "fixed-rate.tex").write_text(files[0], "utf-8")
    return Target(_through(scratch / "input.tex", _naming_the_file(read_manuscript)), _Refused, seeds)


def _naming_the_file(read: Callable[[Path], object]) -> Callable[[Path], object]:
    def strictly(path: Path) -> object:
        try:
            return read(path)
        except ValueError as error:
            if str(error).startswith(str(path.parent)):
                raise _Refused from None
            raise

    return strictly


class _Refused(Exception):
    """A `ValueError` that names the file. Any other is an accident."""


TARGETS = {
    "claim": (claim, ["symbolic.language.reading"]),
    "expression": (expression, ["symbolic.language.syntax", "symbolic.language.lowering"]),
    "certificate": (certificate, ["symbolic.kernel"]),
    "claims-file": (claims_file, ["symbolic.settling.questions"]),
    "manuscript": (manuscript, ["symbolic.checking"]),
}
"""Each with the modules whose coverage guides the search."""


def _spliced(text: str, seeds: list[str], rng: random.Random) -> str:
    """Words are swapped for those of a seed, or repeated. Changes of single bytes seldom get past a parser."""
    words, others = _WORD.findall(text), _WORD.findall(rng.choice(seeds))
    at, start = rng.randint(0, len(words)), rng.randint(0, len(others))
    end = at + rng.choice((0, 1, 1, 1, 2, 5))
    if rng.random() < 0.03:
        words[at:end] *= rng.choice((2, 10, 70, 300, 5000))
    elif rng.random() < 0.5 and (atoms := [k for k, word in enumerate(words) if word.isalnum()]):
        other = "".join(others) if rng.random() < 0.3 else rng.choice([w for w in others if w.isalnum()] or [""])
        words[rng.choice(atoms)] = other
    else:
        words[at:end] = others[start : start + rng.choice((0, 1, 1, 1, 2, 5, 12))]
    return "".join(words)


def _places(value: Any) -> list[tuple[Any, Any]]:
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *_places(value[key])]]


def _grafted(text: str, seeds: list[str], rng: random.Random) -> str:
    """One value of a JSON document is changed, and the rest stays well formed."""
    document = json.loads(text)
    holder, key = rng.choice(_places(document))
    donors = [other[k] for other, k in _places(json.loads(rng.choice([text, rng.choice(seeds)])))]
    if isinstance(holder[key], str) and rng.random() < 0.6:
        holder[key] = _spliced(holder[key], [d for d in donors if isinstance(d, str)], rng)
    elif rng.random() < 0.15:
        del holder[key]
    else:
        alike = [donor for donor in donors if type(donor) is type(holder[key])]
        holder[key] = rng.choice(rng.choice([alike, alike, donors, [None, True, -1, 0, 10**17, "", [], {}, [[]]]]))
    return json.dumps(document)


class Run:
    def __init__(self, target: Target, out: Path, seconds: float, scratch: tempfile.TemporaryDirectory[str]) -> None:
        self.target, self.out, self.scratch = target, out, scratch
        self.end = time.monotonic() + seconds
        self.inputs = self.accepted = 0
        self.kinds: set[str] = set()

    def mutate(self, data: bytes, size: int, seed: int) -> bytes:
        rng, text = random.Random(seed), data.decode(errors="ignore")
        if len(text) > 3000 or rng.random() < 0.3:  # the corpus drifts towards long inputs that are refused early
            text = rng.choice(self.target.seeds)
        elif rng.random() < 0.2:
            return bytes(import_module("atheris").Mutate(data, size))
        try:
            text = _grafted(text, self.target.seeds, rng)
        except (ValueError, IndexError, RecursionError):
            text = _spliced(text, self.target.seeds, rng)
        return text.encode()[:size]

    def test(self, data: bytes) -> None:
        start = time.process_time()
        self.inputs += 1
        try:
            self.target.read(data)
            self.accepted += 1
        except self.target.refusal:
            pass
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            self._found(f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}", data)
        if (seconds := time.process_time() - start) > SLOW_SECONDS:
            self._found(f"slow-{seconds:.0f}s", data)
        if time.monotonic() > self.end:  # libFuzzer never returns, and would choose the exit status itself
            print(f"{self.inputs:,} inputs, {self.accepted:,} accepted, {len(self.kinds)} findings", flush=True)
            self.scratch.cleanup()
            os._exit(bool(self.kinds))

    def _found(self, kind: str, data: bytes) -> None:
        if kind not in self.kinds:
            self.kinds.add(kind)
            (self.out / kind).write_bytes(data)
            print(f"{self.out / kind}: {data[:120]!r}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=120, help="default: 120")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"), help="for findings (default: build/fuzz)")
    options = parser.parse_args()
    atheris, scratch = import_module("atheris"), tempfile.TemporaryDirectory()
    make, modules = TARGETS[options.reader]
    target = make(Path(scratch.name))
    for name, module in list(sys.modules.items()):
        if name.startswith(tuple(modules)):
            _instrument(atheris, vars(module), name)
    corpus, out = Path(scratch.name, "corpus"), options.out / options.reader
    for folder in (corpus, out):
        folder.mkdir(parents=True, exist_ok=True)
    for index, text in enumerate(target.seeds):
        (corpus / str(index)).write_text(text, "utf-8")
    run = Run(target, out, options.seconds, scratch)
    flags = [f"-seed={options.seed}", f"-timeout={HANG_SECONDS}", f"-artifact_prefix={out}/", "-max_len=20000"]
    atheris.Setup([sys.argv[0], *flags, "-verbosity=0", str(corpus)], run.test, custom_mutator=run.mutate)
    atheris.Fuzz()


def _instrument(atheris: Any, members: Any, module: str) -> None:
    """The functions and methods that a module defines. Atheris's import hook takes only whole packages."""
    for member in list(members.values()):
        if getattr(member, "__module__", None) == module:
            if isinstance(member, type):
                _instrument(atheris, vars(member), module)
            elif hasattr(function := getattr(member, "__wrapped__", member), "__code__"):
                atheris.instrument_func(function)


if __name__ == "__main__":
    main()
