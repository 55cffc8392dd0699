"""The error that the offline commands raise on purpose."""

from gate.errors import GateError


class CalibrationError(GateError):
    """Logs, labels or an option cannot be used."""
