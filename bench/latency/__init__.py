"""What the gate adds to a request, beside other gateways and beside plain PyTorch."""
