// A world of boxes, drawn on the CPU: its depth and shadow maps under any convention
// (depth_maps.cpp), and its fog by the model's equations (model.cpp).
#pragma once

#include "fog/host/host.hpp"

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <span>

namespace brume::fog_test {

using glm::dmat4;
using glm::dvec3;

void set(std::span<float, 3> to, const dvec3& value);
void set(std::span<float, 16> to, const dmat4& value);
dvec3 vector_of(std::span<const float, 3> value);
dmat4 matrix_of(std::span<const float, 16> value);
dvec3 project(const dmat4& matrix, const dvec3& point);

// Right-handed, to Vulkan's clip space: Y down, and depth from 0 at the near plane to 1.
dmat4 look_at(const dvec3& eye, const dvec3& target, const dvec3& up = {0, 1, 0});
dmat4 perspective(double fov_degrees, double aspect, double near_m, double far_m);
dmat4 orthographic(double width_m, double height_m, double near_m, double far_m);
dmat4 reversed(const dmat4& clip); // Depth from 1 to 0.
dmat4 upside_down(const dmat4& clip);
dmat4 translation(const dvec3& offset);
dmat4 rotation(double degrees, const dvec3& axis);

brume_light sun(const dvec3& direction, float intensity);
brume_light point_lamp(const dvec3& position, float intensity);
brume_light spot_lamp(const dvec3& position, const dvec3& direction, float intensity);
brume_volume hard_box(const dvec3& center, const dvec3& size, float density);

// Height fog, a volume, and lights in this order.
enum CourtyardLight : std::uint8_t { the_sun, the_spot, the_point };
Scene courtyard();
Scene shadowed_courtyard();

// Even fog that glows out to a kilometre, and in closed form what it makes of a colour.
Scene tinted_distant_glow();
glm::vec3 through_tinted_distant_glow(const glm::vec3& color, float distance_m);

inline constexpr dvec3 courtyard_eye{0.7, 1.7, 3};
inline constexpr dvec3 courtyard_target{-0.3, 1.9, -8};
inline constexpr std::array all_methods = {BRUME_METHOD_FROXEL, BRUME_METHOD_MARCH,
                                           BRUME_METHOD_REFERENCE};

// A fog image in 32-bit floats: with nothing but sky in its depth image, and with the boxes.
Shot open_shot(brume_method method = BRUME_METHOD_FROXEL, glm::uvec2 size = {72, 48});
Shot courtyard_shot(brume_method method = BRUME_METHOD_FROXEL, glm::uvec2 size = {72, 48});

// How an image holds depth.
struct DepthForm {
    VkFormat format = VK_FORMAT_D32_SFLOAT;
    bool is_reversed = false; // So the projection says; draw_depth does not change it.
    brume_depth_encoding encoding = BRUME_DEPTH_PROJECTED;
    float scale = 1;
    float offset = 0;
    float empty = 1;
    VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
};

// What the shot's camera sees, in its viewport. Outside that is a surface right at the camera.
std::vector<glm::vec4> depth_texels(const Shot& shot, const DepthForm& form = {});
void draw_depth(Shot& shot, const DepthForm& form = {});

enum class Packing : std::uint8_t { separate, atlas, layers, cube };

struct ShadowForm {
    DepthForm depth;
    Packing packing = Packing::layers;
    bool flip_y = false;
};

// One map for each matrix, which is reversed and flipped here as the form asks.
std::span<brume_shadow_map> draw_shadows(Scene& scene, std::size_t light,
                                         const std::vector<dmat4>& clips_from_world,
                                         const ShadowForm& form = {});
// With maps that cover all that the light reaches.
std::span<brume_shadow_map> draw_shadows(Scene& scene, std::size_t light,
                                         const ShadowForm& form = {});
// A sun's map of the square `width_m` across around `center`.
dmat4 sun_map(const brume_light& light, const dvec3& center, double width_m);

// Restates everything in other world coordinates, with the same picture.
void move_world(Scene& scene, Shot& shot, const dmat4& new_from_old);

struct Ray {
    dvec3 origin;
    dvec3 direction;
};

double distance_to_boxes(const Ray& ray); // Infinite if it misses them.
// From the near plane.
Ray ray_of(const dmat4& world_from_clip, glm::dvec2 pixel, glm::dvec2 size, bool is_reversed);
Ray ray_through(const Shot& shot, glm::uvec2 pixel); // For a camera with standard depth.

// The right answer for hard boxes and ellipsoids. Lights that have shadow maps get exact shadows,
// and a shot with surfaces ends at them. It holds every `stride`th pixel.
Picture model_picture(const Scene& scene, const Shot& shot, unsigned stride = 1);
double difference_from_model(const Picture& picture, const Scene& scene, const Shot& shot);

} // namespace brume::fog_test
