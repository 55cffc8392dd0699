"""The audit of diagnoses from portraits."""
