"""`gate eval`: a labelled table of requests, run through a policy."""
