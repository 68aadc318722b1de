#include "system/files.hpp"

// The plain SHA-256 calls, unlike their successors, start none of OpenSSL's process-wide state.
#define OPENSSL_API_COMPAT 0x10100000L
#include <openssl/sha.h>
#include <sys/stat.h>

#include <array>

namespace edgecount {
namespace {

// Hands each piece of the file to `take`. A pipe or a device might never end, so it is refused.
template <class Take>
bool read_pieces(const std::string& path, size_t most_bytes, Take take) {
    struct stat facts {};
    if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode) ||
        static_cast<uintmax_t>(facts.st_size) > most_bytes) {
        return false;
    }
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) return false;
    std::vector<char> piece(size_t{1} << 16U);
    while (const size_t size = std::fread(piece.data(), 1, piece.size(), file.get())) {
        take(piece.data(), size);
    }
    return std::ferror(file.get()) == 0;
}

class Digest {
  public:
    Digest() { SHA256_Init(&state_); }

    void add(const char* bytes, size_t size) { SHA256_Update(&state_, bytes, size); }

    std::string hex() {
        std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
        SHA256_Final(digest.data(), &state_);
        std::string digits;
        for (const unsigned byte : digest) {
            digits += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
        }
        return digits;
    }

  private:
    SHA256_CTX state_{};
};

}  // namespace

std::optional<std::string> read_file(const std::string& path, size_t most_bytes) {
    std::string content;
    const auto take = [&](const char* bytes, size_t size) { content.append(bytes, size); };
    if (!read_pieces(path, most_bytes, take)) return std::nullopt;
    return content;
}

std::optional<std::string> sha256_of_file(const std::string& path) {
    Digest digest;
    const auto take = [&](const char* bytes, size_t size) { digest.add(bytes, size); };
    if (!read_pieces(path, SIZE_MAX, take)) return std::nullopt;
    return digest.hex();
}

std::string sha256(const std::string& bytes) {
    Digest digest;
    digest.add(bytes.data(), bytes.size());
    return digest.hex();
}

}  // namespace edgecount
