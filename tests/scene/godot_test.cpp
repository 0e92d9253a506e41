#include "scene/gltf/writer.hpp"
#include "scene/godot_fixture.hpp"
#include "scene/images/image.hpp"
#include "scene/toml/writer.hpp"

#include <map>

namespace brume::scene {
namespace {

TEST_F(Godot, TransformsAndVisibilityFollowTheTree) {
    const Scene scene = load(
        "a.tscn",
        tscn("", node("Arm", "Node3D", ".",
                      "transform = Transform3D(0, 0, 1, 0, 2, 0.5, -1, 0, 0, 5, 0, 0)") +
                     node("Child", "FogVolume", "Arm", at("0, 0, 1")) +
                     node("Top", "FogVolume", "Arm", at("0, 0, 1") + "top_level = true") +
                     node("Off", "Node3D", "Arm", "visible = false") +
                     node("Hidden", "FogVolume", "Arm/Off") + node("Plain", "Node", "Arm/Off") +
                     node("Cut", "FogVolume", "Arm/Off/Plain") + node("First", "Camera3D", ".") +
                     node("Eye", "Camera3D", "Arm",
                          "current = true\nv_offset = 1.0\nkeep_aspect = 0")));
    ASSERT_EQ(scene.volumes.size(), 3);
    EXPECT_TRUE(is_near(named(scene.volumes, "Child").transform.position, {6, 0.5, 0}));
    EXPECT_TRUE(is_near(named(scene.volumes, "Child").transform.matrix()[2], {1, 0.5, 0}));
    EXPECT_TRUE(is_near(named(scene.volumes, "Top").transform.position, {0, 0, 1}));
    EXPECT_TRUE(is_near(named(scene.volumes, "Cut").transform.position, {0, 0, 0}));
    EXPECT_TRUE(is_near(scene.camera.position, {5, 1, 0}));
    EXPECT_TRUE(is_near(world_from_camera(scene.camera, 0)[2], {1, 0, 0}));
    EXPECT_TRUE(scene.camera.fit_width);
}

TEST_F(Godot, InheritedScenesAndMovedFilesAreFound) {
    write("moved/base.tscn",
          "[gd_scene format=3 uid=\"uid://b\"]\n[node name=\"B\" type=\"Node3D\"]\n" +
              node("Lamp", "OmniLight3D", ".", "omni_range = 9.0\nlight_energy = 2.0"));
    write("base.tscn", tscn("", ""));
    const Scene scene = load("levels/a.tscn", R"([gd_scene format=3]
        [ext_resource type="PackedScene" uid="uid://b" path="res://base.tscn" id=1]
        [node name="A" instance=ExtResource( 1 )]
        [node name="Lamp" parent="." index="0"]
        omni_range = 3)",
                             {"light.Lamp.decay=2"});
    EXPECT_EQ(scene.lights.at(0).range, 3);
    EXPECT_NEAR(scene.lights[0].intensity, 2 * pi, 1e-5);
    EXPECT_EQ(scene.lights[0].decay, 2);
    EXPECT_EQ(locate(scene, "lights.intensity", 0).text(), path("moved/base.tscn:5"));
}

TEST_F(Godot, AnInstancedModelsNodesCanBeChanged) {
    const Scene boxes = load("boxes.toml", "[[mesh]]\n[[mesh]]\nsize = 2");
    write("m.glb", encode_glb(std::array{&boxes.meshes.at(0), &boxes.meshes.at(1)}));
    const Scene scene =
        load("a.tscn",
             tscn(external("m.glb"), instance("M") + at("0, 3, 0") +
                                         "[node name=\"mesh_0\" parent=\"M\"]\nvisible = false"));
    ASSERT_EQ(scene.meshes.size(), 1);
    EXPECT_TRUE(is_near(scene.meshes[0].transform.position, {0, 3, 0}));
    EXPECT_TRUE(is_near(scene.meshes[0].transform.scale, {2, 2, 2}));
}

TEST_F(Godot, RefusalsNameTheLineAndTheCause) {
    write("b.tscn", tscn(external("a.tscn"), instance("A")));
    for (int level = 0; level < 8; ++level) {
        std::string copies;
        for (int copy = 0; copy < 10; ++copy) {
            copies += instance(std::to_string(copy));
        }
        write(std::to_string(level) + ".tscn",
              tscn(external(std::to_string(level + 1) + ".tscn"), copies));
    }
    const std::vector<std::array<std::string, 2>> cases{
        {tscn(external("b.tscn"), instance("B")), "a.tscn -> " + path("b.tscn")},
        {tscn(external("0.tscn"), instance("B")), "limit of 300000 nodes"},
        {tscn(external("../outside.tscn"), instance("B")),
         "outside.tscn, which is outside the project"},
        {tscn("", instance("B")), "a.tscn:3: the file has no ext_resource"},
        {tscn("", "text = \"a\nb"), "a.tscn:3: this text has no closing quote"},
        {tscn("", "a = \"\n\"\nb = Vector3(1 2)"), "a.tscn:5: expected ','"},
        {tscn("", "a = " + std::string(5000, '[')), "limit of 64"},
        {tscn("", "transform = Transform3D(1, 2)"), "a.tscn:3: \"transform\" must be a list of 12"},
        {tscn("", node("V", "FogVolume", ".", "shape = 9")), "a.tscn:4: \"shape\" must be"},
        {"[gd_scene]\r; A note.\r# Another.\r[node name=\"A\"]\ra = Vector3(1 2)",
         "a.tscn:5: expected ','"},
        {tscn("", "<<<<<<< HEAD\n"), "merge conflict"},
        {"[gd_scene format=2]", "Godot 3"},
        {"", "[gd_scene]"}};
    for (const auto& [text, message] : cases) {
        EXPECT_THAT(refusal("a.tscn", text), HasSubstr(message));
    }
}

TEST_F(Godot, LinksAreFollowedOnlyWithinTheProject) {
    namespace fs = std::filesystem;
    write("game/project.godot", "");
    write("private", "the password");
    write("game/real/lamp.tscn", tscn("", node("Lamp", "OmniLight3D", ".")));
    write_image(path("game/s.png"), make_image(1, 1, 1, SampleType::uint8));
    fs::create_directory_symlink("real", path("game/near"));
    fs::create_symlink("../private", path("game/far.tscn"));
    fs::create_symlink("../private", path("game/s.png.import"));
    const Scene near = load("game/a.tscn", tscn(external("near/lamp.tscn"), instance("A")));
    EXPECT_EQ(near.lights.at(0).name, "Lamp");

    const auto refused = AllOf(HasSubstr("outside the project"), Not(HasSubstr("password")));
    EXPECT_THAT(refusal("game/a.tscn", tscn(external("far.tscn"), instance("A"))),
                AllOf(HasSubstr("a.tscn:2: "), refused));
    EXPECT_THAT(refusal("game/a.tscn",
                        tscn(external("s.png") +
                                 sub("FogMaterial", "m", "density_texture = ExtResource(\"1\")"),
                             node("V", "FogVolume", ".", "material = SubResource(\"m\")"))),
                refused);
}

// Each would take minutes, and gigabytes, if it were made before it was counted.
TEST_F(Godot, TooMuchIsRefusedBeforeItIsMade) {
    std::string spheres;
    std::string noises = sub("FastNoiseLite", "noise");
    std::string volumes;
    for (int i = 0; i < 300; ++i) {
        const std::string id = std::to_string(i);
        spheres += node(id, "CSGSphere3D", ".", "radial_segments = 256\nrings = 256");
        noises += sub("NoiseTexture3D", "t" + id, "depth = 4096\nnoise = SubResource(\"noise\")") +
                  sub("FogMaterial", id, "density_texture = SubResource(\"t" + id + "\")");
        volumes += node(id, "FogVolume", ".", "material = SubResource(\"" + id + "\")");
    }
    EXPECT_THAT(refusal("a.tscn", tscn("", spheres)), HasSubstr("limit of 1024 MiB"));
    EXPECT_THAT(refusal("a.tscn", tscn(noises, volumes)), HasSubstr("limit of 1024 MiB"));
}

TEST_F(Godot, ADamagedImageIsLeftOutButOneTooLargeIsRefused) {
    const std::string text =
        tscn(external("s.png") + sub("FogMaterial", "m", "density_texture = ExtResource(\"1\")"),
             node("V", "FogVolume", ".", "material = SubResource(\"m\")"));
    std::string png = encode_image(make_image(4, 4, 1, SampleType::uint8), ImageFormat::png);
    png[png.find("IDAT") + 6] ^= 0x55;
    write("s.png", png);
    const Scene scene = load("a.tscn", text);
    EXPECT_EQ(texel(*scene.volumes.at(0).density_texture, 0), glm::vec4(1));
    EXPECT_THAT(summarize_notes(scene), HasSubstr("s.png: cannot read the image"));

    write_image(path("s.png"), make_image(20000, 1, 1, SampleType::uint8));
    EXPECT_THAT(refusal("a.tscn", text), HasSubstr("a.tscn:2: the texture is 20000x1x1"));
}

TEST_F(Godot, BlendingFollowsTheProjectsVersion) {
    for (const auto& [settings, legacy] : std::vector<std::pair<std::string, bool>>{
             {R"(("4.5", "Forward Plus"))", true},
             {R"(("4.6"))", false},
             {R"(("4.10"))", false},
             {"(\"4.7\")\n[rendering]\nenvironment/fog/use_legacy_blending=true", true}}) {
        write("project.godot", "[application]\nconfig/features=PackedStringArray" + settings);
        EXPECT_EQ(load("a.tscn", tscn("", node("V", "FogVolume", "."))).fog.legacy_blending, legacy)
            << settings;
    }
}

TEST_F(Godot, APartialSceneIsFilledInAndSaysSo) {
    const Scene scene =
        load("a.tscn", "[gd_scene format=3]\n" + external("gone.tscn") +
                           "[node name=\"V\" type=\"FogVolume\"]\nsize = Vector3(200, 10, "
                           "200)\nscript = Resource(\"res://v.gd\")\n" +
                           at("0, 7, 0") + instance("Gone") + node("GI", "VoxelGI", "."));
    EXPECT_TRUE(scene.fog.enabled);
    EXPECT_TRUE(is_near(scene.camera.look_at.value_or(glm::dvec3(0)), {0, 7, 0}));
    EXPECT_GT(scene.fog.max_distance, glm::length(scene.camera.position) + 100);
    EXPECT_EQ(scene.lights.size(), 1);
    EXPECT_THAT(summarize_notes(scene), AllOf(HasSubstr("no camera"), HasSubstr("no environment"),
                                              HasSubstr("scripts are not run: V"),
                                              HasSubstr("gone.tscn"), HasSubstr("VoxelGI")));
}

TEST_F(Godot, PrimitivesAreClosedAndOfGodotsSize) {
    for (const auto& [type, volume] :
         std::vector<std::pair<std::string, double>>{{"BoxMesh", 1},
                                                     {"SphereMesh", pi / 6},
                                                     {"CapsuleMesh", (pi / 6) + (pi / 4)},
                                                     {"CylinderMesh", pi / 2},
                                                     {"PrismMesh", 0.5},
                                                     {"TorusMesh", 2 * pi * pi * 0.75 / 16}}) {
        const Scene scene = load("a.tscn", tscn(sub(type, "m"), node("M", "MeshInstance3D", ".",
                                                                     "mesh = SubResource(\"m\")")));
        EXPECT_NEAR(enclosed_volume(scene.meshes.at(0)), volume, 0.01 * volume) << type;
    }
}

// Whether each edge of a triangle is also an edge of another, the other way round.
bool is_watertight(const Mesh& mesh) {
    using Point = std::array<long, 3>;
    std::map<std::pair<Point, Point>, int> balance;
    for (const Part& part : mesh.parts) {
        const auto corner = [&](std::size_t i) {
            const glm::vec3 p = part.geometry->positions[part.geometry->indices[i]] * 997.0F;
            return Point{std::lround(p.x), std::lround(p.y), std::lround(p.z)};
        };
        for (std::size_t i = 0; i < part.geometry->indices.size(); ++i) {
            const std::size_t next = i % 3 == 2 ? i - 2 : i + 1;
            ++balance[{corner(i), corner(next)}];
            --balance[{corner(next), corner(i)}];
        }
    }
    return std::all_of(balance.begin(), balance.end(),
                       [](const auto& edge) { return edge.second == 0; });
}

TEST_F(Godot, CsgKeepsTheRightVolumeWithNoCracks) {
    const std::string cube = "size = Vector3(2, 2, 2)\n";
    const std::vector<std::pair<std::string, double>> cases{
        {node("B", "CSGBox3D", "A", cube + at("1, 1, 1")), 15},
        {node("B", "CSGBox3D", "A", cube + at("2, 0, 0")), 16},
        {node("B", "CSGBox3D", "A", cube + at("1, 0, 0") + "operation = 1"), 4},
        {node("B", "CSGBox3D", "A", at("0, 0.5, 0") + "operation = 2"), 7},
        {node("B", "CSGBox3D", "A", "operation = 2\nvisible = false"), 8},
        {node("B", "CSGCylinder3D", "A", "operation = 2\nsides = 4\nheight = 5"), 7},
        {node("B", "CSGTorus3D", "A", "operation = 1\nsides = 4\nring_sides = 4"),
         0.125 * 0.75 * 4},
        {node("B", "CSGPolygon3D", "A",
              "operation = 2\ndepth = 3\npolygon = PackedVector2Array(0, 0, 0, 1, 0.5, 1, 0.5, "
              "0.5, 1, 0.5, 1, 0)"),
         7.25},
        {node("C", "CSGCombiner3D", "A", "operation = 2") +
             node("D", "CSGBox3D", "A/C", cube + at("0, 1, 0")) +
             node("E", "CSGBox3D", "A/C/D", "operation = 2\n" + at("0, -0.5, 0")),
         5}};
    for (const auto& [operands, volume] : cases) {
        const Scene scene = load("a.tscn", tscn("", node("A", "CSGBox3D", ".", cube) + operands));
        ASSERT_EQ(scene.meshes.size(), 1);
        EXPECT_NEAR(enclosed_volume(scene.meshes[0]), volume, 1e-3) << operands;
        EXPECT_TRUE(is_watertight(scene.meshes[0])) << operands;
    }
}

TEST_F(Godot, AutoplayMovesWhatHangsFromANode) {
    const Scene scene = tour();
    const Volume& puff = named(scene.volumes, "Puff");
    const auto place = [&](double time) {
        return world_from_local(puff.transform, puff.motion, time)[3];
    };
    // The cart eases from x = -3 to 3 in 2 s and back in 2 more, while it turns once.
    EXPECT_TRUE(is_near(place(0), {-2, 1, 0}, 0.003));
    EXPECT_TRUE(is_near(place(0.5), {-2.25 + std::sqrt(0.5), 1, -std::sqrt(0.5)}, 0.003));
    EXPECT_TRUE(is_near(place(3), {0, 1, 1}, 0.003));
    EXPECT_TRUE(is_near(place(42), {2, 1, 0}, 0.003));
    EXPECT_TRUE(is_near(light_pose(named(scene.lights, "Torch"), 1).direction, {-1, 0, 0}, 0.003));
    EXPECT_TRUE(is_near(light_pose(named(scene.lights, "Lift"), 1).position, {0, 3, -3}, 0.003));
    EXPECT_THAT(summarize_notes(scene), HasSubstr("Lift:light_energy"));
}

TEST_F(Godot, PackedMeshesAreUnpackedFacingTheRightWay) {
    const Scene scene = tour();
    const Geometry& sail = *named(scene.meshes, "Sail").parts.at(0).geometry;
    const auto corner = [&](std::size_t i) { return sail.positions[sail.indices.at(i)]; };
    EXPECT_TRUE(is_near(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), {0, 0, 1}));
    EXPECT_TRUE(is_near(sail.normals.at(0), {0, 0, 1}));
    EXPECT_TRUE(is_near(named(scene.meshes, "Posts").parts.at(1).mesh_from_part[3], {5, 1, -2}));
}

