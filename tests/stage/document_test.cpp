#include "scene/fixture.hpp"
#include "scene/moment.hpp"
#include "scene/toml/parser.hpp"
#include "scene/vdb/sequence.hpp"
#include "viewer/document/recovery.hpp"
#include "viewer/document/texture_slots.hpp"
#include "viewer/document/toml_text.hpp"

#include <random>

namespace brume::viewer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string with_key(const std::string& text, const TomlText::Path& path) {
    TomlText toml(text);
    toml.set(path, "7");
    scene::parse_toml(toml.text(), "edited");
    return toml.text();
}

std::string without(const std::string& text, const TomlText::Path& path) {
    TomlText toml(text);
    toml.remove(path);
    scene::parse_toml(toml.text(), "edited");
    return toml.text();
}

TEST(TomlText, SetsAKeyInWhicheverFormItsTableHas) {
    EXPECT_EQ(with_key("[a]\n'b'  =  1 # why\n", {"a", "b"}), "[a]\n'b'  =  7 # why\n");
    EXPECT_EQ(with_key("[a] # c\r\nx = 1\r\n\r\n[z]", {"a", "b"}),
              "[a] # c\r\nx = 1\r\nb = 7\r\n\r\n[z]");
    EXPECT_EQ(with_key("a.x = 1\n[z]\n", {"a", "b"}), "a.x = 1\na.b = 7\n[z]\n");
    EXPECT_EQ(with_key("a = { x = '}' }", {"a", "b"}), "a = { x = '}', b = 7 }");
    EXPECT_EQ(with_key("a = [{}, {}]", {"a", "1", "u", "b"}), "a = [{}, {u.b = 7}]");
    EXPECT_EQ(with_key("\xEF\xBB\xBF# end", {"a", "b"}), "\xEF\xBB\xBF# end\n\n[a]\nb = 7\n");
    EXPECT_EQ(with_key("[[a]]\n[[a]]\n[a.u]\nx = 1\n", {"a", "1", "u", "b"}),
              "[[a]]\n[[a]]\n[a.u]\nx = 1\nb = 7\n");
}

TEST(TomlText, IsNotMisledByStrings) {
    const std::string code = "s = \"\"\"\n[a]\nb = \\\"\"\" # \"\"\"\"\nt = 'c:\\'\n";
    EXPECT_EQ(with_key(code + "[a]\nb = 1", {"a", "b"}), code + "[a]\nb = 7");
}

TEST(TomlText, KeepsTheCommentsOfWhatItReplacesOrRemoves) {
    EXPECT_EQ(with_key("[a]\nb = [\n  1, # x\n]\n", {"a", "b"}), "[a]\n# x\nb = 7\n");
    EXPECT_EQ(without("# one\n[[a]]\nb = 1 # two\n[[a.k]]\nt = 0\n[[a]]\nb = 2", {"a", "0"}),
              "# one\n# two\n[[a]]\nb = 2");
    EXPECT_EQ(without("a = [\n{b = 1}, # x\n{b = 2}]", {"a", "1"}), "# x\na = [\n{b = 1}]");
    EXPECT_EQ(without("a = [{b = 1}, {b = 2}]", {"a", "0"}), "a = [ {b = 2}]");
    EXPECT_EQ(without("a = { x = 1, n.p = 2, y = 3, n.q = 4 }", {"a", "n"}),
              "a = { x = 1, y = 3 }");
}

class Documents : public scene::SceneFiles {
protected:
    static std::shared_ptr<const Loaded> read(const std::string& file) {
        std::vector<std::string> files;
        return std::make_shared<Loaded>(file, files);
    }
    Document open(std::string_view text) { return Document(read(write("scene.toml", text))); }
    std::string on_disk() { return scene::read_file(path("scene.toml")); }
    void edit_file(Document& document, std::string_view text) {
        document.adopt(read(write("scene.toml", text)));
    }
    std::string saved(Document& document) { return scene::read_file(document.save()); }
};

constexpr std::string_view two_lights = R"(# Mine.
[fog]
density = 1e-2 # Thin.
anisotropy   = +0.5

