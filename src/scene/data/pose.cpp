#include "scene/data/pose.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace brume::scene {
namespace {

glm::dmat3 rotation_from_degrees(const glm::dvec3& degrees) {
    const glm::dvec3 s = glm::sin(glm::radians(degrees));
    const glm::dvec3 c = glm::cos(glm::radians(degrees));
    return glm::dmat3(c.y, 0, -s.y, 0, 1, 0, s.y, 0, c.y) *
           glm::dmat3(1, 0, 0, 0, c.x, s.x, 0, -s.x, c.x) *
           glm::dmat3(c.z, s.z, 0, -s.z, c.z, 0, 0, 0, 1);
}

glm::dvec3 degrees_from_rotation(const glm::dmat3& rotation) {
    const double level = std::hypot(rotation[2].x, rotation[2].z);
    const double pitch = std::atan2(-rotation[2].y, level);
    if (level < 1e-5) { // Straight up or down, yaw and roll are one turn.
        return glm::degrees(glm::dvec3(pitch, std::atan2(-rotation[0].z, rotation[0].x), 0));
    }
    return glm::degrees(glm::dvec3(pitch, std::atan2(rotation[2].x, rotation[2].z),
                                   std::atan2(rotation[0].y, rotation[1].y)));
}

// Gram-Schmidt, right-handed. A column that adds no direction of its own takes what is left over.
glm::dmat3 nearest_axes(const glm::dmat3& basis) {
    glm::dmat3 axes(0);
    const auto take = [&](int index, glm::dvec3 column, double least_share) {
        const double full = glm::length(column);
        column -= axes * (column * axes);
        if (axes[index] == glm::dvec3(0) && glm::length(column) > least_share * full) {
            axes[index] = glm::normalize(column);
        }
    };
    for (int index = 0; index < 3; ++index) {
        take(index, basis[index], 1e-7);
    }
    for (int index = 0; index < 3; ++index) {
        for (int offset = 0; offset < 3; ++offset) {
            take(index, glm::dmat3(1)[(index + offset) % 3], 0.5);
        }
    }
    if (glm::determinant(axes) < 0) {
        axes[0] = -axes[0];
    }
    return axes;
}

// Catmull-Rom, at rest on the first and last keyframe. A `bounded` curve stays between each two
// keyframes (Fritsch and Carlson's limit), so that a density that fades to 0 does not pass it.
template <typename Key, typename Read>
double slope_at(const std::vector<Key>& keys, std::size_t index, Read read, bool bounded) {
    if (index == 0 || index + 1 == keys.size()) {
        return 0;
    }
    const auto secant = [&](std::size_t from, std::size_t to) {
        return (read(keys[to]) - read(keys[from])) / (keys[to].time - keys[from].time);
    };
    const double slope = secant(index - 1, index + 1);
    if (!bounded) {
        return slope;
    }
    const double before = secant(index - 1, index);
    const double after = secant(index, index + 1);
    const double steepest = 3 * std::min(std::abs(before), std::abs(after));
    return before * after > 0 ? std::clamp(slope, -steepest, steepest) : 0;
}

// One component of a track, which `read` takes from a keyframe.
template <typename Key, typename Read>
double component_at(const std::vector<Key>& keys, Interpolation interpolation, double time,
                    Read read, bool bounded) {
    const auto next = std::ranges::upper_bound(keys, time, {}, &Key::time);
    if (next == keys.begin()) {
        return read(*next);
    }
    const double from = read(*(next - 1));
    if (next == keys.end() || interpolation == Interpolation::step) {
        return from;
    }
    const double to = read(*next);
    if (std::isinf(from) || std::isinf(to)) { // Nothing lies part of the way to infinity.
        return from;
    }
    const double span = next->time - (next - 1)->time;
    const double t = (time - (next - 1)->time) / span;
    double value = glm::mix(from, to, t);
    if (interpolation == Interpolation::smooth) {
        const std::size_t index = next - keys.begin();
        value = glm::mix(from, to, t * t * (3 - 2 * t)) +
                span * t * (1 - t) *
                    ((1 - t) * slope_at(keys, index - 1, read, bounded) -
                     t * slope_at(keys, index, read, bounded));
    }
    // Not even rounding may take it past a limit that both keyframes keep.
    return bounded ? std::clamp(value, std::min(from, to), std::max(from, to)) : value;
}

glm::dvec3 keyed(const Motion& motion, Channel channel, double time, glm::dvec3 value) {
    const auto track = std::ranges::find(motion.tracks, channel, &Track::channel);
    for (int axis = 0; track != motion.tracks.end() && axis < 3; ++axis) {
        value[axis] = component_at(
            track->keyframes, motion.interpolation, time_in_loop(motion, time),
            [&](const Keyframe& key) { return key.value[axis]; }, false);
    }
    return value;
}

constexpr std::array<std::string_view, 7> channel_keys{"position",  "rotation", "shear", "scale",
                                                       "direction", "look_at",  "up"};

// The sky's `rotation`, which is one number, is no channel.
std::optional<Channel> channel_of(const ValueTrack& track) {
    const auto key = std::ranges::find(channel_keys, track.key);
    return key != channel_keys.end() && track.keyframes.front().numbers.size() == 3
               ? std::optional(static_cast<Channel>(key - channel_keys.begin()))
               : std::nullopt;
}

} // namespace

