// The scene file's keys, each listed once for the reader, the writer and --set.
#pragma once

#include "scene/base/value.hpp"
#include "scene/textures/texture.hpp"

#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace brume::scene {

struct VdbRecipe;

// An enum, by the names of its values in order.
struct Choice {
    std::uint8_t* value = nullptr;
    std::span<const std::string_view> names;
};

// What a number may be, for the values that libbrume never sees.
enum class Range : std::uint8_t { any, finite, not_negative, positive, unit };

struct Key {
    std::string_view name;
    // Nothing, for a key that the reader and the writer deal with themselves.
    std::variant<std::monostate, bool*, float*, double*, std::uint32_t*, std::string*, glm::vec2*,
                 glm::vec3*, glm::dvec3*, std::optional<float>*, std::optional<glm::vec3>*,
                 std::optional<glm::dvec3>*, Choice, TextureSize*, std::vector<ColorStop>*, Curve*,
                 std::optional<Curve>*>
        target;
    Range range = Range::any;
    bool is_color = false; // Linear, and so it may be written in hex, which is decoded.
};
using Keys = std::vector<Key>;

// A mesh's keys that are not members of it.
struct MeshOptions {
    MeshShape shape = MeshShape::box;
    glm::vec3 color{1};
    glm::vec3 emission{0};
    float opacity = 1;
    bool unlit = false;
    bool double_sided = true;
    bool shadows_only = false;
    bool lights = true;
};

Keys keys_of(Camera& camera);
Keys keys_of(Background& background);
Keys keys_of(Fog& fog);
Keys keys_of(Light& light);
Keys keys_of(Volume& volume);
Keys keys_of(Mesh& mesh, MeshOptions& options);
Keys keys_of(RenderSettings& render);
Keys keys_of(PostSettings& post);
Keys keys_of(ImageRecipe& recipe);
Keys keys_of(NoiseRecipe& recipe);
Keys keys_of(GradientRecipe& recipe);
Keys keys_of(CurveRecipe& recipe);
Keys keys_of(VdbRecipe& recipe);

// Whether keyframes can give the key's value: it places something, or is floats.
bool takes_keyframes(const Key& key);

} // namespace brume::scene
