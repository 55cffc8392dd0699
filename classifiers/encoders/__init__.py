"""The frozen encoders, run with ONNX Runtime."""
