// The reader's side of looking as Godot does. godot_pairs/ checks the same against Godot itself.
#include "scene/godot_fixture.hpp"
#include "scene/toml/writer.hpp"

namespace brume::scene {
namespace {

template <typename Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &Item::name);
    return names;
}

std::string world_node(const std::string& parent = ".", const std::string& id = "e") {
    return node("World", "WorldEnvironment", parent, "environment = SubResource(\"" + id + "\")");
}

std::string box_node(const std::string& name, const std::string& properties) {
    return node(name, "CSGBox3D", ".", properties);
}

TEST_F(Godot, TheCamerasLayersHideAllButWorldVolumes) {
    const Scene scene =
        load("a.tscn", tscn(sub("Environment", "e"),
                            world_node() + node("Eye", "Camera3D", ".", "cull_mask = 5") +
                                box_node("Seen", "layers = 6") + box_node("Unseen", "layers = 2") +
                                node("Child", "OmniLight3D", "Unseen", "light_cull_mask = 1") +
                                node("Dark", "DirectionalLight3D", ".", "layers = 8") +
                                node("Cake", "Node3D", ".", "layers = [\"a script's own\"]") +
                                node("Box", "FogVolume", ".", "layers = 2") +
                                node("All", "FogVolume", ".", "layers = 2\nshape = 4")));
    EXPECT_THAT(names_of(scene.meshes), ElementsAre("Seen"));
    EXPECT_THAT(names_of(scene.lights), ElementsAre("Child"));
    EXPECT_THAT(names_of(scene.volumes), ElementsAre("All"));
    EXPECT_TRUE(scene.lights.at(0).fog_only);
    EXPECT_TRUE(is_near(scene.volumes.at(0).size, {162, 100, 128}));
}

TEST_F(Godot, AGameInsideASubViewportIsSeenThroughIt) {
    const auto viewport = [](const std::string& name, const std::string& size) {
        return node(name, "SubViewport", ".",
                    "own_world_3d = true\nsize = Vector2i(" + size + ")") +
               node("Eye", "Camera3D", name, "current = true") + world_node(name, name) +
               node(name + "Lamp", "OmniLight3D", name);
    };
    const Scene scene =
        load("a.tscn", tscn(sub("Environment", "Game", "volumetric_fog_length = 7") +
                                sub("Environment", "Map") + sub("Environment", "Icon"),
                            viewport("Map", "64, 64") + viewport("Game", "320, 180") +
                                viewport("Icon", "32, 32") + node("Outer", "OmniLight3D", ".")));
    EXPECT_THAT(names_of(scene.lights), ElementsAre("GameLamp"));
    EXPECT_EQ(scene.fog.max_distance, 7);
    EXPECT_THAT(summarize_notes(scene), HasSubstr("left out: Root, Map, Icon"));
}

TEST_F(Godot, HintsInAModelsNamesAreReadAsTheImporterReadsThem) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
        {"A_ColOnly.001", {}}, {"A$navmesh b", {}}, {"A-noimp", {}},           {"A-occonly2", {}},
        {"A-col", {"A"}},      {"A_occ3", {"A3"}},  {"Acolonly", {"Acolonly"}}};
    write("m.bin", raw_bytes<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}));
    const auto meshes_with = [&](const std::string& name) {
        write("m.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "m.bin", "byteLength": 36}],
            "nodes": [{"mesh": 0, "name": ")" +
                            name + "\"}]}");
        return names_of(load("a.tscn", tscn(external("m.gltf"), instance("M"))).meshes);
    };
    for (const auto& [name, meshes] : cases) {
        EXPECT_EQ(meshes_with(name), meshes) << name;
    }
    write("m.gltf.import", "[params]\nnodes/use_name_suffixes=false");
    EXPECT_THAT(meshes_with("A-colonly"), ElementsAre("A-colonly"));
    write("m.gltf.import", R"([params]
        _subresources={"nodes": {"PATH:A": {"import/skip_import": true}}})");
    EXPECT_THAT(meshes_with("A"), ElementsAre());
}

TEST_F(Godot, AModelsHiddenNodeHidesItsBranchUntilTheSceneShowsIt) {
    write("m.bin", raw_bytes<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}));
    write("m.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "m.bin", "byteLength": 36}],
        "nodes": [{"mesh": 0, "name": "Off", "children": [1],
                   "extensions": {"KHR_node_visibility": {"visible": false}}},
                  {"mesh": 0, "name": "Below"}, {"mesh": 0, "name": "On"}]})");
    const auto meshes_with = [&](const std::string& edits) {
        return names_of(load("a.tscn", tscn(external("m.gltf"), instance("M") + edits)).meshes);
    };
    EXPECT_THAT(meshes_with(""), ElementsAre("On"));
    EXPECT_THAT(meshes_with("[node name=\"Off\" parent=\"M\"]\nvisible = true\n"),
                ElementsAre("Off", "Below", "On"));
}

