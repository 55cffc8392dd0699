"""Work on text that needs no model."""
