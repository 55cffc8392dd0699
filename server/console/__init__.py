"""The console at /gate/: its pages, and the routes that feed them."""
