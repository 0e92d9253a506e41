#include "scene/godot/animation.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace brume::scene::godot {

struct Placing::Joint {
    Placing parent;
    const Node* node = nullptr;
    Transform rest;
    const std::vector<Animations::Playing>* tracks = nullptr;
};

namespace {

constexpr double longest_baked_seconds = 120;

glm::dmat4 posed(const Placing::Joint& joint, double time) {
    Transform parts = joint.rest;
    glm::dvec3 radians = glm::radians(parts.rotation_degrees);
    std::optional<glm::dmat4> rotation;
    for (const auto& [track, playback] : *joint.tracks) {
        const glm::dvec4 value = track->at(playback.animation_time(time));
        if (track->target == AnimationTrack::Target::quaternion) {
            rotation = glm::mat4_cast(unit_quaternion(value));
            continue;
        }
        const std::array<glm::dvec3*, 4> vectors{&parts.position, &radians, nullptr, &parts.scale};
        glm::dvec3& vector = *vectors.at(static_cast<std::size_t>(track->target));
        if (track->component) {
            vector[*track->component] = value.x;
        } else {
            vector = value;
        }
        if (track->target == AnimationTrack::Target::euler) {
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
    const auto [entry, added] = clips_.try_emplace(animation);
    if (added) {
        entry->second = read_clip(*animation);
    }
    const Clip& played = entry->second;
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
        for (const AnimationTrack::Key& key : track->keys) {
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
