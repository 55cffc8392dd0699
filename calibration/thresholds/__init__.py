"""Chooses thresholds that bound false refusals, and replays a log under them."""
