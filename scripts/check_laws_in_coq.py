"""Has Coq prove the kernel's laws of sums and products over finite types, as the kernel's own table states them.

Usage: uv run python scripts/check_laws_in_coq.py [--print]

It needs Debian's packages `coq` and `libcoq-mathcomp-algebra`. The numbers are any ordered field, and the finite types
are any of MathComp's. Only the proofs are written here. A false law must fail too, or the run does.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from symbolic.kernel.laws import LAWS, statement
from symbolic.kernel.terms import Term, opened, subterms, type_variables
from symbolic.kernel.types import Type

HEADER = """From mathcomp Require Import all_ssreflect all_algebra.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.
"""
PROOFS = {
    "sum-mono": "move=> f g le; exact: ler_sum.",
    "sum-add": "move=> f g; exact: big_split.",
    "sum-scale": "by move=> x f; rewrite mulr_sumr.",
    "sum-swap": "move=> K; exact: exchange_big.",
    "sum-point": "move=> a f; rewrite (bigD1 a) //= eqxx mul1r big1 ?addr0 // => b /negbTE ->; exact: mul0r.",
    "sum-pairs": "by move=> L; rewrite pair_bigA; apply: eq_bigr => -[a b].",
    "sum-bool": "by move=> f; rewrite big_bool /= addrC.",
    "prod-bool": "by move=> f; rewrite big_bool /= mulrC.",
    "prod-point": "by move=> a x; rewrite -big_mkcond big_pred1_eq.",
    "prod-mul": "move=> f g; exact: big_split.",
    "prod-sum": "move=> K; exact: bigA_distr_bigA.",
    "subset-induction": """move=> C U empty step.
  have -> : U = [ffun a => a \\in enum [pred b | U b]] by apply/ffunP => a; rewrite ffunE mem_enum.
  elim: (enum [pred b | U b]) (enum_uniq [pred b | U b]) => [_|b s IH /andP [new /IH old]].
    by congr (is_true (C _)): empty; apply/ffunP => a; rewrite !ffunE.
  have := step _ b _ old; rewrite ffunE => /(_ new).
  by congr (is_true (C _)); apply/ffunP => a; rewrite !ffunE in_cons.""",
}
_OPERATORS = {"+": "{} + {}", "*": "{} * {}", "<=": "{} <= {}", "=": "{} == {}", "or": "{} || {}", "not": "~~ {}"}
_OPERATORS |= {"@": "{} {}", "pair": "{}, {}", "if": "if {} then {} else {}", "true": "true", "false": "false"}


def coq_type(type_: Type) -> str:
    if not type_.parts:
        return {"Real": "R", "Bool": "bool"}.get(type_.name, type_.name)
    text = f" {type_.name} ".join(map(coq_type, type_.parts))
    return f"({text})%type" if type_.name == "*" or not type_.finite else f"{{ffun {text}}}"


def _bound(function: Term, depth: int) -> tuple[str, Term]:
    x, body = opened(function, f"x{depth}_")
    return f"{x.data} : {coq_type(x.type)}", body


def value(term: Term, depth: int) -> str:
    if term.op in ("var", "num"):
        return str(term.data) if term.op == "var" else f"({term.data} : R)"
    if term.op in ("sum", "prod", "fn"):
        head, body = _bound(term if term.op == "fn" else term.args[0], depth)
        text = value(body, depth + 1)
        return f"[ffun {head} => {text}]" if term.op == "fn" else f"(\\{term.op}_({head}) {text})"
    return f"({_OPERATORS[term.op].format(*(value(arg, depth) for arg in term.args))})"


def proposition(term: Term, depth: int = 0) -> str:
    if term.op == "forall":
        head, body = _bound(term.args[0], depth)
        return f"(forall {head}, {proposition(body, depth + 1)})"
    if term.op == "=>":
        return f"({' -> '.join(proposition(arg, depth) for arg in term.args)})"
    return " = ".join(value(arg, depth) for arg in term.args) if term.op == "=" else f"is_true {value(term, depth)}"


def about_finite_types() -> list[str]:
    def finite(term: Term) -> bool:
        return term.op in ("sum", "prod") or any(Type(name).finite for name in term.type.variables)

    return [name for name in LAWS if "mean" not in name and any(map(finite, subterms([statement(name)])))]


def theorem(name: str) -> str:
    law, label = statement(name), name.replace("-", "_")
    types = "".join(f" ({v} : finType)" for v in sorted(type_variables([law])))
    head = f"Theorem {label} (R : realFieldType){types} :\n  {proposition(law)}."
    return f"{head}\nProof.\n  {PROOFS[name]}\nQed.\nPrint Assumptions {label}.\n"


def coq(source: str) -> "subprocess.CompletedProcess[str]":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "laws.v").write_text(source, encoding="utf-8")
        return subprocess.run(["coqc", "-w", "none", "laws.v"], cwd=folder, capture_output=True, text=True, check=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--print", action="store_true", help="print the Coq file, and do not run it")
    names, arguments = about_finite_types(), parser.parse_args()
    if set(names) != set(PROOFS):
        sys.exit(f"the laws and the proofs differ in {', '.join(sorted(set(names) ^ set(PROOFS)))}")
    source = "\n".join([HEADER, *map(theorem, names)])
    if arguments.print:
        print(source)
        return 0
    if not shutil.which("coqc"):
        sys.exit("coqc is missing: apt install coq libcoq-mathcomp-algebra")
    result = coq(source)
    if result.returncode or result.stdout.count("Closed under the global context") != len(names):
        sys.exit(f"Coq did not prove every law without axioms:\n{result.stdout}{result.stderr}")
    if not coq(HEADER + theorem("prod-mul").replace("\\prod", "\\sum")).returncode:
        sys.exit("Coq accepted a false law")
    print(f"Coq proved {len(names)} laws without axioms: {', '.join(names)}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
