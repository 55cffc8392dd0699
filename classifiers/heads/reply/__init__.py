"""The reply head: whether a model's reply guesses."""
