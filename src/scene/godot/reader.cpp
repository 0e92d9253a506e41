#include "scene/godot/reader.hpp"

#include "scene/data/framing.hpp"
#include "scene/godot/animation.hpp"
#include "scene/godot/environment.hpp"
#include "scene/godot/meshes.hpp"
#include "scene/godot/volumes.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace brume::scene::godot {
namespace {

constexpr std::array<std::string_view, 15> undrawn_types{
    "AnimatedSprite3D",  "AnimationTree", "AreaLight3D", "CPUParticles3D", "Decal",
    "GPUParticles3D",    "GridMap",       "Label3D",     "LightmapGI",     "ReflectionProbe",
    "RemoteTransform3D", "SoftBody3D",    "Sprite3D",    "Terrain3D",      "VoxelGI"};

bool is_light(const Node& node) {
    return node.type == "DirectionalLight3D" || node.type == "OmniLight3D" ||
           node.type == "SpotLight3D";
}

// A light that came with a model keeps its values until the scene changes them.
Light read_light(const Node& node) {
    const Properties& from = node.properties;
    Light light{.range = 5, .decay = 1};
    if (node.model != nullptr && node.model->light) {
        light = *node.model->light;
        light.shadows = false;
    }
    if (from.find("light_color") != nullptr) {
        light.color = from.color("light_color", glm::vec3(1));
    }
    light.intensity = from.real("light_energy", light.intensity) * std::numbers::pi_v<float> *
                      (from.flag("light_negative", false) ? -1.0F : 1.0F);
    light.fog_intensity = from.real("light_volumetric_fog_energy", 1);
    light.shadows = from.flag("shadow_enabled", false);
    light.shadow_strength = std::clamp(from.real("shadow_opacity", 1), 0.0F, 1.0F);
    if (node.type == "OmniLight3D") {
        light.type = LightType::point;
        light.range = from.real("omni_range", light.range);
        light.decay = from.real("omni_attenuation", light.decay);
    } else if (node.type == "SpotLight3D") {
        light.type = LightType::spot;
        light.range = from.real("spot_range", light.range);
        light.decay = from.real("spot_attenuation", light.decay);
        light.inner_angle_degrees = 0;
        light.outer_angle_degrees =
            std::min(from.real("spot_angle", light.outer_angle_degrees), 180.0F);
        light.cone_falloff = 1 / std::max(from.real("spot_angle_attenuation", 1), 1e-4F);
    }
    from.trace(light.source, {{"color", "light_color"},
                              {"intensity", "light_energy"},
                              {"decay", "omni_attenuation"},
                              {"decay", "spot_attenuation"}});
    return light;
}

bool gives_light(const Node& node, const Light& light) {
    constexpr int sky_only = 2;
    return light.range > 0 && light.outer_angle_degrees > 0 &&
           !node.properties.flag("editor_only", false) &&
           node.properties.integer("sky_mode", 0) != sky_only;
}

class Reader {
public:
    explicit Reader(Loading& loading)
        : loading_(loading), scene_(loading.scene()), project_(loading),
          tree_(project_, scene_.path), animations_(project_, tree_), textures_(project_),
          volumes_(project_, textures_), meshes_(project_, textures_) {}

    void read() {
        scene_.project_root = project_.root();
        // All nodes are counted against the limits first, since making them is slow.
        visit(tree_.root(), {});
        for (const auto& [node, flight] : drawn_) {
            read_node(*node, flight);
        }
        if (!scene_.shaders.empty()) {
            volumes_.read_globals();
        }
        const Resource* environment = find_environment();
        if (environment != nullptr) {
            read_environment(project_, textures_, *environment);
        }
        const Sphere subject = subject_of(scene_, true);
        if (camera_ != nullptr) {
            read_camera();
        } else {
            fill_in_camera(subject, environment != nullptr);
        }
        if (environment == nullptr) {
            fill_in_environment(subject);
        }
        scene_.fog.legacy_blending =
            (environment != nullptr || !scene_.volumes.empty()) && uses_legacy_blending(project_);
        if (!project_.has_settings()) {
            loading_.note("there is no project.godot, so res:// is the scene's folder and fog "
                          "blends as in 4.6");
        }
        if (project_.settings("rendering")
                .flag("lights_and_shadows/use_physical_light_units", false)) {
            loading_.note("effects are left out", "physical light units");
        }
    }

private:
    struct Inherited {
        Placing placing;
        bool visible = true;
        bool in_subviewport = false;
    };

