// Reading files that strangers wrote, and writing without ever leaving half a file.
// Paths are UTF-8. Failures throw scene::Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace brume::scene {

inline constexpr std::size_t max_text_file_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_binary_file_bytes = std::size_t{1} << 30;

// A folder, FIFO or device is refused without blocking, here and by all that reads.
std::size_t regular_file_size(const std::string& path);

std::string read_file(const std::string& path, std::size_t max_bytes = max_binary_file_bytes);

// At most the first `count` bytes of one.
std::string read_file_start(const std::string& path, std::size_t count);

// A whole file, without a byte order mark, and with LF if its lines end in CR alone. UTF-16 is
// refused by name.
std::string read_text_file(const std::string& path, std::size_t max_bytes = max_text_file_bytes);

// The same for bytes that were read from `path`.
std::string as_text(std::string bytes, const std::string& path);

// Of the lines that begin with `start`, the number of the first after `most` of them; or 0. It
// finds too many items far sooner than parsing them would.
std::uint32_t line_past_count(std::string_view text, std::string_view start, std::size_t most);

// Writes beside `path` and renames, so a failure or a signal leaves an existing file as it was.
// It keeps that file's permissions and follows a symbolic link to it.
void write_file(const std::string& path, std::string_view bytes);

using NamedFiles = std::vector<std::pair<std::string, std::string>>; // Paths and their bytes.

enum class Existing : std::uint8_t { refuse, replace };

// Writes them all; or none, if one may not be replaced. One of the `inputs` never may.
void write_files(const NamedFiles& files, std::span<const std::string> inputs, Existing existing);

// Throws now if write_file(path) is bound to fail, so that long work need not be done first.
void check_writable(const std::string& path);

// Whether anything has this name, be it a link that leads nowhere.
bool name_is_taken(const std::string& path);

// With / in place of the system's own separator.
std::string with_slashes(std::string path);

// The ending in lower case, with its dot: ".png". Empty if there is none.
std::string file_ending(std::string_view path);

// `path` as named inside `file`: unchanged if it is absolute, otherwise from that file's folder.
std::string path_beside(const std::string& file, std::string_view path);

// One spelling for each file: absolute, with symbolic links and ".." resolved.
std::string real_path(const std::string& path);

} // namespace brume::scene
