"""The null-logit head: where a phrase is in an image, or that it is nowhere."""
