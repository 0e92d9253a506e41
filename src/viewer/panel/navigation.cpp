#include "viewer/panel/navigation.hpp"

#include "common/axes.hpp"
#include "scene/data/pose.hpp"
#include "scene/moment.hpp"
#include "scene/vdb/sequence.hpp"
#include "stage/view.hpp"

#include <GLFW/glfw3.h>
#include <glm/ext/matrix_transform.hpp>
#include <imgui.h>

#include <algorithm>
#include <numbers>

namespace brume::viewer {
namespace {

constexpr double radians_per_pixel = 0.005;
constexpr double steepest_pitch = 1.55;
constexpr std::size_t most_outlines = 500;

glm::dvec3 turned(const glm::dvec3& vector, double radians, const glm::dvec3& axis) {
    return glm::dmat3(glm::rotate(glm::dmat4(1), radians, axis)) * vector;
}

double key_axis(int positive, int negative) {
    return (ImGui::IsKeyDown(positive) ? 1 : 0) - (ImGui::IsKeyDown(negative) ? 1 : 0);
}

// To a hundredth of a millimetre, so that a saved camera is readable.
glm::dvec3 rounded(const glm::dvec3& position) {
    return glm::round(position * 1e5) / 1e5;
}

class Pen {
public:
    Pen(const scene::Camera& camera, double time)
        : size_(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y),
          view_(camera, scene::world_from_camera(camera, time), size_.x / size_.y) {}

    void place(const glm::dmat4& world_from_shape, bool selected) {
        clip_from_shape_ =
            view_.clip_from_world() * stage::recentre(world_from_shape, view_.origin);
        color_ = selected ? IM_COL32(255, 200, 60, 255) : IM_COL32(140, 200, 255, 110);
    }

    void line(const glm::dvec3& from, const glm::dvec3& to) const {
        glm::dvec4 a = clip_from_shape_ * glm::dvec4(from, 1);
        glm::dvec4 b = clip_from_shape_ * glm::dvec4(to, 1);
        const double a_past_near = a.w - a.z;
        const double b_past_near = b.w - b.z;
        if (a_past_near < 0 && b_past_near < 0) {
            return;
        }
        if (a_past_near < 0 || b_past_near < 0) {
            (a_past_near < 0 ? a : b) = glm::mix(a, b, a_past_near / (a_past_near - b_past_near));
        }
        ImGui::GetBackgroundDrawList()->AddLine(on_screen(a), on_screen(b), color_);
    }

    void ring(const glm::dvec3& centre, const glm::dvec3& u, const glm::dvec3& v) const {
        constexpr int sides = 32;
        const auto point = [&](int i) {
            const double angle = 2 * std::numbers::pi * i / sides;
            return centre + std::cos(angle) * u + std::sin(angle) * v;
        };
        for (int i = 0; i < sides; ++i) {
            line(point(i), point(i + 1));
        }
    }

    void ellipsoid(const glm::dvec3& half) const {
        ring({}, {half.x, 0, 0}, {0, half.y, 0});
        ring({}, {0, half.y, 0}, {0, 0, half.z});
        ring({}, {0, 0, half.z}, {half.x, 0, 0});
    }

    void box(const glm::dvec3& half) const {
        for (const double u : {-1, 1}) {
            for (const double v : {-1, 1}) {
                line(half * glm::dvec3(-1, u, v), half * glm::dvec3(1, u, v));
                line(half * glm::dvec3(u, -1, v), half * glm::dvec3(u, 1, v));
                line(half * glm::dvec3(u, v, -1), half * glm::dvec3(u, v, 1));
            }
        }
    }

    // A cylinder, or with a `top` of 0 a cone.
    void tube(const glm::dvec3& half, double top) const {
        const double radius = std::min(half.x, half.z);
        const glm::dvec3 up(0, half.y, 0);
        const glm::dvec3 u(radius, 0, 0);
        const glm::dvec3 v(0, 0, radius);
        ring(-up, u, v);
        ring(up, top * u, top * v);
        for (const glm::dvec3& side : {u, v, -u, -v}) {
            line(side - up, top * side + up);
        }
    }

private:
    [[nodiscard]] ImVec2 on_screen(const glm::dvec4& clip) const {
        const glm::vec2 pixel((glm::dvec2(clip) / clip.w + 1.0) * size_ / 2.0);
        return {pixel.x, pixel.y};
    }

