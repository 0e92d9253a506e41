// Images and glTF.
#include "scene/fixture.hpp"
#include "scene/images/codecs.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <png.h>

#include <random>

namespace brume::scene {
namespace {

using namespace std::string_literals;

Image random_image(std::uint32_t channels, SampleType type) {
    std::mt19937 random(channels);
    Image image = make_image(7, 5, channels, type);
    for (std::byte& byte : image.bytes) {
        byte = static_cast<std::byte>(random() % 120); // As floats: finite, and up to 1e34.
    }
    return image;
}

TEST(Images, ComeBackBitForBitAndAreRefusedWhenCut) {
    using enum SampleType;
    for (const auto& [format, type] :
         std::vector<std::pair<ImageFormat, SampleType>>{{ImageFormat::png, uint8},
                                                         {ImageFormat::png, uint16},
                                                         {ImageFormat::exr, float32},
                                                         {ImageFormat::pfm, float32}}) {
        for (std::uint32_t channels = 1; channels <= 4;
             channels += format == ImageFormat::pfm ? 2 : 1) {
            const Image image = random_image(channels, type);
            const std::string bytes = encode_image(image, format);
            const Image again = decode_image(bytes, "a");
            EXPECT_EQ(again.channels, channels);
            EXPECT_EQ(again.bytes, image.bytes);
            EXPECT_THROW(decode_image(bytes.substr(0, bytes.size() - 30), "a"), Error);
        }
    }
}

TEST(Images, PfmRunsUpwardInEitherByteOrder) {
    const Image image = decode_image("Pf\r\n1 2\r\n1.0\r\n\x3F\x80\0\0\x40\0\0\0"s, "a");
    EXPECT_THAT(image.samples<float>(), ElementsAre(2, 1));
    EXPECT_THROW(decode_image("PF\n99999 99999\n-1\n", "a"), Error);
}

TEST(Images, PalettesJpegAndRadianceAreDecoded) {
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = 2,
                  .height = 1,
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = 2};
    std::string file(256, '\0');
    png_alloc_size_t size = file.size();
    ASSERT_NE(png_image_write_to_memory(&png, file.data(), &size, 0, "\1\0", 0, "abcdef"), 0);
    EXPECT_THAT(decode_image(file, "a").samples<char>(), ElementsAre('d', 'e', 'f', 'a', 'b', 'c'));

    Image orange = make_image(1, 1, 3, SampleType::uint8);
    orange.bytes = {std::byte{250}, std::byte{120}, std::byte{10}};
    std::string padded = encode_jpeg(orange);
    padded.insert(padded.rfind("\xFF\xDA"), 2, '\0'); // As some cameras do.
    const Image photo = decode_image(padded, "a");
    EXPECT_THROW(decode_image(padded.substr(0, padded.size() - 3), "a"), Error);
    EXPECT_TRUE(is_near({photo.sample(0), photo.sample(1), photo.sample(2)},
                        glm::dvec3(250, 120, 10) / 255.0, 0.01));

    const Image sky =
        decode_image("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x83"s, "a");
    EXPECT_THAT(sky.samples<float>().last(3), ElementsAre(4, 2, 1));
    const std::string flat =
        "#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\1\1\1\1\x80\x40\x20\x81";
    EXPECT_THAT(decode_image(flat, "a").samples<float>().last(3), ElementsAre(1, 0.5, 0.25));
    for (const std::string& cut :
         {flat.substr(0, flat.size() - 4), "#?RGBE\n\n-Y 1 +X 8\n\2\2\0\x08\x88"s}) {
        EXPECT_THROW(decode_image(cut, "a"), Error);
    }
}

class Gltf : public SceneFiles {
protected:
    // One triangle, with each `from` in the text replaced by its `to`.
    std::string model(const std::vector<std::pair<std::string, std::string>>& changes = {}) {
        write("the data.bin", raw_bytes<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) +
                                  raw_bytes<std::uint16_t>({0, 1, 2, 7}));
        std::string text = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
            "nodes": [{"translation": [10, 0, 0], "rotation": [0, 0.7071068, 0, 0.7071068], "children": [1]},
                      {"name": "leaf", "mesh": 0, "scale": [2, 2, 2]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}, "alphaMode": "MASK",
                           "extensions": {"KHR_materials_unlit": {}}}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                          {"bufferView": 0, "byteOffset": 36, "componentType": 5123, "count": 3, "type": "SCALAR"}],
            "bufferViews": [{"buffer": 0, "byteLength": 44}],
            "buffers": [{"uri": "the%20data.bin", "byteLength": 44}]})";
        for (const auto& [from, to] : changes) {
            text.replace(text.find(from), from.size(), to);
        }
        return text;
    }
};