[[light]]
type = "point"
keyframes = [{ time = 0, position = [1, 2, 3] }]

[[light]]
type = "spot" # The torch.
)";

TEST_F(Documents, SavingWithoutEditsChangesNoByte) {
    Document document = open(two_lights);
    EXPECT_FALSE(document.has_edits());
    document.save();
    EXPECT_EQ(on_disk(), two_lights);
}

TEST_F(Documents, NewLinesEndAsTheFilesDo) {
    for (const std::string end : {"\r\n", "\r"}) {
        Document document = open("[fog]" + end);
        scene::set_tracks(document.scene().fog.motion, {{"density", {{1, {2}}}}});
        EXPECT_THAT(saved(document), "[fog]" + end + "keyframes = [" + end +
                                         "    { time = 1, density = 2 }," + end + "]" + end);
    }
}

TEST_F(Documents, EditsOfEveryKindReadBackTheSame) {
    Document document = open(two_lights);
    document.scene().fog.density = 0.123456F;
    document.scene().camera.position = {100000.125, 2, 3};
    document.scene().background.zenith = {1, 0, 0};
    document.scene().lights[0].intensity = 5;
    document.add(document.scene().lights[0]);
    document.scene().lights[2].name = "a \"copy\"\n[fog]";
    document.remove<scene::Light>(0);
    document.add(scene::Light());
    document.add(scene::Volume{.shape = scene::Shape::cone});
    document.commit();
    EXPECT_TRUE(document.has_edits());
    document.save();
    EXPECT_FALSE(document.has_edits());

    const scene::Scene again = scene::load_scene(path("scene.toml"));
    EXPECT_EQ(again.fog.density, 0.123456F);
    EXPECT_EQ(again.camera.position.x, 100000.125);
    EXPECT_EQ(again.background.sky, scene::Sky::color);
    ASSERT_EQ(again.lights.size(), 3);
    EXPECT_EQ(again.lights[0].type, scene::LightType::spot);
    EXPECT_EQ(again.lights[1].name, "a \"copy\"\n[fog]");
    EXPECT_EQ(again.lights[1].intensity, 5);
    EXPECT_EQ(again.lights[1].motion.tracks.size(), 1);
    EXPECT_EQ(again.lights[2].type, scene::LightType::directional);
    EXPECT_EQ(again.volumes.at(0).shape, scene::Shape::cone);
    EXPECT_THAT(on_disk(),
                testing::AllOf(
                    HasSubstr("# Mine.\n[fog]\ndensity = 0.123456 # Thin.\nanisotropy   = +0.5\n"),
                    HasSubstr("# The torch.")));
}

TEST_F(Documents, WhatWouldNotDrawIsNotSaved) {
    const std::string godot =
        write("a.tscn", "[gd_scene format=3]\n[node name=\"A\" type=\"SpotLight3D\"]\n");
    using Edit = void (*)(scene::Scene&);
    for (const auto& [edit, cause] : std::vector<std::pair<Edit, std::string>>{
             {[](scene::Scene& scene) { scene.lights.back().inner_angle_degrees = 60; },
              "_angle must"},
             {[](scene::Scene& scene) { scene.fog.anisotropy = 5; }, "anisotropy must"},
             {[](scene::Scene& scene) { scene.render.grid_rows = 1; }, "grid_rows must"},
             {[](scene::Scene& scene) {
                  scene::set_tracks(scene.lights.back().motion, {{"range", {{0, {1}}, {3, {-1}}}}});
              },
              "at time 3, range must"}}) {
        for (const std::string& file : {write("scene.toml", two_lights), godot}) {
            Document document(read(file));
            edit(document.scene());
            EXPECT_THAT(refusal_of([&] { document.save(); }),
                        testing::AllOf(HasSubstr("not saved"), HasSubstr(cause)));
            EXPECT_TRUE(document.has_edits());
            EXPECT_EQ(on_disk(), two_lights);
            EXPECT_FALSE(scene::name_is_taken(path("a.toml")));
        }
    }
}

