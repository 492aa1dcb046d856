"""Instances of a premise whose functions, classes and laws must be built to fit a goal."""
