// A scene as plain data, whichever format it was read from. docs/scene-file.md describes each key.
// Lengths are metres, times seconds and colours linear; the world is right-handed with +Y up.
#pragma once

#include "scene/base/error.hpp"

#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace brume::scene {

// Divides the limits on slow work. A fuzzer would take what they allow for a hang.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::size_t work_limit_divisor = 64;
#else
inline constexpr std::size_t work_limit_divisor = 1;
#endif

// ---- Placement and motion. pose_at() in pose.hpp turns these into matrices. ----

// Any affine transform: translation * rotation * shear * scale.
struct Transform {
    glm::dvec3 position{0};
    glm::dvec3 rotation_degrees{0}; // Euler angles: the matrix is Ry * Rx * Rz.
    glm::dvec3 shear{0};            // x += shear[0] * y + shear[1] * z; y += shear[2] * z.
    glm::dvec3 scale{1};

    [[nodiscard]] glm::dmat4 matrix() const;
    static Transform from_matrix(const glm::dmat4& matrix);
};

enum class Channel : std::uint8_t { position, rotation, shear, scale, direction, look_at, up };
enum class Interpolation : std::uint8_t { linear, smooth, step };

struct Keyframe {
    double time = 0;
    glm::dvec3 value{0};
};

// Replaces one of an item's values. It holds its first and last value outside its keyframes.
struct Track {
    Channel channel = Channel::position;
    std::vector<Keyframe> keyframes; // At least one, in order of time.
};

struct ValueKeyframe {
    double time = 0;
    std::vector<double> numbers;
    bool is_hex = false; // As in Uniform.

    bool operator==(const ValueKeyframe& other) const = default;
};

// The same for a value that places nothing. Moment, in moment.hpp, plays these.
struct ValueTrack {
    std::string key;                      // As in the scene file: "density", "uniforms.speed".
    std::vector<ValueKeyframe> keyframes; // At least one, in order of time.
    bool is_color = false;
    bool is_whole = false; // Integers or booleans, which step from one keyframe to the next.
};

struct Motion {
    glm::dvec3 velocity{0}; // velocity * t is added to the position, keyed or not.
    std::vector<Track> tracks;
    Interpolation interpolation = Interpolation::linear;
    double loop_seconds = 0; // The tracks repeat with this period. 0: they play once.
    std::vector<ValueTrack> value_tracks;
};

// ---- Textures ----

enum class TextureKind : std::uint8_t { flat, volume, array, cube }; // 2D, 3D, 2D array, cube.
enum class TexelFormat : std::uint8_t { rgba8, rgba32f, rg16f };     // The last is for .vdb files.

struct TextureRecipe; // The file or the settings that made a texture: texture.hpp.

// One mip level, ready to upload: rows from the top, then slices, layers or faces (+X -X +Y -Y +Z
// -Z). Whether rgba8 is sRGB is up to its user. Items share textures by pointer: upload each once.
struct Texture {
    TextureKind kind = TextureKind::flat;
    TexelFormat format = TexelFormat::rgba8;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 1; // Slices, layers or faces.
    std::vector<std::byte> texels;
    std::shared_ptr<const TextureRecipe> recipe; // Null for an image inside a model.
    Location location;                           // Where it is defined, or first named.
};
using TexturePtr = std::shared_ptr<const Texture>;

// ---- Surfaces ----

// Triangles, counter-clockwise from the front. Indices are in range and all numbers finite.
struct Geometry {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals; // One for each position.
    std::vector<glm::vec2> uvs;     // One for each position, or none. (0, 0) is the top left.
    std::vector<glm::vec4> colors;  // Likewise. They multiply the material's colour.
    std::vector<std::uint32_t> indices;
    glm::vec3 min{0}; // The bounds of the positions.
    glm::vec3 max{0};
};
using GeometryPtr = std::shared_ptr<const Geometry>;

enum class AlphaMode : std::uint8_t { opaque, mask, blend };
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

struct Material {
    glm::vec4 color{1};
    TexturePtr texture; // Flat, and sRGB if rgba8. It multiplies `color`. May be null.
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    glm::vec3 emission{0}; // Added to a lit surface.
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool unlit = false;
    bool double_sided = false;
};

// One draw. Parts share geometry by pointer: upload each once.
struct Part {
    GeometryPtr geometry; // Never null or empty.
    Material material;
    glm::dmat4 mesh_from_part{1}; // It may mirror, as may the mesh's own transform.
};

