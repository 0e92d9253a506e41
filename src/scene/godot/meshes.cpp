#include "scene/godot/meshes.hpp"

#include "scene/godot/shapes.hpp"
#include "scene/shapes/geometry.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <utility>

namespace brume::scene::godot {
namespace {

// Godot's blended surfaces cast no shadow. Blending has no use for a cutoff, so this one marks them
// on their way through CSG.
constexpr float shadowless_cutoff = 2;

// Triplanar mapping, by each vertex's main axis alone.
glm::vec2 projected_uv(const glm::vec3& point, const glm::vec3& normal) {
    const glm::vec3 lean = glm::abs(normal);
    if (lean.y >= lean.x && lean.y >= lean.z) {
        return {point.x, point.z};
    }
    return {lean.x > lean.z ? point.z : point.x, -point.y};
}

// Keeps a plain box a box, so that it shares its geometry and is written as one.
void simplify_box(Mesh& mesh) {
    if (mesh.parts.size() != 1 || mesh.parts[0].material.texture) {
        return;
    }
    const Part part = mesh.parts[0];
    const glm::vec3 size = part.geometry->max - part.geometry->min;
    if (part.geometry->positions.size() == 24 && part.mesh_from_part == glm::dmat4(1)) {
        const Geometry box = make_box(size);
        if (box.positions == part.geometry->positions && box.indices == part.geometry->indices &&
            part.geometry->colors.empty()) {
            set_shape(mesh, MeshShape::box, size, part.material);
        }
    }
}

// The editor makes a new resource for each sphere, however alike they are.
std::string settings_of(const Resource& mesh) {
    std::string settings = mesh.type.empty() ? mesh.path : mesh.type;
    for (const Value* layer : mesh.properties.layers()) {
        for (const Value& value : layer->items) {
            settings +=
                fmt::format("\n{}={} {}", value.key, value.number, fmt::join(value.numbers, " "));
        }
    }
    return settings;
}

} // namespace

void Meshes::foresee(const Node& node) {
    std::size_t vertices = estimate_vertices(node.type, node.properties);
    const Resource* mesh = project_.resource(node.properties.find("mesh"));
    if (mesh != nullptr && foreseen_meshes_.insert(mesh).second) {
        const std::size_t own = estimate_vertices(mesh->type, mesh->properties);
        vertices += own > 0 && foreseen_settings_.insert(settings_of(*mesh)).second ? own : 0;
    }
    foreseen_bytes_ += geometry_bytes(vertices, 6 * vertices);
    project_.loading().foresee_bytes(foreseen_bytes_, node.tag->location());
}

std::vector<Mesh> Meshes::read(const Node& node, const glm::dmat4& world_from_node) {
    Mesh mesh;
    if (node.is_csg()) {
        mesh.parts =
            evaluate_csg(read_csg(node, glm::dmat4(1), node.properties.find("material_override")),
                         csg_steps_, node.tag->location());
    } else if (node.type == "MultiMeshInstance3D") {
        read_multimesh(node, mesh);
    } else {
        read_instance(node, mesh);
    }
    if (mesh.parts.empty() || !is_in_range(node, mesh, world_from_node)) {
        return {};
    }
    const int casting = node.properties.integer("cast_shadow", 1);
    mesh.shadows = casting != 0;
    mesh.visible = casting != 3;
    mesh.back_shadows = casting == 2;
    mesh.layers = mask_of(node.properties, "layers", 1);
    const float transparency = std::clamp(node.properties.real("transparency", 0), 0.0F, 1.0F);
    std::vector<Part> parts = std::exchange(mesh.parts, {});
    std::vector<Mesh> meshes(2, mesh);
    meshes[1].shadows = false;
    for (Part& part : parts) {
        const bool casts = part.material.alpha_cutoff != shadowless_cutoff;
        part.material.color.a *= 1 - transparency;
        part.material.alpha_mode = transparency > 0 ? AlphaMode::blend : part.material.alpha_mode;
        meshes[casts || !mesh.shadows ? 0 : 1].parts.push_back(std::move(part));
    }
    std::erase_if(meshes, [](const Mesh& half) { return half.parts.empty(); });
    std::ranges::for_each(meshes, simplify_box);
    return meshes;
}

// By the distance to the middle of its bounds. A fade becomes a cut, halfway through.
bool Meshes::is_in_range(const Node& node, const Mesh& mesh, const glm::dmat4& world_from_node) {
    const Properties& from = node.properties;
    if (const Value* parent = from.find("visibility_parent");
        parent != nullptr && !text_of(*parent).empty()) {
        project_.loading().note("visibility parents are ignored", node.name);
    }
    const float begin_m = from.real("visibility_range_begin", 0);
    const float end_m = from.real("visibility_range_end", 0);
    if (begin_m <= 0 && end_m <= 0) {
        return true;
    }
    project_.loading().note("distance fades and visibility ranges stay as they are at time 0",
                            node.name);
    if (!viewpoint_.position) {
        return begin_m <= 0;
    }
    glm::dvec3 low(HUGE_VAL);
    glm::dvec3 high(-HUGE_VAL);
    for (const Part& part : mesh.parts) {
        for (const glm::vec3& corner : {part.geometry->min, part.geometry->max}) {
            const glm::dvec3 point(part.mesh_from_part * glm::dvec4(corner, 1));
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
    }
    const double distance_m = glm::distance(
        *viewpoint_.position, glm::dvec3(world_from_node * glm::dvec4((low + high) / 2.0, 1)));
    return distance_m >= begin_m && (end_m <= 0 || distance_m <= end_m);
}

void Meshes::read_instance(const Node& node, Mesh& mesh) {
    const Value* forced = node.properties.find("material_override");
    const Value* own = node.properties.find("mesh");
    if (own != nullptr || node.model == nullptr) {
        add_parts(node, project_.resource(own), forced, mesh.parts);
        return;
    }
    std::size_t index = 0;
    for (const Part& part : node.model->parts) {
        const Value* material =
            node.properties.find(fmt::format("surface_material_override/{}", index++));
        project_.loading().reserve_parts(1, node.tag->location());
        if (forced == nullptr && material == nullptr) {
            mesh.parts.push_back(part);
        } else {
            add_part(part, forced != nullptr ? forced : material, mesh.parts);
        }
    }
}

// Each instance is three rows of a matrix, then perhaps a colour and custom data.
void Meshes::read_multimesh(const Node& node, Mesh& mesh) {
    const Resource* multimesh = project_.resource(node.properties.find("multimesh"));
    const Value* buffer = multimesh != nullptr ? multimesh->properties.find("buffer") : nullptr;
    if (buffer == nullptr || multimesh->properties.integer("transform_format", 0) != 1) {
        return;
    }
    const Properties& from = multimesh->properties;
    std::vector<Part> parts;
    add_parts(node, project_.resource(from.find("mesh")), node.properties.find("material_override"),
              parts);
    const std::size_t stride = 12 + (from.flag("use_colors", false) ? 4 : 0) +
                               (from.flag("use_custom_data", false) ? 4 : 0);
    const auto visible = static_cast<std::size_t>(from.integer("visible_instance_count", -1));
    const std::size_t count = std::min(buffer->numbers.size() / stride, visible);
    project_.loading().reserve_parts(count * std::max<std::size_t>(parts.size(), 1),
                                     node.tag->location());
    for (std::size_t instance = 0; instance < count; ++instance) {
        glm::dmat4 matrix(1);
        for (int i = 0; i < 12; ++i) {
            const double number = buffer->numbers[(instance * stride) + i];
            matrix[i % 4][i / 4] = fits_float(number) ? number : 0;
        }
        for (const Part& part : parts) {
            mesh.parts.push_back({part.geometry, part.material, matrix});
        }
    }
}

CsgShape Meshes::read_csg(const Node& node, const glm::dmat4& root_from_node, const Value* forced) {
    const Properties& from = node.properties;
    CsgShape shape{
        .operation = from.pick(
            "operation", 0, {CsgOperation::unite, CsgOperation::intersect, CsgOperation::subtract}),
        .flip_faces = from.flag("flip_faces", false)};
    const Value* material = forced != nullptr ? forced : from.find("material");
    if (node.type == "CSGMesh3D") {
        add_parts(node, project_.resource(from.find("mesh")), material, shape.surfaces);
    } else if (std::optional<Geometry> geometry = csg_geometry(node)) {
        project_.loading().reserve_parts(1, node.tag->location());
        add_part({finish(std::move(*geometry), node.tag->location())}, material, shape.surfaces);
    } else if (node.type != "CSGCombiner3D") {
        project_.loading().note("CSG polygons that spin or follow a path are left out", node.name);
    }
    for (Part& part : shape.surfaces) {
        part.mesh_from_part = root_from_node;
    }
    for (const Node* child : node.children) {
        if (child->is_csg() && child->properties.flag("visible", true)) {
            shape.children.push_back(
                read_csg(*child, root_from_node * child->parent_from_node(), forced));
        }
    }
    return shape;
}

void Meshes::add_parts(const Node& node, const Resource* mesh, const Value* forced,
                       std::vector<Part>& parts) {
    if (mesh == nullptr) {
        return;
    }
    std::size_t index = 0;
    for (const Surface& surface : surfaces(*mesh)) {
        project_.loading().reserve_parts(1, node.tag->location());
        const Value* material =
            node.properties.find(fmt::format("surface_material_override/{}", index++));
        material = material != nullptr ? material : surface.material;
        add_part({surface.geometry}, forced != nullptr ? forced : material, parts);
    }
}

void Meshes::add_part(Part part, const Value* material, std::vector<Part>& parts) {
    const Resource* resource = project_.resource(material);
    const Look& wanted = look(resource);
    if (!part.geometry || !wanted.drawn) {
        return;
    }
    part.material = wanted.material;
    const bool remaps =
        wanted.material.texture &&
        (wanted.triplanar || wanted.uv_scale != glm::vec3(1) || wanted.uv_offset != glm::vec3(0));
    if (remaps || wanted.inside_out) {
        GeometryPtr& restyled = restyled_[{part.geometry, &wanted}];
        if (!restyled) {
            Geometry geometry = *part.geometry;
            geometry.uvs.resize(geometry.positions.size(), glm::vec2(0));
            for (std::size_t i = 0; i < geometry.uvs.size(); ++i) {
                geometry.uvs[i] =
                    wanted.triplanar
                        ? projected_uv(geometry.positions[i] * wanted.uv_scale + wanted.uv_offset,
                                       geometry.normals[i])
                        : geometry.uvs[i] * glm::vec2(wanted.uv_scale) +
                              glm::vec2(wanted.uv_offset);
            }
            if (wanted.inside_out) {
                flip_faces(geometry);
            }
            restyled = finish(std::move(geometry), resource->location);
        }
        part.geometry = restyled;
    }
    parts.push_back(std::move(part));
}

GeometryPtr Meshes::finish(Geometry geometry, const Location& location) {
    const std::size_t vertices =
        geometry.normals.empty() ? geometry.indices.size() : geometry.positions.size();
    project_.loading().reserve_bytes(geometry_bytes(vertices, geometry.indices.size()), location);
    return finish_geometry(std::move(geometry));
}

const std::vector<Meshes::Surface>& Meshes::surfaces(const Resource& mesh) {
    const auto [entry, added] = surfaces_.try_emplace(&mesh);
    std::vector<Surface>& list = entry->second;
    if (!added) {
        return list;
    }
    if (mesh.type == "ArrayMesh") {
        const Value* packed = mesh.properties.find("_surfaces");
        for (const Value& surface :
             packed != nullptr ? packed->as_list() : std::span<const Value>()) {
            list.push_back(
                {finish(surface_geometry(surface), mesh.location), surface.find("material")});
        }
    } else {
        list.push_back({primitive(mesh), mesh.properties.find("material")});
    }
    return list;
}

GeometryPtr Meshes::primitive(const Resource& mesh) {
    const auto [entry, added] = primitives_.try_emplace(settings_of(mesh));
    if (!added) {
        return entry->second;
    }
    std::optional<Geometry> geometry = primitive_geometry(mesh);
    if (!geometry) {
        project_.loading().note("meshes of other kinds are left out",
                                mesh.type.empty() ? mesh.path : mesh.type);
        return nullptr;
    }
    if (mesh.properties.flag("flip_faces", false)) {
        flip_faces(*geometry);
    }
    return entry->second = finish(std::move(*geometry), mesh.location);
}

const Meshes::Look& Meshes::look(const Resource* material) {
    const auto [entry, added] = looks_.try_emplace(material);
    Look& look = entry->second;
    if (added) {
        look.material.color = {0.6F, 0.6F, 0.6F, 1}; // What Godot gives a mesh with no material.
        if (material != nullptr && material->type == "ShaderMaterial") {
            read_shader_look(*material, look);
        } else if (material != nullptr) {
            read_standard_look(material->properties, look);
        }
        look.material.color =
            glm::clamp(look.material.color, glm::vec4(0), glm::vec4(1e9F, 1e9F, 1e9F, 1));
        look.material.emission = glm::clamp(look.material.emission, 0.0F, 1e9F);
    }
    return look;
}

void Meshes::read_standard_look(const Properties& from, Look& look) {
    Material& material = look.material;
    material.color = from.color("albedo_color", glm::vec3(1));
    material.unlit = from.integer("shading_mode", 1) == 0;
    material.alpha_mode = from.pick(
        "transparency", 0,
        {AlphaMode::opaque, AlphaMode::blend, AlphaMode::mask, AlphaMode::mask, AlphaMode::mask});
    material.alpha_cutoff = material.alpha_mode == AlphaMode::blend
                                ? shadowless_cutoff
                                : std::min(from.real("alpha_scissor_threshold", 0.5F), 1.0F);
    material.color.a = material.alpha_mode == AlphaMode::opaque ? 1 : material.color.a;
    material.double_sided = from.integer("cull_mode", 0) == 2;
    material.wrap_u = material.wrap_v =
        from.flag("texture_repeat", true) ? Wrap::repeat : Wrap::clamp;
    const TexturePtr texture = textures_.find(from.find("albedo_texture"), true);
    material.texture = texture && texture->kind == TextureKind::flat ? texture : nullptr;
    if (from.flag("emission_enabled", false) && !material.unlit) {
        material.emission = glm::vec3(from.color("emission", glm::vec3(0))) *
                            from.real("emission_energy_multiplier", 1) * viewpoint_.exposure *
                            (viewpoint_.physical_units ? from.real("emission_intensity", 1000) : 1);
    }
    if (from.flag("disable_fog", false)) {
        project_.loading().note("surfaces with disable_fog are fogged like any other");
    }
    look.inside_out = from.integer("cull_mode", 0) == 1;
    look.triplanar = from.flag("uv1_triplanar", false);
    look.uv_scale = glm::clamp(from.vector("uv1_scale", glm::vec3(1)), -1e6F, 1e6F);
    look.uv_offset = from.vector("uv1_offset", glm::vec3(0));
    if (from.integer("blend_mode", 0) != 0) {
        look.drawn = false;
        project_.loading().note("surfaces that add, subtract or multiply light are left out");
    }
}

void Meshes::read_shader_look(const Resource& material, Look& look) {
    Loading& loading = project_.loading();
    const Resource* shader = project_.resource(material.properties.find("shader"));
    const Value* inline_code = shader != nullptr ? shader->properties.find("code") : nullptr;
    std::string code = inline_code != nullptr ? inline_code->as_text() : std::string();
    if (shader != nullptr && shader->type.empty()) {
        code = loading.read(shader->path, shader->location);
    }
    // Drawn as a plain surface, a full-screen effect or a glowing card would hide the scene.
    look.drawn = code.find("POSITION = ") == std::string::npos &&
                 code.find("blend_add") == std::string::npos;
    look.material.double_sided = code.find("cull_disabled") != std::string::npos;
    for (const std::string_view name :
         {"shader_parameter/color", "shader_parameter/albedo_color", "shader_parameter/albedo"}) {
        const Value* value = material.properties.find(name);
        if (value != nullptr && value->text == "Color") {
            look.material.color =
                glm::vec4(glm::vec3(material.properties.color(name, glm::vec3(1))), 1);
        }
    }
    if (code.find("ALPHA = ") != std::string::npos &&
        code.find("ALPHA_SCISSOR") == std::string::npos) {
        look.material.alpha_mode = AlphaMode::blend;
        look.material.color.a = 0.5F;
        if (code.find("depth_prepass_alpha") == std::string::npos) {
            look.material.alpha_cutoff = shadowless_cutoff;
        }
    }
    loading.note(look.drawn ? "surface shaders are drawn as a plain colour"
                            : "screen effects and additive surface shaders are left out",
                 material.location.text());
}

} // namespace brume::scene::godot
