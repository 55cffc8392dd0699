"""Runs the stages in order, and turns their results into a decision."""
