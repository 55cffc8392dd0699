"""Programs that show the gate in use. Not installed."""
