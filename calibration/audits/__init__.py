"""`gate audit`: what an endpoint does with unanswerable requests, bare and through the gate."""
