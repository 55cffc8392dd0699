"""How well scores rank, whether they are probabilities, and whether they drift."""
