"""The intent head: what a text asks for."""