TEST_F(Godot, UniformsAreFittedToTheirShader) {
    Scene scene = tour();
    const std::array<double, 16> zeros{};
    const auto number = [&](const char* name, std::uint32_t rows, std::uint32_t columns = 1,
                            std::uint32_t count = 0) {
        return brume_uniform_info{name, "", BRUME_UNIFORM_FLOAT, rows, columns, count,
                                  0,    0,  zeros.data()};
    };
    std::vector<brume_uniform_info> infos{number("tint", 3),
                                          number("stops", 3, 1, 2),
                                          number("frame", 4, 4),
                                          number("wind", 3),
                                          {"noise", "", BRUME_UNIFORM_SAMPLER_3D, 1, 1},
                                          {"fade", "", BRUME_UNIFORM_SAMPLER_2D, 1, 1},
                                          {"mask", "", BRUME_UNIFORM_SAMPLER_2D, 1, 1}};
    infos[3].is_global = 1;
    std::vector<const brume_uniform_info*> pointers(infos.size());
    std::transform(infos.begin(), infos.end(), pointers.begin(),
                   [](const auto& info) { return &info; });
    const brume_shader_info shader{"", pointers.data(),
                                   static_cast<std::uint32_t>(pointers.size())};
    conform_to_shaders(scene, std::array{&shader});

    const std::vector<Uniform>& uniforms = named(scene.volumes, "Bank").uniforms;
    EXPECT_EQ(uniforms.size(), 5);
    EXPECT_THAT(named(uniforms, "tint").numbers,
                ElementsAre(1, testing::DoubleNear(0.214, 1e-3), 0));
    EXPECT_THAT(named(uniforms, "stops").numbers, ElementsAre(1, 0, 0, 0, 0, 1));
    EXPECT_THAT(named(uniforms, "frame").numbers,
                ElementsAre(1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1));
    EXPECT_EQ(named(uniforms, "noise").textures.at(0)->depth, 16);
    EXPECT_NEAR(texel(*named(uniforms, "fade").textures.at(0), 128).r, 0.25, 0.005);
    ASSERT_EQ(scene.globals.size(), 1);
    EXPECT_THAT(scene.globals[0].numbers, ElementsAre(0.25, 0, 0.5));
    EXPECT_THAT(summarize_notes(scene), HasSubstr("uniforms: mask"));
    EXPECT_EQ(scene.shaders.at(0).first_line, locate(scene, "volumes.uniforms.tint", 1).line - 19);
}

