"""The published models that the heads are trained on, and the cache that holds them."""