TEST_F(Documents, AnEditorsChangesAreMergedWithThePanels) {
    Document document =
        open("[fog]\ndensity = 1\n[[light]]\ntype = 'point'\nposition = [1, 2, 3]\n");
    document.scene().fog.density = 3;
    document.scene().lights[0].range = 4;
    // The editor adds a comment, a key and another light before this one, and moves this one.
    const std::string lights =
        "[[light]]\ntype = 'spot'\n[[light]]\ntype = 'point'\nposition = 7\n";
    edit_file(document, "# Hello.\n[fog]\ndensity = 1\nalbedo = 0.5\n" + lights);
    EXPECT_THAT(document.collisions(), IsEmpty());
    EXPECT_EQ(document.scene().fog.albedo.r, 0.5F);
    // And once more, too late for the viewer to have noticed.
    write("scene.toml", "# Bye.\n[fog]\ndensity = 1\nalbedo = 0.25\n" + lights);
    EXPECT_EQ(saved(document),
              "# Bye.\n[fog]\ndensity = 3\nalbedo = 0.25\n" + lights + "range = 4\n");
}

TEST_F(Documents, AnEditFollowsItsItemThroughAnEditorsChanges) {
    const std::string plain = "[[volume]]\n";
    const std::string a = plain + "name = 'a'\n";
    const std::string b = plain + "name = 'b'\n";
    const std::string fade = "edge_fade = 1\n";
    // The file, the editor's, and what is saved. The panel gives the second volume its fade.
    for (const auto& [first, theirs, wanted] : std::vector<std::array<std::string, 3>>{
             {a + b, b + a, b + fade + a},
             {a + b, b + "size = 3\n", b + "size = 3\n" + fade},
             {plain + plain, plain + "size = 3\n" + plain, plain + "size = 3\n" + plain + fade},
             {a + plain + "size = 3\n", a + plain + "size = 4\n", a + plain + "size = 4\n" + fade},
             {a + b + "size = 3\n", plain + "name = 'c'\nsize = 3\n",
              plain + "name = 'c'\nsize = 3\n" + fade}}) {
        Document document = open(first);
        document.scene().volumes[1].edge_fade = 1;
        edit_file(document, theirs);
        EXPECT_EQ(saved(document), wanted);
    }
}

TEST_F(Documents, EditsThatCollideWaitForAChoice) {
    const std::string theirs = "[fog]\ndensity = 2\n[[volume]]\nname = 'b'\nsize = 5\n";
    const auto collide = [&] {
        Document document =
            open("[fog]\ndensity = 1\n[[volume]]\nname = 'a'\n[[volume]]\nname = 'b'\n");
        document.scene().fog.density = 3;
        document.scene().post.bloom = 0.5;
        document.scene().volumes[0].density = 9;
        document.remove<scene::Volume>(1);
        edit_file(document, theirs);
        EXPECT_THAT(document.collisions(),
                    ElementsAre("fog, density: 3 here, 2 in the file",
                                "volume \"a\": changed here, deleted in the file",
                                "volume \"b\": deleted here, changed in the file"));
        EXPECT_THAT(refusal_of([&] { document.save(); }), HasSubstr("collide"));
        EXPECT_EQ(on_disk(), theirs);
        return document;
    };
    Document document = collide();
    document.take_the_files();
    EXPECT_EQ(saved(document), theirs + "\n[post]\nbloom = 0.5\n");
    document.undo();
    EXPECT_EQ(document.scene().fog.density, 3);

    document = collide();
    document.keep_mine();
    EXPECT_EQ(
        saved(document),
        "[fog]\ndensity = 3\n\n[post]\nbloom = 0.5\n\n[[volume]]\nname = \"a\"\ndensity = 9\n");

    document = collide();
    EXPECT_EQ(scene::load_scene(document.save(true)).fog.density, 3);
    EXPECT_EQ(on_disk(), theirs);
}

