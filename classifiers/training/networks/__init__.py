"""The heads as torch modules, and their gradient descent."""
