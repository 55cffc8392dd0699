"""Text and pixels in, scores out. Not public API."""

from gate.classifiers import telemetry

telemetry.turn_off()  # Before any module of this package imports a library that has some.
