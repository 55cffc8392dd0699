"""The picture head: what kind of picture an image is, and whether a real person is in it."""
