"""From a PyTorch module or an ONNX file to a float graph that stands alone."""
