#include "scene/godot/viewpoint.hpp"

#include "scene/godot/mapping.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace brume::scene::godot {
namespace {

struct Viewport {
    const Node* node = nullptr; // Null for the main one.
    World world = nullptr;
    const Node* camera = nullptr;

    [[nodiscard]] glm::dvec2 pixels() const {
        return node->properties.vector("size", glm::dvec2(512));
    }
};

// One walk's findings, in the tree's order.
struct Survey {
    std::vector<Viewport> viewports{1};
    std::vector<std::pair<World, const Node*>> world_environments;

    void visit(Project& project, const Node& node, std::size_t viewport) {
        if (node.is_viewport()) {
            viewports.push_back({&node, world_within(project, node, viewports[viewport].world)});
            viewport = viewports.size() - 1;
        } else if (node.type == "WorldEnvironment") {
            world_environments.emplace_back(viewports[viewport].world, &node);
        } else if (node.is_camera() && (viewports[viewport].camera == nullptr ||
                                        node.properties.flag("current", false))) {
            viewports[viewport].camera = &node;
        }
        for (const Node* child : node.children) {
            visit(project, *child, viewport);
        }
    }

    [[nodiscard]] const Viewport& shown() const {
        return *std::ranges::max_element(viewports, {}, [](const Viewport& viewport) {
            const bool is_main = viewport.node == nullptr;
            const bool draws = viewport.camera != nullptr &&
                               (is_main || !viewport.node->properties.flag("disable_3d", false));
            return std::tuple(draws, is_main,
                              is_main ? 0 : viewport.pixels().x * viewport.pixels().y);
        });
    }
};

bool is_physical(const Resource* attributes) {
    return attributes != nullptr && attributes->type == "CameraAttributesPhysical";
}

float read_exposure(Loading& loading, const Resource& attributes, bool physical_units) {
    const Properties& from = attributes.properties;
    if (from.flag("auto_exposure_enabled", false)) {
        loading.note("effects are left out", "auto exposure");
    }
    if (is_physical(&attributes) || from.flag("dof_blur_far_enabled", false) ||
        from.flag("dof_blur_near_enabled", false)) {
        loading.note("effects are left out", "depth of field");
    }
    const float by_settings = physical_exposure(from.real("exposure_aperture", 16),
                                                from.real("exposure_shutter_speed", 100),
                                                from.real("exposure_sensitivity", 100));
    return std::clamp(from.real("exposure_multiplier", 1) * (physical_units ? by_settings : 1),
                      0.0F, 1e6F);
}

} // namespace

std::uint32_t mask_of(const Properties& from, std::string_view name, std::uint32_t fallback) {
    const Value* value = from.find(name);
    return value != nullptr ? static_cast<std::uint32_t>(value->as_integer(INT32_MIN, UINT32_MAX))
                            : fallback;
}

World world_within(Project& project, const Node& node, World outer) {
    if (!node.is_viewport()) {
        return outer;
    }
    if (node.properties.flag("own_world_3d", false)) {
        return &node;
    }
    const Resource* shared = project.resource(node.properties.find("world_3d"));
    return shared != nullptr ? shared : outer;
}

Viewpoint find_viewpoint(Project& project, const Node& root) {
    Survey survey;
    survey.visit(project, root, 0);
    const Viewport& viewport = survey.shown();
    const Properties rendering = project.settings("rendering");
    const Properties display = project.settings("display");
    Viewpoint result{.camera = viewport.camera,
                     .world = viewport.world,
                     .viewport_pixels = {display.integer("window/size/viewport_width", 1152),
                                         display.integer("window/size/viewport_height", 648)},
                     .physical_units =
                         rendering.flag("lights_and_shadows/use_physical_light_units", false)};
    const Resource* world_3d = nullptr;
    if (viewport.node != nullptr) {
        result.viewport_pixels = glm::clamp(viewport.pixels(), 1.0, 65536.0);
        world_3d = project.resource(viewport.node->properties.find("world_3d"));
    }
    if (result.camera != nullptr) {
        result.layers = mask_of(result.camera->properties, "cull_mask", all_layers);
    } else if (!survey.world_environments.empty()) {
        result.world = survey.world_environments.front().first;
    }

    // The camera's own comes first, then a WorldEnvironment's, then the World3D's.
    const auto find = [&](std::string_view of_camera, std::string_view of_world) {
        const Value* value =
            result.camera != nullptr ? result.camera->properties.find(of_camera) : nullptr;
        for (const auto& [world, node] : survey.world_environments) {
            if (value == nullptr && world == result.world) {
                value = node->properties.find(of_world);
            }
        }
        if (value == nullptr && world_3d != nullptr) {
            value = world_3d->properties.find(of_world);
        }
        return project.resource(value);
    };
    result.environment = find("environment", "environment");
    if (result.environment == nullptr) {
        result.environment = project.resource(
            world_3d != nullptr ? world_3d->properties.find("fallback_environment")
                                : rendering.find("environment/defaults/default_environment"));
    }
    if (const Resource* attributes = find("attributes", "camera_attributes")) {
        result.exposure = read_exposure(project.loading(), *attributes, result.physical_units);
    }
    return result;
}

Camera read_lens(Project& project, const Node& node) {
    const Properties& from = node.properties;
    Camera camera{.fov_degrees = 75, .far = 4000};
    if (node.model != nullptr && node.model->camera) {
        camera = *node.model->camera;
    }
    camera.source.set(node.tag->file, node.tag->line);
    camera.fit_width = from.integer("keep_aspect", 1) == 0;
    if (const Resource* attributes = project.resource(from.find("attributes"));
        is_physical(attributes)) {
        constexpr float half_sensor_mm = 12;
        const Properties& lens = attributes->properties;
        camera.fov_degrees =
            glm::degrees(2 * std::atan2(half_sensor_mm, lens.real("frustum_focal_length", 35)));
        camera.near = lens.real("frustum_near", 0.05F);
        camera.far = lens.real("frustum_far", 4000);
    }
    camera.fov_degrees = from.real("fov", camera.fov_degrees);
    camera.near = from.real("near", camera.near);
    camera.far = from.real("far", camera.far);
    const int projection = from.integer("projection", 0);
    if (projection == 1) {
        camera.ortho_height = from.real("size", 1);
    } else if (projection == 2) {
        camera.fov_degrees = glm::degrees(2 * std::atan2(from.real("size", 1) / 2, camera.near));
        if (from.find("frustum_offset") != nullptr) {
            project.loading().note("effects are left out", "the camera's frustum offset");
        }
    }
    from.trace(camera.source,
               {{"fov", "fov"}, {"near", "near"}, {"far", "far"}, {"ortho_height", "size"}});
    return camera;
}

} // namespace brume::scene::godot