TEST_F(Gltf, ABareModelIsPlacedFramedAndLit) {
    const Scene scene = load("a.gltf", model(), {"fog.anisotropy=0.7"});
    const Part& part = scene.meshes.at(0).parts.at(0);
    EXPECT_TRUE(
        is_near(part.mesh_from_part * glm::dvec4(part.geometry->positions[1], 1), {10, 0, -2}));
    EXPECT_TRUE(is_near(part.geometry->normals.at(0), {0, 0, 1}));
    EXPECT_EQ(part.material.color, glm::vec4(1, 0.5F, 0, 1));
    EXPECT_TRUE(part.material.unlit);
    EXPECT_EQ(part.material.alpha_mode, AlphaMode::mask);
    EXPECT_TRUE(is_near(scene.camera.look_at.value_or(glm::dvec3(0)), {10, 1, -1}));
    EXPECT_TRUE(scene.lights.at(0).shadows);
    EXPECT_GT(scene.fog.density * scene.fog.max_distance, 0.1);
    EXPECT_EQ(scene.fog.anisotropy, 0.7F);
}

TEST_F(Gltf, LightsAndCamerasComeWithTheMesh) {
    write(
        "a.gltf",
        model({{R"("mesh": 0,)",
                R"("mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}},)"},
               {R"("scenes")", R"("cameras": [{"perspective": {"yfov": 0.5, "znear": 1}}],
                            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 7, "spot": {}}]}}, "scenes")"}}));
    const Scene scene =
        load("a.toml", "[[mesh]]\nfile = 'a.gltf'\nposition = [0, 5, 0]\nvelocity = [0, 1, 0]\n"
                       "[[mesh]]\nfile = 'a.gltf'\nnode = 'leaf'\nlights = false");
    ASSERT_EQ(scene.lights.size(), 1);
    EXPECT_TRUE(is_near(light_pose(scene.lights[0], 1).position, {10, 6, 0}));
    EXPECT_TRUE(is_near(scene.lights[0].direction, {-1, 0, 0}));
    EXPECT_EQ(scene.lights[0].range, 7);
    EXPECT_NEAR(scene.camera.fov_degrees, 28.648, 1e-3);
    EXPECT_EQ(scene.meshes[0].parts.at(0).geometry, scene.meshes.at(1).parts.at(0).geometry);
    EXPECT_EQ(scene.meshes[1].parts[0].mesh_from_part, glm::dmat4(1));
}

TEST_F(Gltf, ACameraFollowsItsAnimationAndItsParents) {
    // Times; the parent's two turns; the camera's two places, each between its tangents.
    write("keys.bin", raw_bytes<float>({1, 3, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0,
                                        0, 2, 0, 4, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0}));
    const std::string text =
        R"({"asset": {"version": "2.0"}, "cameras": [{"perspective": {"yfov": 1}}],
        "nodes": [{"translation": [0, 5, 0], "children": [1]}, {"camera": 0}],
        "animations": [{"samplers": [{"input": 0, "output": 1}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]},
                       {"samplers": [{"input": 0, "output": 2, "interpolation": "CUBICSPLINE"}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2},
                      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2},
                      {"bufferView": 0, "byteOffset": 40, "componentType": 5126, "count": 6}],
        "bufferViews": [{"buffer": 0, "byteLength": 112}], "buffers": [{"uri": "keys.bin", "byteLength": 112}]})";
    const Camera camera = load("a.gltf", text).camera;
    EXPECT_TRUE(is_near(world_from_camera(camera, 0)[3], {0, 5, 2}, 2e-3));
    EXPECT_TRUE(is_near(world_from_camera(camera, 2)[3], {3, 6, 0}, 2e-3));
    EXPECT_TRUE(is_near(world_from_camera(camera, 2)[2], {1, 0, 0}, 2e-3));
    EXPECT_TRUE(is_near(world_from_camera(camera, 9)[3], {0, 5, -4}, 2e-3));
    EXPECT_THAT(refusal("b.gltf", std::string(text).replace(text.find("6}]"), 1, "5")),
                HasSubstr("b.gltf:5: an animation needs"));
}

