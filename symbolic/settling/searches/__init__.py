"""`search`: a claim about learning problems, given to the refuters alone."""
