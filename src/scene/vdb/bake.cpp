#include "scene/vdb/bake.hpp"

#include "common/divide_up.hpp"
#include "common/utf8_paths.hpp"
#include "scene/images/image.hpp"
#include "scene/textures/texture.hpp"
#include "scene/vdb/material.hpp"

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>
#include <glm/packing.hpp>
#include <nlohmann/json.hpp>

#include <cmath>
#include <cstring>

namespace brume::scene {
namespace {

// Adds a file beside `path`, and returns its name as a quoted string. Godot reads JSON's escapes.
std::string add_beside(NamedFiles& files, const std::string& path, const char* ending,
                       std::string bytes) {
    const std::filesystem::path beside = to_path(path).replace_extension(ending);
    files.emplace_back(to_utf8(beside), std::move(bytes));
    return nlohmann::json(to_utf8(beside.filename())).dump();
}

Image sheet_of_slices(const Texture& texture, std::uint32_t columns, std::uint32_t rows) {
    Image sheet =
        make_image(columns * texture.width, rows * texture.height, 3, SampleType::float32);
    const std::span<glm::vec3> pixels = sheet.samples<glm::vec3>();
    for (std::size_t i = 0; i < texture.texels.size() / 4; ++i) {
        const std::size_t slice = i / texture.width / texture.height;
        const std::size_t x = slice % columns * texture.width + i % texture.width;
        const std::size_t y = slice / columns * texture.height + i / texture.width % texture.height;
        std::uint32_t halves = 0;
        std::memcpy(&halves, &texture.texels[4 * i], sizeof halves);
        pixels[y * sheet.width + x] = glm::vec3(glm::unpackHalf2x16(halves), 0);
    }
    return sheet;
}

} // namespace

NamedFiles baked_for_godot(const Voxels& voxels, const std::string& path) {
    const Texture& texture = *voxels.texture;
    constexpr std::uint32_t most_slices_across = 256; // Godot's.
    const std::uint32_t columns = std::clamp(
        static_cast<std::uint32_t>(std::sqrt(1.0 * texture.depth * texture.height / texture.width)),
        divide_up(texture.depth, most_slices_across), std::min(texture.depth, most_slices_across));
    const std::uint32_t rows = divide_up(texture.depth, columns);

    NamedFiles files;
    const std::string sheet =
        add_beside(files, path, ".exr",
                   encode_image(sheet_of_slices(texture, columns, rows), ImageFormat::exr));
    add_beside(files, path, ".exr.import",
               fmt::format("[remap]\n\nimporter=\"3d_texture\"\ntype=\"CompressedTexture3D\"\n\n"
                           "[params]\n\ncompress/mode=3\nmipmaps/generate=false\n"
                           "slices/horizontal={}\nslices/vertical={}\n",
                           columns, rows));
    std::string text = fmt::format(
        "[gd_scene format=3]\n\n[ext_resource type=\"Texture3D\" path={} id=\"grid\"]\n", sheet);
    if (voxels.has_emission) {
        text += fmt::format(
            "[ext_resource type=\"Shader\" path={} id=\"flame\"]\n\n"
            "[sub_resource type=\"ShaderMaterial\" id=\"material\"]\n"
            "shader = ExtResource(\"flame\")\nshader_parameter/grid = ExtResource(\"grid\")\n",
            add_beside(files, path, ".gdshader", std::string(flame_shader_code())));
    } else {
        text += "\n[sub_resource type=\"FogMaterial\" id=\"material\"]\n"
                "edge_fade = 0.0\ndensity_texture = ExtResource(\"grid\")\n";
    }

    // Godot takes every cell of the sheet for a slice, so the box grows by the empty ones.
    glm::vec3 size = voxels.box_size;
    size.z *= static_cast<float>(columns * rows) / static_cast<float>(texture.depth);
    const glm::dmat4& box = voxels.file_from_box;
    const glm::dvec3 middle = box * glm::dvec4(0, 0, (size.z - voxels.box_size.z) / 2, 1);
    const glm::dmat3 basis_rows = glm::transpose(glm::dmat3(box));
    text += fmt::format("\n[node name=\"Baked\" type=\"Node3D\"]\n\n"
                        "[node name=\"Volume\" type=\"FogVolume\" parent=\".\"]\n"
                        "transform = Transform3D({}, {})\nsize = Vector3({})\n"
                        "material = SubResource(\"material\")\n",
                        fmt::join(std::span(glm::value_ptr(basis_rows), 9), ", "),
                        fmt::join(std::span(glm::value_ptr(middle), 3), ", "),
                        fmt::join(std::span(glm::value_ptr(size), 3), ", "));
    files.emplace_back(path, std::move(text));
    return files;
}

NamedFiles baked_as_texels(const Voxels& voxels, const std::string& path) {
    const Texture& texture = *voxels.texture;
    NamedFiles files;
    const std::string texels =
        add_beside(files, path, ".bin",
                   {reinterpret_cast<const char*>(texture.texels.data()), texture.texels.size()});
    const std::string shader =
        voxels.has_emission ? add_beside(files, path, ".gdshader", std::string(flame_shader_code()))
                            : "null";
    files.emplace_back(
        path, fmt::format("{{\n  \"texels\": {},\n  \"format\": \"rg16float\",\n"
                          "  \"resolution\": [{}, {}, {}],\n  \"worldFromLocal\": [{}],\n"
                          "  \"size\": [{}],\n  \"shader\": {}\n}}\n",
                          texels, texture.width, texture.height, texture.depth,
                          fmt::join(std::span(glm::value_ptr(voxels.file_from_box), 16), ", "),
                          fmt::join(std::span(glm::value_ptr(voxels.box_size), 3), ", "), shader));
    return files;
}

} // namespace brume::scene
