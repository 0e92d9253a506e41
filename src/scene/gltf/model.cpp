#include "scene/gltf/model.hpp"

#include "scene/gltf/animation.hpp"
#include "scene/gltf/nodes.hpp"
#include "scene/gltf/primitive.hpp"
#include "scene/shapes/geometry.hpp"
#include "scene/textures/texture.hpp"

#include <fmt/core.h>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace brume::scene {
namespace {

constexpr auto known_extensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
     "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_emissive_strength",
     "KHR_materials_pbrSpecularGlossiness", "KHR_materials_transmission", "KHR_materials_unlit",
     "KHR_mesh_quantization", "KHR_meshopt_compression", "KHR_node_visibility",
     "KHR_texture_transform"});

Wrap wrap_from_gl(int code) {
    constexpr int clamp_to_edge = 33071;
    constexpr int mirrored_repeat = 33648;
    if (code == clamp_to_edge) {
        return Wrap::clamp;
    }
    return code == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

void transform_uvs(Geometry& geometry, const Value& transform) {
    const glm::vec2 offset = transform.vector_or("offset", glm::vec2(0));
    const glm::vec2 scale = transform.vector_or("scale", glm::vec2(1));
    const float angle = transform.float_or("rotation", 0);
    const glm::mat2 turn(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle));
    for (glm::vec2& uv : geometry.uvs) {
        uv = offset + turn * (scale * uv);
    }
}

Light read_light(const Value& from) {
    Light light{.color = from.vector_or("color", glm::vec3(1)),
                .intensity = from.float_or("intensity", 1),
                .shadows = true};
    light.source.set(from.file, from.line);
    const Value& type = from.at("type");
    if (type.as_text() == "directional") {
        return light;
    }
    // No range means no end. This one ends where the lamp gives a hundredth of a lux.
    light.range = from.float_or(
        "range", std::clamp(10 * std::sqrt(std::abs(light.intensity)), 10.0F, 1000.0F));
    light.type = LightType::point;
    if (type.text == "spot") {
        const Value none;
        const Value& spot = from.find("spot") != nullptr ? from.at("spot") : none;
        light.type = LightType::spot;
        light.outer_angle_degrees =
            glm::degrees(spot.float_or("outerConeAngle", glm::radians(45.0F)));
        light.inner_angle_degrees =
            std::min(glm::degrees(spot.float_or("innerConeAngle", 0)), light.outer_angle_degrees);
        light.cone_falloff = 0.5F; // The nearest to glTF's square.
    } else if (type.text != "point") {
        type.must_be("directional, point or spot");
    }
    return light;
}

Camera read_camera(const Value& from) {
    Camera camera;
    camera.source.set(from.file, from.line);
    camera.source.set("fov", from.file, from.line); // Unlike a camera that is made up.
    const Value* perspective = from.find("perspective");
    const Value& lens = perspective != nullptr ? *perspective : from.at("orthographic");
    if (perspective != nullptr) {
        camera.fov_degrees = glm::degrees(lens.float_or("yfov", 1));
    } else {
        camera.ortho_height = 2 * std::abs(lens.float_or("ymag", 1));
    }
    camera.near = lens.float_or("znear", camera.near);
    camera.far = lens.float_or("zfar", std::max(camera.near * 1e6F, camera.far));
    return camera;
}

class ModelReader {
public:
    ModelReader(Loading& loading, const std::string& path, const Location& named_at)
        : loading_(loading), path_(path), document_(loading, path, named_at) {}