bool is_channel_key(std::string_view key) {
    return std::ranges::find(channel_keys, key) != channel_keys.end();
}

double time_in_loop(const Motion& motion, double time) {
    return motion.loop_seconds > 0 ? glm::mod(time, motion.loop_seconds) : time;
}

std::vector<double> value_at(const ValueTrack& track, const Motion& motion, double time) {
    const Interpolation interpolation = track.is_whole ? Interpolation::step : motion.interpolation;
    std::vector<double> numbers(track.keyframes.front().numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = component_at(
            track.keyframes, interpolation, time_in_loop(motion, time),
            [&](const ValueKeyframe& key) { return key.numbers.at(i); }, !channel_of(track));
    }
    return numbers;
}

std::vector<ValueTrack> all_tracks(const Motion& motion) {
    std::vector<ValueTrack> tracks;
    for (const Track& from : motion.tracks) {
        ValueTrack& track = tracks.emplace_back();
        track.key = channel_keys.at(static_cast<std::size_t>(from.channel));
        for (const auto& [time, value] : from.keyframes) {
            track.keyframes.push_back({time, {value.x, value.y, value.z}});
        }
    }
    tracks.insert(tracks.end(), motion.value_tracks.begin(), motion.value_tracks.end());
    return tracks;
}

void set_tracks(Motion& motion, std::vector<ValueTrack> tracks) {
    motion.tracks.clear();
    motion.value_tracks.clear();
    std::erase_if(tracks, [](const ValueTrack& track) { return track.keyframes.empty(); });
    for (ValueTrack& from : tracks) {
        if (const std::optional<Channel> channel = channel_of(from)) {
            Track& track = motion.tracks.emplace_back(Track{*channel});
            for (const ValueKeyframe& key : from.keyframes) {
                track.keyframes.push_back(
                    {key.time, {key.numbers[0], key.numbers[1], key.numbers[2]}});
            }
        } else {
            motion.value_tracks.push_back(std::move(from));
        }
    }
}

glm::dmat4 Transform::matrix() const {
    const glm::dmat3 sheared(scale.x, 0, 0, shear[0] * scale.y, scale.y, 0, shear[1] * scale.z,
                             shear[2] * scale.z, scale.z);
    glm::dmat4 result(rotation_from_degrees(rotation_degrees) * sheared);
    result[3] = glm::dvec4(position, 1);
    return result;
}

