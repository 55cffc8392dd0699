"""Turns an audit's replies into figures and reports."""
