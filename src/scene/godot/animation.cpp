#include "scene/godot/animation.hpp"

#include "scene/sorting.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace brume::scene::godot {

struct Placing::Joint {
    Placing parent;
    const Node* node = nullptr;
    Transform rest;
    const std::vector<Animations::Playing>* tracks = nullptr;
};

namespace {

using Target = AnimationTrack::Target;
using Blend = AnimationTrack::Blend;
using Key = AnimationTrack::Key;

constexpr double longest_baked_seconds = 120;

glm::dquat quaternion(const glm::dvec4& v) {
    return glm::normalize(glm::dquat(v.w, v.x, v.y, v.z));
}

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

// Godot gives a mirror to all three axes of the scale.
Transform split_as_godot(const glm::dmat4& matrix) {
    const glm::dmat4 mirror =
        Transform{.scale = glm::dvec3(glm::determinant(matrix) < 0 ? -1 : 1)}.matrix();
    Transform parts = Transform::from_matrix(matrix * mirror);
    parts.scale *= mirror[0][0];
    return parts;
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
    sort_by(track.keys, [](const Key& key) { return key.time; });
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

glm::dmat4 posed(const Placing::Joint& joint, double time) {
    Transform parts = joint.rest;
    glm::dvec3 radians = glm::radians(parts.rotation_degrees);
    std::optional<glm::dmat4> rotation;
    for (const auto& [track, playback] : *joint.tracks) {
        const glm::dvec4 value = track->at(playback.animation_time(time));
        if (track->target == Target::quaternion) {
            rotation = glm::mat4_cast(quaternion(value));
            continue;
        }
        const std::array<glm::dvec3*, 4> vectors{&parts.position, &radians, nullptr, &parts.scale};
        glm::dvec3& vector = *vectors.at(static_cast<std::size_t>(track->target));
        if (track->component) {
            vector[*track->component] = value.x;
        } else {
            vector = value;
        }
        if (track->target == Target::euler) {
            rotation = euler_rotation(*joint.node, radians);
        }
    }
    if (!rotation) {
        return parts.matrix();
    }
    glm::dmat4 matrix = *rotation * Transform{.scale = parts.scale}.matrix();
    matrix[3] = glm::dvec4(parts.position, 1);
    return matrix;
}

glm::dmat4 world_from(const Placing& placing, double time) {
    return placing.joint ? world_from(placing.joint->parent, time) * posed(*placing.joint, time) *
                               placing.joint_from_node
                         : placing.joint_from_node;
}

// The time after which all the loops are back at their start together, or 0.
double common_period(const std::vector<Animations::Playing>& tracks) {
    const double first = tracks.front().playback.duration();
    for (int rounds = 1; rounds == 1 || (rounds <= 240 && rounds * first <= longest_baked_seconds);
         ++rounds) {
        if (std::all_of(tracks.begin(), tracks.end(), [&](const Animations::Playing& playing) {
                return playing.playback.loop != Playback::Loop::once &&
                       std::abs(std::remainder(rounds * first, playing.playback.duration())) < 1e-4;
            })) {
            return rounds * first;
        }
    }
    return 0;
}

} // namespace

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
        const glm::dquat turn = glm::slerp(quaternion(last->value), quaternion(next->value), t);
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

Animations::Animations(Project& project, Tree& tree)
    : project_(project), node_count_(tree.nodes().size()) {
    for (Node& node : tree.nodes()) {
        const Value* autoplay = node.properties.find("autoplay");
        if (node.type == "AnimationPlayer" && autoplay != nullptr && !text_of(*autoplay).empty() &&
            node.properties.flag("active", node.properties.flag("playback_active", true))) {
            play(node, text_of(*autoplay));
        }
    }
}

void Animations::spend(std::size_t samples, const Node& node) {
    samples_ += samples;
    if (samples_ > max_animation_samples) {
        node.tag->fail(fmt::format("the scene's animations pass the limit of {} samples",
                                   max_animation_samples));
    }
}

void Animations::play(Node& player, std::string_view name) {
    const std::size_t slash = name.find('/');
    const std::string library_name(name.substr(0, slash == std::string_view::npos ? 0 : slash));
    const Value* libraries = player.properties.find("libraries");
    const Resource* library = project_.resource(
        libraries != nullptr ? libraries->find(library_name)
                             : player.properties.find("libraries/" + library_name));
    const Value* animations = library != nullptr ? library->properties.find("_data") : nullptr;
    const Resource* animation = project_.resource(
        animations != nullptr ? animations->find(name.substr(slash + 1)) : nullptr);
    const Value* root_path = player.properties.find("root_node");
    Node* root = player.find(root_path != nullptr ? text_of(*root_path) : "..");
    if (animation == nullptr || root == nullptr) {
        project_.loading().note("animations were not found", name);
        return;
    }
    const Clip& played = clip(*animation);
    Playback playback = played.playback;
    playback.speed =
        player.properties.real("speed_scale", player.properties.real("playback_speed", 1));
    spend(played.tracks.size(), player);
    for (const auto& [path, track] : played.tracks) {
        spend(path.find('%') == std::string_view::npos ? 0 : node_count_ / 64, player); // A search.
        const Node* node = root->find(path.substr(0, path.find(':')));
        if (node != nullptr && track) {
            tracks_[node].push_back({track.get(), playback});
        } else if (node != nullptr && (node->is_3d() || node->type == "WorldEnvironment")) {
            project_.loading().note("only a node's own position, rotation and scale are animated",
                                    path);
        }
    }
}

const Animations::Clip& Animations::clip(const Resource& animation) {
    const auto [entry, added] = clips_.try_emplace(&animation);
    Clip& clip = entry->second;
    if (!added) {
        return clip;
    }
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

Placing Animations::place(const Node& node, const Placing& parent) const {
    const auto tracks = tracks_.find(&node);
    if (tracks == tracks_.end()) {
        return {parent.joint, parent.joint_from_node * node.parent_from_node()};
    }
    return {std::make_shared<const Placing::Joint>(
        Placing::Joint{parent, &node, split_as_godot(node.parent_from_node()), &tracks->second})};
}

Flight Animations::flight(const Node& node, const Placing& placing) {
    std::vector<Playing> tracks;
    for (const Placing::Joint* joint = placing.joint.get(); joint != nullptr;
         joint = joint->parent.joint.get()) {
        spend(joint->tracks->size(), node);
        tracks.insert(tracks.end(), joint->tracks->begin(), joint->tracks->end());
    }
    if (tracks.empty()) {
        return standing_at(placing.joint_from_node);
    }
    const double period = common_period(tracks);
    double end = period;
    std::vector<double> key_times;
    for (const auto& [track, playback] : tracks) {
        const bool loops = playback.loop != Playback::Loop::once;
        if (period == 0 && loops) {
            project_.loading().note("loops of unrelated lengths stop after 120 s", node.name);
        }
        end = period > 0 ? end : std::max(end, loops ? longest_baked_seconds : playback.duration());
        spend(track->keys.size(), node);
        for (const Key& key : track->keys) {
            key_times.push_back(std::min(key.time, playback.length) /
                                std::max(playback.speed, 1e-3));
        }
    }
    std::erase_if(key_times, [&](double time) { return time > end; });
    key_times.push_back(end);
    Flight flight{[placing](double time) { return world_from(placing, time); },
                  sample_times(std::move(key_times)), period};
    spend(flight.times.size() * ((tracks.size() + 2) / 3), node);
    return flight;
}

} // namespace brume::scene::godot
