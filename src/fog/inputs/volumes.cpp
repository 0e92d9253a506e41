// Checks volumes, and lays out their shaders' uniform values.
#include "fog/base/checker.hpp"
#include "fog/inputs/scene.hpp"
#include "pack/uniforms.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace brume::fog {
namespace {

static_assert(SHAPE_BOX == BRUME_SHAPE_BOX && SHAPE_ELLIPSOID == BRUME_SHAPE_ELLIPSOID &&
              SHAPE_CYLINDER == BRUME_SHAPE_CYLINDER && SHAPE_CONE == BRUME_SHAPE_CONE &&
              SHAPE_WORLD == BRUME_SHAPE_WORLD);
static_assert(BRUME_BUILT_IN_MATERIAL == BRUME_NONE && pack::unbound_texture == BRUME_NONE);

// 64 MiB, which is half of what every device can bind.
constexpr std::size_t max_uniform_words = std::size_t{1} << 24;
// A volume thinner than this, in metres or in its own units, is flat.
constexpr float least_thickness = 1e-9F;

std::uint32_t add_texture(const brume_texture& texture, brume_uniform_type type, bool is_color,
                          const Checker& check, std::string_view member, ImageTables& images) {
    struct Kind {
        Table table;
        brume_image_type view_type;
        const char* mismatch;
    };
    constexpr std::array<Kind, 4> kinds = {
        {{Table::texture_2d, BRUME_IMAGE_2D, "needs a 2D texture"},
         {Table::texture_3d, BRUME_IMAGE_3D, "needs a 3D texture"},
         {Table::texture_array, BRUME_IMAGE_2D_ARRAY, "needs a 2D array texture"},
         {Table::texture_cube, BRUME_IMAGE_CUBE, "needs a cube texture"}}};
    if (texture.view == 0) {
        return BRUME_NONE;
    }
    const Kind& kind = kinds[type - BRUME_UNIFORM_SAMPLER_2D];
    check.require(texture.view_type == kind.view_type, member, kind.mismatch);
    return images.add(kind.table, image_of(texture, is_color), check, member);
}

void write_uniform(const brume_uniform_value& value, const pack::Block& block,
                   std::span<std::uint32_t> words, const Checker& check, ImageTables& images) {
    const std::string_view name = value.name;
    const std::span<const pack::Field> fields = pack::find_fields(block, name);
    if (value.texture_count == 0 || fields.empty()) {
        check.require(value.numbers != nullptr || value.number_count == 0, name,
                      "has null numbers");
        const pack::ValueProblem problem =
            pack::write_numbers(block, name, {value.numbers, value.number_count}, words);
        if (problem != pack::ValueProblem::none) {
            check.refuse(name, pack::describe(problem, block, name, value.number_count));
        }
        return;
    }
    check.require(value.textures != nullptr, name, "has null textures");
    for (const pack::Field& field : fields) {
        check.require(field.type.is_sampler(), name, "takes numbers, not a texture");
        check.require(value.texture_count <= field.type.element_count(), name,
                      "was given too many textures");
        for (std::uint32_t i = 0; i < value.texture_count; ++i) {
            words[field.word_offset + i] = add_texture(value.textures[i], field.type.base,
                                                       field.type.is_color, check, name, images);
        }
    }
}

// Appends a copy of the block's defaults, with the values written in.
void append_block(const pack::Block& block, const brume_uniform_value* values, std::uint32_t count,
                  bool ignores_unknown, const Checker& check, Scene& scene) {
    const std::size_t first = scene.uniform_words.size();
    if (first + block.default_words.size() > max_uniform_words) {
        check.refuse("", "take the scene's uniforms past the limit of 64 MiB", BRUME_ERROR_LIMIT);
    }
    check.require(values != nullptr || count == 0, "", "must not be null");
    scene.uniform_words.insert(scene.uniform_words.end(), block.default_words.begin(),
                               block.default_words.end());
    for (const brume_uniform_value& value : std::span(values, count)) {
        check.require(value.name != nullptr, "name", "must not be null");
        if (!ignores_unknown || !pack::find_fields(block, value.name).empty()) {
            write_uniform(value, block, std::span(scene.uniform_words).subspan(first), check,
                          scene.images);
        }
    }
}

// False for a volume with no inside.
bool place(const brume_volume& given, const Checker& check, glsl::Volume& volume) {
    const glm::dmat4 world_from_local = check.matrix("world_from_local", given.world_from_local);
    check.require(glm::transpose(world_from_local)[3] == glm::dvec4(0, 0, 0, 1), "world_from_local",
                  "must be affine and column-major: its last row is 0, 0, 0, 1");
    const glm::vec3 size = check.not_negative("size", given.size);
    volume.center = world_from_local[3];
    volume.half_size = 0.5F * size;
    if (given.shape == BRUME_SHAPE_WORLD) {
        return true;
    }
    const glm::dvec3 x = world_from_local[0];
    const glm::dvec3 y = world_from_local[1];
    const glm::dvec3 z = world_from_local[2];
    const double determinant = glm::dot(x, glm::cross(y, z));
    const float thinnest = std::min({size.x, size.y, size.z});
    if (thinnest < least_thickness || determinant == 0) {
        return false;
    }
    const double inverse = 1 / determinant;
    volume.local_x = glm::cross(y, z) * inverse;
    volume.local_y = glm::cross(z, x) * inverse;
    volume.local_z = glm::cross(x, y) * inverse;
    volume.edge_scale = -2 / thinnest;

    // The distance to a corner, or a little more if the box is sheared.
    const glm::dvec3 half = volume.half_size;
    const glm::dvec3 squares(glm::dot(x, x), glm::dot(y, y), glm::dot(z, z));
    const glm::dvec3 shears = glm::abs(glm::dvec3(glm::dot(x, y), glm::dot(y, z), glm::dot(z, x)));
    volume.bounding_radius = static_cast<float>(std::sqrt(
        glm::dot(half, squares * half + 2.0 * shears * glm::dvec3(half.y, half.z, half.x))));
    const float squared_scale = glm::dot(volume.local_x, volume.local_x) +
                                glm::dot(volume.local_y, volume.local_y) +
                                glm::dot(volume.local_z, volume.local_z);
    return squared_scale < 1 / (least_thickness * least_thickness);
}

} // namespace