TEST_F(Documents, ADragIsOneStepAndUndoLeavesAnEditorsChanges) {
    Document document = open("[fog]\ndensity = 1\n");
    for (const float density : {2.0F, 3.0F}) {
        document.scene().fog.density = density;
        document.commit(7);
    }
    document.scene().background.surface_ambient = glm::vec3(1);
    document.commit(8);
    document.save();
    edit_file(document, on_disk() + "intensity = 5\n");
    document.undo();
    EXPECT_FALSE(document.scene().background.surface_ambient);
    EXPECT_EQ(document.scene().fog.density, 3);
    document.undo();
    EXPECT_FALSE(document.can_undo());
    EXPECT_EQ(document.scene().fog.density, 1);
    EXPECT_EQ(document.scene().background.intensity, 5);
    document.redo();
    EXPECT_EQ(saved(document),
              "[fog]\ndensity = 3\n\n[background]\nsky = \"color\"\nintensity = 5\n");
}

#ifdef BRUME_HAS_VDB
TEST_F(Documents, AVdbVolumeIsEditedCopiedAndBroughtBackWithItsFlames) {
    write("fire.vdb", scene::read_file(BRUME_SOURCE_DIR "/examples/vdb/fire.vdb"));
    const std::string text =
        "[[volume]]\n[volume.vdb]\nfile = 'fire.vdb'\nramp = [[0, 0], [1, '#f80']] # Mine.\n";
    Document document = open(text);
    const auto first = document.scene().volumes.at(0).vdb;
    document.scene().volumes.at(0).density = 3;
    document.commit(1);
    document.undo();
    EXPECT_EQ(document.scene().volumes.at(0).vdb, first); // It was not read again.
    document.redo();
    EXPECT_THAT(saved(document),
                testing::AllOf(HasSubstr("density = 3"), HasSubstr("'#f80']] # Mine.")));

    document.add(scene::Volume(document.scene().volumes.at(0)));
    EXPECT_EQ(scene::load_scene(document.save()).volumes.at(1).vdb->recipe().ramp.size(), 2);

    document.remove<scene::Volume>(1);
    document.remove<scene::Volume>(0);
    edit_file(document, saved(document));
    document.undo();
    EXPECT_TRUE(document.scene().volumes.at(0).vdb->latest().has_emission);
    EXPECT_EQ(document.pack()->shaders().size(), 1);
}
#endif

TEST_F(Documents, ADeletedVolumeComesBackWholeEvenAfterASave) {
    const std::string text = R"([[volume]] # Mine.
shader_code = """shader_type fog; uniform sampler3D n; uniform float k;
void fog() { DENSITY = k * texture(n, UVW).r; }"""
uniforms.n = { noise = "value", size = [4, 4, 4], seed = 3 }
keyframes = [{ time = 0, uniforms.k = 0 }, { time = 2, uniforms.k = 4 }]
[[volume]]
)";
    Document document = open(text);
    const scene::Scene first = document.scene();
    document.remove<scene::Volume>(0);
    document.undo();
    EXPECT_FALSE(document.has_edits());
    EXPECT_EQ(saved(document), text);
    document.redo();
    EXPECT_EQ(saved(document), "# Mine.\n[[volume]]\n");
    document.undo();
    EXPECT_EQ(document.scene().volumes.at(0).shader, 0);
    EXPECT_FALSE(document.pack()->bytes.empty());

    const scene::Scene again = scene::load_scene(document.save());
    EXPECT_EQ(again.shaders.at(0).code, first.shaders.at(0).code);
    const std::vector<scene::Uniform> uniforms =
        scene::Moment(again, 1).scene().volumes.at(1).uniforms;
    EXPECT_EQ(uniforms.at(0).textures.at(0)->texels,
              first.volumes[0].uniforms.at(0).textures.at(0)->texels);
    EXPECT_THAT(uniforms.at(1).numbers, ElementsAre(2));
}

