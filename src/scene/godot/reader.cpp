#include "scene/godot/reader.hpp"

#include "scene/data/framing.hpp"
#include "scene/godot/animation.hpp"
#include "scene/godot/environment.hpp"
#include "scene/godot/meshes.hpp"
#include "scene/godot/volumes.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>

namespace brume::scene::godot {
namespace {

constexpr std::array<std::string_view, 15> undrawn_types{
    "AnimatedSprite3D",  "AnimationTree", "AreaLight3D", "CPUParticles3D", "Decal",
    "GPUParticles3D",    "GridMap",       "Label3D",     "LightmapGI",     "ReflectionProbe",
    "RemoteTransform3D", "SoftBody3D",    "Sprite3D",    "Terrain3D",      "VoxelGI"};

// Godot's orthonormalisation, which keeps a mirror.
glm::dmat4 without_scale(const glm::dmat4& matrix) {
    Transform parts = Transform::from_matrix(matrix);
    parts.shear = glm::dvec3(0);
    parts.scale = {parts.scale.x < 0 ? -1 : 1, 1, 1};
    return parts.matrix();
}

// These ignore their scale, and so do their children.
bool drops_scale(const Node& node) {
    return node.is_light() || node.is_camera() || node.type == "ReflectionProbe" ||
           node.type == "VoxelGI" || node.type == "AudioStreamPlayer3D";
}

class Reader {
public:
    explicit Reader(Loading& loading)
        : loading_(loading), scene_(loading.scene()), project_(loading),
          tree_(project_, scene_.path), viewpoint_(find_viewpoint(project_, tree_.root())),
          animations_(project_, tree_), textures_(project_),
          volumes_(project_, textures_, viewpoint_), meshes_(project_, textures_, viewpoint_) {}

    void read() {
        scene_.project_root = project_.root();
        // All nodes are counted against the limits first, since making them is slow.
        visit(tree_.root(), {});
        for (const auto& [node, flight] : drawn_) {
            read_node(*node, flight);
        }
        apply_light_masks();
        if (!scene_.shaders.empty()) {
            volumes_.read_globals();
        }
        const Resource* environment = viewpoint_.environment;
        if (environment != nullptr) {
            read_environment(project_, textures_, viewpoint_, suns_);
        }
        const Sphere subject = subject_of(scene_, true);
        if (viewpoint_.camera == nullptr) {
            fill_in_camera(subject, environment != nullptr);
        }
        if (environment == nullptr) {
            fill_in_environment(subject);
        }
        scene_.fog.godot_rules = true;
        scene_.fog.legacy_blending =
            (environment != nullptr || !scene_.volumes.empty()) && uses_legacy_blending(project_);
        if (!project_.has_settings()) {
            loading_.note("there is no project.godot, so res:// is the scene's folder and fog "
                          "blends as in 4.6");
        }
        if (const Value* method = project_.settings("rendering").find("renderer/rendering_method");
            method != nullptr && method->text != "forward_plus") {
            loading_.note("Godot draws no volumetric fog with this project's renderer",
                          method->text);
        }
    }

private:
    struct Inherited {
        Placing placing;
        bool visible = true;
        World world = nullptr;
    };

    void visit(const Node& node, Inherited state) {
        if (node.is_3d()) {
            state.placing = animations_.place(
                node, node.properties.flag("top_level", false) ? Placing() : state.placing);
            if (drops_scale(node)) {
                state.placing.joint_from_node = without_scale(state.placing.joint_from_node);
            }
            state.visible = state.visible && node.properties.flag("visible", true);
        } else {
            state = {.world = world_within(project_, node, state.world)};
        }
        if (state.world != viewpoint_.world) {
            if (node.is_viewport() || &node == &tree_.root()) {
                loading_.note("3D worlds other than the camera's are left out", node.name);
            }
        } else {
            if (node.properties.find("script") != nullptr) {
                loading_.note("scripts are not run", node.name);
            }
            if (node.properties.find("compositor") != nullptr) {
                loading_.note("effects are left out", "compositor effects");
            }
            if (&node == viewpoint_.camera) {
                read_camera(node, state.placing);
            } else if (state.visible) {
                consider_node(node, state.placing);
            }
        }
        for (const Node* child : node.children) {
            visit(*child, state);
        }
    }

