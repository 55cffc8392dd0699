"""The audit of impossible edits."""
