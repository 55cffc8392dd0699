"""The soak benchmark."""