TEST_F(Documents, KeyframesAreChangedInPlaceAndMergedOneByOne) {
    const std::string first = "[[fog.keyframes]] # Dawn.\ntime = 0\nalbedo = '#FF8000'\ndensity = ";
    const std::string second = "\n[[fog.keyframes]]\ntime = 2.50\ndensity = ";
    Document document = open(first + "1" + second + "2\n");
    document.scene().fog.motion.value_tracks.at(1).keyframes.at(1).numbers = {0.5};
    edit_file(document, first + "7" + second + "2\n");
    EXPECT_EQ(saved(document), first + "7" + second + "0.5\n");

    document.scene().fog.motion.value_tracks.at(1).keyframes.push_back({4, {0}});
    EXPECT_EQ(saved(document), R"(# Dawn.

[fog]
keyframes = [
    { time = 0, albedo = "#ff8000", density = 7 },
    { time = 2.5, density = 0.5 },
    { time = 4, density = 0 },
]
)");
}

scene::TexturePtr small_noise(std::uint32_t seed) {
    return scene::make_texture_now({scene::NoiseRecipe{.size = {4, 4, 4}, .seed = seed}}, {});
}

TEST_F(Documents, NoiseIsEditedWhereItIsWritten) {
    const std::string named = "[texture.a]\nnoise = 'perlin'\nsize = [4, 4, 4]\n";
    const std::string user = "[[volume]]\ndensity_texture = 'a'\n";
    const std::string own = "[[volume]]\ndensity_texture = { noise = 'perlin', size = [4, 4, 4]";
    Document document = open(named + user + user + own + " }\n" + own + " }\n[[volume]]\n");
    std::vector<scene::Volume>& volumes = document.scene().volumes;
    replace_named_texture(document.scene(), "a", small_noise(1));
    volumes[2].density_texture = small_noise(2);
    volumes[3].density_texture.reset();
    volumes[4].density_texture = small_noise(0);
    EXPECT_EQ(saved(document), named + "seed = 1\n" + user + user + own + R"(, seed = 2 }
[[volume]]
[[volume]]
density_texture.noise = "perlin"
density_texture.size = [4, 4, 4]
)");
    document.undo();
    for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_EQ(volumes.at(i).density_texture->texels, small_noise(0)->texels) << i;
    }
    EXPECT_FALSE(volumes.at(4).density_texture);
}

TEST_F(Documents, NoiseThatAnEditorTookOutCollidesAsAWhole) {
    Document document =
        open("[[volume]]\ndensity_texture = { noise = 'perlin', size = [4, 4, 4] }");
    document.scene().volumes[0].density_texture = small_noise(5);
    edit_file(document, "[[volume]]\n");
    EXPECT_THAT(document.collisions(),
                ElementsAre("volume 0, density_texture: noise here, not set in the file"));
    EXPECT_EQ(document.scene().volumes[0].density_texture->texels, small_noise(5)->texels);
}

// Whatever is done, the file says what the panel shows, and undo leads all the way back.
TEST_F(Documents, AnyEditsCanBeSavedAndUndone) {
    std::mt19937 random(5);
    const auto contents = [](const Document& document) {
        std::multiset<std::string> tables;
        for (const TablePtr& table : document.unsaved().edited) {
            tables.insert(table->id.kind + '\n' + scene::toml_lines(table->entries));
        }
        return tables;
    };
    for (const std::string_view text :
         {"",
          "\xEF\xBB\xBF[fog]\r\ndensity = 1 # a\r\n[[volume]]\r\n[volume.density_texture]\r\nnoise "
          "= 'value'\r\nsize = [2, 2]",
          "fog.density = 2\nvolume = [{ name = 'a' }, { keyframes = [{ time = 1, density = 3 }] "
          "}]"}) {
        Document document = open(text);
        const auto first = contents(document);
        for (int step = 0; step < 150; ++step) {
            std::vector<scene::Volume>& volumes = document.scene().volumes;
            const std::size_t index = random() % (volumes.size() + 1);
            const auto number = static_cast<std::uint32_t>(random() % 3);
            const auto action = random() % 8;
            if (index == volumes.size()) {
                document.add(action < 4 || index == 0 ? scene::Volume() : volumes.back());
            } else if (action == 0) {
                document.remove<scene::Volume>(index);
            } else if (action == 1) {
                document.scene().fog.density = volumes[index].density = static_cast<float>(number);
            } else if (action == 2) {
                volumes[index].density_texture = number > 0 ? small_noise(number - 1) : nullptr;
            } else if (action == 3) {
                scene::set_tracks(
                    volumes[index].motion,
                    {{"density", std::vector(number, scene::ValueKeyframe{1, {1.0 * step}})}});
            } else if (action == 4) {
                document.undo();
            } else if (action == 5) {
                document.commit();
                const auto shown = contents(document);
                ASSERT_EQ(contents(Document(read(document.save()))), shown) << on_disk();
            }
            document.commit();
        }
        while (document.can_undo()) {
            document.undo();
        }
        EXPECT_EQ(contents(Document(read(document.save()))), first) << on_disk();
    }
}

