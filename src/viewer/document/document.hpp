// A scene under edit: what its file says, what the user has made of it, and the steps between.
// It needs no window and no GPU.
#pragma once

#include "stage/shader_pack.hpp"
#include "viewer/document/scene_sheet.hpp"

#include <deque>

namespace brume::viewer {

// A scene as it is on disk. It is one that draws.
struct Loaded {
    // Throws scene::Error. `files` gets every file that was read or looked for, even then.
    // With `previous`, only the shaders are read again.
    Loaded(const std::string& path, std::vector<std::string>& files,
           const Loaded* previous = nullptr);
    // As the TOML file `path` would be with these bytes.
    Loaded(const std::string& path, std::string bytes);

    std::string text;     // The file's bytes, if it is TOML.
    scene::Scene as_read; // Before its uniforms were fitted to the shaders.
    scene::Scene scene;
    stage::ShaderPack pack;
};

// All that it takes to go on with an editing session, whatever has become of the file since.
struct Unsaved {
    Sheet file;
    Sheet edited;
    std::vector<Collision> collisions;
};

// What changes the scene throws scene::Error if it cannot, and then leaves it as it was.
class Document {
public:
    explicit Document(std::shared_ptr<const Loaded> loaded);

    // Change it, and then commit(). Add and remove items only through the functions below.
    [[nodiscard]] scene::Scene& scene() { return scene_; }
    [[nodiscard]] const scene::Scene& scene() const { return scene_; }
    // Another object whenever the shaders or the files behind the scene may have changed.
    [[nodiscard]] const std::shared_ptr<const stage::ShaderPack>& pack() const { return pack_; }

    // Item is scene::Light or scene::Volume. Returns the index of the new one.
    template <typename Item>
    std::size_t add(Item item);
    template <typename Item>
    void remove(std::size_t index);

    // A light that a model brings with it has no table in the scene file to hold an edit.
    [[nodiscard]] bool is_model_light(std::size_t index) const {
        return index >= serials_.lights.size();
    }

    // Makes a step of the changes since the last call. Calls with one `gesture` above 0, such as
    // those during a drag, make one step together.
    void commit(std::uint64_t gesture = 0);
    // A step is taken back by itself: saves, and an editor's changes since, are no obstacle.
    void undo();
    void redo();
    [[nodiscard]] bool can_undo() const { return !done_.empty(); }
    [[nodiscard]] bool can_redo() const { return !undone_.empty(); }

    // These three go by the last commit.
    [[nodiscard]] bool has_edits() const { return !is_same(file_, current_); }
    [[nodiscard]] Unsaved unsaved() const { return {file_, current_, collisions_}; }
    // A line for each edit that collides with one made to the file.
    [[nodiscard]] std::vector<std::string> collisions() const;

    void keep_mine() { collisions_.clear(); }
    void take_the_files(); // As a step.

    // Takes a newly loaded file, shaders, textures and models, and lays the edits over them.
    void adopt(std::shared_ptr<const Loaded> loaded);
    // Takes up an earlier session's edits, as one step.
    void recover(const Unsaved& unsaved);

    // Writes the edits into the scene file, unless the result would not draw or there are
    // collisions. With `as_copy`, and for a scene that is not TOML, it writes a new file beside it.
    // Returns the path, which the document is from then on loaded from.
    std::string save(bool as_copy = false);

private:
    struct Step {
        Sheet before;
        Sheet after;
        std::uint64_t gesture = 0;
    };

    template <typename Item>
    auto lists_of();
    std::string next_serial() { return std::to_string(++last_serial_); }
    Sheet sheet_of_file(const Loaded& loaded);
    void become(scene::Scene from, const Sheet& from_sheet,
                std::shared_ptr<const stage::ShaderPack> from_pack, const Sheet& to);
    void merge_with(std::shared_ptr<const Loaded> loaded, const Unsaved& unsaved);
    void replay(const Sheet& from, const Sheet& to);
    void record(Sheet before, std::uint64_t gesture);
    void forget_settled_collisions();
    std::shared_ptr<const Loaded> write_as_text(const std::string& path) const;
    std::shared_ptr<const Loaded> write_converted() const;

    std::shared_ptr<const Loaded> loaded_;
    Sheet file_; // Of loaded_.
    scene::Scene scene_;
    Serials serials_;
    std::shared_ptr<const stage::ShaderPack> pack_;
    Sheet current_; // Of scene_, at the last commit.
    std::uint64_t last_serial_ = 0;
    std::deque<Step> done_;
    std::vector<Step> undone_;
    std::vector<Collision> collisions_;
};

// `path` with this ending in place of its own, and with a number if that name is taken or not free.
std::string unused_path(const std::string& path, const std::string& ending,
                        const std::function<bool(const std::string&)>& is_free = {});

} // namespace brume::viewer
