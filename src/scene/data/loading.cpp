#include "scene/data/loading.hpp"

#include "common/project_paths.hpp"
#include "common/utf8_paths.hpp"
#include "scene/base/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace brume::scene {

Loading::Loading(const std::string& path) {
    scene_.path = path;
    const auto file = std::make_shared<const std::string>(path);
    for (Source* source : {&scene_.camera.source, &scene_.background.source, &scene_.fog.source,
                           &scene_.render.source, &scene_.post.source, &scene_.globals_source}) {
        source->set(file, 0);
    }
}

void Loading::record(const std::string& path, const Location& named_at) {
    check_confined(path, named_at);
    if (files_.insert(path).second) {
        scene_.files.push_back(path);
    }
}

template <typename Read>
std::string Loading::read_with(Read read, const std::string& path, const Location& named_at) {
    record(path, named_at);
    try {
        return read();
    } catch (const Error& error) {
        if (named_at.file.empty()) {
            throw;
        }
        throw Error(named_at, error.what());
    }
}

std::string Loading::read(const std::string& path, const Location& named_at) {
    return read_with([&] { return read_file(path); }, path, named_at);
}

std::string Loading::read_text(const std::string& path, const Location& named_at) {
    return read_with([&] { return read_text_file(path); }, path, named_at);
}

void Loading::check_confined(const std::string& path, const Location& named_at) const {
    if (!project_folder_.empty() && !is_within(to_path(path), to_path(project_folder_))) {
        throw Error(
            named_at.file.empty() ? Location{path} : named_at,
            fmt::format("{} leads to {}, which is outside the project", path, real_path(path)));
    }
}

void Loading::foresee_bytes(std::size_t bytes, const Location& location) const {
    if (bytes > max_scene_bytes - bytes_) {
        throw Error(location,
                    fmt::format("the scene's geometry and textures pass the limit of {} MiB",
                                max_scene_bytes >> 20));
    }
}

void Loading::reserve_bytes(std::size_t bytes, const Location& location) {
    foresee_bytes(bytes, location);
    bytes_ += bytes;
}

void Loading::defer(std::function<void()> work, std::size_t held_bytes) {
    constexpr std::size_t most_held_bytes = std::size_t{256} << 20;
    deferred_.push_back(std::move(work));
    held_bytes_ += held_bytes;
    if (held_bytes_ > most_held_bytes) {
        run_deferred();
    }
}

void Loading::run_deferred() {
    for (std::function<void()>& work : std::exchange(deferred_, {})) {
        std::exchange(work, nullptr)();
    }
    held_bytes_ = 0;
}

void Loading::reserve_parts(std::size_t count, const Location& location) {
    parts_ += count;
    if (parts_ > max_scene_parts) {
        throw Error(location,
                    fmt::format("the scene passes the limit of {} mesh parts", max_scene_parts));
    }
}

std::uint32_t Loading::add_shader(Shader shader) {
    const auto [entry, added] =
        shaders_.try_emplace(shader.path + (shader.code ? '\n' + *shader.code : ""),
                             static_cast<std::uint32_t>(scene_.shaders.size()));
    if (added) {
        scene_.shaders.push_back(std::move(shader));
    }
    return entry->second;
}

void Loading::note(std::string_view what, std::string_view name) {
    if (noted_.insert(fmt::format("{}\n{}", what, name)).second) {
        add_note(scene_, what, name);
    }
}

void add_note(Scene& scene, std::string_view what, std::string_view name) {
    auto note = std::find_if(scene.notes.begin(), scene.notes.end(),
                             [&](const Note& other) { return other.what == what; });
    if (note == scene.notes.end()) {
        note = scene.notes.insert(note, {.what = std::string(what)});
    }
    if (!name.empty()) {
        note->names.emplace_back(name);
    }
}

std::string summarize_notes(const Scene& scene) {
    constexpr std::size_t most_names = 3;
    if (scene.notes.empty()) {
        return {};
    }
    std::string summary = printable(scene.path) + ": note: left out or filled in:\n";
    for (const Note& note : scene.notes) {
        std::string line = "  " + note.what;
        for (std::size_t i = 0; i < std::min(note.names.size(), most_names); ++i) {
            line += (i == 0 ? ": " : ", ") + note.names[i];
        }
        if (note.names.size() > most_names) {
            line += fmt::format(" and {} more", note.names.size() - most_names);
        }
        summary += printable(line) + '\n';
    }
    return summary;
}

} // namespace brume::scene
