// Work that is done in another process, so that its memory is bounded and comes back.
#pragma once

#include <string>
#include <vector>

namespace edgecount {

// The path of a program that is installed in this library's folder.
std::string beside_library(const char* name);

// Runs a program, and returns what it writes to its descriptor 3. Its other output is dropped.
// Throws if it cannot start, or holds more than `most_bytes` that no file backs.
std::string answer_of(std::vector<std::string> command, size_t most_bytes);

// For that program. It ends with its parent, and is the first to go if the system runs short.
void yield_to_parent();
bool answer_parent(const std::string& answer);

}  // namespace edgecount
