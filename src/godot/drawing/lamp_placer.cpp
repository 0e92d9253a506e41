#include "godot/drawing/lamp_placer.hpp"

#include "fog/base/gpu_types.hpp"

#include <cstddef>

namespace brume::godot {
namespace {

namespace glsl {
using namespace fog::glsl;
#include "godot/shaders/place_lamps.glsl"

static_assert(offsetof(BrumeLight, shadow_map_count) ==
              LAMP_MAPS_ROW * sizeof(vec4) + sizeof(uint));
static_assert(offsetof(BrumeShadowMap, u_row) == MAP_U_ROW * sizeof(vec4) &&
              offsetof(BrumeShadowMap, v_row) == MAP_V_ROW * sizeof(vec4) &&
              offsetof(BrumeShadowMap, low) == MAP_LOW_ROW * sizeof(vec4) &&
              offsetof(BrumeShadowMap, high) == MAP_HIGH_ROW * sizeof(vec4));
} // namespace glsl

constexpr std::uint32_t place_lamps_code[] = {
#include "place_lamps.spv.inc"
};

} // namespace

LampPlacer::LampPlacer(Device& device, Variant light_buffers)
    : device_(device), light_buffers_(std::move(light_buffers)),
      pipeline_(device.make_pipeline("place lamps", place_lamps_code)) {}

void LampPlacer::place(View& view, const Picture& picture, std::uint32_t lamp_count) {
    const auto number = [&](const Name& name) {
        return light_buffers_.get(name).as<std::uint32_t>();
    };
    glsl::PlaceLampsPass pass{.entry_rows = number("entry_rows"_name),
                              .position_row = number("position_row"_name),
                              .direction_row = number("direction_row"_name),
                              .cone_row = number("cone_row"_name),
                              .rectangle_row = number("rectangle_row"_name),
                              .entry_count = number("entry_count"_name)};
    for (int axis = 0; axis < 3; ++axis) {
        pass.view_axes[axis] = {glm::vec3(picture.world_from_view[axis]),
                                picture.world_from_view[3][axis]};
    }
    const Rid set = device_.uniform_set(
        pipeline_.shader, {{0, Use::uniforms, view.buffer("frame", Use::uniforms)},
                           {1, Use::storage, view.buffer("rows", Use::storage)},
                           {2, Use::storage, light_buffers_.get("omnis"_name).as<Rid>()},
                           {3, Use::storage, light_buffers_.get("spots"_name).as<Rid>()}});
    device_.run_together(std::array{
        Dispatch{&pipeline_, set, std::as_bytes(std::span(&pass, 1)), {lamp_count, 1, 1}}});
}

} // namespace brume::godot
