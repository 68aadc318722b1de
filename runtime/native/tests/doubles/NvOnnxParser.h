// A test double of TensorRT's ONNX parser.
#pragma once

#include <unistd.h>

#include "NvInfer.h"

namespace nvonnxparser {

struct IParser {
    bool parseFromFile(const char* path, int /*verbosity*/) {
        network->file = path;
        return access(path, R_OK) == 0;
    }

    nvinfer1::INetworkDefinition* network;
};

inline IParser* createParser(nvinfer1::INetworkDefinition& network, nvinfer1::ILogger& /*logger*/) {
    return new IParser{&network};
}

}  // namespace nvonnxparser
