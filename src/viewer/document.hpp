// A scene under edit: what its file says, what the user has made of it, and how to get from the
// one to the other. It needs no window and no GPU.
#pragma once

#include "stage/shader_pack.hpp"

#include <optional>
#include <string>
#include <vector>

namespace brume::viewer {

// A scene as it is on disk.
struct Loaded {
    // Throws scene::Error. `files` gets every file that was read or looked for, even then.
    // With `previous`, only the shaders are read again.
    Loaded(const std::string& path, std::vector<std::string>& files,
           const Loaded* previous = nullptr);

    std::string text;     // The scene file's bytes, unless it is a model.
    scene::Scene as_read; // Before its uniforms were fitted to the shaders.
    scene::Scene scene;
    stage::ShaderPack pack;
};

// Where a light or a volume came from.
struct Origin {
    std::optional<std::size_t> index; // Among the loaded scene's. None: it was added.
    bool is_copy = false;
};

class Document {
public:
    explicit Document(std::shared_ptr<const Loaded> loaded);

    // Add and remove lights and volumes only through the functions below.
    [[nodiscard]] scene::Scene& scene() { return scene_; }
    [[nodiscard]] const scene::Scene& scene() const { return scene_; }
    [[nodiscard]] const std::shared_ptr<const Loaded>& loaded() const { return loaded_; }

    // Item is scene::Light or scene::Volume. New ones go last.
    template <typename Item>
    void add(Item item);
    template <typename Item>
    void duplicate(std::size_t index);
    template <typename Item>
    void remove(std::size_t index);

    // A light that a model brings with it has no table in the scene file to hold an edit.
    [[nodiscard]] bool is_model_light(std::size_t index) const;

    // Moving the camera is saved with the rest, but is not work that anyone would miss.
    [[nodiscard]] bool has_edits() const;
    void reset_camera();

    // Takes newly loaded shaders, textures and models, and keeps the edits. If the scene file
    // itself has changed, edits cannot be kept: it returns false and changes nothing.
    [[nodiscard]] bool adopt(const std::shared_ptr<const Loaded>& loaded);

    // Writes the edits into the scene file, or throws scene::Error if that has changed on disk.
    // With `as_copy`, and for a scene that is not TOML, it writes a new file beside it.
    // Returns the path, which the document is from then on loaded from.
    std::string save(bool as_copy = false);

private:
    template <typename Item>
    std::vector<Origin>& origins();
    [[nodiscard]] std::string edited_text() const;
    [[nodiscard]] bool camera_moved() const;
    [[nodiscard]] scene::Camera saved_camera() const;

    std::shared_ptr<const Loaded> loaded_;
    scene::Scene scene_;
    std::vector<Origin> light_origins_;
    std::vector<Origin> volume_origins_;
    std::size_t own_light_count_; // The loaded scene's lights that are not a model's.
};

// `path` with this ending in place of its own, and with a number if that file exists.
std::string unused_path(const std::string& path, const std::string& ending);

} // namespace brume::viewer