enum class MeshShape : std::uint8_t { box, sphere, cylinder, cone, plane };

struct Mesh {
    std::string name;
    Transform transform;
    Motion motion;
    std::vector<Part> parts;
    // What the parts were made from, so that the mesh can be written again. With neither a shape
    // nor a file, they are all there is.
    std::optional<MeshShape> shape;
    glm::dvec3 size{1};       // The shape's full extent.
    std::string file;         // A glTF file.
    std::string node;         // The name of the node of `file` that was taken. Empty: all of it.
    bool shadows = true;      // It casts them.
    bool visible = true;      // The camera sees it. Not visible, with `shadows`: a caster only.
    bool back_shadows = true; // The back of a one-sided surface casts them too.
    std::uint32_t layers = 1; // Bits, for Light::shadow_layers.
    Source source;
};

// ---- Camera, sky, fog, lights and volumes ----

struct Camera {
    glm::dvec3 position{0};
    std::optional<glm::dvec3> look_at; // None: along -Z.
    glm::dvec3 up{0, 1, 0};
    float fov_degrees = 60;
    std::optional<float> ortho_height; // None: perspective.
    bool fit_width = false;   // fov_degrees and ortho_height span the width, not the height.
    bool fit_shorter = false; // They span the width if that is the shorter side.
    float near = 0.05F;
    float far = 1000;
    double spin_degrees_per_second = 0;
    Motion motion;
    Source source;
};

enum class Sky : std::uint8_t { color, gradient, panorama };

// What a ray that hits nothing sees, times `intensity`. With d the unit ray:
//   gradient: d.y >= 0 ? mix(horizon, zenith, 1 - (1 - d.y)^4)
//                      : mix(horizon, ground, 1 - (1 + d.y)^16)
//   panorama: u = 0.5 + (atan2(d.x, -d.z) + rotation) / 2 pi, v = acos(d.y) / pi
struct Background {
    Sky sky = Sky::color;
    glm::vec3 color{0};
    glm::vec3 zenith{0.12F, 0.24F, 0.55F};
    glm::vec3 horizon{0.55F, 0.62F, 0.7F};
    glm::vec3 ground{0.08F, 0.07F, 0.06F};
    TexturePtr panorama; // Flat, and sRGB if rgba8.
    float rotation_degrees = 0;
    float intensity = 1;
    // Even light on lit surfaces, which reflect color * this. None: the fog's ambient.
    std::optional<glm::vec3> surface_ambient;
    Motion motion; // Only value tracks.
    Source source;
};

struct Fog {
    bool enabled = true; // Off hides the volumes too.
    float density = 0;
    glm::vec3 albedo{1};
    glm::vec3 emission{0};
    float anisotropy = 0.2F;
    float height_base = 0;
    float height_falloff = 0;
    glm::vec3 ambient{0};
    float start_distance = 0;
    float max_distance = 64;
    float extinction_scale = 1;
    float sky_affect = 1;
    bool self_shadow = false;
    bool multiple_scattering = false;
    glm::vec3 extinction_tint{1};
    float far_distance = 0;
    float haze_density = 0;
    glm::vec3 haze_color{1};
    float haze_sky_affect = 0;
    float aerial_perspective = 0;
    float sky_ambient = 0;          // The background lights the fog, times this.
    TexturePtr ambient_texture;     // A volume texture, sRGB if rgba8; or null.
    glm::dvec3 ambient_position{0}; // The centre of its box.
    glm::dvec3 ambient_rotation_degrees{0};
    glm::dvec3 ambient_size{10};
    float ambient_intensity = 1;
    bool legacy_blending = false; // pixel = surface * T + L * (1 - T), as in Godot before 4.6.
    bool godot_rules = false;     // Volumes mix, and the sky lights the fog, as in Godot.
    Motion motion; // Only value tracks, with those of the global uniforms: "globals.wind".
    Source source;
};

enum class LightType : std::uint8_t { directional, point, spot, area }; // As brume_light_type.

