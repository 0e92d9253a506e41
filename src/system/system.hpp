// All that the command asks of the operating system beyond standard C++. posix.cpp and windows.cpp
// each give the whole of it. The two libraries use none of this.
#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace brume::system {

// Call it first in main.
void prepare_process();

// By default each large block would go back to the system, and be faulted in again page by page.
void keep_freed_memory();

// Whether standard error is a terminal that obeys escape codes.
bool has_terminal();

// The first Ctrl-C or request to end only sets `flag`. A second ends the process.
void catch_first_interrupt(std::atomic<bool>& flag);

// The user's folders for files that can be made again, and for those that cannot. Empty if the
// user has none.
std::filesystem::path cache_folder();
std::filesystem::path state_folder();

// The same for all names of one file or folder, hard links included.
struct FileId {
    std::uint64_t device = 0;
    std::uint64_t number = 0;

    auto operator<=>(const FileId&) const = default;
};

std::optional<FileId> file_id(const std::string& path);

// What forbids writing to a file or into a folder, as far as can be told without trying.
std::error_code write_refusal(const std::filesystem::path& path);

// Writes a temporary file beside `target`, and renames it. An existing file keeps its permissions.
// Neither a failure nor Ctrl-C leaves the temporary file behind.
std::error_code replace_file(const std::filesystem::path& target, std::string_view bytes);

// `name` has no ending.
std::filesystem::path program_beside_this(std::string_view name);

struct Finished {
    std::error_code start_error;
    int status = -1; // Also for one that crashed.
    std::string output;
};

// Waits for it. No shell sees the arguments, Ctrl-C does not reach it, and its standard error is
// lost.
Finished run(const std::filesystem::path& program, std::vector<std::string> arguments);

// To standard output, with no change to line ends.
void write_output(std::string_view bytes);

// One process at a time holds it, and loses it however that process ends.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    [[nodiscard]] bool is_held() const { return handle_ != -1; }

private:
    std::intptr_t handle_;
};

} // namespace brume::system
