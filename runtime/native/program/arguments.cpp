#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "../src/error.hpp"

namespace edgecount {

const char* const kHelp = R"(Usage: edgecount-native INPUT... -m BUNDLE [OPTIONS]

Count the objects in pictures (JPEG, PNG, PPM or PGM) or in raw frames, and print JSON Lines.

  -m, --model BUNDLE    the folder that edgecount export wrote
  --raw FORMAT:WxH      INPUT is a file of raw frames, or - for standard input;
                        FORMAT is rgb, bgr, grey, nv12 or i420
  --source-fps FPS      the raw frames' rate; without it, a frame's time is when it is read
  --scale F             resize by this factor first (default: the bundle's)
  --zones FILE          GeoJSON zones and counting lines, in pixels
  --objects             list each object's position, class, score and size
  --min-score S         leave weaker objects out of that list
  --backend NAME        tensorrt, openvino or onnxruntime (default: the best that works)
  --precision NAME      int8, fp16 or fp32 (default: the fastest that passed its gate)
  --threads N           (default: one for each processor)
  --tile PX             the tiles' side (default: what does the least work)
  --max-memory SIZE     the most for the whole process, as in 96M
  --cache-dir FOLDER    where compiled engines are kept
  --self-test           count the bundle's own scenes first; INPUT may then be left out
  --version, --help

Exit status: 0 done; 1 bad input or a failed run; 2 wrong usage; 3 the self-test failed.
)";

namespace {

[[noreturn]] void refuse_value(const std::string& flag, const std::string& value,
                               const char* remedy) {
    throw UsageError(text(flag, " cannot be '", value, "'; ", remedy));
}

double positive(const std::string& flag, const char* value) {
    char* rest = nullptr;
    const double number = std::strtod(value, &rest);
    if (*rest != 0 || !std::isfinite(number) || number <= 0) {
        refuse_value(flag, value, "give a number above zero");
    }
    return number;
}

double fraction(const std::string& flag, const char* value) {
    char* rest = nullptr;
    const double number = std::strtod(value, &rest);
    if (rest == value || *rest != 0 || !(number >= 0 && number <= 1)) {
        refuse_value(flag, value, "give a number from 0 to 1");
    }
    return number;
}

const char* one_of(const std::string& flag, const char* value,
                   std::initializer_list<const char*> choices) {
    std::string listed;
    for (const char* choice : choices) {
        if (std::strcmp(value, choice) == 0) return choice;
        listed += text(listed.empty() ? "choose from: " : ", ", choice);
    }
    refuse_value(flag, value, listed.c_str());
}

int whole(const std::string& flag, const char* value) {
    char* rest = nullptr;
    const long number = std::strtol(value, &rest, 10);
    if (*rest != 0 || number < 1 || number > 1'000'000) {
        refuse_value(flag, value, "give a whole number above zero");
    }
    return static_cast<int>(number);
}

std::string lower(std::string word) {
    for (char& letter : word)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return word;
}

size_t size_of(const std::string& flag, const char* value) {
    char* rest = nullptr;
    double bytes = std::strtod(value, &rest);
    const std::string unit = lower(rest + std::strspn(rest, " "));
    for (const std::string prefix : {"", "k", "m", "g"}) {
        const bool named = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
        if (named && bytes >= 1 && bytes < 1e18) return static_cast<size_t>(bytes);
        bytes *= 1024;
    }
    refuse_value(flag, value, "write it like 96M or 2G");
}

RawFormat raw_of(const std::string& flag, const char* value) {
    constexpr long longest_side = 16384;
    constexpr std::array<const char*, 5> names{"rgb", "bgr", "grey", "nv12", "i420"};
    const std::string word = lower(value);
    const size_t colon = word.find(':');
    const std::string name = word.substr(0, colon) == "gray" ? "grey" : word.substr(0, colon);
    size_t format = 0;
    while (format < names.size() && name != names[format]) ++format;
    char* rest = nullptr;
    const long width = std::strtol(word.c_str() + colon + 1, &rest, 10);
    const long height = *rest == 'x' ? std::strtol(rest + 1, &rest, 10) : 0;
    if (format == names.size() || *rest != 0 || std::min(width, height) < 1 ||
        std::max(width, height) > longest_side) {
        refuse_value(
            flag, value,
            "write it like nv12:1920x1080, with rgb, bgr, grey, nv12 or i420, and sides up to "
            "16384");
    }
    if (format >= EDGECOUNT_NV12 && (width % 2 != 0 || height % 2 != 0)) {
        refuse_value(flag, value, "such frames have even sides");
    }
    return {static_cast<int>(format), static_cast<int>(width), static_cast<int>(height)};
}

// `value` gives the flag's value, for one that has any.
template <class Value>
void set(Arguments& arguments, const std::string& flag, Value value) {
    edgecount_options& options = arguments.options;
    if (flag == "-m" || flag == "--model") {
        arguments.bundle = value();
    } else if (flag == "--raw") {
        arguments.raw = raw_of(flag, value());
    } else if (flag == "--source-fps") {
        arguments.rate = positive(flag, value());
    } else if (flag == "--scale") {
        options.scale = positive(flag, value());
    } else if (flag == "--zones") {
        options.zones_file = value();
    } else if (flag == "--min-score") {
        options.min_score = fraction(flag, value());
    } else if (flag == "--backend") {
        options.backend = one_of(flag, value(), {"tensorrt", "openvino", "onnxruntime"});
    } else if (flag == "--precision") {
        options.precision = one_of(flag, value(), {"int8", "fp16", "fp32"});
    } else if (flag == "--threads") {
        options.threads = whole(flag, value());
    } else if (flag == "--tile") {
        options.tile = whole(flag, value());
    } else if (flag == "--max-memory") {
        options.max_memory = size_of(flag, value());
    } else if (flag == "--cache-dir") {
        options.cache_dir = value();
    } else if (flag == "--objects") {
        arguments.objects = true;
    } else if (flag == "--self-test") {
        arguments.self_test = true;
    } else if (flag == "-h" || flag == "--help") {
        arguments.help = true;
    } else if (flag == "--version") {
        arguments.version = true;
    } else if (flag != "--json") {  // as edgecount count takes it; there is no other output here
        throw UsageError(text("there is no option ", flag, "; see --help"));
    }
}

}  // namespace

size_t RawFormat::bytes() const {
    const size_t pixels = static_cast<size_t>(width) * static_cast<size_t>(height);
    if (format == EDGECOUNT_GREY) return pixels;
    return format == EDGECOUNT_RGB || format == EDGECOUNT_BGR ? 3 * pixels : 3 * pixels / 2;
}

Arguments parse_arguments(const std::vector<const char*>& words) {
    Arguments arguments;
    for (size_t index = 0; index < words.size(); ++index) {
        const std::string word = words[index];
        if (word.size() < 2 || word[0] != '-') {
            arguments.inputs.push_back(word);
            continue;
        }
        const size_t equals = word.find('=');
        set(arguments, word.substr(0, equals), [&] {
            if (equals != std::string::npos) return words[index] + equals + 1;
            if (++index == words.size()) throw UsageError(text(word, " needs a value; see --help"));
            return words[index];
        });
    }
    if (arguments.help || arguments.version) return arguments;
    if (arguments.bundle == nullptr)
        throw UsageError("there is no model; give -m BUNDLE, or see --help");
    if (arguments.inputs.empty() && !arguments.self_test) {
        throw UsageError("there is nothing to count; give a picture, or raw frames with --raw");
    }
    const std::vector<std::string>& inputs = arguments.inputs;
    if (!arguments.raw && std::find(inputs.begin(), inputs.end(), "-") != inputs.end()) {
        throw UsageError("- stands for raw frames on standard input; give --raw FORMAT:WxH too");
    }
    return arguments;
}

}  // namespace edgecount
