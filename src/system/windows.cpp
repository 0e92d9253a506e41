#include "system/system.hpp"

#include "common/utf8_paths.hpp"

#include <windows.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <shared_mutex>
#include <string>

#ifdef __MINGW32__
// Windows's shells leave *.gdshader to the program. With MSVC, setargv.obj expands it.
extern "C" {
int _dowildcard = -1;
}
#endif

namespace brume::system {
namespace {

namespace fs = std::filesystem;

std::shared_mutex writing; // Shared by the threads that have a temporary file.
std::atomic<std::atomic<bool>*> first_interrupt;
UINT console_code_page = 0; // The shell's, which it gets back.

std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

void restore_console() {
    SetConsoleOutputCP(console_code_page);
}

// It runs on a thread of its own. The process ends once it returns FALSE.
BOOL WINAPI on_interrupt(DWORD event) {
    std::atomic<bool>* flag = first_interrupt.exchange(nullptr);
    if (flag != nullptr && (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT)) {
        *flag = true;
        return TRUE;
    }
    writing.lock();
    restore_console();
    return FALSE;
}

fs::path local_folder(const char* name) {
    const char* folder = std::getenv("LOCALAPPDATA");
    return folder != nullptr && *folder != '\0' ? to_path(folder) / "brume" / name : fs::path();
}

bool write_all(HANDLE file, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto count = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1U << 30));
        DWORD written = 0;
        if (WriteFile(file, bytes.data(), count, &written, nullptr) == FALSE) {
            return false;
        }
        bytes.remove_prefix(written);
    }
    return true;
}

// So that the C runtime reads it back whole: backslashes are doubled only before a quote.
std::string as_argument(std::string_view text) {
    std::string word = "\"";
    std::size_t backslashes = 0;
    for (const char letter : text) {
        word.append(letter == '"' ? backslashes + 1 : 0, '\\').push_back(letter);
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return word.append(backslashes, '\\') + '"';
}

std::error_code spawn(const fs::path& program, std::wstring line, HANDLE& child, HANDLE& output) {
    static std::mutex one_at_a_time; // Or another thread's child could inherit this one's pipe.
    const std::scoped_lock lock(one_at_a_time);
    STARTUPINFOW start{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    if (CreatePipe(&output, &start.hStdOutput, nullptr, 1 << 20) == FALSE) {
        return last_error();
    }
    SetHandleInformation(start.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    const UINT mode =
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); // It inherits this.
    PROCESS_INFORMATION process{};
    std::error_code error;
    if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                       CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &start, &process) == FALSE) {
        error = last_error();
    }
    SetErrorMode(mode);
    CloseHandle(start.hStdOutput);
    CloseHandle(error ? output : process.hThread);
    child = process.hProcess;
    return error;
}

} // namespace

// utf8.manifest makes arguments, variables and paths UTF-8. It does not reach the console.
void prepare_process() {
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_console);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

void keep_freed_memory() {} // Its heap has no such setting.

bool has_terminal() {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != FALSE &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE;
}

void catch_first_interrupt(std::atomic<bool>& flag) {
    first_interrupt = &flag;
}

fs::path cache_folder() {
    return local_folder("cache");
}

fs::path state_folder() {
    return local_folder("state");
}

std::optional<FileId> file_id(const std::string& path) {
    HANDLE file = CreateFileW(to_path(path).c_str(), 0,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return std::nullopt;
    }
    BY_HANDLE_FILE_INFORMATION facts{};
    const bool is_known = GetFileInformationByHandle(file, &facts) != FALSE;
    CloseHandle(file);
    const FileId id{facts.dwVolumeSerialNumber,
                    std::uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow};
    return is_known ? std::optional(id) : std::nullopt;
}

std::error_code write_refusal(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return last_error();
    }
    // On a folder the mark means something else.
    const bool is_read_only = (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) ==
                              FILE_ATTRIBUTE_READONLY;
    return is_read_only ? std::make_error_code(std::errc::permission_denied) : std::error_code();
}

std::error_code replace_file(const fs::path& target, std::string_view bytes) {
    static std::atomic<unsigned> serial;
    const fs::path temporary =
        target.parent_path() / (".brume-" + std::to_string(GetCurrentProcessId()) + '-' +
                                std::to_string(serial++) + ".tmp");
    const std::shared_lock pause(writing);
    HANDLE file = CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    std::error_code unknown;
    const bool replaces = fs::is_regular_file(target, unknown);
    std::error_code error;
    // Only a replacement waits for the disk: a crash could otherwise lose both versions.
    if (!write_all(file, bytes) || (replaces && FlushFileBuffers(file) == FALSE)) {
        error = last_error();
    }
    CloseHandle(file);
    if (!error) {
        // ReplaceFile keeps the old file's permissions. Where it fails, it may have removed that
        // file already, so the move is tried after it.
        const bool is_replaced =
            replaces && ReplaceFileW(target.c_str(), temporary.c_str(), nullptr,
                                     REPLACEFILE_IGNORE_MERGE_ERRORS, nullptr, nullptr) != FALSE;
        if (is_replaced ||
            MoveFileExW(temporary.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != FALSE) {
            return {};
        }
        error = last_error();
    }
    DeleteFileW(temporary.c_str());
    return error;
}

fs::path program_beside_this(std::string_view name) {
    std::wstring self(32768, L'\0');
    self.resize(GetModuleFileNameW(nullptr, self.data(), static_cast<DWORD>(self.size())));
    return (fs::path(self).parent_path() / to_path(name)).concat(".exe");
}

Finished run(const fs::path& program, std::vector<std::string> arguments) {
    std::string line = as_argument(to_utf8(program.filename()));
    for (const std::string& argument : arguments) {
        line += ' ' + as_argument(argument);
    }
    HANDLE child = nullptr;
    HANDLE output = nullptr;
    Finished finished{spawn(program, to_path(line).native(), child, output)};
    if (finished.start_error) {
        return finished;
    }
    std::array<char, 1 << 16> block{};
    for (DWORD count = 0; ReadFile(output, block.data(), sizeof block, &count, nullptr) != FALSE;) {
        finished.output.append(block.data(), count);
    }
    CloseHandle(output);
    DWORD status = MAXDWORD;
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    finished.status = status < 256 ? static_cast<int>(status) : -1;
    return finished;
}

void write_output(std::string_view bytes) {
    write_all(GetStdHandle(STD_OUTPUT_HANDLE), bytes);
}

// A folder that is held open could not be written into, so a file beside it stands for it.
FolderLock::FolderLock(const fs::path& folder)
    : handle_(reinterpret_cast<std::intptr_t>(CreateFileW(fs::path(folder).concat(".lock").c_str(),
                                                          GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                                          FILE_FLAG_DELETE_ON_CLOSE, nullptr))) {}

FolderLock::~FolderLock() {
    if (is_held()) {
        CloseHandle(reinterpret_cast<HANDLE>(handle_));
    }
}

} // namespace brume::system
