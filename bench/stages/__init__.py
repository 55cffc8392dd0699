"""Times each model alone. It needs only torch, onnx, onnxruntime, numpy and this repository."""
