"""Sends trials to the endpoint, and reads and saves its replies."""
