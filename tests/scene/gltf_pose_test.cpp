// Where a glTF's triangles end up: skins, morph targets, instances, visibility and compression.
#include "scene/fixture.hpp"

#include <glm/matrix.hpp>
#include <meshoptimizer.h>

#include <array>

namespace brume::scene {
namespace {

class GltfPose : public SceneFiles {
protected:
    GltfPose() { floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); } // Accessor 0: a triangle.

    // Adds an accessor with a view of its own, and returns its index.
    std::string accessor(const std::string& type, int component, std::size_t count,
                         const std::string& bytes, const std::string& more = "") {
        return accessor_of_view(type, component, count, "{" + stored(bytes) + "}", more);
    }

    std::string floats(const std::string& type, std::initializer_list<float> numbers) {
        return accessor(type, 5126, numbers.size() / (type == "MAT4" ? 16 : type.back() - '0'),
                        raw_bytes(numbers));
    }

    // The same for three elements that meshopt has packed, with no plain copy.
    std::string packed(const std::string& type, int component, const std::string& bytes,
                       const std::string& how,
                       const std::string& extension = "EXT_meshopt_compression") {
        return accessor_of_view(type, component, 3,
                                R"({"buffer": 1, "extensions": {")" + extension +
                                    R"(": {"count": 3, )" + stored(bytes) + ", " + how + "}}}");
    }

    // `primitive` goes on after its position, and `mesh` and `root` add members.
    std::string gltf(const std::string& nodes, const std::string& primitive = "}",
                     const std::string& mesh = "", const std::string& root = "",
                     const std::string& position = "0") {
        write("data.bin", data_);
        return R"({"asset": {"version": "2.0"}, "nodes": [)" + nodes +
               R"(], "meshes": [{"primitives": [{"attributes": {"POSITION": )" + position +
               primitive + "}]" + mesh +
               R"(}], "buffers": [{"uri": "data.bin"}, {"byteLength": 99}], "bufferViews": [)" +
               views_ + R"(], "accessors": [)" + accessors_ + "]" + root + "}";
    }

    static glm::dvec3 corner(const Scene& scene, std::size_t part_index, std::size_t index) {
        const Part& part = scene.meshes.at(0).parts.at(part_index);
        return part.mesh_from_part *
               glm::dvec4(part.geometry->positions.at(part.geometry->indices.at(index)), 1);
    }

private:
    std::string stored(const std::string& bytes) {
        data_ += bytes;
        return R"("buffer": 0, "byteOffset": )" + std::to_string(data_.size() - bytes.size()) +
               R"(, "byteLength": )" + std::to_string(bytes.size());
    }

    std::string accessor_of_view(const std::string& type, int component, std::size_t count,
                                 const std::string& view, const std::string& more = "") {
        const std::string comma = count_ == 0 ? "" : ", ";
        const std::string index = std::to_string(count_++);
        views_ += comma + view;
        accessors_ += comma + R"({"bufferView": )" + index + R"(, "type": ")" + type +
                      R"(", "componentType": )" + std::to_string(component) + R"(, "count": )" +
                      std::to_string(count) + more + "}";
        return index;
    }

    std::string data_;
    std::string views_;
    std::string accessors_;
    int count_ = 0;
};

TEST_F(GltfPose, ASkinFollowsItsJointsAndNotItsOwnNode) {
    const std::string normals = floats("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    const std::string joints =
        accessor("VEC4", 5121, 3, raw_bytes<std::uint8_t>({0, 9, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}));
    const std::string weights = accessor(
        "VEC4", 5121, 3, raw_bytes<std::uint8_t>({255, 0, 0, 0, 255, 0, 0, 0, 100, 0, 0, 0}),
        R"(, "normalized": true)");
    const std::string more_joints =
        accessor("VEC4", 5123, 3, raw_bytes<std::uint16_t>({0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}));
    const std::string more_weights =
        floats("VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 100 / 255.0F, 0, 0, 0});
    const std::string binds = floats("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1, //
                                              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -3, 0, 0, 1});
    // The joints are outside the scene. The second is turned by 90 degrees about +Y.
    const auto model = [&](const std::string& skin) {
        return gltf(R"({"mesh": 0, "skin": 0, "translation": [50, 0, 0], "scale": [-2, 2, 2]},
                       {"translation": [0, 0, 5], "children": [2]}, {"rotation": [0, 0.7071068, 0, 0.7071068]})",
                    R"(, "NORMAL": )" + normals + R"(, "JOINTS_0": )" + joints +
                        R"(, "WEIGHTS_0": )" + weights + R"(, "JOINTS_1": )" + more_joints +
                        R"(, "WEIGHTS_1": )" + more_weights + "}",
                    "", R"(, "scenes": [{"nodes": [0]}], "skins": [{"joints": )" + skin + "}]");
    };
    const Scene scene = load("a.gltf", model(R"([1, 2], "inverseBindMatrices": )" + binds));
    EXPECT_TRUE(is_near(corner(scene, 0, 0), {0, 0, 5}));
    EXPECT_TRUE(is_near(corner(scene, 0, 1), {0, 0, 7}));
    EXPECT_TRUE(is_near(corner(scene, 0, 2), {0, 1, 6.5}));
    EXPECT_TRUE(is_near(scene.meshes[0].parts[0].geometry->normals.at(1), {1, 0, 0}));
    EXPECT_TRUE(scene.notes.empty());
    EXPECT_THAT(refusal("a.gltf", model("[1]")), HasSubstr("joint 1 of only 1"));
    EXPECT_THAT(refusal("a.gltf", model(R"([1, 2, 2], "inverseBindMatrices": )" + binds)),
                HasSubstr("3 joints but 2"));
}

