"""What the methods for integers, factorials, sums and products have in common."""
