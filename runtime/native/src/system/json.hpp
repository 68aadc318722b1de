// JSON, for the few files that read it: the header is slow to compile.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

namespace edgecount {

using Json = nlohmann::ordered_json;  // the order of a variant's files has a meaning

// What is wrong with a part of a document. Its reader adds the file's name.
using Fault = std::invalid_argument;

// Copying or printing a value recurses, so a deep one is refused first. The parser's own hook for
// that would take quadratic time on a long list of zones.
inline Json parse_json(const std::string& content) {
    int depth = 0;
    bool quoted = false;
    for (size_t at = 0; at < content.size(); ++at) {
        const char letter = content[at];
        if (letter == 0) break;  // no text, such as a mask: the parser stops there, and says so
        if (letter == '\\') ++at;
        if (letter == '"') quoted = !quoted;
        if (!quoted && (letter == ']' || letter == '}')) --depth;
        if (!quoted && (letter == '[' || letter == '{') && ++depth > 32) {
            throw Fault("it is nested too deeply");
        }
    }
    return Json::parse(content);
}

inline std::string lower(std::string word) {
    for (char& letter : word) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return word;
}

// A name that the C interface can hand over whole.
inline std::string checked_name(std::string name) {
    if (name.find('\0') != std::string::npos) throw Fault("a name holds a NUL; take that out");
    return name;
}

// The message without the library's own code for it, or the file's bytes, which may be no text.
inline std::string reason(const Json::exception& error) {
    const std::string whole = error.what();
    const std::string message = whole.substr(0, whole.find("; last read"));
    return message.substr(message.find(' ') + 1, 120);
}

}  // namespace edgecount