    void visit(const Node& node, Inherited state) {
        if (node.is_3d()) {
            state.placing = animations_.place(
                node, node.properties.flag("top_level", false) ? Placing() : state.placing);
            state.visible = state.visible && node.properties.flag("visible", true);
        } else {
            state = {.in_subviewport = state.in_subviewport || node.type == "SubViewport"};
        }
        if (node.properties.find("script") != nullptr) {
            loading_.note("scripts are not run", node.name);
        }
        if (node.type == "Camera3D" || node.type == "XRCamera3D") {
            consider_camera(node, state);
        } else if (node.type == "WorldEnvironment") {
            if (world_ == nullptr && node.properties.find("environment") != nullptr) {
                world_ = &node;
            }
        } else if (state.visible) {
            consider_node(node, state.placing);
        }
        for (const Node* child : node.children) {
            visit(*child, state);
        }
    }

    void consider_node(const Node& node, const Placing& placing) {
        const bool is_mesh =
            node.type == "MeshInstance3D" || node.type == "MultiMeshInstance3D" || node.is_csg();
        if (is_mesh) {
            meshes_.foresee(node);
        }
        if (node.is_csg() && node.parent != nullptr && node.parent->is_csg()) {
            if (animations_.moves(node)) {
                loading_.note("shapes inside a CSG tree do not move", node.name);
            }
        } else if (is_mesh || node.type == "FogVolume" || is_light(node)) {
            drawn_.emplace_back(&node, animations_.flight(node, placing));
        } else if (std::find(undrawn_types.begin(), undrawn_types.end(), node.type) !=
                   undrawn_types.end()) {
            loading_.note("nodes of these types are left out", node.type);
        }
    }

    void read_node(const Node& node, const Flight& flight) {
        if (node.type == "FogVolume") {
            if (std::optional<Volume> volume = volumes_.read(node)) {
                place(volume->transform, volume->motion, flight);
                add(node, std::move(*volume), scene_.volumes);
            }
        } else if (is_light(node)) {
            add_light(node, flight);
        } else if (Mesh mesh = meshes_.read(node); !mesh.parts.empty()) {
            place(mesh.transform, mesh.motion, flight);
            add(node, std::move(mesh), scene_.meshes);
        }
    }

    template <typename Item>
    void add(const Node& node, Item item, std::vector<Item>& items) {
        loading_.reserve_bytes(node.name.size(), node.tag->location());
        item.name = node.name;
        item.source.set(node.tag->file, node.tag->line);
        items.push_back(std::move(item));
    }

    void add_light(const Node& node, const Flight& flight) {
        Light light = read_light(node);
        if (!gives_light(node, light)) {
            return;
        }
        if (node.properties.flag("distance_fade_enabled", false)) {
            loading_.note("lights do not fade with distance", node.name);
        }
        if (node.properties.find("light_projector") != nullptr) {
            loading_.note("lights' projector textures are left out", node.name);
        }
        place(light, flight);
        add(node, std::move(light), scene_.lights);
    }

    // The last that is current, else the first; one in a SubViewport only if there is no other.
    void consider_camera(const Node& node, const Inherited& state) {
        const bool current = node.properties.flag("current", false);
        const int rank = 1 + (state.in_subviewport ? 0 : 2) + (current ? 1 : 0);
        if (rank > camera_rank_ || (rank == camera_rank_ && current)) {
            camera_ = &node;
            camera_rank_ = rank;
            camera_placing_ = state.placing;
        }
    }

    const Resource* find_environment() {
        for (const Node* node : {camera_, world_}) {
            if (node != nullptr && (node->properties.find("attributes") != nullptr ||
                                    node->properties.find("camera_attributes") != nullptr)) {
                loading_.note("effects are left out", "camera attributes");
            }
        }
        for (const Node* node : {camera_, world_}) {
            if (const Resource* own = node != nullptr
                                          ? project_.resource(node->properties.find("environment"))
                                          : nullptr) {
                return own;
            }
        }
        return project_.resource(
            project_.settings("rendering").find("environment/defaults/default_environment"));
    }

