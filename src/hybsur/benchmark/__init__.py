"""Timing the evaluator beside its peers. docs/speed.md holds the results."""
