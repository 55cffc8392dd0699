"""The transcript head: whether speech supports the score that is asked of it."""