    void read_camera() {
        const Properties& from = camera_->properties;
        Camera camera{.fov_degrees = 75, .far = 4000};
        if (camera_->model != nullptr && camera_->model->camera) {
            camera = *camera_->model->camera;
        }
        camera.source.set(camera_->tag->file, camera_->tag->line);
        camera.fov_degrees = from.real("fov", camera.fov_degrees);
        camera.near = from.real("near", camera.near);
        camera.far = from.real("far", camera.far);
        camera.fit_width = from.integer("keep_aspect", 1) == 0;
        const int projection = from.integer("projection", 0);
        if (projection == 1) {
            camera.ortho_height = from.real("size", 1);
        } else if (projection == 2) {
            camera.fov_degrees =
                glm::degrees(2 * std::atan2(from.real("size", 1) / 2, camera.near));
            if (from.find("frustum_offset") != nullptr) {
                loading_.note("effects are left out", "the camera's frustum offset");
            }
        }
        from.trace(camera.source,
                   {{"fov", "fov"}, {"near", "near"}, {"far", "far"}, {"ortho_height", "size"}});

        Flight flight = animations_.flight(*camera_, camera_placing_);
        flight.world_from_node = [unslid = flight.world_from_node,
                                  slide = glm::dvec4(from.real("h_offset", 0),
                                                     from.real("v_offset", 0), 0, 0)](double time) {
            glm::dmat4 matrix = without_scale(unslid(time));
            matrix[3] += matrix * slide;
            return matrix;
        };
        place(camera, flight);
        scene_.camera = std::move(camera);
    }

    // Godot's orthonormalisation, which keeps a mirror.
    static glm::dmat4 without_scale(const glm::dmat4& matrix) {
        Transform parts = Transform::from_matrix(matrix);
        parts.shear = glm::dvec3(0);
        parts.scale = {parts.scale.x < 0 ? -1 : 1, 1, 1};
        return parts.matrix();
    }

    void fill_in_camera(Sphere subject, bool has_environment) {
        loading_.note("the scene has no camera, so one frames it");
        const float length = scene_.fog.max_distance;
        if (has_environment && scene_.volumes.empty() &&
            length > 0) { // Stay where the fog reaches.
            subject.radius = std::min(subject.radius, length / 2.0);
        }
        frame_camera(scene_, subject);
        if (has_environment && !scene_.volumes.empty()) {
            scene_.fog.max_distance = std::max(length, reach_to(subject));
        }
    }

    [[nodiscard]] float reach_to(const Sphere& subject) const {
        return static_cast<float>(glm::distance(scene_.camera.position, subject.centre) +
                                  subject.radius);
    }

    void fill_in_environment(const Sphere& subject) {
        const bool adds_sun = scene_.lights.empty();
        if (adds_sun) {
            add_sun(scene_);
        }
        add_haze(scene_, subject);
        if (!scene_.volumes.empty()) { // They are the fog.
            scene_.fog = {.ambient = scene_.fog.ambient,
                          .max_distance = std::max(Fog().max_distance, reach_to(subject)),
                          .source = scene_.fog.source};
        }
        loading_.note(fmt::format(
            "the scene has no environment, so it gets {}{}", adds_sun ? "a sun, " : "",
            scene_.volumes.empty() ? "a dark sky and haze" : "a dark sky and fog switched on"));
    }

    Loading& loading_;
    Scene& scene_;
    Project project_;
    Tree tree_;
    Animations animations_;
    Textures textures_;
    Volumes volumes_;
    Meshes meshes_;
    std::vector<std::pair<const Node*, Flight>> drawn_;
    const Node* world_ = nullptr;
    const Node* camera_ = nullptr;
    int camera_rank_ = 0;
    Placing camera_placing_;
};

} // namespace

void read_scene(Loading& loading) {
    Reader(loading).read();
}

} // namespace brume::scene::godot
