#include "scene/moment.hpp"

#include "scene/data/pose.hpp"
#include "scene/toml/store.hpp"

#include <algorithm>

namespace brume::scene {
namespace {

// `uniforms` takes the tracks that are named "uniforms.NAME" or "globals.NAME".
template <typename Item>
void play_tracks(Item& item, double time, std::vector<Uniform>* uniforms = nullptr) {
    if (item.motion.value_tracks.empty()) {
        return;
    }
    const Keys keys = keys_of(item);
    for (const ValueTrack& track : item.motion.value_tracks) {
        std::vector<double> numbers = value_at(track, item.motion, time);
        if (const auto key = std::ranges::find(keys, track.key, &Key::name); key != keys.end()) {
            set_numbers(*key, numbers);
        } else if (uniforms != nullptr) {
            const std::string name = track.key.substr(track.key.find('.') + 1);
            std::erase_if(*uniforms, [&](const Uniform& old) { return old.name == name; });
            uniforms->push_back({name, std::move(numbers)});
        }
    }
}

void play_light(Light& light, double time) {
    play_tracks(light, time);
    // A cone that closes takes its inner angle with it.
    if (std::ranges::any_of(light.motion.value_tracks, [](const ValueTrack& track) {
            return track.key.ends_with("_angle");
        })) {
        light.inner_angle_degrees = std::min(light.inner_angle_degrees, light.outer_angle_degrees);
    }
}

void play_mesh(Mesh& mesh, double time) {
    for (const ValueTrack& track : mesh.motion.value_tracks) {
        const std::vector<double> numbers = value_at(track, mesh.motion, time);
        const glm::vec3 value(numbers.at(0), numbers.at(1), numbers.at(2));
        for (Part& part : mesh.parts) {
            glm::vec4& color = part.material.color;
            if (track.key == "color") {
                color = glm::vec4(mesh.shape ? value : value * glm::vec3(color), color.a);
            } else {
                part.material.emission = value;
            }
        }
    }
}

} // namespace

void play_keyframes(Scene& scene, double time) {
    play_tracks(scene.fog, time, &scene.globals);
    play_tracks(scene.background, time);
    for (Light& light : scene.lights) {
        play_light(light, time);
    }
    for (Volume& volume : scene.volumes) {
        play_tracks(volume, time, &volume.uniforms);
    }
    for (Mesh& mesh : scene.meshes) {
        play_mesh(mesh, time);
    }
}

Moment::Moment(const Scene& scene, double time) : given_(scene) {
    const auto has_tracks = [](const auto& item) { return !item.motion.value_tracks.empty(); };
    if (!has_tracks(scene.fog) && !has_tracks(scene.background) &&
        std::ranges::none_of(scene.lights, has_tracks) &&
        std::ranges::none_of(scene.volumes, has_tracks) &&
        std::ranges::none_of(scene.meshes, has_tracks)) {
        return;
    }
    play_keyframes(played_.emplace(scene), time);
}

} // namespace brume::scene
