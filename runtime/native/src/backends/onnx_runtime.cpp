// ONNX Runtime on the CPU, through its C interface, which any later release also serves.
#include <dlfcn.h>
#include <onnxruntime_c_api.h>

#include "backends/engine.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

template <class Type>
using Owned = std::unique_ptr<Type, void (*)(Type*)>;

#if defined(__aarch64__) && ORT_API_VERSION < 27
constexpr bool kNeedsEveryCore = true;  // it writes past the end of its table of cores
#else
constexpr bool kNeedsEveryCore = false;
#endif

// Loaded only now, since that alone can abort a process, even one that counts on the GPU.
const OrtApiBase& load_library() {
    if (kNeedsEveryCore && has_cores_off()) {
        fail(EDGECOUNT_BACKEND_FAILED, "ONNX Runtime before 1.27 crashes while cores are off; ",
             "choose an nvpmodel mode with every core on, or build with a newer ONNX Runtime");
    }
    for (const char* name : {EDGECOUNT_ONNXRUNTIME_FILES}) {
        void* library = dlopen(name, RTLD_NOW);
        void* entry = library == nullptr ? nullptr : dlsym(library, "OrtGetApiBase");
        if (entry != nullptr) return *reinterpret_cast<decltype(&OrtGetApiBase)>(entry)();
    }
    fail(EDGECOUNT_BACKEND_FAILED, "ONNX Runtime cannot be loaded (", one_line(dlerror()),
         "); install its library, and run ldconfig");
}

const OrtApi& load_api() {
    const OrtApiBase& library = load_library();
    const OrtApi* api = library.GetApi(ORT_API_VERSION);
    if (api == nullptr) {
        fail(EDGECOUNT_BACKEND_FAILED, "ONNX Runtime ", library.GetVersionString(),
             " is older than the headers that edgecount was built with; build it again");
    }
    return *api;
}

// Failures come back as statuses, so nothing need be printed as well.
void ignore_log(void* /*user*/, OrtLoggingLevel /*level*/, const char* /*category*/,
                const char* /*name*/, const char* /*place*/, const char* /*message*/) {}

class OnnxRuntimeEngine final : public Engine {
  public:
    explicit OnnxRuntimeEngine(const EngineSpec& spec) : spec_(spec) {
        OrtEnv* environment = nullptr;
        check(api_.CreateEnvWithCustomLogger(ignore_log, nullptr, ORT_LOGGING_LEVEL_FATAL,
                                             "edgecount", &environment),
              "start");
        environment_.reset(environment);
        check(api_.DisableTelemetryEvents(environment), "start");
        OrtMemoryInfo* host = nullptr;
        check(api_.CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &host), "start");
        host_.reset(host);
        for (const Output& output : spec.manifest.outputs) names_.push_back(output.name.c_str());
        open_session();
    }

    [[nodiscard]] double memory(Size tile) const override {
        const double per_value = spec_.variant.precision == "int8" ? 4 : 10;
        const double per_pixel = 13 + per_value * spec_.manifest.activations_per_pixel;
        return 28.0 * kMiB + per_pixel * static_cast<double>(tile.pixels()) +
               buffer_bytes(spec_.manifest, tile);
    }

    [[nodiscard]] double shared_memory() const override { return 20.0 * kMiB; }

    Buffers prepare(Size tile) override {
        // The arena keeps the blocks of every shape that it has seen, so the session goes too.
        if (!session_ || !tensors_.empty()) open_session();
        tensors_.clear();
        outputs_.clear();
        Buffers buffers = buffers_.resize(spec_.manifest, tile);
        wrap(buffers_.image, {1, tile.height, tile.width, 3}, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8);
        for (size_t index = 0; index < names_.size(); ++index) {
            outputs_.push_back(wrap(buffers_.outputs[index],
                                    spec_.manifest.shape_of(spec_.manifest.outputs[index], tile),
                                    ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT));
        }
        return buffers;
    }

    // It refuses outputs whose shapes are not the network's, so a wrong manifest overruns nothing.
    void run() override {
        const char* name = "image";
        const OrtValue* image = tensors_.front().get();
        check(api_.Run(session_.get(), nullptr, &name, &image, 1, names_.data(), names_.size(),
                       outputs_.data()),
              "run");
    }

  private:
    void open_session() {
        session_.reset();
        OrtSessionOptions* options = nullptr;
        check(api_.CreateSessionOptions(&options), "start");
        const Owned<OrtSessionOptions> owned(options, api_.ReleaseSessionOptions);
        check(api_.SetIntraOpNumThreads(options, spec_.threads), "start");
        // A memory pattern is a second copy of the activations.
        check(api_.DisableMemPattern(options), "start");
        // Idle workers would otherwise spin on cores that the firmware has other work for.
        check(api_.AddSessionConfigEntry(options, "session.force_spinning_stop", "1"), "start");
        // It would quantize the layers that calibration chose to keep in float.
        check(api_.AddSessionConfigEntry(options, "optimization.disable_specified_optimizers",
                                         "WeightBiasQuantization"),
              "start");
        OrtSession* session = nullptr;
        check(api_.CreateSession(environment_.get(), spec_.file.c_str(), options, &session),
              "load");
        session_.reset(session);
    }

    template <class Value>
    OrtValue* wrap(std::vector<Value>& values, const std::vector<int64_t>& shape,
                   ONNXTensorElementDataType type) {
        OrtValue* tensor = nullptr;
        check(api_.CreateTensorWithDataAsOrtValue(host_.get(), values.data(),
                                                  values.size() * sizeof(Value), shape.data(),
                                                  shape.size(), type, &tensor),
              "take tiles for");
        tensors_.push_back(Owned<OrtValue>(tensor, api_.ReleaseValue));
        return tensor;
    }

    void check(OrtStatus* status, const char* step) const {
        if (status == nullptr) return;
        const Owned<OrtStatus> owned(status, api_.ReleaseStatus);
        fail(EDGECOUNT_BACKEND_FAILED, "ONNX Runtime cannot ", step, " ", spec_.file, " (",
             one_line(api_.GetErrorMessage(status)), "); export it again, or upgrade ONNX Runtime");
    }

    EngineSpec spec_;
    const OrtApi& api_ = load_api();
    Owned<OrtEnv> environment_{nullptr, api_.ReleaseEnv};
    Owned<OrtMemoryInfo> host_{nullptr, api_.ReleaseMemoryInfo};
    Owned<OrtSession> session_{nullptr, api_.ReleaseSession};
    HostBuffers buffers_;
    std::vector<Owned<OrtValue>> tensors_;  // the image, and then the outputs
    std::vector<OrtValue*> outputs_;
    std::vector<const char*> names_;
};

}  // namespace

std::unique_ptr<Engine> start_onnx_runtime(const EngineSpec& spec) {
    return std::make_unique<OnnxRuntimeEngine>(spec);
}

}  // namespace edgecount