TEST_F(Gltf, EveryIndexAndRangeIsChecked) {
    const std::vector<std::array<std::string, 3>> cases{
        {R"("byteOffset": 36)", R"("byteOffset": 38)", "a.gltf:4: a triangle uses vertex 7"},
        {R"("count": 3)", R"("count": 4)", "a.gltf:7: an accessor of 4 elements runs past"},
        {R"("count": 3)", R"("count": 1000000000)", "limit"},
        {R"("byteLength": 44)", R"("byteLength": 45)", "runs past"},
        {R"("POSITION": 0)", R"("POSITION": 2)", "no accessors[2]"},
        {R"("material": 0)", R"("material": -1)", "whole number"},
        {R"("mesh": 0)", R"("children": [0])", "its own ancestor"},
        {"5123", "5122", "unsigned"},
        {"VEC3", "VEC2", "must be a VEC3"},
        {"the%20data.bin", "gone.bin", "gone.bin"},
        {"the%20data.bin", path("the data.bin"), "relative"},
        {"2.0", "1.0", "only glTF 2"},
        {R"("leaf")", "leaf", "a.gltf:3: this is not valid JSON"}};
    for (const auto& [from, to, message] : cases) {
        EXPECT_THAT(refusal("a.gltf", model({{from, to}})), HasSubstr(message));
    }
    EXPECT_THAT(refusal("a.glb", "glTF\2\0\0\0\xFF\0\0\0\xFF\0\0\0JSON{"s), HasSubstr("cut short"));
}

TEST_F(Gltf, MembersAreFoundAmongManyOthers) {
    std::string others;
    for (int i = 0; i < 100; ++i) {
        others += '"' + std::to_string(i) + R"(": 0, "name": "early", )";
    }
    write("a.gltf", model({{R"("name": "leaf")", others + R"("camera": null, "name": "leaf")"}}));
    EXPECT_EQ(load("a.toml", "[[mesh]]\nfile = 'a.gltf'\nnode = 'leaf'").meshes.at(0).parts.size(),
              1);
}

TEST_F(Gltf, OnlyBuffersAndImagesAreReadOutsideTheModelsFolder) {
    const std::string shared = model({{"the%20data", "../the%20data"}});
    EXPECT_EQ(load("models/a.gltf", shared).meshes.at(0).parts.size(), 1);
    write("private", read_file(path("the data.bin")));
    std::filesystem::create_symlink("../private", path("models/link.bin"));
    for (const char* uri : {"../private", "link.bin"}) {
        EXPECT_THAT(refusal("models/a.gltf", model({{"the%20data.bin", uri}})),
                    HasSubstr("outside the model's folder"));
    }
}

TEST_F(Gltf, DracoMeshesAreDecoded) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const std::array<glm::vec3, 3> corners{{{0, 0, 0}, {3, 0, 0}, {0, 4, 0}}};
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), corners.data(), &corners[1],
                                      &corners[2]);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    write("draco.bin", {packed.data(), packed.size()});
    const auto text = [&](const std::string& attribute) {
        return model(
            {{"the%20data", "draco"},
             {R"("byteLength": 44)", R"("byteLength": )" + std::to_string(packed.size())},
             {R"("indices": 1)", R"("indices": 1, "extensions": {"KHR_draco_mesh_compression":
                        {"bufferView": 0, "attributes": {"POSITION": )" +
                                     attribute + "}}}"}});
    };
    const Scene scene = load("a.gltf", text("0"));
    EXPECT_TRUE(is_near(scene.meshes.at(0).parts.at(0).geometry->max, {3, 4, 0}));
    EXPECT_TRUE(is_near(scene.meshes[0].parts[0].geometry->normals.at(0), {0, 0, 1}));
    EXPECT_THAT(refusal("a.gltf", text("5")), HasSubstr("no attribute 5"));
}

} // namespace
} // namespace brume::scene
