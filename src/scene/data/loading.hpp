// What all readers share while one scene is being read: its limits, files and notes.
#pragma once

#include "scene/data/scene.hpp"

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace brume::scene {

inline constexpr std::size_t max_scene_bytes = std::size_t{1} << 30; // Geometry and textures.
inline constexpr std::size_t max_scene_parts = 500'000;

class Loading {
public:
    explicit Loading(const std::string& path);

    [[nodiscard]] Scene& scene() { return scene_; }

    // These record the file for hot reload. One that cannot be read is blamed on `named_at`.
    std::string read(const std::string& path, const Location& named_at);
    std::string read_text(const std::string& path, const Location& named_at);

    void record(const std::string& path, const Location& named_at); // One that others will read.

    // Refuses any file that lies outside `folder`, be it by a symbolic link. Empty: no such folder.
    void confine_to(std::string folder) { project_folder_ = std::move(folder); }
    void check_confined(const std::string& path, const Location& named_at) const;

    // Count memory and draws against the limits; call them before allocating.
    void reserve_bytes(std::size_t bytes, const Location& location);
    void reserve_parts(std::size_t count, const Location& location);
    // Refuses at once if so many bytes, which are yet to be reserved, would pass the limit.
    void foresee_bytes(std::size_t bytes, const Location& location) const;

    // Puts off slow work, so that a scene that is past a limit is refused before any of it is done.
    // `held_bytes` is the memory that it keeps meanwhile.
    void defer(std::function<void()> work, std::size_t held_bytes = 0);
    void run_deferred(); // In order.

    // The index in Scene::shaders, where equal shaders appear once.
    std::uint32_t add_shader(Shader shader);

    void note(std::string_view what, std::string_view name = {});

private:
    template <typename Read>
    std::string read_with(Read read, const std::string& path, const Location& named_at);

    Scene scene_;
    std::string project_folder_;
    std::vector<std::function<void()>> deferred_;
    std::size_t held_bytes_ = 0;
    std::size_t bytes_ = 0;
    std::size_t parts_ = 0;
    std::set<std::string> files_;
    std::set<std::string> noted_;
    std::map<std::string, std::uint32_t> shaders_;
};

// Notes that say the same thing are merged into one with several names.
void add_note(Scene& scene, std::string_view what, std::string_view name);

// The scene's notes as a few lines for standard error, each ending in a newline; or nothing.
std::string summarize_notes(const Scene& scene);

} // namespace brume::scene
