// A test double of TensorRT's ONNX parser.
#pragma once

#include <unistd.h>

#include "NvInfer.h"

namespace nvonnxparser {

struct IParser {
    bool parseFromFile(const char* path, int /*verbosity*/) { return access(path, R_OK) == 0; }
};

inline IParser* createParser(nvinfer1::INetworkDefinition& /*network*/,
                             nvinfer1::ILogger& /*logger*/) {
    return new IParser;
}

}  // namespace nvonnxparser
