#include "backends/tensor_rt/plans.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/error.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace edgecount::tensor_rt {
namespace {

constexpr size_t kDigestLength = 64;

// Half of the budget, since left alone it is all of a Jetson's memory. It is no part of a
// plan's key, so one that was built under a larger budget serves a smaller one.
size_t workspace_of(const EngineSpec& spec) { return spec.max_memory / 2; }

// As the builder takes them, as in "image", "1 32 32 3" and "1 1088 1920 3".
std::vector<std::string> words_for(const std::vector<Range>& ranges) {
    std::vector<std::string> words;
    for (const Range& range : ranges) {
        words.push_back(range.input);
        for (const std::vector<int>* shape : {&range.least, &range.most}) {
            words.emplace_back();
            for (const int side : *shape) words.back() += text(side, " ");
        }
    }
    return words;
}

// A plan follows its own digest, since TensorRT trusts a plan and may crash on a bad one.
std::string plan_in(const std::string& content) {
    std::string plan = content.substr(std::min(kDigestLength, content.size()));
    return content.substr(0, kDigestLength) == sha256(plan) ? plan : "";
}

// A file that is moved into place once it is whole. It is made first, so no build is done in vain.
class PlanWriter {
  public:
    explicit PlanWriter(const std::string& path)
        : path_(path),
          scratch_(path + ".XXXXXX"),
          descriptor_(mkostemp(scratch_.data(), O_CLOEXEC)) {
        if (descriptor_ < 0) refuse();
    }
    PlanWriter(const PlanWriter&) = delete;
    PlanWriter& operator=(const PlanWriter&) = delete;
    ~PlanWriter() {
        close(descriptor_);
        unlink(scratch_.c_str());
    }

    void keep(const std::string& content) const {
        // One user may build it beforehand for another, such as a service's.
        if (fchmod(descriptor_, S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH) != 0 ||
            write(descriptor_, content.data(), content.size()) !=
                static_cast<ssize_t>(content.size()) ||
            std::rename(scratch_.c_str(), path_.c_str()) != 0) {
            refuse();
        }
    }

  private:
    [[noreturn]] void refuse() const {
        fail(EDGECOUNT_BACKEND_FAILED, "the TensorRT engine cannot be written to ", path_,
             "; give a cache folder that exists and has room");
    }

    std::string path_, scratch_;
    int descriptor_;
};

}  // namespace

PlanCache::PlanCache(const EngineSpec& spec, const Recipe& recipe, const std::string& platform)
    : spec_(spec), recipe_(recipe) {
    if (spec.cache_dir.empty()) return;
    std::string key = text(recipe.sha256, " ", platform);
    for (const std::string& word : words_for(recipe.ranges)) key += text(" ", word);
    path_ =
        text(spec.cache_dir, "/native-", recipe.precision, "-", sha256(key).substr(0, 16), ".plan");
}

std::string PlanCache::stored() const {
    utimensat(AT_FDCWD, path_.c_str(), nullptr, 0);  // so that those in use are the last to go
    return plan_in(read_file(path_, 2048 * kMiB).value_or(""));
}

std::string PlanCache::build() const {
    std::optional<PlanWriter> writer;
    if (!path_.empty()) writer.emplace(path_);
    std::vector<std::string> command = words_for(recipe_.ranges);
    command.insert(command.begin(), {beside_library("edgecount-tensorrt-builder"), recipe_.file,
                                     recipe_.precision, text(workspace_of(spec_))});
    const std::string answer = answer_of(command, spec_.build_memory);
    std::string plan = plan_in(answer);
    if (plan.empty()) {
        const bool explained = !answer.empty() && answer.size() < sizeof(edgecount_error);
        fail(
            EDGECOUNT_BACKEND_FAILED,
            explained ? answer : "TensorRT's builder was stopped; free some memory, and try again");
    }
    if (writer) {
        writer->keep(answer);
        trim_cache(spec_.cache_dir, "native-");
    }
    return plan;
}

}  // namespace edgecount::tensor_rt
