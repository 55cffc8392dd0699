"""The sidecar's HTTP server. Not public API."""
