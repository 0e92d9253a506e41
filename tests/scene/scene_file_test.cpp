#include "scene/fixture.hpp"
#include "scene/images/image.hpp"
#include "scene/moment.hpp"
#include "scene/toml/writer.hpp"

#include <sys/stat.h>

#include <cmath>
#include <numbers>
#include <random>

namespace brume::scene {
namespace {

using SceneFile = SceneFiles;
using Textures = SceneFiles;
using Files = SceneFiles;

TEST_F(SceneFile, ReadsAsPeopleSaveIt) {
    const Scene scene =
        load("a.TOML", "\xEF\xBB\xBF[fog]\r\ndensity = 1\r\nalbedo = 0.5\r\n"
                       "[[light]]\r\ntype = 'spot'\r\nposition = [100000.001, 2, 3.5]");
    EXPECT_EQ(scene.fog.density, 1);
    EXPECT_EQ(scene.fog.albedo, glm::vec3(0.5F));
    EXPECT_EQ(scene.lights.at(0).type, LightType::spot);
    EXPECT_EQ(scene.lights[0].position, glm::dvec3(100000.001, 2, 3.5));
    EXPECT_THAT(scene.files, ElementsAre(path("a.TOML")));
}

TEST_F(SceneFile, RefusalsNameTheLineAndTheCause) {
    const std::vector<std::array<std::string, 3>> cases{
        {"[fog]\n\ndesnity = 1", "a.toml:3:", "did you mean \"density\""},
        {"[[lights]]\ntype = 'point'", "a.toml:1:", "did you mean \"light\""},
        {"[[light]]\ntype = 'pont'", "a.toml:2:", "did you mean \"point\""},
        {"\n[[light]]\nrange = 2", "a.toml:2:", "needs a \"type\""},
        {"[light]\ntype = 'point'", "a.toml:1:", "[[light]]"},
        {"[[fog]]", "a.toml:1:", "single brackets"},
        {"[fog]\ndensity = '1'", "a.toml:2:", "must be a number"},
        {"[fog]\ndensity = 0,5", "a.toml:2:", ","},
        {"[camera]\nposition = [1, 2]", "a.toml:2:", "3 numbers"},
        {"[camera]\nposition = [1, 2, nan]", "a.toml:2:", "finite"},
        {"[camera]\n\nlook_at = [0, 5, 0]", "a.toml:3:", "along its up"},
        {"[camera]\nlook_at = [0, 0, 0]", "a.toml:2:", "its own position"},
        {"[camera]\nfov = 180", "a.toml:2:", "fov"},
        {"[camera]\nnear = 5\nfar = 2", "a.toml:3:", "beyond near"},
        {"[[mesh]]\nsize = [1, -1, 1]", "a.toml:2:", "0 or more"},
        {"[[mesh]]\n\nfile = 'gone.glb'", "a.toml:3:", "gone.glb"},
        {"[[volume]]\nuniforms.a = 1", "a.toml:2:", "needs a \"shader\""},
        {"[[volume]]\nkeyframes = [{time = 2}, {time = 1}]", "a.toml:2:", "in order"},
        {"[fog]\nkeyframes = [\n{time = 0, densty = 1}]", "a.toml:3:", "did you mean \"density\""},
        {"[[volume]]\nkeyframes = [{time = 0, uniforms.a = 1}]", "a.toml:2:", "need a \"shader\""},
        {"[background]\nkeyframes = [{time = 0, color = -1}]", "a.toml:2:", "0 or more"},
        {"[fog]\nalbedo = #ff8800 # Orange.", "a.toml:2:", "in quotes"},
        {"[fog]\nalbedo = 'ff8800'", "a.toml:2:", "such as \"#ff8800\""},
        {"[fog]\nalbedo = '#ff88g0'", "a.toml:2:", "such as \"#ff8800\""},
        {"[fog]\nalbedo = '#ff880080'", "a.toml:2:", "no alpha"},
        {"[[volume]]\nsize = '#fff'", "a.toml:2:", "3 numbers"},
        {"[globals]\na = ['#fff', 1]", "a.toml:2:", "mixes"},
        {"[texture.a]\nnoise = 'value'\nsize = [4096, 4096, 4096]", "a.toml:1:", "16777216"},
        {"[texture.a]\nnoise = 'value'\noctaves = 99", "a.toml:3:", "1 to 10"},
        {"a = " + std::string(100, '[') + std::string(100, ']'), "a.toml:1:", "limit"},
        {std::string(500'001, '{'), "a.toml:1:", "500000 tables"},
        {"\xFF\xFE[", "a.toml:1:", "UTF-16"}};
    for (const auto& [text, place, cause] : cases) {
        EXPECT_THAT(refusal("a.toml", text), AllOf(HasSubstr(place), HasSubstr(cause)));
    }
}

TEST_F(SceneFile, OverridesReachAnyKey) {
    const Scene scene =
        load("a.toml",
             "[[light]]\ntype = 'point'\nname = 'lamp'\n[[volume]]\nshader = 's'\nuniforms = {a = "
             "1, b = 2}",
             {"fog.density=.1", "light.0.intensity=2", "light.lamp.color=1,0,0",
              "light.1.type=spot", "volume.0.uniforms.b=[3, 4]", "render.method=march"});
    EXPECT_EQ(scene.fog.density, 0.1F);
    EXPECT_EQ(scene.lights.at(0).intensity, 2);
    EXPECT_EQ(scene.lights[0].color, glm::vec3(1, 0, 0));
    EXPECT_EQ(scene.lights.at(1).type, LightType::spot);
    EXPECT_THAT(scene.volumes.at(0).uniforms.at(1).numbers, ElementsAre(3, 4));
    EXPECT_EQ(scene.render.method, Method::march);
    EXPECT_EQ(locate(scene, "lights.intensity", 0).text(), "--set light.0.intensity");
    EXPECT_THAT(refusal("a.toml", "", {"fog.densty=1"}),
                AllOf(HasSubstr("--set"), HasSubstr("\"density\"")));
    EXPECT_THAT(refusal("a.toml", "", {"light.3.range=1"}), HasSubstr("the scene has 0"));
    EXPECT_THAT(refusal("a.toml", "", {"fog"}), HasSubstr("KEY=VALUE"));
}

TEST_F(SceneFile, LibraryFieldsLeadBackToTheirLines) {
    const Scene scene =
        load("a.toml",
             "[[light]]\ntype = 'point'\n[[light]]\ntype = 'point'\nrange = -2\n"
             "[[volume]]\nshader_code = '''\nx\n'''\nuniforms.speed = 1\n[render]\ngrid_rows = 1");
    EXPECT_EQ(locate(scene, "lights.range", 1).line, 5);
    EXPECT_EQ(locate(scene, "lights.radius", 1).line, 3);
    EXPECT_EQ(locate(scene, "volumes.uniforms.speed", 0).line, 10);
    EXPECT_EQ(locate(scene, "grid_rows", -1).line, 12);
    EXPECT_EQ(scene.shaders.at(0).first_line, 8);
}

TEST_F(SceneFile, ThingsMoveByVelocitySpinAndKeyframes) {
    const Scene scene = load("a.toml", R"(
        camera = { velocity = [1, 0, 0], spin = 45 }
        [[volume]]
        loop = 4
        velocity = [0, 0, 1]
        keyframes = [{ time = 0, position = 0, rotation = 0 }, { time = 1, position = [8, 0, 0] },
                     { time = 4, rotation = [0, 360, 0] }]
        [[light]]
        type = "point"
        interpolation = "smooth"
        keyframes = [{ time = 0, position = 0 }, { time = 8, position = [0, 32, 0] }])");
    const Pose pose = pose_at(scene, 2);
    EXPECT_TRUE(is_near(pose.world_from_camera[3], {2, 0, 0}));
    EXPECT_TRUE(is_near(-pose.world_from_camera[2], {-1, 0, 0}));
    EXPECT_TRUE(is_near(pose.world_from_volume[0][0], {-1, 0, 0}));
    EXPECT_TRUE(is_near(pose.lights[0].position, {0, 5, 0}));
    EXPECT_TRUE(is_near(pose_at(scene, 4.5).world_from_volume[0][3], {4, 0, 4.5}));
}

// sRGB's level 128 is 0.21586 of white, and level 136 is 0.24620.
TEST_F(SceneFile, HexColoursAreSrgb) {
    const Scene scene = load("a.toml", R"(
        fog = { albedo = "#FF8000", emission = "#f80", ambient = "#ff8000ff" }
        [globals]
        a = "#ff800080"
        b = { gradient = [[0, "#808080"]], size = [1, 1] }
        c = { gradient = [[0, "#808080"]], size = [1, 1], srgb = true })",
                             {"background.surface_ambient=#0080ff"});
    EXPECT_TRUE(is_near(scene.fog.albedo, {1, 0.21586, 0}));
    EXPECT_TRUE(is_near(scene.fog.emission, {1, 0.24620, 0}));
    EXPECT_EQ(scene.fog.ambient, scene.fog.albedo);
    EXPECT_TRUE(is_near(scene.background.surface_ambient.value(), {0, 0.21586, 1}));
    EXPECT_NEAR(scene.globals.at(0).numbers.at(1), 0.21586, 1e-5);
    EXPECT_NEAR(scene.globals[0].numbers.at(3), 128 / 255.0, 1e-6);
    EXPECT_NEAR(texel(*scene.globals.at(1).textures.at(0), 0).r, 0.21586, 1e-5);
    EXPECT_FLOAT_EQ(texel(*scene.globals.at(2).textures.at(0), 0).r * 255, 128);
    write_scene(scene, path("b.toml"));
    EXPECT_THAT(read_file(path("b.toml")), HasSubstr("albedo = \"#ff8000\"\n"));
}

constexpr std::string_view keyed_scene = R"(
    [background]
    keyframes = [{ time = 0, zenith = 0, rotation = 0 }, { time = 2, zenith = 1, rotation = 90 }]
    [fog]
    loop = 4
    keyframes = [{ time = 0, density = 0, globals.wind = [0, 8] },
                 { time = 4, density = 0.4, globals.wind = [4, 0] }]
    [[light]]
    type = "spot"
    inner_angle = 30
    keyframes = [{ time = 0, color = "#f00", outer_angle = 40, position = 0 },
                 { time = 1, intensity = 2 }, { time = 1, intensity = 10 },
                 { time = 2, color = "#00f", intensity = 20, outer_angle = 0, position = 2 }]
    [[volume]]
    shader = "a.gdshader"
    uniforms = { speed = 9, other = 5 }
    keyframes = [{ time = 0, uniforms.speed = 1 }, { time = 2, uniforms.speed = 2 }]
    [[mesh]]
    color = 0.1
    keyframes = [{ time = 0, color = 0, emission = 4 }, { time = 2, color = 1, emission = 0 }])";

TEST_F(SceneFile, ValuesRunThroughTheirKeyframesBeforeAndAfterWriting) {
    const Scene first = load("a.toml", keyed_scene);
    for (const Scene& scene : {first, load_scene(write_scene(first, path("b.toml")).back())}) {
        const Moment moment(scene, 1.5);
        const Scene& now = moment.scene();
        EXPECT_EQ(now.background.sky, Sky::gradient);
        EXPECT_EQ(now.background.zenith, glm::vec3(0.75F));
        EXPECT_EQ(now.background.rotation_degrees, 67.5F);
        EXPECT_FLOAT_EQ(now.fog.density, 0.15F);
        EXPECT_THAT(now.globals.at(0).numbers, ElementsAre(1.5, 5));
        EXPECT_EQ(now.lights.at(0).color, glm::vec3(0.25F, 0, 0.75F));
        EXPECT_EQ(now.lights[0].intensity, 15);
        EXPECT_EQ(now.lights[0].inner_angle_degrees, 10);
        EXPECT_TRUE(is_near(light_pose(now.lights[0], 1.5).position, glm::dvec3(1.5)));
        EXPECT_THAT(now.volumes.at(0).uniforms.at(0).numbers, ElementsAre(5));
        EXPECT_THAT(now.volumes[0].uniforms.at(1).numbers, ElementsAre(1.75));
        EXPECT_EQ(now.meshes.at(0).parts.at(0).material.color, glm::vec4(0.75F, 0.75F, 0.75F, 1));
        EXPECT_EQ(now.meshes[0].parts[0].material.emission, glm::vec3(1));
        EXPECT_EQ(Moment(scene, 0.5).scene().lights[0].intensity, 2);
        EXPECT_FLOAT_EQ(Moment(scene, 5).scene().fog.density, 0.1F);
    }
}

TEST_F(SceneFile, ASmoothValueNeverPassesItsKeyframes) {
    const Scene scene = load("a.toml", R"([fog]
        interpolation = "smooth"
        keyframes = [{ time = 0, density = 9 }, { time = 1, density = 0.1 },
                     { time = 2, density = 0 }, { time = 3, density = 0 }])");
    float before = 10;
    for (int tenth = 0; tenth <= 20; ++tenth) {
        const float density = Moment(scene, tenth / 10.0).scene().fog.density;
        EXPECT_LT(density, before) << tenth;
        before = density;
    }
    EXPECT_EQ(before, 0);
    EXPECT_EQ(Moment(scene, 2.3).scene().fog.density, 0);
}

TEST_F(SceneFile, AnAreasSizeAndAnEndlessDistanceTakeKeyframes) {
    const Scene first = load("a.toml", R"([fog]
        keyframes = [{ time = 0, far_distance = 50 }, { time = 2, far_distance = inf },
                     { time = 4, far_distance = inf }]
        [[light]]
        type = "area"
        keyframes = [{ time = 0, size = [2, 1] }, { time = 2, size = [4, 5] }])");
    for (const Scene& scene : {first, load_scene(write_scene(first, path("b.toml")).back())}) {
        EXPECT_EQ(Moment(scene, 1).scene().lights.at(0).size, glm::vec2(3, 3));
        EXPECT_EQ(Moment(scene, 0).scene().fog.far_distance, 50);
        EXPECT_EQ(Moment(scene, 1).scene().fog.far_distance, 50);
        EXPECT_EQ(Moment(scene, 2).scene().fog.far_distance, INFINITY);
    }
}

TEST_F(SceneFile, WritingReplacesNoFileUnlessAsked) {
    Scene scene = load("a.toml", "[[mesh]]");
    scene.meshes[0].shape.reset(); // Its triangles now need a file of their own.
    for (const std::string name : {"b.toml", "b.meshes.glb"}) {
        write(name, "mine");
        EXPECT_THAT(refusal_of([&] { write_scene(scene, path("b.toml")); }),
                    AllOf(HasSubstr(name + ": this file exists"), HasSubstr("--force")));
        EXPECT_EQ(read_file(path(name)), "mine");
        EXPECT_NE(name_is_taken(path("b.toml")), name_is_taken(path("b.meshes.glb")));
        EXPECT_EQ(write_scene(scene, path("b.toml"), Existing::replace).size(), 2);
        EXPECT_EQ(load_scene(path("b.toml")).meshes.size(), 1);
        std::filesystem::remove(path("b.toml"));
        std::filesystem::remove(path("b.meshes.glb"));
    }
}

TEST(Transform, AnyAffineMatrixSplitsAndJoinsAgain) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> number(-3, 3);
    for (int round = 0; round < 300; ++round) {
        glm::dmat4 matrix(1);
        for (int column = 0; column < 4; ++column) {
            const bool flat = column == round % 6;
            matrix[column] = glm::dvec4(glm::dvec3{number(random), number(random), number(random)} *
                                            (flat ? 0.0 : 1.0),
                                        column == 3 ? 1 : 0);
        }
        const glm::dmat4 again = Transform::from_matrix(matrix).matrix();
        for (int column = 0; column < 4; ++column) {
            EXPECT_TRUE(is_near(again[column], matrix[column])) << round;
        }
    }
}

TEST_F(SceneFile, ShapesAreClosedAndOfTheirSize) {
    using std::numbers::pi;
    for (const auto& [shape, share] : std::vector<std::pair<std::string, double>>{
             {"box", 1}, {"sphere", pi / 6}, {"cylinder", pi / 4}, {"cone", pi / 12}}) {
        const Scene scene = load("a.toml", "[[mesh]]\nsize = [2, 3, 4]\nshape = '" + shape + "'");
        EXPECT_NEAR(enclosed_volume(scene.meshes.at(0)), 24 * share, 0.24 * share) << shape;
    }
}

TEST_F(SceneFile, WrittenTextStaysText) {
    Scene scene = load("a.toml", "[[volume]]\nshader_code = ''");
    const std::string hostile = "\"\"\"\\\n[fog]\ndensity = 9 ''' \x01 é\"";
    scene.volumes[0].name = hostile + "\xFF";
    scene.volumes[0].uniforms = {{.name = hostile, .numbers = {1}}};
    scene.shaders[0].code = hostile;
    scene.notes = {{hostile, {hostile}}};
    write_scene(scene, path("b.toml"));
    const Scene again = load_scene(path("b.toml"));
    EXPECT_EQ(again.volumes.at(0).name, hostile + "\uFFFD");
    EXPECT_EQ(again.volumes[0].uniforms.at(0).name, hostile);
    EXPECT_EQ(again.shaders.at(0).code, hostile);
    EXPECT_EQ(again.fog.density, 0);
    EXPECT_THAT(refusal_of([&] { write_scene(scene, path("a.toml")); }),
                HasSubstr("was read from"));
}

// The mean step between two slices across `axis`.
double step_between(const Texture& texture, int axis, std::size_t first, std::size_t second) {
    double sum = 0;
    const std::size_t side = texture.width;
    for (std::size_t i = 0; i < side * side; ++i) {
        const auto at = [&](std::size_t slice) {
            std::array<std::size_t, 3> place{i % side, i / side, slice};
            std::swap(place[2], place.at(axis));
            return texel(texture, place[0], place[1], place[2]).r;
        };
        sum += std::abs(at(first) - at(second));
    }
    return sum / static_cast<double>(side * side);
}

TEST_F(Textures, NoiseHasNoSeamAndUsesItsRange) {
    for (const std::string kind : {"perlin", "simplex", "value", "cellular"}) {
        for (const std::string more :
             {"", ", fractal = 'ridged', warp = 0.2", ", seam_blend = 0.3"}) {
            const Scene scene =
                load("a.toml",
                     "globals.n = {size = [24, 24, 24], frequency = 2.2, octaves = 2, noise = '" +
                         kind + "'" + more + "}");
            const Texture& noise = *scene.globals.at(0).textures.at(0);
            for (int axis = 0; axis < 3; ++axis) {
                double largest_inside = 0;
                for (std::size_t slice = 0; slice < 23; ++slice) {
                    largest_inside =
                        std::max(largest_inside, step_between(noise, axis, slice, slice + 1));
                }
                EXPECT_LT(step_between(noise, axis, 23, 0), 1.25 * largest_inside) << kind << more;
                EXPECT_GT(step_between(noise, axis, 0, 12), 0.05) << kind << more;
            }
            EXPECT_THAT(noise.texels, testing::Contains(std::byte{0})) << kind << more;
        }
    }
}

TEST_F(Textures, GradientsAndCurvesPassThroughTheirPoints) {
    const Scene scene = load("a.toml", R"([globals]
        a = { gradient = [[0.25, 2, 0, 0], [0.75, 0, 0, 1]], size = [5, 1] }
        b = { curve = [[0, 0, 0, 0], [1, 1, 2, 2]], size = [5, 1] }
        c = { size = [5, 1], curve = [[0, 0, 0, 0], [1, 1, 2, 2]] })");
    const Texture& gradient = *scene.globals.at(0).textures.at(0);
    EXPECT_EQ(texel(gradient, 0), glm::vec4(2, 0, 0, 1));
    EXPECT_EQ(texel(gradient, 2), glm::vec4(1, 0, 0.5F, 1));
    for (std::size_t x = 0; x < 5; ++x) { // Those slopes make it x squared.
        EXPECT_FLOAT_EQ(texel(*scene.globals.at(1).textures.at(0), x).r,
                        static_cast<float>(x * x) / 16);
    }
    EXPECT_EQ(scene.globals[1].textures, scene.globals.at(2).textures);
}

TEST_F(Textures, SlicesAreReadRowByRow) {
    Image image = make_image(6, 4, 1, SampleType::uint8);
    for (std::size_t i = 0; i < 24; ++i) {
        image.bytes[i] = static_cast<std::byte>(i);
    }
    write_image(path("s.PNG"), image);
    const Scene scene =
        load("a.toml", "[texture.t]\nfile = 's.PNG'\ncolumns = 3\nrows = 2\n"
                       "[[volume]]\ndensity_texture = 't'\n[[volume]]\ndensity_texture = 's.PNG'");
    const Texture& sliced = *scene.volumes.at(0).density_texture;
    EXPECT_EQ(sliced.depth, 6);
    EXPECT_FLOAT_EQ(texel(sliced, 1, 1, 4).g * 255, 21);
    EXPECT_EQ(scene.volumes.at(1).density_texture->kind, TextureKind::volume);
    EXPECT_THAT(scene.files, testing::Contains(path("s.PNG")));
    EXPECT_THAT(refusal("a.toml", "texture.t = {file = 's.PNG', columns = 4}"),
                HasSubstr("does not divide"));
    EXPECT_THAT(refusal("a.toml", "texture.t = {file = 's.PNG', kind = 'cube'}"),
                HasSubstr("6 square"));
}

TEST_F(Files, OnlyRegularFilesWithinTheLimitAreRead) {
    ASSERT_EQ(mkfifo(path("pipe.toml").c_str(), 0600), 0);
    EXPECT_THAT(refusal_of([&] { load_scene(path("pipe.toml")); }),
                HasSubstr("not a regular file"));
    EXPECT_THAT(refusal_of([&] { write_file(path("pipe.toml"), ""); }),
                HasSubstr("not a regular file"));
    EXPECT_THAT(refusal_of([&] { read_file(path("")); }), HasSubstr("folder"));
    EXPECT_THAT(refusal_of([&] { read_file(write("a", "12345"), 4); }), HasSubstr("limit"));
}

TEST_F(Files, AMessageHoldsNoControlCharacters) {
    EXPECT_THAT(refusal("a.toml", R"(mesh = [{file = "\u001B[2J.glb"}])"),
                AllOf(HasSubstr("[2J.glb"), Not(HasSubstr("\x1B"))));
}

TEST_F(Files, WritingKeepsLinksAndPermissionsAndLeavesNothingElse) {
    namespace fs = std::filesystem;
    fs::permissions(write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real", path("link"));
    write_file(path("link"), "new");
    EXPECT_EQ(read_file(path("real")), "new");
    EXPECT_EQ(fs::status(path("real")).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(std::distance(fs::directory_iterator(path("")), fs::directory_iterator()), 2);
    EXPECT_THAT(refusal_of([&] { write_file(path("no/file"), ""); }),
                HasSubstr("folder does not exist"));
}

} // namespace
} // namespace brume::scene
