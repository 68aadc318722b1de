#include "system/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "system/error.hpp"
#include "system/files.hpp"

namespace edgecount {
namespace {

constexpr int kAnswerDescriptor = 3;
constexpr int kMillisecondsBetweenLooks = 20;

class Child {
  public:
    explicit Child(std::vector<std::string>& command) {
        std::vector<char*> words(command.size() + 1);
        for (size_t index = 0; index < command.size(); ++index)
            words[index] = command[index].data();
        std::array<int, 2> ends{};
        const int failure = pipe2(ends.data(), O_CLOEXEC) == 0 ? spawn(words, ends) : errno;
        if (failure == 0) return;
        fail(EDGECOUNT_BACKEND_FAILED, command.front(), " cannot be started (",
             std::generic_category().message(failure), "); install it beside the library");
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        close(pipe_);
        if (!ended_) kill(id_, SIGKILL);
        while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    }

    // Waits a moment for more of its answer, and returns whether more may come.
    bool read_into(std::string& answer) {
        pollfd waiting{pipe_, POLLIN, 0};
        if (poll(&waiting, 1, kMillisecondsBetweenLooks) <= 0) return true;
        std::vector<char> piece(size_t{1} << 16U);
        const ssize_t size = read(pipe_, piece.data(), piece.size());
        if (size > 0) answer.append(piece.data(), static_cast<size_t>(size));
        ended_ = size == 0;
        return size > 0 || (size < 0 && errno == EINTR);
    }

    // Watched from here, since CUDA reserves far more addresses than a limit on them would allow.
    [[nodiscard]] size_t memory() const {
        const std::string status = read_file(text("/proc/", id_, "/status"), kMiB).value_or("");
        const std::string key = "RssAnon:";
        const size_t at = status.find(key);
        return at == std::string::npos ? 0 : 1024 * std::stoul(status.substr(at + key.size()));
    }

  private:
    int spawn(const std::vector<char*>& words, const std::array<int, 2>& ends) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], kAnswerDescriptor);
        for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
            posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
        }
        const int failure = posix_spawn(&id_, words[0], &actions, nullptr, words.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        pipe_ = ends[0];
        if (failure != 0) close(pipe_);
        return failure;
    }

    pid_t id_ = 0;
    int pipe_ = -1;
    bool ended_ = false;
};

}  // namespace

std::string beside_library(const char* name) {
    Dl_info library{};
    const bool found = dladdr(reinterpret_cast<void*>(&beside_library), &library) != 0;
    const std::string path = found ? library.dli_fname : "";
    return path.substr(0, path.rfind('/') + 1) + name;
}

std::string answer_of(std::vector<std::string> command, size_t most_bytes) {
    Child child(command);
    std::string answer;
    while (child.read_into(answer)) {
        if (child.memory() <= most_bytes) continue;
        fail(EDGECOUNT_OUT_OF_MEMORY, command.front(), " needs more than ", most_bytes / kMiB,
             " MiB; raise the memory budget, for the first start at least");
    }
    return answer;
}

void yield_to_parent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const File score(std::fopen("/proc/self/oom_score_adj", "we"));
    if (score) (void)std::fputs("1000", score.get());
}

bool answer_parent(const std::string& answer) {
    const File pipe(fdopen(kAnswerDescriptor, "w"));
    return pipe && std::fwrite(answer.data(), 1, answer.size(), pipe.get()) == answer.size();
}

}  // namespace edgecount