    Model read() {
        note_what_is_left_out();
        struct Pending {
            Value index;
            std::optional<std::size_t> parent;
        };
        std::vector<Pending> pending;
        const auto push = [&](const Value& list, std::optional<std::size_t> parent) {
            const std::vector<Value> indices = index_list(&list);
            for (auto index = indices.rbegin(); index != indices.rend(); ++index) {
                pending.push_back({*index, parent});
            }
        };
        push(root_indices(), std::nullopt);

        Model model;
        std::set<const Value*> seen;
        std::vector<const Value*> nodes; // Parallel to the model.
        while (!pending.empty()) {
            const Pending next = std::move(pending.back());
            pending.pop_back();
            const Value& node = document_.entry("nodes", next.index);
            if (!seen.insert(&node).second) {
                next.index.fail(fmt::format("nodes[{}] has two parents, or is its own ancestor",
                                            next.index.number));
            }
            model.push_back(read_node(node));
            model.back().parent = next.parent;
            nodes.push_back(&node);
            if (const Value* children = node.find("children")) {
                push(*children, model.size() - 1);
            }
        }
        animate(model, nodes);
        foresee(nodes);
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (nodes[i]->find("mesh") != nullptr) {
                add_parts(*nodes[i], model[i]);
            }
        }
        return model;
    }

