"""Chains of inequalities: bound a term from above, part by part, in the quantities that the goal has."""
