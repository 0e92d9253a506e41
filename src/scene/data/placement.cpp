#include "scene/data/placement.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

constexpr double metre_tolerance = 1e-3;
constexpr double ratio_tolerance = 1e-4; // For scale, shear and unit vectors.
constexpr double degree_tolerance = 0.005;

// Douglas-Peucker: split each span at the sample that a straight line misses most.
std::vector<Keyframe> simplified(const std::vector<Keyframe>& samples, double tolerance) {
    std::vector<Keyframe> kept{samples.front()};
    std::vector<std::size_t> ends{samples.size() - 1};
    for (std::size_t start = 0; !ends.empty();) {
        const Keyframe& from = samples[start];
        const Keyframe& to = samples[ends.back()];
        std::size_t worst = start;
        double worst_miss = tolerance;
        for (std::size_t i = start + 1; i < ends.back(); ++i) {
            const double t = (samples[i].time - from.time) / (to.time - from.time);
            const double miss = glm::distance(glm::mix(from.value, to.value, t), samples[i].value);
            if (miss > worst_miss) {
                worst = i;
                worst_miss = miss;
            }
        }
        if (worst != start) {
            // Taking one sample at a time off a long zigzag would be quadratic.
            constexpr std::size_t long_span = 512;
            const std::size_t span = ends.back() - start;
            const bool is_lopsided = std::min(worst - start, ends.back() - worst) < span / 16;
            ends.push_back(span > long_span && is_lopsided ? start + (span / 2) : worst);
        } else {
            kept.push_back(to);
            start = ends.back();
            ends.pop_back();
        }
    }
    return kept;
}

// Samples a flight once, and makes a track of each value that changes along it.
class Recording {
public:
    Recording(const Flight& flight, Motion& motion) : motion_(motion), times_(flight.times) {
        if (times_.size() < 2) {
            times_ = {0};
        }
        for (const double time : times_) {
            matrices_.push_back(flight.world_from_node(time));
        }
        motion.loop_seconds = flight.loop_seconds;
    }

    // Returns the first value.
    template <typename Read>
    glm::dvec3 track(Channel channel, double tolerance, Read read) {
        std::vector<Keyframe> samples;
        bool changes = false;
        for (std::size_t i = 0; i < times_.size(); ++i) {
            samples.push_back({times_[i], read(matrices_[i], i)});
            changes = changes || glm::distance(samples[i].value, samples[0].value) > tolerance;
        }
        if (changes) {
            motion_.tracks.push_back({channel, simplified(samples, tolerance)});
        }
        return samples.front().value;
    }

    glm::dvec3 position() {
        return track(Channel::position, metre_tolerance,
                     [](const glm::dmat4& matrix, std::size_t) { return glm::dvec3(matrix[3]); });
    }

    [[nodiscard]] const std::vector<glm::dmat4>& matrices() const { return matrices_; }

private:
    Motion& motion_;
    std::vector<double> times_;
    std::vector<glm::dmat4> matrices_;
};

glm::dvec3 unit_axis(const glm::dmat4& matrix, int axis) {
    const double length = glm::length(glm::dvec3(matrix[axis]));
    return length > 0 ? glm::dvec3(matrix[axis]) / length : glm::dvec3(glm::dmat4(1)[axis]);
}

// Of all the Euler angles for one rotation, those nearest `before`.
glm::dvec3 continued(const glm::dvec3& degrees, const glm::dvec3& before) {
    const auto unwound = [&](const glm::dvec3& angles) {
        return angles + 360.0 * glm::round((before - angles) / 360.0);
    };
    const glm::dvec3 upright = unwound(degrees);
    const glm::dvec3 flipped = unwound({180 - degrees.x, degrees.y + 180, degrees.z + 180});
    return glm::distance(upright, before) <= glm::distance(flipped, before) ? upright : flipped;
}

} // namespace

Flight standing_at(const glm::dmat4& world_from_node) {
    return {.world_from_node = [world_from_node](double) { return world_from_node; }};
}

std::vector<double> sample_times(std::vector<double> key_times) {
    constexpr double most_steps = 7200;
    constexpr double instant = 1e-5; // A key may be a jump.
    std::erase_if(key_times, [](double time) { return time <= 0; });
    std::vector<double> times{0};
    for (const double time : key_times) {
        times.insert(times.end(), {std::max(time - instant, 0.0), time});
    }
    const double end = *std::max_element(times.begin(), times.end());
    const double rate = end * 60 > most_steps ? most_steps / end : 60;
    for (int step = 1; step < end * rate; ++step) {
        times.push_back(step / rate);
    }
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

void place(Light& light, const Flight& flight) {
    Recording recording(flight, light.motion);
    if (light.type != LightType::directional) {
        light.position = recording.position();
    }
    if (light.type != LightType::point) {
        light.direction = recording.track(
            Channel::direction, ratio_tolerance,
            [](const glm::dmat4& matrix, std::size_t) { return -unit_axis(matrix, 2); });
    }
}

void place(Camera& camera, const Flight& flight) {
    // Far enough ahead that a millimetre's error in either point does not turn the view.
    constexpr double target_metres = 10;
    Recording recording(flight, camera.motion);
    camera.position = recording.position();
    camera.look_at = recording.track(
        Channel::look_at, metre_tolerance, [](const glm::dmat4& matrix, std::size_t) {
            return glm::dvec3(matrix[3]) - target_metres * unit_axis(matrix, 2);
        });
    camera.up =
        recording.track(Channel::up, ratio_tolerance,
                        [](const glm::dmat4& matrix, std::size_t) { return unit_axis(matrix, 1); });
}

void place(Transform& transform, Motion& motion, const Flight& flight) {
    Recording recording(flight, motion);
    std::vector<Transform> poses;
    for (const glm::dmat4& matrix : recording.matrices()) {
        Transform pose = Transform::from_matrix(matrix);
        if (!poses.empty()) {
            pose.rotation_degrees = continued(pose.rotation_degrees, poses.back().rotation_degrees);
        }
        poses.push_back(pose);
    }
    const auto track = [&](Channel channel, double tolerance, glm::dvec3 Transform::* member) {
        return recording.track(channel, tolerance,
                               [&](const glm::dmat4&, std::size_t i) { return poses[i].*member; });
    };
    transform = {recording.position(),
                 track(Channel::rotation, degree_tolerance, &Transform::rotation_degrees),
                 track(Channel::shear, ratio_tolerance, &Transform::shear),
                 track(Channel::scale, ratio_tolerance, &Transform::scale)};
}

} // namespace brume::scene
