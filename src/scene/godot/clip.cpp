#include "scene/godot/clip.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace brume::scene::godot {
namespace {

using Target = AnimationTrack::Target;
using Blend = AnimationTrack::Blend;
using Key = AnimationTrack::Key;

// Godot's easing curve: above 1 eases in, below 1 out, and below 0 in and out.
double eased(double t, double curve) {
    if (curve < 0) {
        return t < 0.5 ? std::pow(2 * t, -curve) / 2 : 1 - (std::pow(2 - (2 * t), -curve) / 2);
    }
    if (curve == 0) {
        return 0;
    }
    return curve < 1 ? 1 - std::pow(1 - t, 1 / curve) : std::pow(t, curve);
}

double bezier_value(const Key& from, const Key& to, double time) {
    const glm::dvec2 a(from.time, from.value.x);
    const glm::dvec2 d(to.time, to.value.x);
    const glm::dvec2 b = a + glm::dvec2(from.handles.z, from.handles.w);
    const glm::dvec2 c = d + glm::dvec2(to.handles.x, to.handles.y);
    glm::dvec2 point = a;
    double t = 0.5;
    double step = 0.25;
    for (int halving = 0; halving < 24; ++halving, step /= 2) {
        const double s = 1 - t;
        point = s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d;
        t += point.x < time ? step : -step;
    }
    return point.y;
}

std::vector<Key> keys_at(const Value& times) {
    std::vector<Key> keys;
    for (const double time : times.as_finite_numbers(times.numbers.size())) {
        keys.push_back({time});
    }
    return keys;
}

glm::dvec4 vector_from(std::span<const double> numbers) {
    glm::dvec4 vector(0);
    for (int i = 0; i < std::min(static_cast<int>(numbers.size()), 4); ++i) {
        vector[i] = numbers[i];
    }
    return vector;
}

// A position_3d, rotation_3d or scale_3d track: time, easing and value for each key, in one list.
std::vector<Key> packed_keys(const Value& list, std::size_t components) {
    const std::span<const double> numbers = list.as_finite_numbers(list.numbers.size());
    std::vector<Key> keys;
    for (std::size_t at = 0; at + 2 + components <= numbers.size(); at += 2 + components) {
        keys.push_back(
            {numbers[at], vector_from(numbers.subspan(at + 2, components)), numbers[at + 1]});
    }
    return keys;
}

std::vector<Key> bezier_keys(const Value& table) {
    std::vector<Key> keys = keys_at(table.at("times"));
    const std::span<const double> points = table.at("points").as_finite_numbers(5 * keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i].value.x = points[5 * i];
        keys[i].handles = vector_from(points.subspan((5 * i) + 1, 4));
    }
    return keys;
}

// A key may hold a whole transform, of which this takes the target's share.
glm::dvec4 key_value(const Value& value, Target target) {
    if (value.kind == Value::Kind::number) {
        return {value.as_finite(), 0, 0, 0};
    }
    const std::span<const double> numbers = value.as_finite_numbers(value.numbers.size());
    if (numbers.size() != 12) {
        return vector_from(numbers);
    }
    const Transform parts = split_as_godot(matrix_from_rows(numbers));
    if (target != Target::quaternion) {
        return {target == Target::scale ? parts.scale : parts.position, 0};
    }
    const glm::dquat turn =
        glm::quat_cast(Transform{.rotation_degrees = parts.rotation_degrees}.matrix());
    return {turn.x, turn.y, turn.z, turn.w};
}

std::vector<Key> value_keys(const Value& table, Target target) {
    std::vector<Key> keys = keys_at(table.at("times"));
    const Value& values = table.at("values");
    const Value* easings = table.find("transitions");
    const std::span<const double> curves =
        easings != nullptr ? easings->as_finite_numbers(keys.size()) : std::span<const double>();
    const std::span<const double> plain =
        values.items.empty() ? values.as_finite_numbers(keys.size()) : std::span<const double>();
    if (plain.size() + values.items.size() != keys.size()) {
        values.must_be("one value for each time");
    }
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i].value =
            plain.empty() ? key_value(values.items[i], target) : glm::dvec4(plain[i], 0, 0, 0);
        keys[i].easing = curves.empty() ? 1 : curves[i];
    }
    return keys;
}

