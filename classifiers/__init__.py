"""Text and pixels in, scores out. Not public API."""
