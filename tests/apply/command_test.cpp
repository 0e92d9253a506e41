// `brume apply` as its users run it, against closed forms and against `brume render`.
#include "apply/command.hpp"

#include <map>

namespace brume::apply {
namespace {

TEST_F(Apply, VisibilityIsTheClosedFormAtEveryPixelAndDistance) {
    constexpr int width = 67;
    constexpr int height = 45;
    constexpr std::array airlight{0.9, 0.5, 0.02};
    // Neighbours' depths are unrelated, from a millimetre to a thousand kilometres.
    const Image depth = paint(width, height, 1, SampleType::float32, [](int x, int y, int) {
        return x == y ? INFINITY : std::pow(10, 9 * chance(x, y, 9) - 3);
    });
    for (const auto& [name, top] : {std::pair("8", 255), std::pair("16", 65535)}) {
        save(std::string("in/") + name + ".png",
             paint(width, height, 4, top == 255 ? SampleType::uint8 : SampleType::uint16,
                   [levels = top + 1](int x, int y, int c) { return levels * chance(x, y, c); }));
    }
    save("z.pfm", depth);
    for (const double visibility : {0.5, 150.0, 40000.0}) {
        const bool is_ray = visibility == 150;
        ASSERT_EQ(
            brume(
                "apply in/{}.png --depth z.pfm --intrinsics 50,40,20.5,30 --airlight 0.9,0.5,0.02 "
                "-o out/{}.png --transmittance t/{}.pfm --visibility " +
                std::to_string(visibility) + (is_ray ? " --depth-kind ray" : "")),
            0)
            << printed_;
        const Image transmittance = open("t/8.pfm");
        for (const auto& [name, levels] : {std::pair("8.png", 0.502), std::pair("16.png", 0.01)}) {
            const Image in = open(std::string("in/") + name);
            const Image out = open(std::string("out/") + name);
            ASSERT_EQ(out.type, in.type);
            double worst = 0;
            for (int i = 0; i < width * height; ++i) {
                const int row = i / width;
                const double stretch =
                    is_ray ? 1 : std::hypot(1, (i % width - 20.5) / 50, (row - 30) / 40.0);
                const double t = std::pow(0.05, depth.sample(i) * stretch / visibility);
                ASSERT_NEAR(transmittance.sample(i), t, 1e-5);
                ASSERT_EQ(out.sample(4 * i + 3), in.sample(4 * i + 3));
                for (int c = 0; c < 3; ++c) {
                    const double linear =
                        decode_srgb(in.sample(4 * i + c)) * t + airlight[c] * (1 - t);
                    worst = std::max(worst,
                                     255 * std::abs(out.sample(4 * i + c) - encode_srgb(linear)));
                }
            }
            EXPECT_LT(worst, levels) << name << " at a visibility of " << visibility;
        }
    }
}

TEST_F(Apply, ZeroFogReturnsEveryLevelOfTheInput) {
    const auto count = [](int x, int y, int) { return 256 * y + x; };
    save("in/grey.png", paint(256, 256, 1, SampleType::uint16, count));
    save("in/alpha.png",
         paint(256, 256, 2, SampleType::uint8, [](int x, int y, int c) { return c == 0 ? x : y; }));
    save("z.exr", flat(256, 256, 1, SampleType::float32, 5));
    write("clear.toml", "[fog]\ndensity = 0\n");
    ASSERT_EQ(brume("apply in/{}.png --depth z.exr --scene clear.toml -o out/{}.png"), 0)
        << printed_;
    EXPECT_TRUE(open("out/grey.png").bytes == open("in/grey.png").bytes);
    EXPECT_TRUE(open("out/alpha.png").bytes == open("in/alpha.png").bytes);
}

TEST_F(Apply, MatchesRenderOnItsOwnColourAndDepth) {
    write("yard.toml", R"(
        camera = {position = [1, 2, 6], look_at = [0, 1, -4], fov = 50, velocity = [0.5, 0, 0]}
        background = {color = [0.2, 0.3, 0.5], surface_ambient = 0.2}
        fog = {density = 0.08, height_falloff = 0.3, ambient = 0.1, anisotropy = 0.5, sky_affect = 0.6}
        light = [{type = "directional", direction = [1, -1, 1], intensity = 2},
                 {type = "spot", position = [-2, 3, -1], color = [1, 0.5, 0.2], intensity = 90}]
        mesh = [{size = [30, 0.1, 30]}, {position = [1, 1, -2], size = [1, 2, 1]}]
        [[volume]]
        position = [2, 1, 0]
        shader_code = "shader_type fog; void fog() { DENSITY = UVW.y * TIME; EMISSION = UVW; }"
    )");
    const std::string render = "render yard.toml --size 96x54 --time 0.5 ";
    std::filesystem::create_directory(path("in"));
    ASSERT_EQ(brume(render + "--set fog.enabled=false -o in/shot2_0012.exr"), 0) << printed_;
    ASSERT_EQ(brume(render + "--set fog.enabled=false --show depth -o z.exr"), 0) << printed_;
    for (const std::string method : {"froxel", "march"}) {
        ASSERT_EQ(brume(render + "-o whole.exr --method " + method), 0) << printed_;
        ASSERT_EQ(brume("apply in/shot2_0012.exr --depth z.exr --scene yard.toml --fps 24 -o "
                        "applied.exr --method " +
                        method),
                  0)
            << printed_;
        const Image whole = open("whole.exr");
        const Image applied = open("applied.exr");
        double worst = 0;
        for (std::size_t i = 0; i < whole.samples<float>().size(); ++i) {
            worst = std::max(worst, 255 * std::abs(encode_srgb(applied.sample(i)) -
                                                   encode_srgb(whole.sample(i))));
        }
        EXPECT_LT(worst, 0.5) << method;
    }
}

TEST_F(Apply, MissingDepthIsFilledFarOrKeptAndReported) {
    save("c.pfm", flat(8, 8, 3, SampleType::float32, 0.25));
    save("z.pfm", paint(8, 8, 1, SampleType::float32,
                        [](int x, int y, int) { return y == 4 ? (x < 4 ? 0 : NAN) : 10; }));
    for (const auto& [mode, expected] :
         std::map<std::string, double>{{"fill", 0.9625}, {"far", 1}, {"keep", 0.25}}) {
        ASSERT_EQ(brume("apply c.pfm --depth z.pfm --fov 1 --visibility 10 --airlight 1,1,1 -o "
                        "o.pfm --missing " +
                        mode),
                  0)
            << printed_;
        EXPECT_THAT(printed_, HasSubstr("12.5% of the depth was missing"));
        EXPECT_NEAR(open("o.pfm").sample(3 * 35), expected, 1e-4) << mode;
        EXPECT_NEAR(open("o.pfm").sample(3 * 36), expected, 1e-4) << mode;
    }
}

TEST_F(Apply, ADataSetGoesOnPastABadPair) {
    for (const std::string frame : {"train/ulm/a", "train/ulm/bad", "val/bonn/c"}) {
        const std::uint32_t height = frame.ends_with('c') ? 20 : 16;
        save("left/" + frame + "_leftImg8bit.png",
             paint(32, height, 3, SampleType::uint8,
                   [](int, int y, int) { return y < 4 ? 200 : 0; }));
        // Two pixels of disparity are 40 * 0.25 / 2 = 5 metres.
        save("disparity/" + frame + "_disparity.png",
             flat(32, frame.ends_with("bad") ? 8 : height, 1, SampleType::uint16, 513));
        write("camera/" + frame + "_camera.json", cityscapes_camera);
    }
    EXPECT_EQ(brume("apply left/{}_leftImg8bit.png --depth disparity/{}_disparity.png --camera "
                    "camera/{}_camera.json "
                    "--visibility 20 -o foggy/{}.png --transmittance foggy/{}_t.png"),
              1);
    EXPECT_THAT(printed_, AllOf(HasSubstr("bad_disparity.png: the sizes differ"),
                                HasSubstr("2 of 3 written, 1 failed")));
    EXPECT_FALSE(std::filesystem::exists(path("foggy/train/ulm/bad.png")));
    const double t = std::pow(0.05, 5 / 20.0);
    const std::size_t on_axis = 6 * 32 + 19;
    for (const std::string frame : {"foggy/train/ulm/a", "foggy/val/bonn/c"}) {
        EXPECT_NEAR(open(frame + "_t.png").sample(on_axis), t, 1e-4);
        EXPECT_NEAR(open(frame + ".png").sample(3 * on_axis),
                    encode_srgb(decode_srgb(200 / 255.0) * (1 - t)), 0.5 / 255);
    }
}

TEST_F(Apply, WrongCallsAndBadInputAreToldApart) {
    const std::string before = scene::read_file(save("c.png", flat(4, 4, 3, SampleType::uint8, 9)));
    save("z.pfm", flat(4, 4, 1, SampleType::float32, 1));
    write("bad.toml", "[fog]\nanisotropy = 1\n");
    const auto expect = [&](const std::string& arguments, int status, const std::string& text) {
        EXPECT_EQ(brume("apply c.png --depth z.pfm " + arguments), status) << arguments;
        EXPECT_THAT(printed_, HasSubstr(text));
    };
    expect("-o o.png", 2, "--visibility METRES or --scene");
    expect("-o o.png --visibility 0", 2, "--visibility");
    expect("-o o.png --visibility 9 --airlight 200,200,200", 2, "8-bit levels");
    expect("-o o.tif --visibility 9", 2, ".png");
    expect("-o {}.png --visibility 9", 2, "COLOR has none");
    expect("-o ./c.png --visibility 9", 1, "this is an input");
    expect("-o o.png --scene bad.toml", 1, "bad.toml:2: anisotropy");
    EXPECT_EQ(scene::read_file(path("c.png")), before);
    EXPECT_FALSE(std::filesystem::exists(path("o.png")));
}

} // namespace
} // namespace brume::apply
