// edgecount-native: counts pictures or raw frames through the library's C interface.
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "../src/error.hpp"
#include "../src/files.hpp"
#include "arguments.hpp"
#include "edgecount.h"
#include "pictures.hpp"
#include "records.hpp"

namespace edgecount {
namespace {

enum Exit { kDone = 0, kFailed = 1, kUsage = 2, kSelfTestFailed = 3, kInterrupted = 130 };

constexpr size_t kLargestPicture = 384 * kMiB;  // without --max-memory

volatile std::sig_atomic_t interrupted = 0;

using Counter = std::unique_ptr<edgecount_counter, void (*)(edgecount_counter*)>;

void say(const char* kind, const std::string& message) {
    (void)std::fprintf(stderr, "%s: %s\n", kind, message.c_str());
}

template <class Call, class... Arguments>
void checked(Call call, Arguments... arguments) {
    edgecount_error error;
    if (const edgecount_status status = call(arguments..., &error); status != EDGECOUNT_OK) {
        throw Error(status, error.message);
    }
}

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

size_t resident_memory() {
    const File status(std::fopen("/proc/self/status", "r"));
    std::array<char, 256> line{};
    while (status && std::fgets(line.data(), line.size(), status.get()) != nullptr) {
        if (std::strncmp(line.data(), "VmRSS:", 6) == 0)
            return 1024 * std::strtoul(&line[6], nullptr, 10);
    }
    return 0;
}

// The bytes that are set aside for a frame or a picture.
size_t input_memory(const Arguments& arguments) {
    if (arguments.raw) return arguments.raw->bytes();
    return arguments.options.max_memory == 0 ? kLargestPicture : arguments.options.max_memory / 4;
}

Counter open_counter(const Arguments& arguments) {
    edgecount_options options = arguments.options;
    if (options.max_memory != 0) {
        const size_t spent = resident_memory() + input_memory(arguments);
        if (spent >= options.max_memory) {
            fail(EDGECOUNT_OUT_OF_MEMORY, "the program and its input alone take ", spent / kMiB + 1,
                 " MiB; raise --max-memory");
        }
        options.max_memory -= spent;
    }
    edgecount_counter* opened = nullptr;
    checked(edgecount_open, arguments.bundle, &options, &opened);
    Counter counter(opened, edgecount_close);
    const edgecount_info& info = *edgecount_describe(opened);
    for (size_t index = 0; index < info.warning_count; ++index)
        say("warning", info.warnings[index]);
    if (arguments.objects && info.finds_objects == 0) {
        fail(EDGECOUNT_BAD_BUNDLE, info.model,
             " finds no positions; drop --objects, or export it again");
    }
    return counter;
}

void count_frame(edgecount_counter* counter, const edgecount_frame& frame,
                 std::optional<uint64_t> number, const Records& records) {
    const double started = now();
    const edgecount_result* result = nullptr;
    checked(edgecount_count, counter, &frame, &result);
    records.print_count(frame, number, *result, now() - started);
    if (number) records.print_crossings(*result);
    for (size_t index = 0; number.value_or(0) == 0 && index < result->zone_count; ++index) {
        const edgecount_zone& zone = result->zones[index];
        if (zone.outside < 0.5) continue;
        say("warning", text(records.source, ": the zone ", zone.name, " lies ",
                            zone.outside < 1 ? "mostly " : "", "outside it"));
    }
}

void count_stream(edgecount_counter* counter, const RawFormat& raw, double rate,
                  const Records& records) {
    const bool piped = records.source == "-";
    const File file(piped ? nullptr : std::fopen(records.source.c_str(), "rb"));
    if (!piped && !file)
        fail(EDGECOUNT_INVALID_ARGUMENT, records.source, " cannot be opened; check its name");
    std::vector<uint8_t> pixels(raw.bytes());
    edgecount_frame frame{
        raw.format, raw.width, raw.height, {{pixels.data(), pixels.size(), 0}, {}, {}}, 0};
    const double started = now();
    uint64_t number = 0;
    size_t filled = 0;
    while (interrupted == 0) {
        filled = std::fread(pixels.data(), 1, pixels.size(), piped ? stdin : file.get());
        if (filled < pixels.size()) break;
        frame.time = rate > 0 ? static_cast<double>(number) / rate : now() - started;
        count_frame(counter, frame, number++, records);
    }
    const edgecount_result* result = nullptr;
    checked(edgecount_finish, counter, &result);
    records.print_crossings(*result);
    if (result->line_count > 0 && rate == 0 && !piped) {
        say("warning",
            "a file has no clock of its own, so the crossings may be wrong; give --source-fps");
    }
    if (interrupted != 0) return;
    if (filled > 0) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the input ended ", filled, " bytes into a frame of ",
             pixels.size(), "; check that --raw gives its format and size");
    }
    if (number == 0)
        fail(EDGECOUNT_INVALID_ARGUMENT,
             "the input ended before its first frame; check what feeds it");
}

Exit run(const Arguments& arguments) {
    const Counter counter = open_counter(arguments);
    Records records{*edgecount_describe(counter.get()), "", arguments.objects};
    if (arguments.self_test) {
        edgecount_error error;
        const edgecount_status status = edgecount_self_test(counter.get(), &error);
        records.print_self_test(status == EDGECOUNT_OK ? nullptr : error.message);
        if (status != EDGECOUNT_OK) throw Error(status, error.message);
    }
    Exit outcome = kDone;
    for (const std::string& input : arguments.inputs) {
        records.source = input;
        try {
            if (arguments.raw) {
                count_stream(counter.get(), *arguments.raw, arguments.rate, records);
            } else {
                const Picture picture =
                    read_picture(input, input_memory(arguments), records.info.scale);
                count_frame(counter.get(), picture.frame(), {}, records);
            }
        } catch (const Error& error) {  // one bad input does not stop the others
            records.print_error(error.what());
            say("error", error.what());
            outcome = kFailed;
        }
        if (interrupted != 0) return kInterrupted;
    }
    return outcome;
}

// A read that waits is broken off, so that the crossings which are still waiting get printed.
void stop_on_signals() {
    struct sigaction action {};
    action.sa_handler = [](int) { interrupted = 1; };
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

}  // namespace
}  // namespace edgecount

int main(int count, char** words) {
    using namespace edgecount;
    try {
        const Arguments arguments = parse_arguments({words + 1, words + count});
        if (arguments.help || arguments.version) {
            (void)std::fputs(arguments.help ? kHelp : text(edgecount_version(), "\n").c_str(),
                             stdout);
            return kDone;
        }
        // Only this keeps ONNX Runtime from starting its telemetry at all.
        setenv("ORT_DISABLE_TELEMETRY", "1", 0);
        // OpenVINO would keep 60 MiB of kernels for the sizes of past pictures.
        setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32", 0);
        stop_on_signals();
        return run(arguments);
    } catch (const UsageError& error) {
        say("error", error.what());
        return kUsage;
    } catch (const Error& error) {
        say("error", error.what());
        return error.status() == EDGECOUNT_SELF_TEST_FAILED ? kSelfTestFailed : kFailed;
    } catch (const std::exception& error) {
        say("error", error.what());
        return kFailed;
    }
}
