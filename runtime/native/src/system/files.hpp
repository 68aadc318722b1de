// Reading files, and their digests.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace edgecount {

constexpr size_t kMiB = size_t{1} << 20U;

struct FileCloser {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// Each gives nothing unless `path` is a regular file that can be read.
std::optional<std::string> read_file(const std::string& path, size_t most_bytes);
std::optional<std::string> sha256_of_file(const std::string& path);

std::string sha256(const std::string& bytes);

}  // namespace edgecount