TEST_F(GltfPose, MorphTargetsTakeTheNodesWeightsOrElseTheMeshs) {
    const std::string up = floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 2, 0});
    const std::string out = floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 4});
    const auto model = [&](const std::string& second) {
        return gltf(R"({"mesh": 0}, {"mesh": 0, "weights": [0, -1]}, {"mesh": 0})",
                    R"(}, "targets": [{"POSITION": )" + up + R"(}, {"POSITION": )" + second + "}]",
                    R"(, "weights": [0.5, 0.25])");
    };
    const Scene scene = load("a.gltf", model(out));
    EXPECT_TRUE(is_near(corner(scene, 0, 2), {0, 2, 1}));
    EXPECT_TRUE(is_near(corner(scene, 1, 2), {0, 1, -4}));
    EXPECT_EQ(scene.meshes[0].parts[0].geometry, scene.meshes[0].parts.at(2).geometry);
    EXPECT_THAT(refusal("a.gltf", model(floats("VEC3", {0, 0, 0}))),
                HasSubstr("3 positions but 1"));
}

TEST_F(GltfPose, InstancesStandWithinTheirNodeAndShareItsGeometry) {
    const std::string turns =
        accessor("VEC4", 5122, 2, raw_bytes<std::int16_t>({0, 0, 0, 32767, 0, 0, 23170, 23170}),
                 R"(, "normalized": true)");
    const auto model = [&](const std::string& moves) {
        return gltf(
            R"({"mesh": 0, "scale": [10, 10, 10], "children": [1], "extensions": {"EXT_mesh_gpu_instancing":
                       {"attributes": {"ROTATION": )" +
            turns + R"(, "TRANSLATION": )" + moves + R"(, "SCALE": )" +
            floats("VEC3", {1, 1, 1, 2, 1, 1}) + R"(}}}}, {"mesh": 0})");
    };
    const Scene scene = load("a.gltf", model(floats("VEC3", {0, 0, 1, 0, 0, 2})));
    ASSERT_EQ(scene.meshes.at(0).parts.size(), 3);
    EXPECT_TRUE(is_near(corner(scene, 0, 1), {10, 0, 10}));
    EXPECT_TRUE(is_near(corner(scene, 1, 1), {0, 20, 20}));
    EXPECT_TRUE(is_near(corner(scene, 2, 1), {10, 0, 0}));
    EXPECT_EQ(scene.meshes[0].parts[0].geometry, scene.meshes[0].parts[1].geometry);
    EXPECT_THAT(refusal("a.gltf", model("0")), HasSubstr("2 instances but 3"));
}

TEST_F(GltfPose, AHiddenNodeHidesMeshesAndLightsBelowItButNoCamera) {
    write(
        "a.gltf",
        gltf(
            R"({"name": "off", "mesh": 0, "children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
                  {"mesh": 0, "camera": 0, "extensions": {"KHR_node_visibility": {"visible": true}, "KHR_lights_punctual": {"light": 0}}},
                  {"mesh": 0, "translation": [7, 0, 0], "extensions": {"KHR_node_visibility": {}}})",
            "}", "", R"(, "cameras": [{"perspective": {"yfov": 0.5}}],
                  "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}})"));
    const Scene whole = load("a.toml", "[[mesh]]\nfile = 'a.gltf'");
    ASSERT_EQ(whole.meshes.at(0).parts.size(), 1);
    EXPECT_TRUE(is_near(corner(whole, 0, 0), {7, 0, 0}));
    EXPECT_TRUE(whole.lights.empty());
    EXPECT_NEAR(whole.camera.fov_degrees, 28.648, 1e-3);
    EXPECT_EQ(load("a.toml", "[[mesh]]\nfile = 'a.gltf'\nnode = 'off'").meshes.at(0).parts.size(),
              2);
}

