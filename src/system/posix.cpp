#include "system/system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <string>
#include <utility>

#ifdef __APPLE__
extern char** environ;
#endif

namespace brume::system {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

fs::path xdg_folder(const char* variable, const char* from_home) {
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/') {
        return fs::path(folder) / "brume";
    }
    const char* home = std::getenv("HOME");
    return home != nullptr && *home != '\0' ? fs::path(home) / from_home / "brume" : fs::path();
}

// Puts off Ctrl-C and its kin.
class SignalPause {
public:
    SignalPause() {
        sigset_t paused;
        sigemptyset(&paused);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            sigaddset(&paused, signal);
        }
        pthread_sigmask(SIG_BLOCK, &paused, &before_);
    }
    SignalPause(const SignalPause&) = delete;
    SignalPause& operator=(const SignalPause&) = delete;
    ~SignalPause() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

bool write_all(int file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(written);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// Returns an errno, or 0. `output` is then the end of a pipe to read.
int spawn(char* const* words, pid_t& child, int& output) {
    static std::mutex one_at_a_time; // Or another thread's child could inherit this one's pipe.
    const std::scoped_lock lock(one_at_a_time);
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) {
        return errno;
    }
    output = ends[0];
    ::fcntl(output, F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(&child, words[0], &files, &settings, words, environ);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    ::close(ends[1]);
    if (error != 0) {
        ::close(output);
    }
    return error;
}

} // namespace

void prepare_process() {
    std::signal(SIGXFSZ, SIG_IGN); // A limit on file size is then a failed write, with a message.
}

void keep_freed_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
#endif
}

bool has_terminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

void catch_first_interrupt(std::atomic<bool>& flag) {
    static std::atomic<bool>* interrupted = nullptr;
    interrupted = &flag;
    struct sigaction action{};
    action.sa_handler = [](int) { *interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

fs::path cache_folder() {
    return xdg_folder("XDG_CACHE_HOME", ".cache");
}

fs::path state_folder() {
    return xdg_folder("XDG_STATE_HOME", ".local/state");
}

std::optional<FileId> file_id(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
        return std::nullopt;
    }
    return FileId{static_cast<std::uint64_t>(status.st_dev), status.st_ino};
}

std::error_code write_refusal(const fs::path& path) {
    std::error_code unknown;
    const int needs = fs::is_directory(path, unknown) ? W_OK | X_OK : W_OK;
    return ::access(path.c_str(), needs) == 0 ? std::error_code() : last_error();
}

std::error_code replace_file(const fs::path& target, std::string_view bytes) {
    static std::atomic<unsigned> serial;
    const fs::path temporary = target.parent_path() / (".brume-" + std::to_string(::getpid()) +
                                                       '-' + std::to_string(serial++) + ".tmp");
    const SignalPause pause;
    const int file = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return last_error();
    }
    struct stat old{};
    const bool replaces = ::stat(target.c_str(), &old) == 0;
    if (replaces) {
        ::fchmod(file, old.st_mode & 0777U); // Some file systems have no permissions.
    }
    std::error_code error;
    // Only a replacement waits for the disk: a crash could otherwise lose both versions.
    if (!write_all(file, bytes) || (replaces && ::fsync(file) != 0) ||
        ::rename(temporary.c_str(), target.c_str()) != 0) {
        error = last_error();
        ::unlink(temporary.c_str());
    }
    ::close(file);
    return error;
}

fs::path program_beside_this(std::string_view name) {
    std::error_code unknown;
#ifdef __APPLE__
    std::array<char, 4096> self{};
    std::uint32_t size = self.size();
    _NSGetExecutablePath(self.data(), &size);
    return fs::canonical(self.data(), unknown).parent_path() / name;
#else
    return fs::read_symlink("/proc/self/exe", unknown).parent_path() / name;
#endif
}

Finished run(const fs::path& program, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), program.string());
    std::vector<char*> words;
    for (std::string& argument : arguments) {
        words.push_back(argument.data());
    }
    words.push_back(nullptr);
    pid_t child = 0;
    int output = -1;
    Finished finished{{spawn(words.data(), child, output), std::generic_category()}};
    if (finished.start_error) {
        return finished;
    }
    std::array<char, 1 << 16> block{};
    for (ssize_t count = 0; (count = ::read(output, block.data(), block.size())) != 0;) {
        if (count > 0) {
            finished.output.append(block.data(), count);
        } else if (errno != EINTR) {
            break;
        }
    }
    ::close(output);
    int status = -1;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return finished;
}

void write_output(std::string_view bytes) {
    write_all(STDOUT_FILENO, bytes);
}

FolderLock::FolderLock(const fs::path& folder)
    : handle_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (is_held() && ::flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) != 0) {
        ::close(static_cast<int>(std::exchange(handle_, -1)));
    }
}

FolderLock::~FolderLock() {
    if (is_held()) {
        ::close(static_cast<int>(handle_));
    }
}

} // namespace brume::system
