"""The audit of localizers."""
