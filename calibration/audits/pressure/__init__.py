"""The audit of pain scores under pressure."""
