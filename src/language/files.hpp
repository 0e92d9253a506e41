// Where a shader's files are, and reading them from disk or from the host.
#pragma once

#include <brume/compiler.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace brume::language {

// The message completes "cannot read PATH: ".
class FileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class FileKind : std::uint8_t { fog_shader, glsl };

class Files {
public:
    // Without a callback, files come from disk.
    Files(brume_read_file_fn callback, void* user) : callback_(callback), user_(user) {}

    // Reads shader files only, so that a diagnostic cannot echo any other. Throws FileError.
    [[nodiscard]] std::string read(const std::string& path, FileKind kind = FileKind::fog_shader);

    // The same string for every way to spell one file's path.
    [[nodiscard]] std::string identity(const std::string& path) const;

    [[nodiscard]] std::string default_project_root(const std::string& shader_path) const;

    // What a pack calls a shader. It tells nothing of where the project lies.
    [[nodiscard]] std::string name_in_project(const std::string& shader_path,
                                              const std::string& project_root) const;

    // The path that `#include "spelt"` stands for in the file `includer`. Throws FileError.
    [[nodiscard]] std::string resolve_include(std::string spelt, std::string_view includer,
                                              const std::string& project_root) const;

    // Every path given to read(), once each.
    [[nodiscard]] const std::vector<std::string>& paths_read() const { return paths_read_; }

private:
    brume_read_file_fn callback_;
    void* user_;
    std::vector<std::string> paths_read_;
};

} // namespace brume::language
