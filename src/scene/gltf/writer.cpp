#include "scene/gltf/writer.hpp"

#include "scene/textures/texture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace brume::scene {
namespace {

template <typename Number>
std::string json_numbers(const Number* first, std::size_t count) {
    return fmt::format("[{}]", fmt::join(first, first + count, ","));
}

// glTF's images are sRGB integers.
Image color_image(const Texture& texture) {
    Image stored = image_from_texture(texture);
    if (stored.type == SampleType::uint8) {
        return stored;
    }
    Image image = make_image(stored.width, stored.height, 4, SampleType::uint16);
    for (std::size_t i = 0; i < image.samples<std::uint16_t>().size(); ++i) {
        const float value = std::clamp(stored.sample(i), 0.0F, 1.0F);
        image.samples<std::uint16_t>()[i] = static_cast<std::uint16_t>(
            std::lrint(65535 * (i % 4 == 3 ? value : srgb_from_linear(value))));
    }
    return image;
}

// No text of the user's goes into the JSON, so it needs no escaping.
class GlbWriter {
public:
    std::string encode(std::span<const Mesh* const> meshes) {
        std::vector<std::size_t> roots;
        for (const Mesh* mesh : meshes) {
            std::vector<std::size_t> children;
            for (const Part& part : mesh->parts) {
                children.push_back(
                    append("nodes", fmt::format(R"({{"mesh":{},"matrix":{}}})", add_mesh(part),
                                                json_numbers(&part.mesh_from_part[0][0], 16))));
            }
            roots.push_back(append("nodes", fmt::format(R"({{"name":"{}","children":[{}]}})",
                                                        packed_node_name(roots.size()),
                                                        fmt::join(children, ","))));
        }
        append("scenes", fmt::format(R"({{"nodes":[{}]}})", fmt::join(roots, ",")));
        append("buffers", fmt::format(R"({{"byteLength":{}}})", binary_.size()));
        std::string json =
            R"({"asset":{"version":"2.0","generator":"brume"},"scene":0,)"
            R"("extensionsUsed":["KHR_materials_unlit","KHR_materials_emissive_strength"])";
        for (const auto& [name, entries] : lists_) {
            json += fmt::format(R"(,"{}":[{}])", name, fmt::join(entries, ","));
        }
        json += '}';
        json.resize((json.size() + 3) / 4 * 4, ' ');
        return "glTF" + word(2) + word(28 + json.size() + binary_.size()) + word(json.size()) +
               "JSON" + json + word(binary_.size()) + std::string("BIN\0", 4) + binary_;
    }

private:
    static std::string word(std::size_t number) {
        const auto bits = static_cast<std::uint32_t>(number);
        return {reinterpret_cast<const char*>(&bits), sizeof bits};
    }

    std::size_t append(const std::string& list, std::string entry) {
        lists_[list].push_back(std::move(entry));
        return lists_[list].size() - 1;
    }

    // Equal entries are written once.
    std::size_t share(const std::string& list, const std::string& entry) {
        const auto [known, added] = shared_.try_emplace(list + entry);
        return added ? known->second = append(list, entry) : known->second;
    }

    std::size_t add_view(std::string_view bytes) {
        const std::size_t offset = binary_.size();
        binary_ += bytes;
        binary_.resize((binary_.size() + 3) / 4 * 4);
        return append(
            "bufferViews",
            fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", offset, bytes.size()));
    }

    template <typename Element>
    std::size_t add_accessor(const std::vector<Element>& elements, std::string_view extra = {}) {
        constexpr bool is_index = std::is_integral_v<Element>;
        const std::size_t view = add_view(
            {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
        return append(
            "accessors",
            fmt::format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}"{}}})", view,
                        is_index ? 5125 : 5126, elements.size(),
                        is_index ? "SCALAR" : fmt::format("VEC{}", sizeof(Element) / sizeof(float)),
                        extra));
    }

    std::string add_geometry(const Geometry& geometry) {
        const std::string bounds =
            fmt::format(R"(,"min":{},"max":{})", json_numbers(&geometry.min[0], 3),
                        json_numbers(&geometry.max[0], 3));
        std::string attributes =
            fmt::format(R"("POSITION":{})", add_accessor(geometry.positions, bounds));
        attributes += fmt::format(R"(,"NORMAL":{})", add_accessor(geometry.normals));
        if (!geometry.uvs.empty()) {
            attributes += fmt::format(R"(,"TEXCOORD_0":{})", add_accessor(geometry.uvs));
        }
        if (!geometry.colors.empty()) {
            attributes += fmt::format(R"(,"COLOR_0":{})", add_accessor(geometry.colors));
        }
        return fmt::format(R"("attributes":{{{}}},"indices":{})", attributes,
                           add_accessor(geometry.indices));
    }

    std::size_t add_texture(const Material& material) {
        const auto [image, added] = images_.try_emplace(material.texture.get());
        if (added) {
            image->second =
                append("images", fmt::format(R"({{"mimeType":"image/png","bufferView":{}}})",
                                             add_view(encode_image(color_image(*material.texture),
                                                                   ImageFormat::png))));
        }
        constexpr std::array gl_wraps{10497, 33071, 33648};
        const std::size_t sampler =
            share("samplers", fmt::format(R"({{"wrapS":{},"wrapT":{}}})",
                                          gl_wraps.at(static_cast<std::size_t>(material.wrap_u)),
                                          gl_wraps.at(static_cast<std::size_t>(material.wrap_v))));
        return share("textures",
                     fmt::format(R"({{"source":{},"sampler":{}}})", image->second, sampler));
    }

    std::size_t add_material(const Material& material) {
        constexpr std::array modes{"OPAQUE", "MASK", "BLEND"};
        const float strength =
            std::max({material.emission.r, material.emission.g, material.emission.b, 1.0F});
        const glm::vec3 emission = material.emission / strength;
        return share(
            "materials",
            fmt::format(
                R"({{"pbrMetallicRoughness":{{"metallicFactor":0,"baseColorFactor":{}{}}},"emissiveFactor":{},)"
                R"("alphaMode":"{}","alphaCutoff":{},"doubleSided":{},)"
                R"("extensions":{{"KHR_materials_emissive_strength":{{"emissiveStrength":{}}}{}}}}})",
                json_numbers(&material.color[0], 4),
                material.texture
                    ? fmt::format(R"(,"baseColorTexture":{{"index":{}}})", add_texture(material))
                    : "",
                json_numbers(&emission[0], 3),
                modes.at(static_cast<std::size_t>(material.alpha_mode)), material.alpha_cutoff,
                material.double_sided, strength,
                material.unlit ? R"(,"KHR_materials_unlit":{})" : ""));
    }

    std::size_t add_mesh(const Part& part) {
        std::string& geometry = geometries_[part.geometry.get()];
        if (geometry.empty()) {
            geometry = add_geometry(*part.geometry);
        }
        return share("meshes", fmt::format(R"({{"primitives":[{{{},"material":{}}}]}})", geometry,
                                           add_material(part.material)));
    }

    std::map<std::string, std::vector<std::string>> lists_;
    std::map<std::string, std::size_t> shared_;
    std::map<const Geometry*, std::string> geometries_;
    std::map<const Texture*, std::size_t> images_;
    std::string binary_;
};

} // namespace

std::string packed_node_name(std::size_t index) {
    return fmt::format("mesh_{}", index);
}

std::string encode_glb(std::span<const Mesh* const> meshes) {
    return GlbWriter().encode(meshes);
}

} // namespace brume::scene