TEST_F(Godot, AnImportFileSlicesAnImage) {
    write_image(path("s.png"), make_image(9, 4, 1, SampleType::uint8));
    write("s.png.import",
          "[remap]\nimporter=\"3d_texture\"\n[params]\nslices/horizontal=4\nslices/vertical=2");
    const Scene scene =
        load("a.tscn", tscn(external("s.png") +
                                sub("FogMaterial", "m", "density_texture = ExtResource(\"1\")"),
                            node("V", "FogVolume", ".", "material = SubResource(\"m\")")));
    ASSERT_TRUE(scene.volumes.at(0).density_texture);
    EXPECT_EQ(scene.volumes[0].density_texture->width, 2);
    EXPECT_EQ(scene.volumes[0].density_texture->depth, 8);
}

TEST_F(Godot, AConvertedSceneMovesAndEnclosesTheSame) {
    const Scene scene = tour();
    write_scene(scene, path("tour.toml"));
    const Scene again = load_scene(path("tour.toml"));
    ASSERT_EQ(again.meshes.size(), scene.meshes.size());
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        EXPECT_NEAR(enclosed_volume(again.meshes[i]), enclosed_volume(scene.meshes[i]), 1e-3);
        EXPECT_EQ(again.meshes[i].parts.at(0).material.color,
                  scene.meshes[i].parts[0].material.color);
    }
    for (const double time : {0.0, 1.7, 9.3}) {
        for (int column = 0; column < 4; ++column) {
            EXPECT_TRUE(is_near(pose_at(again, time).world_from_volume.at(0)[column],
                                pose_at(scene, time).world_from_volume.at(0)[column]));
        }
    }
    EXPECT_EQ(named(again.volumes, "Puff").density_texture->texels,
              named(scene.volumes, "Puff").density_texture->texels);
    EXPECT_EQ(named(named(again.volumes, "Bank").uniforms, "noise").textures.at(0)->texels,
              named(named(scene.volumes, "Bank").uniforms, "noise").textures.at(0)->texels);
}

} // namespace
} // namespace brume::scene
