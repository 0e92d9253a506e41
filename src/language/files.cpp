#include "language/files.hpp"

#include "common/project_paths.hpp"
#include "common/utf8_paths.hpp"
#include "language/limits.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace brume::language {
namespace {

namespace fs = std::filesystem;

// Works out "." and "..". A host's own "scheme://" is kept.
std::string normalised(std::string_view path) {
    const std::size_t scheme = path.find("://");
    const std::size_t start = scheme == std::string_view::npos ? 0 : scheme + 3;
    return std::string(path.substr(0, start)) +
           to_utf8(to_path(path.substr(start)).lexically_normal());
}

// With its last slash; empty for a bare file name.
std::string folder_of(std::string_view path) {
    return std::string(path.substr(0, path.size() - to_utf8(to_path(path).filename()).size()));
}

void require_shader_file(std::string_view path, FileKind kind) {
    std::string extension = to_utf8(to_path(path).extension());
    for (char& c : extension) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    if (kind == FileKind::glsl) {
        if ((!extension.starts_with(".glsl") && extension != ".h" && extension != ".inc") ||
            path.find('\0') != std::string_view::npos) {
            throw FileError(
                "only .h and .inc files are read, and those whose ending starts with .glsl");
        }
        return;
    }
    if (extension.ends_with("inc")) {
        extension.resize(extension.size() - 3);
    }
    if ((extension != ".gdshader" && extension != ".reckfellshader") ||
        path.find('\0') != std::string_view::npos) {
        throw FileError("only .gdshader, .gdshaderinc and .reckfellshader files are read");
    }
}

void require_size(std::uintmax_t bytes) {
    if (bytes > limits::file_bytes) {
        throw FileError("it is over the limit of " + std::to_string(limits::file_bytes) + " bytes");
    }
}

std::string read_from_disk(const std::string& path, FileKind kind) {
    std::error_code error;
    const fs::path target = fs::canonical(to_path(path), error);
    if (error) {
        throw FileError(error.message());
    }
    require_shader_file(to_utf8(target), kind); // A link may lead anywhere.
    const std::uintmax_t size = fs::file_size(target, error);
    if (error) {
        throw FileError("it is not a regular file");
    }
    require_size(size);
    std::string text(size, '\0');
    std::ifstream file(target, std::ios::binary);
    if (!file.read(text.data(), static_cast<std::streamsize>(size))) {
        throw FileError(std::generic_category().message(errno));
    }
    return text;
}

} // namespace

std::string Files::read(const std::string& path, FileKind kind) {
    require_shader_file(path, kind);
    if (std::ranges::find(paths_read_, path) == paths_read_.end()) {
        paths_read_.push_back(path);
    }
    if (callback_ == nullptr) {
        return read_from_disk(path, kind);
    }
    const char* text = nullptr;
    std::size_t size = 0;
    if (callback_(user_, path.c_str(), &text, &size) == 0) {
        throw FileError("there is no such file");
    }
    require_size(size);
    return text == nullptr ? std::string() : std::string(text, size);
}

std::string Files::identity(const std::string& path) const {
    if (callback_ == nullptr) {
        std::error_code error;
        const fs::path target = fs::canonical(to_path(path), error);
        if (!error) {
            return to_utf8(target);
        }
    }
    return normalised(path);
}

std::string Files::default_project_root(const std::string& shader_path) const {
    if (callback_ == nullptr) {
        std::error_code error;
        const fs::path shader = to_path(shader_path);
        const fs::path folder = fs::absolute(shader, error).lexically_normal().parent_path();
        if (const auto root = find_project_root(folder)) {
            return to_utf8(shader.is_absolute() ? *root : fs::proximate(*root, error));
        }
    }
    return folder_of(shader_path);
}

std::string Files::name_in_project(const std::string& shader_path,
                                   const std::string& project_root) const {
    const auto full = [&](const std::string& path) {
        std::error_code error;
        const fs::path given = to_path(path.empty() ? "." : path);
        return (callback_ == nullptr ? fs::absolute(given, error) : given).lexically_normal();
    };
    const fs::path inside = full(shader_path).lexically_relative(full(project_root));
    return to_utf8(inside.empty() || *inside.begin() == ".." ? to_path(shader_path).filename()
                                                             : inside);
}

std::string Files::resolve_include(std::string spelt, std::string_view includer,
                                   const std::string& project_root) const {
    std::ranges::replace(spelt, '\\', '/');
    for (const std::string_view scheme : {"res://", "asset://"}) {
        if (!spelt.starts_with(scheme)) {
            continue;
        }
        const fs::path inside =
            to_path(spelt.substr(scheme.size())).relative_path().lexically_normal();
        if (!inside.empty() && *inside.begin() == "..") {
            throw FileError("it climbs out of the project root");
        }
        const bool needs_slash = !project_root.empty() && !project_root.ends_with('/');
        std::string path = normalised(project_root + (needs_slash ? "/" : "") + to_utf8(inside));
        if (callback_ == nullptr && !is_within(to_path(path), to_path(normalised(project_root)))) {
            throw FileError("a symbolic link leads out of the project root");
        }
        return path;
    }
    return normalised(to_path(spelt).is_absolute() ? spelt : folder_of(includer) + spelt);
}

} // namespace brume::language
