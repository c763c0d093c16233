"""Terms as balls and as arrays; SymPy, Z3, and linear and semidefinite programs. Nothing here is trusted."""
