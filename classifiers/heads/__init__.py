"""The trained heads. Each turns an encoder's output into scores."""
