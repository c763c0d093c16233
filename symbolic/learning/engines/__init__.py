"""Ways to compute a quantity of a problem, and the plan that chooses among them."""