    glm::dvec2 size_;
    stage::View view_;
    glm::dmat4 clip_from_shape_{1};
    ImU32 color_ = 0;
};

void outline(Pen& pen, const scene::Volume& volume, double time, bool selected) {
    const glm::dmat4 world_from_local =
        scene::world_from_local(volume.transform, volume.motion, time);
    if (volume.vdb) {
        const scene::Voxels voxels = volume.vdb->latest();
        pen.place(world_from_local * voxels.file_from_box, selected);
        pen.box(voxels.box_size / 2.0F);
        return;
    }
    pen.place(world_from_local, selected);
    const glm::dvec3 half = volume.size / 2.0F;
    switch (volume.shape) {
    case scene::Shape::box:
        pen.box(half);
        break;
    case scene::Shape::ellipsoid:
        pen.ellipsoid(half);
        break;
    case scene::Shape::cylinder:
    case scene::Shape::cone:
        pen.tube(half, volume.shape == scene::Shape::cone ? 0 : 1);
        break;
    case scene::Shape::world:
        break;
    }
}

void outline(Pen& pen, const scene::Light& light, double time, bool selected) {
    if (light.type == scene::LightType::directional) {
        return;
    }
    const scene::LightPose pose = scene::light_pose(light, time);
    pen.place(glm::translate(glm::dmat4(1), pose.position), selected);
    if (light.type == scene::LightType::area && glm::length(pose.direction) > 0) {
        const Axes axes =
            axes_about(glm::normalize(pose.direction), glm::normalize(light.cookie_up));
        glm::dvec2 corner(0.5);
        const auto place = [&] {
            return axes.right * (corner.x * light.size.x) + axes.up * (corner.y * light.size.y);
        };
        for (int side = 0; side < 4; ++side) {
            const glm::dvec3 from = place();
            corner = {-corner.y, corner.x};
            pen.line(from, place());
        }
    } else {
        pen.ellipsoid(glm::dvec3(light.radius));
    }
    if (selected && light.type == scene::LightType::point) {
        pen.ellipsoid(glm::dvec3(light.range));
    } else if (selected && glm::length(pose.direction) > 0) {
        pen.line({}, glm::normalize(pose.direction) * double{light.range});
    }
}

template <typename Item>
void outline_all(Pen& pen, const std::vector<Item>& items, double time,
                 std::optional<std::size_t> selected, bool all) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == selected || (all && i < most_outlines)) {
            outline(pen, items[i], time, i == selected);
        }
    }
}

} // namespace

bool navigate(scene::Camera& camera, double time) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool has_mouse = !io.WantCaptureMouse;
    const auto drag = [&](ImGuiMouseButton button) {
        const bool held = has_mouse && ImGui::IsMouseDragging(button);
        return held ? glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) : glm::dvec2(0);
    };
    const glm::dvec2 orbit = drag(ImGuiMouseButton_Left);
    const glm::dvec2 turn = orbit + drag(ImGuiMouseButton_Right);
    const glm::dvec2 pan = drag(ImGuiMouseButton_Middle);
    const double wheel = has_mouse ? io.MouseWheel : 0;
    const glm::dvec3 flight =
        io.WantTextInput || io.KeyCtrl
            ? glm::dvec3(0)
            : glm::dvec3(key_axis(GLFW_KEY_D, GLFW_KEY_A), key_axis(GLFW_KEY_E, GLFW_KEY_Q),
                         key_axis(GLFW_KEY_S, GLFW_KEY_W));
    if (turn == glm::dvec2(0) && pan == glm::dvec2(0) && wheel == 0 && flight == glm::dvec3(0)) {
        return false;
    }

    const glm::dmat4 pose = scene::world_from_camera(camera, time);
    const glm::dmat3 axes(pose);
    const double spin = glm::radians(camera.spin_degrees_per_second * time);
    const glm::dvec3 up = glm::normalize(turned(camera.up, spin, {0, 1, 0}));
    double distance = camera.look_at ? glm::distance(*camera.look_at, camera.position) : 0;
    distance = distance > 0 ? distance : 5;
    glm::dvec3 position(pose[3]);
    glm::dvec3 forward = -axes[2];
    const glm::dvec3 pivot = position + forward * distance;

    const double pitch = std::asin(std::clamp(glm::dot(forward, up), -1.0, 1.0));
    const double new_pitch =
        std::clamp(pitch - turn.y * radians_per_pixel, -steepest_pitch, steepest_pitch);
    forward = turned(turned(forward, new_pitch - pitch, axes[0]), -turn.x * radians_per_pixel, up);
    const double zoom = std::pow(0.85, wheel);
    if (camera.ortho_height) {
        *camera.ortho_height *= static_cast<float>(zoom);
    } else {
        distance = std::max(distance * zoom, 0.05);
    }
    if (orbit != glm::dvec2(0) || wheel != 0) {
        position = pivot - forward * distance;
    }
    // Speeds follow the distance to the pivot, so that they suit a scene of any size.
    const double seconds = std::min(io.DeltaTime, 0.1F) * (io.KeyShift ? 4 : 1);
    position += axes *
                (flight * (seconds / 2) + glm::dvec3(-pan.x, pan.y, 0) / double{io.DisplaySize.y}) *
                distance;

    camera.motion.tracks.clear();
    camera.position = rounded(position - camera.motion.velocity * time);
    camera.look_at = rounded(camera.position + turned(forward, -spin, {0, 1, 0}) * distance);
    return true;
}

void draw_outlines(const scene::Scene& scene, const scene::Camera& camera, double time,
                   const Selection& selection, bool all) {
    Pen pen(camera, time);
    const scene::Moment moment(scene, time);
    outline_all(pen, moment.scene().volumes, time, selection.volume, all);
    outline_all(pen, moment.scene().lights, time, selection.light, all);
}

} // namespace brume::viewer
