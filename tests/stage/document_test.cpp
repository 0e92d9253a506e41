#include "scene/fixture.hpp"
#include "scene/toml/parser.hpp"
#include "viewer/document.hpp"
#include "viewer/toml_text.hpp"

namespace brume::viewer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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
}

class Documents : public scene::SceneFiles {
protected:
    static std::shared_ptr<const Loaded> read(const std::string& file) {
        std::vector<std::string> files;
        return std::make_shared<Loaded>(file, files);
    }
    Document open(std::string_view text) { return Document(read(write("scene.toml", text))); }
    std::string on_disk() { return scene::read_file(path("scene.toml")); }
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

TEST_F(Documents, EditsOfEveryKindReadBackTheSame) {
    Document document = open(two_lights);
    document.scene().fog.density = 0.123456F;
    document.scene().camera.position = {100000.125, 2, 3};
    document.scene().background.zenith = {1, 0, 0};
    document.scene().lights[0].intensity = 5;
    document.duplicate<scene::Light>(0);
    document.scene().lights[2].name = "a \"copy\"\n[fog]";
    document.remove<scene::Light>(0);
    document.add(scene::Light());
    document.add(scene::Volume{.shape = scene::Shape::cone});
    EXPECT_TRUE(document.has_edits());
    document.save();
    EXPECT_FALSE(document.has_edits());

    const scene::Scene saved = scene::load_scene(path("scene.toml"));
    EXPECT_EQ(saved.fog.density, 0.123456F);
    EXPECT_EQ(saved.camera.position.x, 100000.125);
    EXPECT_EQ(saved.background.sky, scene::Sky::color);
    ASSERT_EQ(saved.lights.size(), 3);
    EXPECT_EQ(saved.lights[0].type, scene::LightType::spot);
    EXPECT_EQ(saved.lights[1].name, "a \"copy\"\n[fog]");
    EXPECT_EQ(saved.lights[1].intensity, 5);
    EXPECT_EQ(saved.lights[1].motion.tracks.size(), 1);
    EXPECT_EQ(saved.lights[2].type, scene::LightType::directional);
    EXPECT_EQ(saved.volumes.at(0).shape, scene::Shape::cone);
    EXPECT_THAT(on_disk(),
                testing::AllOf(
                    HasSubstr("# Mine.\n[fog]\ndensity = 0.123456 # Thin.\nanisotropy   = +0.5\n"),
                    HasSubstr("# The torch.")));
}

TEST_F(Documents, AFileThatChangedOnDiskIsNotOverwritten) {
    Document document = open(two_lights);
    document.scene().fog.density = 3;
    const std::string theirs = std::string(two_lights) + "range = 4\n";
    write("scene.toml", theirs);
    EXPECT_FALSE(document.adopt(read(path("scene.toml"))));
    EXPECT_THAT(refusal_of([&] { document.save(); }), HasSubstr("changed on disk"));
    EXPECT_EQ(scene::load_scene(document.save(true)).fog.density, 3);
    EXPECT_EQ(on_disk(), theirs);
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
    ASSERT_TRUE(document.adopt(read(path("scene.toml"))));
    document.save();
    EXPECT_EQ(on_disk(), "[[volume]]\nshader = 'a.gdshader'\nuniforms.one = 0.25\n");
}

TEST_F(Documents, AGodotSceneIsSavedAsANewSceneFile) {
    const std::string godot = "[gd_scene format=3]\n[node name=\"Lamp\" type=\"OmniLight3D\"]\n";
    write("level.toml", "# In the way.");
    Document document(read(write("level.tscn", godot)));
    document.scene().lights.at(0).range = 42;
    EXPECT_EQ(document.save(), path("level-2.toml"));
    EXPECT_EQ(scene::load_scene(path("level-2.toml")).lights.at(0).range, 42);
    EXPECT_THAT(
        (std::vector{scene::read_file(path("level.tscn")), scene::read_file(path("level.toml"))}),
        ElementsAre(godot, "# In the way."));
}

} // namespace
} // namespace brume::viewer
