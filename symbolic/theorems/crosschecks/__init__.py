"""Internal. Seeded simulations with valid intervals. They give evidence, never a verdict."""
