// Watches a scene's files, and loads it again on another thread when one is saved.
#pragma once

#include "scene/base/error.hpp"
#include "system/system.hpp"
#include "viewer/document/document.hpp"

#include <chrono>
#include <future>
#include <map>
#include <tuple>

namespace brume::viewer {

struct Reload {
    std::shared_ptr<const Loaded> loaded; // Null after an error.
    std::string error;
    std::vector<std::string> files;
};

// An error as the user reads it: "file:line: message", and then that line of the file.
std::string describe(const std::exception& error);

class Reloader {
public:
    explicit Reloader(const std::string& path) { restart(path); }

    // Loads all of a scene at the next poll, and forgets any load that is under way.
    void restart(const std::string& path);

    // Call it every frame. It never waits.
    std::optional<Reload> poll();

private:
    using Clock = std::chrono::steady_clock;
    // A file's time, size and identity; zeros if it is missing.
    using Stamp = std::tuple<std::filesystem::file_time_type, std::uintmax_t, system::FileId>;

    static Stamp stamp_of(const std::string& path);
    Reload take_result();

    std::string path_;
    std::map<std::string, Stamp> stamps_;     // From before the files were last read.
    std::shared_ptr<const Loaded> last_good_; // Null if more than its shaders has changed since.
    bool is_forced_ = false;
    bool has_failed_ = false;
    Clock::time_point last_look_;
    Clock::time_point last_result_;
    std::future<Reload> job_;
};

} // namespace brume::viewer