TEST_F(Godot, ValuesOfAnotherTypeAreConvertedAsGodotDoes) {
    struct Case {
        std::string value;
        brume_uniform_type type;
        std::uint32_t rows;
        std::vector<double> numbers;
    };
    const std::array<double, 4> ones{1, 1, 1, 1};
    for (const Case& given :
         std::vector<Case>{{"5", BRUME_UNIFORM_BOOL, 3, {1, 0, 1}},
                           {"-1", BRUME_UNIFORM_UINT, 1, {UINT32_MAX}},
                           {"-1.9", BRUME_UNIFORM_INT, 1, {-1}},
                           {"Vector2(2, 3)", BRUME_UNIFORM_FLOAT, 4, {2, 3, 0, 0}},
                           {"Vector2(2, 3)", BRUME_UNIFORM_FLOAT, 1, {0}},
                           {"0.5", BRUME_UNIFORM_FLOAT, 2, {0, 0}},
                           {"PackedFloat32Array(2, 3, 4)", BRUME_UNIFORM_FLOAT, 2, {2, 3}}}) {
        Scene scene =
            load("a.tscn",
                 tscn(sub("Shader", "s", "code = \"\"") +
                          sub("ShaderMaterial", "m",
                              "shader = SubResource(\"s\")\nshader_parameter/u = " + given.value),
                      node("V", "FogVolume", ".", "material = SubResource(\"m\")")));
        const brume_uniform_info info{"u", "", given.type, given.rows, 1, 0, 0, 0, ones.data()};
        const brume_uniform_info* pointer = &info;
        const brume_shader_info shader{"", &pointer, 1};
        conform_to_shaders(scene, std::array{&shader});
        EXPECT_EQ(scene.volumes.at(0).uniforms.at(0).numbers, given.numbers) << given.value;
    }
}

TEST_F(Godot, NoSkyIsInventedAndAnOverrideLightsTheFog) {
    for (const std::string material : {"ShaderMaterial", "PhysicalSkyMaterial"}) {
        const std::string text =
            tscn(sub(material, "m") + sub("Sky", "s", "sky_material = SubResource(\"m\")") +
                     sub("Environment", "e",
                         "background_mode = 2\nsky = SubResource(\"s\")\n"
                         "volumetric_fog_ambient_inject = 0.5"),
                 world_node());
        const Scene scene = load("a.tscn", text);
        EXPECT_EQ(scene.background.sky, Sky::color);
        EXPECT_EQ(scene.background.color, glm::vec3(0));
        EXPECT_EQ(scene.fog.ambient, glm::vec3(0));
        const Scene lit = load("a.tscn", text, {"background.color=2"});
        EXPECT_EQ(lit.background.color * lit.background.intensity * lit.fog.sky_ambient,
                  glm::vec3(1));
    }
}

TEST_F(Godot, MasksRulesAndToneCurvesSurviveConversion) {
    write_scene(load("a.tscn",
                     tscn(sub("Environment", "e", "tonemap_mode = 4\ntonemap_agx_contrast = 1.5") +
                              sub("StandardMaterial3D", "glass", "transparency = 1"),
                          world_node() + box_node("Wall", "layers = 3") +
                              box_node("Pane", "material = SubResource(\"glass\")") +
                              node("Sun", "DirectionalLight3D", ".",
                                   "shadow_enabled = true\nshadow_caster_mask = 4294967294\n"
                                   "light_cull_mask = 0"))),
                path("a.toml"));
    const Scene scene = load_scene(path("a.toml"));
    EXPECT_TRUE(scene.fog.godot_rules);
    EXPECT_EQ(scene.post.tone_mapper, ToneMapper::godot_agx);
    EXPECT_EQ(scene.post.white, 16.29F);
    EXPECT_EQ(scene.post.agx_contrast, 1.5F);
    EXPECT_EQ(named(scene.meshes, "Wall").layers, 3);
    EXPECT_FALSE(named(scene.meshes, "Wall").back_shadows);
    EXPECT_FALSE(named(scene.meshes, "Pane").shadows);
    EXPECT_EQ(scene.lights.at(0).shadow_layers, UINT32_MAX - 1);
    EXPECT_EQ(scene.lights[0].fog_shadow_distance, 90);
    EXPECT_TRUE(scene.lights[0].fog_only);
}

} // namespace
} // namespace brume::scene
