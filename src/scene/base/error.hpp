// Places in the user's files, and the error that names one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace brume::scene {

// With spaces for all control characters but those `kept`: a terminal would obey them.
std::string printable(std::string text, std::string_view kept = {});

struct Location {
    std::string file;       // As the user would spell it; "--set KEY" for an override.
    std::uint32_t line = 0; // From 1. 0: the file as a whole.

    // "file:line", or "file".
    [[nodiscard]] std::string text() const;
};

// Bad input, or a file that cannot be read or written. what() is "file:line: message".
class Error : public std::runtime_error {
public:
    Error(Location location, std::string message);

    [[nodiscard]] const Location& location() const { return location_; }
    [[nodiscard]] const std::string& message() const { return message_; }

private:
    Location location_;
    std::string message_;
};

// Where an item of a scene, and each key that was given for it, was written.
class Source {
public:
    using File = std::shared_ptr<const std::string>; // One copy of a path for all its items.

    void set(File file, std::uint32_t line);
    void set(std::string key, File file, std::uint32_t line);

    // `key` is spelt as in the scene file: "range", "uniforms.speed". A key that was left at its
    // default, and the empty key, give the item's own place.
    [[nodiscard]] Location of(std::string_view key = {}) const;
    [[nodiscard]] bool has(std::string_view key) const;

private:
    struct Place {
        std::string key;
        File file;
        std::uint32_t line = 0;
    };
    Place item_;
    std::vector<Place> keys_;
};

// The candidate that is the fewest edits away from `word`; empty if there are no candidates.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

} // namespace brume::scene
