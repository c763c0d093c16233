"""The sign of a function of one real variable: numbers find the plan, and the mean value theorem carries it out."""
