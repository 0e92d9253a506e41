#include "viewer/document/reloader.hpp"

#include "common/utf8_paths.hpp"
#include "scene/base/files.hpp"

#include <algorithm>
#include <utility>

namespace brume::viewer {
namespace {

constexpr auto look_interval = std::chrono::milliseconds(100);
// A scene can fail for want of a file that it never got to name, so failures are tried again.
constexpr auto retry_interval = std::chrono::seconds(1);

Reload load(const std::string& path, const std::shared_ptr<const Loaded>& previous) {
    Reload result;
    try {
        result.loaded = std::make_shared<Loaded>(path, result.files, previous.get());
    } catch (const std::exception& error) {
        result.error = describe(error);
    }
    return result;
}

} // namespace

std::string describe(const std::exception& error) {
    constexpr std::size_t longest_line = 200;
    const auto* located = dynamic_cast<const scene::Error*>(&error);
    const auto [file, line] = located != nullptr ? located->location() : scene::Location();
    if (line == 0 || located->message().find('\n') != std::string::npos) {
        return error.what(); // A shader's error has its line already.
    }
    try {
        const std::string text = scene::read_text_file(file);
        std::size_t begin = 0;
        for (std::uint32_t i = 1; i < line; ++i) {
            begin = std::min(text.find('\n', begin), text.size() - 1) + 1;
        }
        const std::size_t length =
            std::min(text.find_first_of("\r\n", begin) - begin, longest_line);
        return error.what() + ('\n' + text.substr(begin, length));
    } catch (const scene::Error&) {
        return error.what();
    }
}

Reloader::Stamp Reloader::stamp_of(const std::string& path) {
    const std::optional<system::FileId> id = system::file_id(path);
    if (!id) {
        return {};
    }
    std::error_code error;
    return {std::filesystem::last_write_time(to_path(path), error),
            std::filesystem::file_size(to_path(path), error), *id};
}

void Reloader::restart(const std::string& path) {
    path_ = path;
    stamps_[path] = stamp_of(path);
    is_forced_ = true;
}

Reload Reloader::take_result() {
    Reload result = job_.get();
    last_result_ = Clock::now();
    has_failed_ = !result.loaded;
    if (result.loaded) {
        last_good_ = result.loaded;
        std::erase_if(stamps_, [&](const auto& entry) {
            return std::ranges::find(result.files, entry.first) == result.files.end();
        });
    }
    for (const std::string& file : result.files) {
        stamps_.try_emplace(file, stamp_of(file));
    }
    return result;
}

std::optional<Reload> Reloader::poll() {
    const Clock::time_point now = Clock::now();
    if (job_.valid()) {
        if (job_.wait_for(Clock::duration::zero()) != std::future_status::ready) {
            return std::nullopt;
        }
        Reload result = take_result();
        return is_forced_ ? std::nullopt : std::optional(std::move(result));
    }
    if (!is_forced_ && now - last_look_ < look_interval) {
        return std::nullopt;
    }
    last_look_ = now;

    bool changed = is_forced_ || (has_failed_ && now - last_result_ > retry_interval);
    if (std::exchange(is_forced_, false)) {
        last_good_.reset();
    }
    for (auto& [file, stamp] : stamps_) {
        const Stamp current = stamp_of(file);
        if (std::exchange(stamp, current) == current) {
            continue;
        }
        changed = true;
        // Models and textures are slow to make, and a shader's edit leaves them as they are.
        if (last_good_ &&
            (file == path_ || std::ranges::count(last_good_->as_read.files, file) > 0)) {
            last_good_.reset();
        }
    }
    if (changed) {
        job_ = std::async(std::launch::async, load, path_, last_good_);
    }
    return std::nullopt;
}

} // namespace brume::viewer