Transform Transform::from_matrix(const glm::dmat4& matrix) {
    const glm::dmat3 axes = nearest_axes(glm::dmat3(matrix));
    const glm::dmat3 rest = glm::transpose(axes) * glm::dmat3(matrix);
    // Rounding in a file's six digits is not shear.
    const auto ratio = [](double part, double scale) {
        return scale == 0 || std::abs(part) < 1e-5 * std::abs(scale) ? 0 : part / scale;
    };
    return {.position = glm::dvec3(matrix[3]),
            .rotation_degrees = degrees_from_rotation(axes),
            .shear = {ratio(rest[1].x, rest[1].y), ratio(rest[2].x, rest[2].z),
                      ratio(rest[2].y, rest[2].z)},
            .scale = {rest[0].x, rest[1].y, rest[2].z}};
}

glm::dmat4 world_from_local(const Transform& transform, const Motion& motion, double time) {
    return Transform{keyed(motion, Channel::position, time, transform.position) +
                         motion.velocity * time,
                     keyed(motion, Channel::rotation, time, transform.rotation_degrees),
                     keyed(motion, Channel::shear, time, transform.shear),
                     keyed(motion, Channel::scale, time, transform.scale)}
        .matrix();
}

LightPose light_pose(const Light& light, double time) {
    return {keyed(light.motion, Channel::position, time, light.position) +
                light.motion.velocity * time,
            keyed(light.motion, Channel::direction, time, light.direction)};
}

glm::dmat4 world_from_camera(const Camera& camera, double time) {
    const glm::dvec3 position = keyed(camera.motion, Channel::position, time, camera.position);
    const glm::dvec3 back =
        position - keyed(camera.motion, Channel::look_at, time,
                         camera.look_at.value_or(position - glm::dvec3(0, 0, 1)));
    const glm::dvec3 up = keyed(camera.motion, Channel::up, time, camera.up);
    const glm::dvec3 right = glm::cross(up, back);
    if (glm::length(back) == 0) {
        throw Error(camera.source.of("look_at"), "the camera's look_at is its own position");
    }
    if (glm::length(up) == 0) {
        throw Error(camera.source.of("up"), "the camera's up must not be zero");
    }
    if (glm::length(right) <= 1e-9 * glm::length(up) * glm::length(back)) {
        throw Error(camera.source.of(camera.source.has("up") ? "up" : "look_at"),
                    "the camera's look_at lies along its up; set up to another direction");
    }
    const glm::dvec3 x = glm::normalize(right);
    const glm::dvec3 z = glm::normalize(back);
    glm::dmat4 result(rotation_from_degrees({0, camera.spin_degrees_per_second * time, 0}) *
                      glm::dmat3(x, glm::cross(z, x), z));
    result[3] = glm::dvec4(position + camera.motion.velocity * time, 1);
    return result;
}

Pose pose_at(const Scene& scene, double time) {
    Pose pose{.world_from_camera = world_from_camera(scene.camera, time)};
    for (const Light& light : scene.lights) {
        pose.lights.push_back(light_pose(light, time));
    }
    for (const Volume& volume : scene.volumes) {
        pose.world_from_volume.push_back(world_from_local(volume.transform, volume.motion, time));
    }
    for (const Mesh& mesh : scene.meshes) {
        pose.world_from_mesh.push_back(world_from_local(mesh.transform, mesh.motion, time));
    }
    return pose;
}

float reach_of(const Light& light) {
    return light.range + (light.type == LightType::area ? 0.5F * glm::length(light.size) : 0);
}

glm::vec2 half_extent(const Camera& camera, float width_over_height) {
    const float half = camera.ortho_height ? *camera.ortho_height / 2
                                           : std::tan(glm::radians(camera.fov_degrees) / 2);
    return camera.fit_width || (camera.fit_shorter && width_over_height < 1)
               ? glm::vec2(half, half / width_over_height)
               : glm::vec2(half * width_over_height, half);
}

} // namespace brume::scene