// What a track sets, from its type and the property in its path. Nothing if it is no transform.
std::vector<Target> targets_of(std::string_view type, std::string_view property) {
    if (type.ends_with("_3d")) {
        if (!property.empty()) { // A skeleton's bone.
            return {};
        }
        property = type == "rotation_3d" ? "quaternion" : type.substr(0, type.size() - 3);
    } else if (type != "value" && type != "bezier") {
        return {};
    }
    if (property == "transform") {
        return {Target::position, Target::quaternion, Target::scale};
    }
    for (const auto& [name, target] : std::initializer_list<std::pair<std::string_view, Target>>{
             {"position", Target::position},
             {"rotation", Target::euler},
             {"rotation_degrees", Target::euler},
             {"quaternion", Target::quaternion},
             {"scale", Target::scale}}) {
        if (name == property) {
            return {target};
        }
    }
    return {};
}

// `from` holds the properties tracks/N/..., without that prefix.
AnimationTrack read_track(const std::map<std::string_view, const Value*>& from, Target target,
                          std::string_view property, const Playback& playback) {
    const auto number = [&](std::string_view name) {
        return from.contains(name) ? from.at(name)->number : 1;
    };
    const std::string_view type = from.at("type")->text;
    const Value& keys = *from.at("keys");
    const double interpolation = number("interp");
    AnimationTrack track{.target = target,
                         .blend = interpolation == 2 || interpolation == 4 ? Blend::cubic
                                                                           : Blend::linear,
                         .shortest_angle = interpolation >= 3};
    if (type == "bezier") {
        track.blend = Blend::bezier;
        track.keys = bezier_keys(keys);
    } else {
        track.blend =
            interpolation == 0 || keys.int_or("update", 0) == 1 ? Blend::step : track.blend;
        track.keys = type == "value" ? value_keys(keys, target)
                                     : packed_keys(keys, target == Target::quaternion ? 4 : 3);
    }
    for (Key& key : track.keys) {
        key.value = property == "rotation_degrees" ? glm::radians(key.value) : key.value;
    }
    std::ranges::stable_sort(track.keys, {}, &Key::time);
    while (track.keys.size() > 1 && track.keys.back().time > playback.length + 1e-4) {
        track.keys.pop_back();
    }
    // A loop blends from its last key round to its first.
    if (playback.loop == Playback::Loop::repeat && number("loop_wrap") != 0 && type != "bezier" &&
        !track.keys.empty()) {
        Key before = track.keys.back();
        Key after = track.keys.front();
        before.time = std::min(before.time - playback.length, after.time);
        after.time = std::max(after.time + playback.length, track.keys.back().time);
        track.keys.insert(track.keys.begin(), before);
        track.keys.push_back(after);
    }
    return track;
}

} // namespace

glm::dquat unit_quaternion(const glm::dvec4& v) {
    return glm::normalize(glm::dquat(v.w, v.x, v.y, v.z));
}

Transform split_as_godot(const glm::dmat4& matrix) {
    const glm::dmat4 mirror =
        Transform{.scale = glm::dvec3(glm::determinant(matrix) < 0 ? -1 : 1)}.matrix();
    Transform parts = Transform::from_matrix(matrix * mirror);
    parts.scale *= mirror[0][0];
    return parts;
}

