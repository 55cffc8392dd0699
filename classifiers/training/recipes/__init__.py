"""How each head is trained."""