TEST_F(GltfPose, MeshoptDataIsDecodedOrRefusedByName) {
    const auto encoded = [](auto encode, const auto* data, auto... sizes) {
        std::array<unsigned char, 1024> bytes{};
        const std::size_t size = encode(bytes.data(), bytes.size(), data, sizes...);
        return std::string(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size));
    };
    using EncodeIndices =
        std::size_t (*)(unsigned char*, std::size_t, const unsigned*, std::size_t);
    // Each number is a mantissa of 24 bits times 2 to the power of its top byte.
    const std::array<std::uint32_t, 9> exponential{0, 0, 0, 0x01000003, 0, 0, 0, 0xFF000003, 0};
    const std::string vertices = encoded(meshopt_encodeVertexBuffer, exponential.data(), 3U, 12U);
    const std::array<unsigned, 3> order{0, 2, 1};
    const std::string how = R"("mode": "ATTRIBUTES", "byteStride": 12, "filter": "EXPONENTIAL")";
    const auto model = [&](const std::string& positions, const std::string& more = "") {
        return gltf(R"({"mesh": 0})", "}" + more, "",
                    R"(, "extensionsRequired": ["EXT_meshopt_compression"])", positions);
    };
    for (const auto& [mode, encode] :
         {std::pair<std::string, EncodeIndices>{"TRIANGLES", meshopt_encodeIndexBuffer},
          std::pair<std::string, EncodeIndices>{"INDICES", meshopt_encodeIndexSequence}}) {
        const std::string indices = packed("SCALAR", 5123, encoded(encode, order.data(), 3U),
                                           R"("byteStride": 2, "mode": ")" + mode + '"');
        const Scene scene = load(
            "a.gltf", model(packed("VEC3", 5126, vertices, how), R"(, "indices": )" + indices));
        EXPECT_TRUE(is_near(scene.meshes.at(0).parts.at(0).geometry->max, {6, 1.5, 0}));
        EXPECT_TRUE(is_near(scene.meshes[0].parts[0].geometry->normals.at(0), {0, 0, -1}));
        EXPECT_TRUE(scene.notes.empty());
    }
    EXPECT_THAT(refusal("a.gltf", model(packed("VEC3", 5126, vertices.substr(0, 9), how))),
                HasSubstr("EXT_meshopt_compression is damaged"));
    EXPECT_THAT(refusal("a.gltf", model(packed("VEC3", 5126, vertices,
                                               R"("mode": "ATTRIBUTES", "byteStride": 6)"))),
                HasSubstr("of 6 bytes"));
    EXPECT_THAT(refusal("a.gltf",
                        model(packed("VEC3", 5126, vertices,
                                     R"("mode": "ATTRIBUTES", "byteStride": 4, "filter": "COLOR")",
                                     "KHR_meshopt_compression"))),
                HasSubstr("KHR_meshopt_compression is newer"));
}

TEST_F(GltfPose, OtherRequiredExtensionsAreNamed) {
    const auto requiring = [&](const std::string& name) {
        return gltf(R"({"mesh": 0})", "}", "",
                    R"(, "extensionsRequired": ["KHR_mesh_quantization", ")" + name + "\"]");
    };
    const Scene scene = load("a.gltf", requiring("KHR_materials_sheen"));
    ASSERT_EQ(scene.notes.size(), 1);
    EXPECT_THAT(scene.notes[0].what, HasSubstr("KHR_materials_sheen"));
    EXPECT_THAT(refusal("a.gltf", requiring("ACME_mesh_compression")),
                HasSubstr("ACME_mesh_compression"));
}

TEST_F(GltfPose, FramingShowsEveryCornerInAPictureOfAnyShape) {
    for (const std::string scale : {"1, 1, 1", "0.1, 30, 1", "30, 0.1, 1", "0.001, 0.002, 1"}) {
        const Scene scene = load(
            "a.gltf", gltf(R"({"mesh": 0, "translation": [5, 0, 0], "scale": [)" + scale + "]}"));
        for (const float aspect : {0.3F, 1.0F, 16.0F / 9}) {
            for (std::size_t i = 0; i < 3; ++i) {
                const glm::dvec3 seen = glm::inverse(world_from_camera(scene.camera, 0)) *
                                        glm::dvec4(corner(scene, 0, i), 1);
                const glm::vec2 half = half_extent(scene.camera, aspect);
                EXPECT_LE(std::abs(seen.x), -seen.z * half.x) << scale;
                EXPECT_LE(std::abs(seen.y), -seen.z * half.y) << scale;
            }
        }
    }
}

} // namespace
} // namespace brume::scene
