// A test double of the part of DeepStream's header that a box parser uses.
#pragma once

#include <vector>

enum NvDsInferDataType { FLOAT, HALF };

struct NvDsInferDims {
    unsigned numDims, d[8], numElements;  // without the batch
};

struct NvDsInferLayerInfo {
    NvDsInferDataType dataType;
    NvDsInferDims inferDims;
    int bindingIndex;
    const char* layerName;
    void* buffer;
    int isInput;
};

struct NvDsInferNetworkInfo {
    unsigned width, height, channels;
};

struct NvDsInferParseDetectionParams {
    unsigned numClassesConfigured;
    std::vector<float> perClassPreclusterThreshold, perClassPostclusterThreshold;
};

struct NvDsInferObjectDetectionInfo {
    unsigned classId;
    float left, top, width, height, detectionConfidence;
    float rotation_angle;  // which only the newest versions have
};

using NvDsInferParseCustomFunc = bool (*)(const std::vector<NvDsInferLayerInfo>&,
                                          const NvDsInferNetworkInfo&,
                                          const NvDsInferParseDetectionParams&,
                                          std::vector<NvDsInferObjectDetectionInfo>&);

// The real one ends with a declaration and its semicolon too.
#define CHECK_CUSTOM_PARSE_FUNC_PROTOTYPE(function) \
    static_assert(sizeof(NvDsInferParseCustomFunc{function}) > 0, "");
