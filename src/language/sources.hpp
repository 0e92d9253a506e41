// The files of one shader, places in them, and what is said about those places.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace brume::language {

struct Location {
    std::uint32_t file = 0; // An index into Sources.
    std::uint32_t line = 0; // From 1; 0 is the whole file.
    bool operator==(const Location&) const = default;
};

// A mistake in a shader. The first one ends its compilation.
class SourceError : public std::runtime_error {
public:
    SourceError(Location where, const std::string& message)
        : std::runtime_error(message), location(where) {}
    Location location;
};

struct Warning {
    Location location;
    std::string message;
};

struct Diagnostic {
    bool is_error = true;
    std::uint32_t shader = 0;
    std::string file;
    std::uint32_t line = 0;
    std::string message;
    std::string source_line;

    [[nodiscard]] std::string headline() const; // "file:line: error: message"
};

struct SourceFile {
    std::string path;
    std::string text; // With LF line ends and no byte order mark.
};

class Sources {
public:
    // Returns the file's index.
    std::uint32_t add(std::string path, std::string_view text);
    [[nodiscard]] const SourceFile& operator[](std::uint32_t file) const { return files_[file]; }
    [[nodiscard]] std::size_t size() const { return files_.size(); }
    [[nodiscard]] Diagnostic diagnose(Location location, std::string_view message) const;

private:
    std::vector<SourceFile> files_;
};

[[nodiscard]] std::string in_quotes(std::string_view word);

// Throws "WHAT: the limit is LIMIT" unless `count` is within the limit.
void check_limit(std::uint64_t count, std::uint64_t limit, Location location, const char* what);

// "; did you mean 'NAME'?" for the known name that is spelt most like `word`, or nothing.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     const std::vector<std::string_view>& known);

} // namespace brume::language