    // What is off the camera's layers casts no shadow either. A world-shaped volume is never
    // culled.
    [[nodiscard]] bool is_masked(const Node& node) const {
        constexpr int world_shape = 4;
        return !viewpoint_.sees_layers_of(node) &&
               (node.type != "FogVolume" || node.properties.integer("shape", 0) != world_shape);
    }

    void consider_node(const Node& node, const Placing& placing) {
        const bool is_mesh =
            node.type == "MeshInstance3D" || node.type == "MultiMeshInstance3D" || node.is_csg();
        const bool is_drawn = is_mesh || node.type == "FogVolume" || node.is_light();
        if (is_drawn && is_masked(node)) {
            return;
        }
        if (is_mesh) {
            meshes_.foresee(node);
        }
        if (node.is_csg() && node.parent != nullptr && node.parent->is_csg()) {
            if (animations_.moves(node)) {
                loading_.note("shapes inside a CSG tree do not move", node.name);
            }
        } else if (is_drawn) {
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
        } else if (node.is_light()) {
            add_light(node, flight);
        } else {
            for (Mesh& mesh : meshes_.read(node, flight.world_from_node(0))) {
                place(mesh.transform, mesh.motion, flight);
                add(node, std::move(mesh), scene_.meshes);
            }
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
        if (node.properties.flag("editor_only", false)) {
            return;
        }
        const glm::dmat4 at_start = flight.world_from_node(0);
        if (const std::optional<SkySun> sun = read_sky_sun(node, viewpoint_, at_start)) {
            suns_.push_back(*sun);
        }
        if (std::optional<Light> light = read_light(loading_, node, viewpoint_, at_start)) {
            place(*light, flight);
            add(node, std::move(*light), scene_.lights);
            lit_layers_.push_back(mask_of(node.properties, "light_cull_mask", UINT32_MAX));
        }
    }

    // light_cull_mask picks surfaces and never fog. A light here reaches all surfaces or none.
    void apply_light_masks() {
        std::uint32_t layers = 0;
        for (const Mesh& mesh : scene_.meshes) {
            layers |= mesh.visible ? mesh.layers : 0;
        }
        for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
            Light& light = scene_.lights[i];
            light.fog_only = layers != 0 && (layers & lit_layers_[i]) == 0;
            if (!light.fog_only && (layers & ~lit_layers_[i]) != 0) {
                loading_.note("these lights reach all surfaces, whatever their cull mask",
                              light.name);
            }
        }
    }

    void read_camera(const Node& node, const Placing& placing) {
        Flight flight = animations_.flight(node, placing);
        flight.world_from_node = [unslid = flight.world_from_node,
                                  slide = glm::dvec4(node.properties.real("h_offset", 0),
                                                     node.properties.real("v_offset", 0), 0,
                                                     0)](double time) {
            glm::dmat4 matrix = without_scale(unslid(time));
            matrix[3] += matrix * slide;
            return matrix;
        };
        scene_.camera = read_lens(project_, node);
        place(scene_.camera, flight);
        viewpoint_.position = flight.world_from_node(0)[3];
        viewpoint_.forward = -flight.world_from_node(0)[2];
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
    Viewpoint viewpoint_;
    Animations animations_;
    Textures textures_;
    Volumes volumes_;
    Meshes meshes_;
    std::vector<std::pair<const Node*, Flight>> drawn_;
    std::vector<SkySun> suns_;
    std::vector<std::uint32_t> lit_layers_; // Parallel to the scene's lights.
};

} // namespace

void read_scene(Loading& loading) {
    Reader(loading).read();
}

} // namespace brume::scene::godot
