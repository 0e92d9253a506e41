#include "scene/base/files.hpp"

#include "common/project_paths.hpp"
#include "scene/base/error.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

namespace brume::scene {
namespace {

namespace fs = std::filesystem;
using Status = struct stat;

[[noreturn]] void fail_from_errno(const std::string& path, std::string_view action) {
    const std::string cause = std::generic_category().message(errno);
    throw Error({path}, fmt::format("cannot {} the file: {}", action, cause));
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

// Puts off Ctrl-C and its kin, so that they cannot strand a temporary file.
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

void require_regular(const std::string& path, const Status& status) {
    if (S_ISDIR(status.st_mode)) {
        throw Error({path}, "this is a folder, not a file");
    }
    if (!S_ISREG(status.st_mode)) {
        throw Error({path}, "this is a pipe, socket or device, not a regular file");
    }
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(written);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// Looking first keeps a device from being opened at all.
std::size_t regular_file_size(const std::string& path) {
    Status status{};
    if (::stat(path.c_str(), &status) != 0) {
        fail_from_errno(path, "read");
    }
    require_regular(path, status);
    return static_cast<std::size_t>(status.st_size);
}

} // namespace

std::string read_file_start(const std::string& path, std::size_t count) {
    std::string bytes(std::min(regular_file_size(path), count), '\0');
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (file.number() < 0) {
        fail_from_errno(path, "read");
    }
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const ssize_t got = ::read(file.number(), &bytes[filled], bytes.size() - filled);
        if (got > 0) {
            filled += got;
        } else if (got == 0) {
            break;
        } else if (errno != EINTR) {
            fail_from_errno(path, "read");
        }
    }
    bytes.resize(filled);
    return bytes;
}

std::string read_file(const std::string& path, std::size_t max_bytes) {
    const std::size_t size = regular_file_size(path);
    if (size > max_bytes) {
        throw Error({path}, fmt::format("the file is larger than the limit of {} MiB ({} bytes)",
                                        max_bytes >> 20, size));
    }
    return read_file_start(path, size);
}

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
    return as_text(read_file(path, max_bytes), path);
}

std::string as_text(std::string bytes, const std::string& path) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        throw Error({path, 1}, "the file is UTF-16; save it as UTF-8");
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) {
        bytes.erase(0, 3);
    }
    if (bytes.find('\n') == std::string::npos) {
        std::ranges::replace(bytes, '\r', '\n');
    }
    return bytes;
}

std::uint32_t line_past_count(std::string_view text, std::string_view start, std::size_t most) {
    std::size_t count = 0;
    for (std::uint32_t line = 1; !text.empty(); ++line) {
        if (text.starts_with(start) && ++count > most) {
            return line;
        }
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    }
    return 0;
}

void check_writable(const std::string& path) {
    const fs::path target = resolved(path);
    Status status{};
    if (::stat(target.c_str(), &status) == 0) {
        require_regular(path, status);
        if (::access(target.c_str(), W_OK) != 0) {
            fail_from_errno(path, "write");
        }
    }
    if (::access((target.parent_path() / ".").c_str(), W_OK | X_OK) != 0) {
        if (errno == ENOENT) {
            throw Error({path}, "cannot write the file: its folder does not exist");
        }
        fail_from_errno(path, "write");
    }
}

void write_file(const std::string& path, std::string_view bytes) {
    static std::atomic<unsigned> serial;
    check_writable(path);
    const fs::path target = resolved(path);
    const fs::path temporary =
        target.parent_path() / fmt::format(".brume-{}-{}.tmp", ::getpid(), serial++);

    const SignalPause pause;
    const Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.number() < 0) {
        fail_from_errno(path, "write");
    }
    Status old{};
    const bool replaces = ::stat(target.c_str(), &old) == 0;
    if (replaces) {
        ::fchmod(file.number(), old.st_mode & 0777U); // Some file systems have no permissions.
    }
    // Only a replacement waits for the disk: a crash could otherwise lose both versions.
    if (!write_all(file.number(), bytes) || (replaces && ::fsync(file.number()) != 0) ||
        ::rename(temporary.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        ::unlink(temporary.c_str());
        errno = cause;
        fail_from_errno(path, "write");
    }
}

bool name_is_taken(const std::string& path) {
    Status status{};
    return ::lstat(path.c_str(), &status) == 0;
}

std::string file_ending(std::string_view path) {
    std::string ending = fs::path(path).extension().string();
    for (char& letter : ending) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return ending;
}

std::string path_beside(const std::string& file, std::string_view path) {
    return (fs::path(file).parent_path() / path).string();
}

std::string real_path(const std::string& path) {
    return resolved(path).string();
}

} // namespace brume::scene
