// edgecount-native: counts pictures or raw frames through the library's C interface.
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "arguments.hpp"
#include "edgecount.h"
#include "pictures.hpp"
#include "records.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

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
    options.backend = arguments.backend.c_str();
    options.precision = arguments.precision.c_str();
    options.cache_dir = arguments.cache_dir.c_str();
    options.zones_file = arguments.zones ? arguments.zones->c_str() : nullptr;
    if (options.max_memory != 0) {
        const size_t spent = resident_memory() + input_memory(arguments);
        if (spent >= options.max_memory) {
            fail(EDGECOUNT_OUT_OF_MEMORY, "the program and its input alone take ", spent / kMiB + 1,
                 " MiB; raise --max-memory");
        }
        options.max_memory -= spent;
    }
    edgecount_counter* opened = nullptr;
    checked(edgecount_open, arguments.bundle.c_str(), &options, &opened);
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

const edgecount_result& finish(edgecount_counter* counter) {
    const edgecount_result* result = nullptr;
    checked(edgecount_finish, counter, &result);
    return *result;
}

// Pictures have no bearing on each other. Nor can a change be timed without a rate, since the time
// at which a recording is read says nothing of when it was filmed.
void set_up_stream(edgecount_counter* counter, const Arguments& arguments) {
    const bool timed = arguments.rate > 0;
    if (arguments.raw && !timed && finish(counter).line_count > 0) {
        throw UsageError("counting lines need the frames' rate; give --source-fps");
    }
    edgecount_stream_options options{arguments.interval,
                                     timed ? 0.0 : -1.0,
                                     timed ? -1.0 : 0.0,
                                     arguments.count_blind || !arguments.raw ? 1 : 0,
                                     arguments.every_frame || arguments.objects ? 1 : 0,
                                     arguments.gsd};
    if (arguments.hold) options.hold = *arguments.hold > 0 ? *arguments.hold : -1;
    checked(edgecount_set_stream_options, counter, &options);
}

// Returns whether it was taken, and not skipped.
bool count_frame(edgecount_counter* counter, const edgecount_frame& frame,
                 std::optional<uint64_t> number, Records& records) {
    const double started = now();
    const edgecount_result* result = nullptr;
    checked(number ? edgecount_watch : edgecount_count, counter, &frame, &result);
    if (result->skipped != 0) return false;
    if (result->gap == nullptr) {
        records.print_count(frame, number, *result, now() - started);
    } else {
        records.print_gap(frame, number.value_or(0), *result);
    }
    if (number) records.print_flow(*result, frame);
    for (size_t index = 0; number.value_or(0) == 0 && index < result->zone_count; ++index) {
        const edgecount_zone& zone = result->zones[index];
        if (zone.outside < 0.5) continue;
        say("warning", text(records.source, ": the zone ", zone.name, " lies ",
                            zone.outside < 1 ? "mostly " : "", "outside it"));
    }
    return true;
}

void count_picture(edgecount_counter* counter, const Arguments& arguments, Records& records) {
    const double scale = arguments.gsd > 0 ? 1 : records.info.scale;
    const Picture picture = read_picture(records.source, input_memory(arguments), scale);
    finish(counter);
    count_frame(counter, picture.frame(), {}, records);
}

void count_frames(edgecount_counter* counter, std::FILE* file, double rate, edgecount_frame& frame,
                  std::vector<uint8_t>& pixels, Records& records) {
    const double started = now();
    uint64_t number = 0;
    size_t filled = 0;
    bool taken = true;
    while (interrupted == 0) {
        filled = std::fread(pixels.data(), 1, pixels.size(), file);
        if (filled < pixels.size()) break;
        frame.time = rate > 0 ? static_cast<double>(number) / rate : now() - started;
        taken = count_frame(counter, frame, number++, records);
    }
    // For what has happened since the last one that was taken.
    if (!taken && (filled == 0 || filled == pixels.size()))
        count_frame(counter, frame, number - 1, records);
    if (interrupted != 0) return;
    if (filled > 0) {
        fail(EDGECOUNT_INVALID_ARGUMENT, "the input ended ", filled, " bytes into a frame of ",
             pixels.size(), "; check that --raw gives its format and size");
    }
    if (number == 0) {
        fail(EDGECOUNT_INVALID_ARGUMENT,
             "the input ended before its first frame; check what feeds it");
    }
}

void count_stream(edgecount_counter* counter, const RawFormat& raw, double rate, Records& records) {
    const bool piped = records.source == "-";
    const File file(piped ? nullptr : std::fopen(records.source.c_str(), "rb"));
    if (!piped && !file) {
        fail(EDGECOUNT_INVALID_ARGUMENT, records.source, " cannot be opened; check its name");
    }
    std::vector<uint8_t> pixels(raw.bytes());
    edgecount_frame frame{
        raw.format, raw.width, raw.height, {{pixels.data(), pixels.size(), 0}, {}, {}}, 0};
    try {
        count_frames(counter, piped ? stdin : file.get(), rate, frame, pixels, records);
    } catch (const Error&) {
        records.print_flow(finish(counter), frame);  // what was counted is not lost
        throw;
    }
    records.print_flow(finish(counter), frame);
}

Exit run(const Arguments& arguments) {
    const Counter counter = open_counter(arguments);
    set_up_stream(counter.get(), arguments);
    Records records{*edgecount_describe(counter.get()),
                    "",
                    arguments.objects,
                    !arguments.objects && !arguments.every_frame,
                    arguments.rate > 0,
                    {},
                    ""};
    if (arguments.self_test) {
        edgecount_error error;
        const edgecount_status status = edgecount_self_test(counter.get(), &error);
        records.print_self_test(status == EDGECOUNT_OK ? nullptr : error.message);
        if (status != EDGECOUNT_OK) throw Error(status, error.message);
    }
    Exit outcome = kDone;
    for (const std::string& input : arguments.inputs) {
        records.source = input;
        records.moments.clear();
        records.run.clear();
        try {
            if (arguments.raw) {
                count_stream(counter.get(), *arguments.raw, arguments.rate, records);
            } else {
                count_picture(counter.get(), arguments, records);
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
    // Under nohup a hang-up stays ignored.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

}  // namespace
}  // namespace edgecount

int main(int count, char** words) {
    using namespace edgecount;
    try {
        const std::optional<Arguments> arguments = parse_arguments(count, words);
        if (!arguments) return kDone;
        stop_on_signals();
        return run(*arguments);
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