struct Light {
    std::string name;
    LightType type = LightType::directional;
    glm::dvec3 position{0};
    glm::dvec3 direction{0, -1, 0}; // The way the light travels; any length.
    glm::vec3 color{1};
    float intensity = 1;
    float fog_intensity = 1; // Multiplies `intensity` in fog, not on surfaces.
    bool fog_only = false;   // It lights no surface.
    float range = 10;
    float radius = 0.1F;
    float decay = 2;
    float inner_angle_degrees = 0;
    float outer_angle_degrees = 45;
    float cone_falloff = 1;
    bool shadows = false;
    float shadow_strength = 1;
    std::uint32_t shadow_layers = UINT32_MAX; // Only meshes on one of these cast its shadows.
    std::optional<float> fog_shadow_distance; // Fog beyond this view depth is not shaded.
    TexturePtr cookie;                        // Flat, and sRGB if rgba8; or null.
    glm::dvec3 cookie_up{0, 1, 0};
    float cookie_size = 10;
    glm::vec2 size{1}; // An area light's width, and its height along cookie_up.
    Motion motion;
    Source source;
};

// A fog shader. Volumes that use the same one share an entry of Scene::shaders.
struct Shader {
    // The file to read. For inline code, the file that holds it: includes start from its folder.
    std::string path;
    std::optional<std::string> code;
    std::uint32_t first_line = 1; // The line of `path` on which inline code begins.
    Location named_at;            // Where to point if the file is missing.
};

// Numbers (matrices column by column) or textures, as in brume_uniform_value.
struct Uniform {
    std::string name;
    std::vector<double> numbers;
    std::vector<TexturePtr> textures;
    // Above 0 for a value from Godot, which forgives a name that the shader lacks and a colour
    // given to a vec3: how many numbers make one element. conform_to_shaders() acts on it.
    std::uint32_t loose_element_size = 0;
    bool loose_is_srgb = false; // Colours from Godot, which only source_color decodes.
    // The numbers come in fours from hex colours. conform_to_shaders() trims them for a vec3.
    bool is_hex = false;
    bool is_color = false; // It is a source_color, says conform_to_shaders().
};

enum class Shape : std::uint8_t { box, ellipsoid, cylinder, cone, world }; // As brume_shape.

class VdbSequence;

struct Volume {
    std::string name;
    Shape shape = Shape::box;
    Transform transform;
    Motion motion;
    glm::vec3 size{2};
    bool visible = true;

    float density = 1;
    glm::vec3 albedo{1};
    glm::vec3 emission{0};
    float height_falloff = 0;
    float edge_fade = 0.1F;
    TexturePtr density_texture;             // A volume texture, or null.
    std::shared_ptr<const VdbSequence> vdb; // If there is one, it gives the shape and the size.

    std::optional<std::uint32_t> shader; // Into Scene::shaders. None: the material above.
    std::vector<Uniform> uniforms;
    Source source;
};

// ---- Settings ----

enum class Method : std::uint8_t { froxel, march, reference }; // As brume_method.
enum class Quality : std::uint8_t { low, medium, high };       // As brume_quality.

// [render]. A zero leaves the choice to `quality`.
struct RenderSettings {
    Method method = Method::froxel;
    Quality quality = Quality::medium;
    std::uint32_t grid_rows = 0;
    std::uint32_t grid_slices = 0;
    float march_scale = 0;
    std::uint32_t march_steps = 0;
    bool refine = true;
    bool temporal = false;
    Source source;
};

enum class ToneMapper : std::uint8_t { linear, reinhard, aces, agx, filmic, godot_agx };

// [post]: what follows the fog, in this order.
struct PostSettings {
    bool taa = false;
    float bloom = 0;    // The share of each pixel's light that is spread round it, 0 to 1.
    float exposure = 1; // A factor.
    ToneMapper tone_mapper = ToneMapper::agx;
    std::optional<float> white; // The exposed value that is shown as white. None: the curve's own.
    float agx_contrast = 1.25F; // Of godot_agx.
    Source source;
};

// Something that affects the picture and was left out or made up.
struct Note {
    std::string what;               // "scripts are not run"
    std::vector<std::string> names; // The nodes or files that it concerns; may be empty.
};

struct Scene {
    std::string path;
    Camera camera;
    Background background;
    Fog fog;
    std::vector<Light> lights;
    std::vector<Volume> volumes;
    std::vector<Mesh> meshes;
    std::vector<Shader> shaders;
    std::vector<Uniform> globals;
    Source globals_source; // Its keys are the uniforms' names.
    RenderSettings render;
    PostSettings post;
    std::map<std::string, TexturePtr> named_textures; // The [texture.NAME] tables.
    bool wants_stand_in_noise = false; // conform_to_shaders() gives it to samplers that are unset.

    std::string project_root;       // For res:// in shaders. Empty: the compiler's own search.
    std::vector<std::string> files; // All that were read. Shader files are not read here.
    std::vector<Note> notes;
};

} // namespace brume::scene
