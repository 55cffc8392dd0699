"""The way of a request through HTTP, which the sidecar and the middleware share."""