void read_volumes(const brume_scene& given, const Abilities& abilities, const pack::Pack& pack,
                  Scene& scene) {
    Checker("").limit("volume_count", given.volume_count, BRUME_MAX_VOLUMES);
    Checker("").require(given.volume_count == 0 ||
                            (abilities.features & BRUME_FEATURE_VOLUMES) != 0,
                        "volume_count", "must be 0, since the context lacks BRUME_FEATURE_VOLUMES");
    scene.volumes.clear();
    scene.uniform_words.clear();
    append_block(pack.globals, given.globals, given.global_count, true, Checker("globals"), scene);
    scene.global_word_count = static_cast<std::uint32_t>(scene.uniform_words.size());

    const Volume blank{.volume = {.widths = glsl::wide_enough, .density_texture = BRUME_NONE}};
    for (std::uint32_t i = 0; i < given.volume_count; ++i) {
        const Checker check("volumes", static_cast<std::int32_t>(i));
        const brume_volume source = check.sized(given.volumes, brume_init_volume, i);
        check.within<int>("shape", source.shape, BRUME_SHAPE_BOX, BRUME_SHAPE_WORLD);
        // Filled in place, since copying fields that were just written stalls the processor.
        auto& [volume, uniform_count] = scene.volumes.emplace_back(blank);
        volume.shape = static_cast<std::uint32_t>(source.shape);
        volume.shader = source.shader;
        volume.uniforms = static_cast<std::uint32_t>(scene.uniform_words.size());
        const bool has_inside = place(source, check, volume);
        if (source.shader == BRUME_BUILT_IN_MATERIAL) {
            volume.density = check.number("density", source.density);
            volume.albedo = check.not_negative("albedo", source.albedo);
            volume.emission = check.not_negative("emission", source.emission);
            volume.height_falloff = check.number("height_falloff", source.height_falloff);
            volume.edge_fade = check.not_negative("edge_fade", source.edge_fade);
            if (source.shape == BRUME_SHAPE_WORLD && scene.fog.godot_rules != 0) {
                // Godot fades it as it would a point one metre inside any other shape.
                const float least_half =
                    std::min({volume.half_size.x, volume.half_size.y, volume.half_size.z});
                volume.density *= std::pow(1 / std::max(least_half, 1.0F), volume.edge_fade);
            }
            volume.density_texture = add_texture(source.density_texture, BRUME_UNIFORM_SAMPLER_3D,
                                                 false, check, "density_texture", scene.images);
            check.require(source.uniform_count == 0, "uniforms", "need a shader");
        } else {
            check.require(source.shader < pack.shaders.size(), "shader",
                          "is not in the scene's pack");
            volume.density = 1; // It scales the shader's.
            append_block(pack.shaders[source.shader].block, source.uniforms, source.uniform_count,
                         false, Checker("volumes.uniforms", static_cast<std::int32_t>(i)), scene);
        }
        uniform_count = static_cast<std::uint32_t>(scene.uniform_words.size()) - volume.uniforms;
        if (!has_inside || volume.density == 0) {
            scene.volumes.pop_back();
        }
    }
}

} // namespace brume::fog