glm::dvec4 AnimationTrack::at(double time) const {
    const auto next = std::upper_bound(keys.begin(), keys.end(), time,
                                       [](double t, const Key& key) { return t < key.time; });
    if (next == keys.begin()) {
        return next->value;
    }
    const auto last = next - 1;
    if (next == keys.end() || blend == Blend::step) {
        return last->value;
    }
    if (blend == Blend::bezier) {
        return glm::dvec4(bezier_value(*last, *next, time));
    }
    const double span = next->time - last->time;
    const double t = eased((time - last->time) / span, last->easing);
    if (target == Target::quaternion) {
        const glm::dquat turn =
            glm::slerp(unit_quaternion(last->value), unit_quaternion(next->value), t);
        return {turn.x, turn.y, turn.z, turn.w};
    }
    const auto change = [&](const Key& from, const Key& to) {
        constexpr double full_turn = 2 * std::numbers::pi;
        const glm::dvec4 difference = to.value - from.value;
        return shortest_angle ? difference - full_turn * glm::round(difference / full_turn)
                              : difference;
    };
    const glm::dvec4 rise = change(*last, *next);
    if (blend == Blend::linear) {
        return last->value + t * rise;
    }
    // Catmull-Rom. Past its ends the track is level.
    const Key before = last == keys.begin() ? Key{last->time - span, last->value} : *(last - 1);
    const Key after = next + 1 == keys.end() ? Key{next->time + span, next->value} : *(next + 1);
    const glm::dvec4 leaving = (change(before, *last) + rise) * span / (next->time - before.time);
    const glm::dvec4 arriving = (rise + change(*next, after)) * span / (after.time - last->time);
    return last->value + t * t * (3 - 2 * t) * rise +
           t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

double Playback::animation_time(double scene_time) const {
    const double time = scene_time * speed;
    if (loop == Loop::once) {
        return std::clamp(time, 0.0, length);
    }
    return loop == Loop::repeat ? glm::mod(time, length)
                                : length - std::abs(glm::mod(time, 2 * length) - length);
}

double Playback::duration() const {
    return length * (loop == Loop::ping_pong ? 2 : 1) / std::max(std::abs(speed), 1e-3);
}

Clip read_clip(const Resource& animation) {
    Clip clip;
    using Loop = Playback::Loop;
    clip.playback = {.length = std::clamp(animation.properties.real("length", 1), 1e-3F, 1e6F),
                     .loop = animation.properties.pick(
                         "loop_mode", 0, {Loop::once, Loop::repeat, Loop::ping_pong})};
    std::map<std::string_view, std::map<std::string_view, const Value*>> described;
    for (const Value* layer : animation.properties.layers()) {
        for (const Value& value : layer->items) {
            const std::string_view key = value.key;
            if (key.starts_with("tracks/")) {
                described[key.substr(0, key.rfind('/'))][key.substr(key.rfind('/') + 1)] = &value;
            }
        }
    }
    for (const auto& [prefix, from] : described) {
        if (!from.contains("type") || !from.contains("path") || !from.contains("keys") ||
            (from.contains("enabled") && from.at("enabled")->number == 0)) {
            continue;
        }
        const std::string_view path = text_of(*from.at("path"));
        std::string_view property = path.substr(std::min(path.find(':'), path.size()));
        property.remove_prefix(property.empty() ? 0 : 1);
        const bool is_part =
            property.ends_with(":x") || property.ends_with(":y") || property.ends_with(":z");
        property.remove_suffix(is_part ? 2 : 0);
        const std::vector<Target> targets = targets_of(from.at("type")->as_text(), property);
        if (targets.empty() || (is_part && targets[0] == Target::quaternion)) {
            clip.tracks.emplace_back(path, nullptr);
            continue;
        }
        for (const Target target : targets) {
            auto track =
                std::make_unique<AnimationTrack>(read_track(from, target, property, clip.playback));
            track->component = is_part ? std::optional(path.back() - 'x') : std::nullopt;
            if (!track->keys.empty()) {
                clip.tracks.emplace_back(path, std::move(track));
            }
        }
    }
    return clip;
}

} // namespace brume::scene::godot