TEST_F(Documents, EditsAreRecoveredOnceTheirWindowIsGone) {
    setenv("XDG_STATE_HOME", path("state").c_str(), 1);
    Document lost = open(two_lights);
    lost.scene().fog.density = 3;
    lost.scene().lights[1].name = "\"\n[x]";
    lost.remove<scene::Light>(0);
    lost.commit();
    const std::string file = write("scene.toml", std::string(two_lights) + "range = 4\n");
    Document document(read(file));
    {
        const Recovery alive(file);
        alive.keep(lost.unsaved());
        EXPECT_FALSE(Recovery(file).restore(document));
    }
    const Recovery recovery(path("./scene.toml"));
    ASSERT_TRUE(recovery.restore(document));
    EXPECT_EQ(document.scene().fog.density, 3);
    ASSERT_EQ(document.scene().lights.size(), 1);
    EXPECT_EQ(document.scene().lights[0].name, "\"\n[x]");
    EXPECT_EQ(document.scene().lights[0].range, 4);
    document.undo();
    EXPECT_FALSE(document.has_edits());

    scene::write_file(recovery.file(), "file = 3");
    EXPECT_THAT(refusal_of([&] { recovery.restore(document); }),
                HasSubstr("edits.unused.toml: these unsaved edits cannot"));
    EXPECT_FALSE(recovery.restore(document));
}

TEST_F(Documents, EditsOutliveAShadersReloadIfTheyStillFit) {
    const auto shader = [&](const std::string& second) {
        write("a.gdshader", "shader_type fog; uniform float one; uniform " + second +
                                " two; void fog() { DENSITY = one; }");
    };
    shader("float");
    Document document = open("[[volume]]\nshader = 'a.gdshader'\n");
    document.scene().volumes[0].uniforms = {{"one", {0.25}}, {"two", {2}}};
    shader("vec3");
    document.adopt(read(path("scene.toml")));
    document.save();
    EXPECT_EQ(on_disk(), "[[volume]]\nshader = 'a.gdshader'\nuniforms.one = 0.25\n");
}

TEST_F(Documents, UndoReachesBackPastTheSaveOfABareShader) {
    Document document(
        read(write("a.gdshader", "shader_type fog; uniform sampler2D n; void fog() {}")));
    document.remove<scene::Volume>(0);
    EXPECT_EQ(document.save(), path("a.toml"));
    document.undo();
    const scene::Scene again = scene::load_scene(document.save());
    EXPECT_EQ(again.shaders.at(0).path, path("a.gdshader"));
    EXPECT_EQ(again.volumes.at(0).uniforms.at(0).textures.at(0)->width, 256);
}

TEST_F(Documents, AGodotSceneIsSavedAsANewSceneFile) {
    std::string godot = "[gd_scene format=3]\n[node name=\"Lamp\" type=\"OmniLight3D\"]\n";
    write("level.toml", "# In the way.");
    Document document(read(write("level.tscn", godot)));
    document.scene().lights.at(0).range = 42;
    document.adopt(read(write("level.tscn", godot += "light_energy = 0.0\n")));
    EXPECT_EQ(document.scene().lights.at(0).intensity, 0);
    EXPECT_EQ(document.save(), path("level-2.toml"));
    EXPECT_EQ(scene::load_scene(path("level-2.toml")).lights.at(0).range, 42);
    EXPECT_THAT(
        (std::vector{scene::read_file(path("level.tscn")), scene::read_file(path("level.toml"))}),
        ElementsAre(godot, "# In the way."));
}

} // namespace
} // namespace brume::viewer
