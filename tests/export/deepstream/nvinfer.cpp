// nvinfer LIBRARY FUNCTION CLASSES THRESHOLD: calls a box parser as DeepStream does.
// It reads each output as its name, its number of values and those, and prints the objects.
#include <dlfcn.h>

#include <deque>
#include <iostream>
#include <string>

#include "nvdsinfer_custom_impl.h"

int main(int, char** words) {
    void* function = dlsym(dlopen(words[1], RTLD_NOW), words[2]);
    const unsigned classes = std::stoul(words[3]);
    std::deque<std::pair<std::string, std::vector<float>>> outputs;
    std::vector<NvDsInferLayerInfo> layers;
    std::string name;
    for (unsigned count = 0; std::cin >> name >> count && std::cin.get();) {
        auto& [kept, values] = outputs.emplace_back(name, count);
        std::cin.read(reinterpret_cast<char*>(values.data()), count * sizeof(float));
        layers.push_back({FLOAT, {1, {count}, count}, 0, kept.c_str(), values.data(), 0});
    }
    const NvDsInferParseDetectionParams limits{
        classes, std::vector(classes, std::stof(words[4])), {}};
    std::vector<NvDsInferObjectDetectionInfo> objects;
    if (!reinterpret_cast<NvDsInferParseCustomFunc>(function)(layers, {}, limits, objects))
        return 1;
    for (const auto& each : objects) {
        std::cout << each.left << " " << each.top << " " << each.left + each.width << " "
                  << each.top + each.height << " " << each.classId << " "
                  << each.detectionConfidence << " " << each.rotation_angle << "\n";
    }
}
