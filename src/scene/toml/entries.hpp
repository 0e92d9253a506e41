// The tables of a scene as flat lists of keys and values, which can be compared and written.
#pragma once

#include "scene/toml/value_text.hpp"

#include <functional>

namespace brume::scene {

// {"range"}, {"uniforms", "speed"}, {"density_texture", "seed"}. Each value of a keyframe is an
// entry of its own: {"keyframes", TIME, N, "density"}, where N counts earlier ones at that time.
using KeyPath = std::vector<std::string>;

struct Entry {
    KeyPath key;
    std::string value; // TOML.

    bool operator==(const Entry& other) const = default;
};
using Entries = std::vector<Entry>;

// The keys that differ from their defaults, and those named in `always`.
Entries plain_entries(const Keys& keys, const Keys& defaults,
                      std::initializer_list<std::string_view> always = {});
Entries keyframe_entries(const Motion& motion);

// The same entries with the keyframes, if there are any, gathered into one that comes last.
Entries with_keyframes_joined(Entries entries);
// A line for each: "uniforms.speed = 2".
std::string toml_lines(const Entries& entries);
std::string dotted_key(std::span<const std::string> key);

// Gives all that it takes to read a table again, and leaves out what is at its default.
class Describer {
public:
    // Empty for a texture that is to be written in place.
    using NameOf = std::function<std::string(const TexturePtr&)>;

    // Paths start at the folder of the file `path`.
    Describer(const Scene& scene, const std::string& path, NameOf name_of);

    Entries operator()(const Camera& camera) const;
    Entries operator()(const Background& background) const;
    Entries operator()(const Fog& fog) const;
    Entries operator()(const RenderSettings& render) const;
    Entries operator()(const PostSettings& post) const;
    Entries operator()(const std::vector<Uniform>& globals) const;
    Entries operator()(const Light& light) const;
    Entries operator()(const Volume& volume) const;
    Entries operator()(const TextureRecipe& recipe) const;

    [[nodiscard]] std::string path_text(const std::string& path) const;
    [[nodiscard]] std::string texture_text(const TexturePtr& texture) const;

private:
    void add_texture(Entries& entries, const KeyPath& key, const TexturePtr& texture) const;
    void add_uniforms(Entries& entries, const KeyPath& table,
                      const std::vector<Uniform>& uniforms) const;

    const Scene& scene_;
    std::string folder_;
    NameOf name_of_;
};

} // namespace brume::scene
