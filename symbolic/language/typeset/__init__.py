"""Terms and statements as native MathML. A page that shows them needs `STYLE` once.

What is typeset is the text of the kernel's printer, so the lines, the short forms and the bound names are its own.
Text that cannot be typeset is shown as it stands.
"""

from symbolic.kernel.claims import Claim
from symbolic.kernel.printer import show
from symbolic.kernel.statements import claim_printer, statement
from symbolic.kernel.terms import Term
from symbolic.kernel.verdicts import Proof
from symbolic.language.typeset import statements
from symbolic.language.typeset.layout import Layout

STYLE = """
.ts-statement math, .ts-formula math {
  font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "Noto Sans Math", "DejaVu Math TeX Gyre", math;
  margin: 0.2em 0; }
.ts-line { display: flex; align-items: baseline; column-gap: 0.6em; }
.ts-label { flex: 0 0 4em; font-size: 0.9em; font-style: italic; opacity: 0.75; }
.ts-body { flex: 1; min-width: 0; overflow: auto hidden; padding: 0.15em 0; }
.ts-conclusion { margin-top: 0.3em; }
.ts-formula { display: inline-block; max-width: 100%; overflow: auto hidden; vertical-align: middle; padding: 0.1em 0; }
.ts-part { display: inline-block; max-width: 100%; baseline-source: first; }
@media (max-width: 30em) { .ts-line { column-gap: 0.3em; } .ts-label { flex-basis: 3.2em; font-size: 0.75em; } }
.ts-text { white-space: pre-wrap; overflow-wrap: anywhere; }
"""


def text_mathml(text: str, *, expression: bool = False, context: str = "") -> str:
    """A term as the kernel prints it, or an `expression` about a learning problem as `search` prints it.

    Names are kept apart from those in `context`.
    """
    return f'<span class="ts-formula">{statements.formula(text, Layout(f"{context} {text}", expression))}</span>'


def term_mathml(term: Term, claim: Claim | None = None) -> str:
    """With a claim, in that claim's short forms."""
    if claim is None:
        return text_mathml(show(term))
    printer = claim_printer(claim)
    printer.taken |= {variable.data for variable in term.free}
    return text_mathml(printer.text(term), context=" ".join(printer.taken))


def printed_mathml(text: str) -> str:
    """A whole statement as the kernel prints it."""
    return statements.statement(text)


def statement_mathml(claim: Claim, proof: Proof | None = None) -> str:
    return printed_mathml(statement(claim, proof))
