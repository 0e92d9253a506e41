// Putting a model into a scene.
#include "scene/base/value.hpp"
#include "scene/data/framing.hpp"
#include "scene/data/pose.hpp"
#include "scene/gltf/animation.hpp"
#include "scene/gltf/model.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

// Exporters write real lux and candela, hundreds of times what a display shows as white.
float exposure_for(const Scene& scene, const Sphere& subject) {
    double brightest = 0;
    for (const Light& light : scene.lights) {
        const double metres = light.type == LightType::directional ? 1 : subject.radius / 2;
        brightest = std::max(brightest, light.intensity / (metres * metres));
    }
    constexpr double well_lit = 6;
    return brightest > 0 ? static_cast<float>(std::clamp(well_lit / brightest, 1e-9, 1e3)) : 1;
}

} // namespace

ModelSource::ModelSource(Model model) : model_(std::move(model)) {
    for (std::size_t index = 0; index < model_.size(); ++index) {
        index_by_name_.try_emplace(model_[index].name, index);
    }
}

// Calls visit(node, mesh_from_node, is_shown) for the nodes that the mesh takes. A named node is
// shown at the mesh's origin, wherever it is in the file.
template <typename Visit>
void ModelSource::for_nodes(const Mesh& mesh, Visit visit) const {
    const auto named = index_by_name_.find(mesh.node);
    if (!mesh.node.empty() && named == index_by_name_.end()) {
        std::vector<std::string_view> names;
        for (const ModelNode& node : model_) {
            names.emplace_back(node.name);
        }
        throw Error(mesh.source.of("node"),
                    fmt::format("the model has no node {}; did you mean {}?", in_quotes(mesh.node),
                                in_quotes(nearest_word(mesh.node, names))));
    }
    const std::size_t first = mesh.node.empty() ? 0 : named->second;
    std::vector<glm::dmat4> matrices;
    std::vector<bool> shown;
    for (std::size_t index = first; index < model_.size(); ++index) {
        const ModelNode& node = model_[index];
        if (node.parent && *node.parent >= first) {
            matrices.push_back(matrices[*node.parent - first] * node.parent_from_node);
            shown.push_back(shown[*node.parent - first] && node.visible);
        } else if (mesh.node.empty()) {
            matrices.push_back(node.parent_from_node);
            shown.push_back(node.visible);
        } else if (index == first) {
            matrices.emplace_back(1);
            shown.push_back(true);
        } else {
            break;
        }
        visit(node, matrices.back(), shown.back());
    }
}

template <typename Item>
Item ModelSource::carried(Item item, const Mesh& mesh, const ModelNode& node) const {
    std::vector<double> key_times;
    std::vector<const ModelNode*> chain; // From the node up to the mesh.
    const ModelNode* origin = mesh.node.empty() ? nullptr : &model_[index_by_name_.at(mesh.node)];
    for (const ModelNode* link = &node; link != origin;
         link = link->parent ? &model_[*link->parent] : nullptr) {
        chain.push_back(link);
        if (link->animation) {
            std::ranges::copy(link->animation->key_times(), std::back_inserter(key_times));
        }
    }
    for (const Track& track : mesh.motion.tracks) {
        for (const Keyframe& keyframe : track.keyframes) {
            key_times.push_back(keyframe.time);
        }
    }
    Motion keyed = mesh.motion;
    keyed.velocity = glm::dvec3(0);
    keyed.loop_seconds = 0;
    place(item, {[&](double time) {
                     glm::dmat4 mesh_from_node(1);
                     for (const ModelNode* link : chain) {
                         mesh_from_node = (link->animation ? link->animation->parent_from_node(time)
                                                           : link->parent_from_node) *
                                          mesh_from_node;
                     }
                     return world_from_local(mesh.transform, keyed, time) * mesh_from_node;
                 },
                 sample_times(std::move(key_times)), mesh.motion.loop_seconds});
    item.motion.velocity = mesh.motion.velocity;
    return item;
}

void ModelSource::take_parts(Loading& loading, Mesh& mesh) const {
    mesh.shape.reset();
    mesh.parts.clear();
    for_nodes(mesh, [&](const ModelNode& node, const glm::dmat4& matrix, bool is_shown) {
        if (!is_shown) {
            return;
        }
        loading.reserve_parts(node.parts.size(), mesh.source.of());
        for (const Part& part : node.parts) {
            mesh.parts.push_back({part.geometry, part.material, matrix * part.mesh_from_part});
        }
    });
}

std::vector<Light> ModelSource::lights_of(const Mesh& mesh) const {
    std::vector<Light> lights;
    for_nodes(mesh, [&](const ModelNode& node, const glm::dmat4& /*matrix*/, bool is_shown) {
        if (node.light && is_shown) {
            lights.push_back(carried(*node.light, mesh, node));
        }
    });
    return lights;
}

std::optional<Camera> ModelSource::camera_of(const Mesh& mesh) const {
    std::optional<Camera> camera;
    for_nodes(mesh, [&](const ModelNode& node, const glm::dmat4& /*matrix*/, bool /*is_shown*/) {
        if (node.camera && !camera) {
            camera = carried(*node.camera, mesh, node);
        }
    });
    return camera;
}

void read_bare_model(Loading& loading) {
    Scene& scene = loading.scene();
    const ModelSource model(read_model(loading, scene.path, {}));
    Mesh& mesh = scene.meshes.emplace_back();
    mesh.file = scene.path;
    mesh.source = scene.fog.source;
    model.take_parts(loading, mesh);
    scene.lights = model.lights_of(mesh);

    const Sphere subject = subject_of(scene, false);
    if (std::optional<Camera> camera = model.camera_of(mesh)) {
        scene.camera = std::move(*camera);
    } else {
        frame_camera(scene, subject);
    }
    if (scene.lights.empty()) {
        add_sun(scene);
    }
    add_haze(scene, subject);
    scene.post.exposure = exposure_for(scene, subject);
    scene.fog.ambient /= scene.post.exposure;
    scene.background.color /= scene.post.exposure;
    scene.background.surface_ambient =
        scene.background.surface_ambient.value_or(glm::vec3(0)) / scene.post.exposure;
}

} // namespace brume::scene
