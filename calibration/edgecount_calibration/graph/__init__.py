"""Tools for any float ONNX graph: looking into it, running it, and finding how far it sees."""
