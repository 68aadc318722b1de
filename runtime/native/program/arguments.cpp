#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <map>

#include "system/error.hpp"

namespace edgecount {
namespace {

RawFormat raw_of(const std::string& value) {
    constexpr long longest_side = 16384;
    const std::map<std::string, int> formats{{"rgb", EDGECOUNT_RGB},   {"bgr", EDGECOUNT_BGR},
                                             {"grey", EDGECOUNT_GREY}, {"gray", EDGECOUNT_GREY},
                                             {"nv12", EDGECOUNT_NV12}, {"i420", EDGECOUNT_I420}};
    const std::string word = CLI::ignore_case(value);
    const size_t colon = word.find(':');
    const auto format = formats.find(word.substr(0, colon));
    char* rest = nullptr;
    const long width = std::strtol(word.c_str() + colon + 1, &rest, 10);
    const long height = *rest == 'x' ? std::strtol(rest + 1, &rest, 10) : 0;
    if (format == formats.end() || *rest != 0 || std::min(width, height) < 1 ||
        std::max(width, height) > longest_side) {
        throw UsageError(text("--raw cannot be '", value, "'; write it like nv12:1920x1080, with ",
                              "rgb, bgr, grey, nv12 or i420, and sides up to ", longest_side));
    }
    if (format->second >= EDGECOUNT_NV12 && (width % 2 != 0 || height % 2 != 0)) {
        throw UsageError(text("--raw cannot be '", value, "'; such frames have even sides"));
    }
    return {format->second, static_cast<int>(width), static_cast<int>(height)};
}

size_t bytes_of(const std::string& value) {
    char* rest = nullptr;
    double bytes = std::strtod(value.c_str(), &rest);
    const std::string unit = CLI::ignore_space(CLI::ignore_case(rest));
    for (const std::string prefix : {"", "k", "m", "g"}) {
        const bool named = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
        if (named && bytes >= 1 && bytes < 1e18) return static_cast<size_t>(bytes);
        bytes *= 1024;
    }
    throw UsageError(text("--max-memory cannot be '", value, "'; write it like 96M or 2G"));
}

// CLI::Range lets NaN through.
CLI::Validator between(double least, double most) {
    const auto fault = [=](const std::string& value) {
        const double number = std::strtod(value.c_str(), nullptr);
        const bool fits = number >= least && number <= most;
        return fits ? "" : text("takes a number from ", least, " to ", most, ", not '", value, "'");
    };
    return {fault, ""};
}

void add_counting_options(CLI::App& app, Arguments& to) {
    app.add_option("-m,--model", to.bundle, "The folder that edgecount export wrote")->required();
    app.add_option("--scale", to.options.scale,
                   "Resize by this first (default: found, or the bundle's)")
        ->check(between(1e-6, 1e6));
    app.add_option("--gsd", to.gsd, "Metres per pixel from above, for the scale and for speeds")
        ->check(between(1e-5, 1e3));
    app.add_option("--zones", to.zones, "GeoJSON zones and counting lines, in pixels");
    app.add_flag("--objects", to.objects, "List each object's position, class, score and size");
    app.add_option("--min-score", to.options.min_score, "Leave weaker objects out of that list")
        ->check(between(0, 1));
    app.add_flag("--self-test", to.self_test, "Count the bundle's own scenes first");
    app.add_flag("--json")->group("");  // as edgecount count takes it; there is no other output
}

void add_stream_options(CLI::App& app, Arguments& to) {
    app.add_option_function<std::string>(
        "--raw", [&](const std::string& value) { to.raw = raw_of(value); },
        "Each input is raw frames, as in nv12:1920x1080; also rgb, bgr, grey and i420");
    app.add_option("--source-fps", to.rate, "The raw frames' rate, which counting lines need")
        ->check(between(1e-6, 1000));
    app.add_option("--interval", to.interval, "Seconds in each flow record (default: 60)")
        ->check(between(0.1, 1e7));
    app.add_option("--hold", to.hold, "Seconds that a bay's change must last (default: 5)")
        ->check(between(0, 1e7));
    app.add_flag("--count-blind", to.count_blind, "Count black and blank frames too");
    app.add_flag("--every-frame", to.every_frame, "Count each frame whole, as --objects does too");
}

void add_backend_options(CLI::App& app, Arguments& to) {
    app.add_option("--backend", to.backend, "(default: the best that works)")
        ->check(CLI::IsMember({"tensorrt", "openvino", "onnxruntime"}));
    app.add_option("--precision", to.precision, "(default: the fastest that passed its gate)")
        ->check(CLI::IsMember({"int8", "fp16", "fp32"}));
    app.add_option("--threads", to.options.threads, "(default: one for each processor)")
        ->check(between(1, 1024));
    app.add_option("--tile", to.options.tile, "The tiles' side (default: what does the least work)")
        ->check(between(1, 1e6));
    app.add_option_function<std::string>(
        "--max-memory", [&](const std::string& value) { to.options.max_memory = bytes_of(value); },
        "The most for the whole process, as in 96M");
    app.add_option("--cache-dir", to.cache_dir, "Where compiled engines are kept");
}

}  // namespace

size_t RawFormat::bytes() const {
    const size_t pixels = static_cast<size_t>(width) * static_cast<size_t>(height);
    if (format == EDGECOUNT_GREY) return pixels;
    return format == EDGECOUNT_RGB || format == EDGECOUNT_BGR ? 3 * pixels : 3 * pixels / 2;
}

std::optional<Arguments> parse_arguments(int count, char** words) {
    Arguments arguments;
    std::vector<std::string>& inputs = arguments.inputs;
    CLI::App app("Count the objects in pictures or in raw frames, and print JSON Lines.",
                 "edgecount-native");
    app.footer(
        "Exit status: 0 done; 1 bad input or a failed run; 2 wrong usage; 3 the self-test "
        "failed; 130 interrupted.");
    app.set_version_flag("--version", edgecount_version());
    app.add_option("input", inputs, "JPEG, PNG, PPM or PGM; with --raw, - is standard input");
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    add_counting_options(app, arguments);
    add_stream_options(app, arguments);
    add_backend_options(app, arguments);
    try {
        app.parse(count, words);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        std::string cause = error.what();
        if (cause.rfind("--", 0) == 0 && cause.find(':') < cause.find(' ')) {
            cause.erase(cause.find(':'), 1);  // so that it reads as one sentence
        }
        throw UsageError(cause + "; see --help");
    }
    if (inputs.empty() && !arguments.self_test) {
        throw UsageError("there is nothing to count; give a picture, or raw frames with --raw");
    }
    if (!arguments.raw && std::find(inputs.begin(), inputs.end(), "-") != inputs.end()) {
        throw UsageError("- stands for raw frames on standard input; give --raw FORMAT:WxH too");
    }
    return arguments;
}

}  // namespace edgecount