private:
    struct ShapedPart {
        Part part;
        bool is_skinned;
    };

    void animate(Model& model, const std::vector<const Value*>& nodes) {
        std::vector<bool> carries(model.size());
        for (std::size_t i = model.size(); i-- > 0;) {
            if (carries[i] || model[i].light || model[i].camera) {
                model[i].animation = NodeAnimation::read(document_, *nodes[i]);
                carries[model[i].parent.value_or(i)] = true;
            }
        }
    }

    // Refuses too much geometry by the accessors' counts, before any is unpacked.
    void foresee(const std::vector<const Value*>& nodes) const {
        std::set<const Value*> counted;
        std::size_t bytes = 0;
        for (const Value* node : nodes) {
            const Value* index = node->find("mesh");
            const Value* mesh = index != nullptr ? &document_.entry("meshes", *index) : nullptr;
            if (mesh == nullptr || !counted.insert(mesh).second) {
                continue;
            }
            for (const Value& primitive : mesh->list_or_none("primitives")) {
                bytes += least_primitive_bytes(document_, primitive);
                loading_.foresee_bytes(bytes, primitive.location());
            }
        }
    }

    void note_what_is_left_out() {
        const Value& root = document_.root();
        for (const Value& name : root.list_or_none("extensionsRequired")) {
            if (std::ranges::find(known_extensions, name.as_text()) != known_extensions.end()) {
                continue;
            }
            // Without it the geometry would be noise. Any other costs only some of the look.
            if (name.text.find("compress") != std::string::npos) {
                name.fail(
                    fmt::format("{} is not supported; export with Draco, meshopt or no compression",
                                in_quotes(name.text)));
            }
            loading_.note(
                fmt::format("the required glTF extension {} is left out", in_quotes(name.text)),
                path_);
        }
        if (!root.list_or_none("animations").empty()) {
            loading_.note("glTF animations move cameras and lights only", path_);
        }
    }

    // The default scene's nodes; without scenes, those that are nobody's child.
    [[nodiscard]] Value root_indices() const {
        const Value& root = document_.root();
        Value indices{.kind = Value::Kind::numbers, .file = root.file};
        if (!root.list_or_none("scenes").empty()) {
            const Value* chosen = root.find("scene");
            const Value& scene =
                chosen != nullptr ? document_.entry("scenes", *chosen) : root.at("scenes").items[0];
            return scene.find("nodes") != nullptr ? scene.at("nodes") : indices;
        }
        std::set<double> children;
        for (const Value& node : root.list_or_none("nodes")) {
            if (const Value* list = node.find("children")) {
                children.insert(list->numbers.begin(), list->numbers.end());
            }
        }
        for (std::size_t i = 0; i < root.list_or_none("nodes").size(); ++i) {
            if (!children.contains(static_cast<double>(i))) {
                indices.numbers.push_back(static_cast<double>(i));
            }
        }
        return indices;
    }

    ModelNode read_node(const Value& from) {
        ModelNode node{.name = std::string(from.text_or("name")),
                       .parent_from_node = parent_from_node(from)};
        if (const Value* camera = from.find("camera")) {
            node.camera = read_camera(document_.entry("cameras", *camera));
        }
        if (const Value* use = find_extension(from, "KHR_lights_punctual")) {
            const std::span<const Value> lights =
                document_.root().at("extensions").at("KHR_lights_punctual").at("lights").as_list();
            node.light = read_light(lights[use->at("light").as_integer(0, std::ssize(lights) - 1)]);
            node.light->name = node.name;
        }
        if (const Value* visibility = find_extension(from, "KHR_node_visibility")) {
            node.visible = visibility->bool_or("visible", true);
        }
        return node;
    }

    void add_parts(const Value& from, ModelNode& node) {
        const Value& mesh = document_.entry("meshes", from.at("mesh"));
        const Value* weights =
            from.find("weights") != nullptr ? from.find("weights") : mesh.find("weights");
        Deformation deformation;
        if (weights != nullptr) {
            deformation.morph_weights = weights->as_finite_numbers(weights->as_numbers().size());
        }
        // Joints alone place a skinned mesh, so its own node's place is undone.
        glm::dmat4 node_from_model(1);
        if (const Value* skin = from.find("skin")) {
            deformation.joint_matrices = &places_.joint_matrices(document_.entry("skins", *skin));
            const glm::dmat4 model_from_node = places_.model_from_node(from);
            if (glm::determinant(model_from_node) == 0) {
                loading_.note("skinned meshes on nodes with a scale of 0 are left out", path_);
                return;
            }
            node_from_model = glm::inverse(model_from_node);
        }
        const std::vector<ShapedPart>& shaped = parts(mesh, deformation);
        if (shaped.empty()) {
            return;
        }
        const std::vector<glm::dmat4> instances = instance_matrices(document_, from);
        loading_.reserve_parts(shaped.size() * instances.size(), from.at("mesh").location());
        for (const auto& [part, is_skinned] : shaped) {
            for (const glm::dmat4& instance : instances) {
                node.parts.push_back({part.geometry, part.material,
                                      is_skinned ? instance * node_from_model : instance});
            }
        }
    }

    const std::vector<ShapedPart>& parts(const Value& mesh, const Deformation& deformation) {
        const std::span<const double> weights = deformation.morph_weights;
        const bool is_morphed =
            std::ranges::any_of(weights, [](double weight) { return weight != 0; });
        const auto [cached, added] = meshes_.try_emplace(
            {&mesh, deformation.joint_matrices, is_morphed ? weights.data() : nullptr});
        for (const Value& primitive :
             added ? mesh.list_or_none("primitives") : std::span<const Value>()) {
            Material material;
            const Value* texture = nullptr;
            if (const Value* index = primitive.find("material")) {
                texture = read_material(document_.entry("materials", *index), material);
            }
            const Value* transform =
                texture != nullptr ? find_extension(*texture, "KHR_texture_transform") : nullptr;
            const int uv_set = texture != nullptr ? texture->int_or("texCoord", 0) : 0;
            Geometry geometry = read_primitive(
                document_, loading_, primitive,
                transform != nullptr ? transform->int_or("texCoord", uv_set) : uv_set, deformation);
            if (transform != nullptr) {
                transform_uvs(geometry, *transform);
            }
            if (GeometryPtr finished = finish_geometry(std::move(geometry))) {
                cached->second.push_back(
                    {{std::move(finished), std::move(material)}, deformation.skins(primitive)});
            }
        }
        return cached->second;
    }

    // Returns the description of the texture that it used, or null.
    const Value* read_material(const Value& from, Material& material) {
        const Value* texture = nullptr;
        if (const Value* old = find_extension(from, "KHR_materials_pbrSpecularGlossiness")) {
            material.color = old->vector_or("diffuseFactor", material.color);
            texture = old->find("diffuseTexture");
        } else if (const Value* pbr = from.find("pbrMetallicRoughness")) {
            material.color = pbr->vector_or("baseColorFactor", material.color);
            texture = pbr->find("baseColorTexture");
        }
        material.unlit = find_extension(from, "KHR_materials_unlit") != nullptr;
        material.double_sided = from.bool_or("doubleSided", false);
        material.alpha_cutoff = from.float_or("alphaCutoff", material.alpha_cutoff);
        const std::string_view mode = from.text_or("alphaMode");
        if (mode == "MASK" || mode == "BLEND") {
            material.alpha_mode = mode == "MASK" ? AlphaMode::mask : AlphaMode::blend;
        }
        // Glass must let shafts in.
        const Value* glass = find_extension(from, "KHR_materials_transmission");
        if (glass != nullptr && glass->float_or("transmissionFactor", 0) > 0) {
            material.alpha_mode = AlphaMode::blend;
            material.color.a *=
                1 - (0.85F * std::min(glass->float_or("transmissionFactor", 0), 1.0F));
        }

        const Value* strength = find_extension(from, "KHR_materials_emissive_strength");
        const glm::vec3 emission =
            from.vector_or("emissiveFactor", glm::vec3(0)) *
            (strength != nullptr ? strength->float_or("emissiveStrength", 1) : 1);
        if (from.find("emissiveTexture") == nullptr) {
            material.emission = emission;
        } else if (glm::vec3(material.color) == glm::vec3(0)) { // Baked light, by another name.
            material.color = glm::vec4(emission, material.color.a);
            material.unlit = true;
            texture = from.find("emissiveTexture");
        } else if (!material.unlit) {
            loading_.note("emission textures are left out", path_);
        }
        material.color = glm::clamp(material.color, glm::vec4(0), glm::vec4(1e9F, 1e9F, 1e9F, 1));
        material.emission = glm::clamp(material.emission, 0.0F, 1e9F);
        if (texture != nullptr) {
            read_texture(document_.entry("textures", texture->at("index")), material);
        }
        return texture;
    }

    void read_texture(const Value& from, Material& material) {
        if (const Value* index = from.find("sampler")) {
            const Value& sampler = document_.entry("samplers", *index);
            material.wrap_u = wrap_from_gl(sampler.int_or("wrapS", 0));
            material.wrap_v = wrap_from_gl(sampler.int_or("wrapT", 0));
        }
        const Value* webp = find_extension(from, "EXT_texture_webp");
        const Value* source = (webp != nullptr ? *webp : from).find("source");
        if (source == nullptr) {
            loading_.note("KTX and other compressed textures are left out", path_);
            return;
        }
        const Value& image = document_.entry("images", *source);
        const auto [cached, added] = images_.try_emplace(&image);
        if (added) {
            cached->second = read_image_entry(image);
        }
        material.texture = cached->second;
    }

    // A model is still worth seeing without one of its textures.
    TexturePtr read_image_entry(const Value& entry) {
        constexpr std::string_view excuse = "a texture is left out";
        const Value* uri = entry.find("uri");
        std::string bytes(uri != nullptr ? "" : document_.view(entry.at("bufferView")));
        try {
            if (uri != nullptr) {
                bytes = document_.fetch(*uri);
            }
        } catch (const Error& error) {
            loading_.note(excuse, error.what());
            return nullptr;
        }
        return decode_texture(loading_, std::move(bytes), {.file = path_, .srgb = true},
                              entry.location(), excuse);
    }

    Loading& loading_;
    const std::string& path_;
    GltfDocument document_;
    NodePlaces places_{document_};
    // By mesh, skin and morph weights.
    std::map<std::tuple<const Value*, const void*, const void*>, std::vector<ShapedPart>> meshes_;
    std::map<const Value*, TexturePtr> images_;
};

} // namespace

Model read_model(Loading& loading, const std::string& path, const Location& named_at) {
    return ModelReader(loading, path, named_at).read();
}

} // namespace brume::scene
