#include "scene/base/files.hpp"

#include "common/project_paths.hpp"
#include "common/utf8_paths.hpp"
#include "scene/base/error.hpp"
#include "system/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <ranges>

namespace brume::scene {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot(std::string_view action, const std::string& path, std::error_code cause) {
    throw Error({path}, fmt::format("cannot {} the file: {}", action, cause.message()));
}

void require_regular(const std::string& path, fs::file_status status) {
    if (fs::is_directory(status)) {
        throw Error({path}, "this is a folder, not a file");
    }
    if (!fs::is_regular_file(status)) {
        throw Error({path}, "this is a pipe, socket or device, not a regular file");
    }
}

} // namespace

// Looking first keeps a device from being opened at all.
std::size_t regular_file_size(const std::string& path) {
    std::error_code error;
    const fs::file_status status = fs::status(to_path(path), error);
    if (error) {
        cannot("read", path, error);
    }
    require_regular(path, status);
    const std::uintmax_t size = fs::file_size(to_path(path), error);
    if (error) {
        cannot("read", path, error);
    }
    return size;
}

std::string read_file_start(const std::string& path, std::size_t count) {
    std::string bytes(std::min(regular_file_size(path), count), '\0');
    std::ifstream file(to_path(path), std::ios::binary);
    if (!file || file.read(bytes.data(), std::ssize(bytes)).bad()) {
        cannot("read", path, {errno, std::generic_category()});
    }
    bytes.resize(file.gcount());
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
    const fs::path target = resolved(to_path(path));
    std::error_code error;
    if (const fs::file_status status = fs::status(target, error); fs::exists(status)) {
        require_regular(path, status);
        if (const std::error_code refusal = system::write_refusal(target)) {
            cannot("write", path, refusal);
        }
    }
    const fs::path folder = target.parent_path() / ".";
    if (!fs::exists(folder, error) && !error) {
        throw Error({path}, "cannot write the file: its folder does not exist");
    }
    if (const std::error_code refusal = system::write_refusal(folder)) {
        cannot("write", path, refusal);
    }
}

void write_file(const std::string& path, std::string_view bytes) {
    check_writable(path);
    if (const std::error_code error = system::replace_file(resolved(to_path(path)), bytes)) {
        cannot("write", path, error);
    }
}

void write_files(const NamedFiles& files, std::span<const std::string> inputs, Existing existing) {
    // The last comes first here, as it is the one that the user named.
    for (const auto& [name, bytes] : files | std::views::reverse) {
        check_writable(name);
        for (const std::string& input : inputs) {
            if (real_path(input) == real_path(name)) {
                throw Error({name}, "the scene was read from this file; choose another name");
            }
        }
        if (existing == Existing::refuse && name_is_taken(name)) {
            throw Error({name}, "this file exists already, so nothing was written; choose another "
                                "name, or replace it with --force");
        }
    }
    for (const auto& [name, bytes] : files) {
        write_file(name, bytes);
    }
}

bool name_is_taken(const std::string& path) {
    std::error_code error;
    return fs::exists(fs::symlink_status(to_path(path), error));
}

std::string with_slashes(std::string path) {
    std::ranges::replace(path, static_cast<char>(fs::path::preferred_separator), '/');
    return path;
}

std::string file_ending(std::string_view path) {
    std::string ending = to_path(path).extension().string();
    for (char& letter : ending) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return ending;
}

std::string path_beside(const std::string& file, std::string_view path) {
    return with_slashes((to_path(file).parent_path() / to_path(path)).string());
}

std::string real_path(const std::string& path) {
    return with_slashes(resolved(to_path(path)).string());
}

} // namespace brume::scene
