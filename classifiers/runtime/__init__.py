"""Builds computation graphs, and runs them with ONNX Runtime or PyTorch."""
