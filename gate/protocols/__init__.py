"""One module for each wire format. Each reads requests, and writes refusals and errors."""
