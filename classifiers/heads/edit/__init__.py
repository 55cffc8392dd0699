"""The edit head: whether an image has what an edit needs."""
