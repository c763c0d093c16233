"""Internal. SymPy derives the papers' closed forms from their definitions. The results are proposals, not verdicts."""
