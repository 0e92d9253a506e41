// What a render brings beside its colour and depth: soft edges, alpha, tags, overscan and shadows.
#include "apply/command.hpp"
#include "scene/images/codecs.hpp"

#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>

namespace brume::apply {
namespace {

using testing::FloatNear;
using testing::Pointwise;

class Renders : public Apply {
protected:
    [[nodiscard]] float reddest(const std::string& name) const {
        const Image image = open(name);
        float most = 0;
        for (std::size_t i = 0; i < image.samples<float>().size(); i += image.channels) {
            most = std::max(most, image.sample(i));
        }
        return most;
    }
    [[nodiscard]] std::string bytes(const std::string& name) const {
        return scene::read_file(path(name));
    }
};

TEST_F(Renders, CyclesEdgesHaveNoRimsAndItsBlurNoSparkles) {
    copy_inputs();
    run("in/aa.exr --scene in/fog.toml -o aa.exr");
    EXPECT_NEAR(at("aa.exr", 163, 53), 0.17, 0.02); // From a render of four times the size.
    EXPECT_LT(reddest("aa.exr"), 0.305);            // The fog's own red is 0.3.
    run("in/dof.exr --scene in/fog.toml -o dof.exr");
    EXPECT_LT(reddest("dof.exr"), 0.305);
    run("in/aa.exr --scene in/fog.toml -o aa.exr --refine off");
    EXPECT_NEAR(at("aa.exr", 163, 53), 0.50, 0.01);
}

TEST_F(Renders, EachSurfaceInAPixelGetsItsOwnFog) {
    // A disc at 4 m before a wall at 30 m. A pixel is the mean of 64 rays, and its depth is one's.
    for (const auto& [blur, disc, wall, most_error] :
         {std::array{1.0, 0.05, 3.0, 0.003}, {1.0, 2.0, 0.1, 0.006}, {10.0, 0.05, 3.0, 0.008}}) {
        const auto hits = [side = blur](int x, int y, int ray) {
            const double spread = ray == 0 && side == 1 ? 0 : side;
            return std::hypot(x - 48 + spread * (chance(x, y, 2 * ray) - 0.5),
                              y - 48 + spread * (chance(x, y, 2 * ray + 1) - 0.5)) < 30;
        };
        const Image cover = paint(96, 96, 1, SampleType::float32, [&](int x, int y, int) {
            int count = 0;
            for (int ray = 0; ray < 64; ++ray) {
                count += hits(x, y, ray) ? 1 : 0;
            }
            return count / 64.0;
        });
        const std::array colors{wall, disc};
        save("c.exr", paint(96, 96, 3, SampleType::float32, [&](int x, int y, int) {
                 return std::lerp(colors[0], colors[1], cover.sample(96 * y + x));
             }));
        save("z.exr", paint(96, 96, 1, SampleType::float32,
                            [&](int x, int y, int) { return hits(x, y, 0) ? 4 : 30; }));
        const auto error = [&](const std::string& refine) {
            run("c.exr --depth z.exr --fov 1 --visibility 30 --airlight 0.3,0.3,0.3 -o o.exr "
                "--refine " +
                refine);
            const Image out = open("o.exr");
            double squares = 0;
            for (int i = 0; i < 96 * 96; ++i) {
                const double right =
                    std::lerp(std::lerp(0.3, colors[0], 0.05),
                              std::lerp(0.3, colors[1], std::pow(0.05, 4 / 30.0)), cover.sample(i));
                squares += std::pow(out.sample(3 * i) - right, 2);
            }
            return std::sqrt(squares) / 96;
        };
        EXPECT_LT(error("auto"), most_error) << blur << ' ' << disc;
        EXPECT_GT(error("off"), 4 * most_error);
    }
}

TEST_F(Renders, AlphaIsPremultipliedInExrAndStraightInPng) {
    copy_inputs();
    const std::string fog = " --visibility 1000 --airlight 1,1,1 -o ";
    run("in/half_white.exr" + fog + "a.png");
    EXPECT_THAT(open("a.png").samples<std::uint16_t>().first(4),
                ElementsAre(65535, 65535, 65535, testing::Le(32897)));
    EXPECT_NEAR(open("a.png").sample(3), 0.5, 0.003);
    run("in/half_white.png --depth in/near.npy" + fog + "a.exr");
    EXPECT_THAT(open("a.exr").samples<float>().first(4), testing::Each(FloatNear(0.502F, 5e-4F)));
}

TEST_F(Renders, AnEdgeOverNothingGetsOnlyItsOwnFogInAPng) {
    const auto cover = [](int x, int y) { return std::clamp(0.3 * y + 10 - x, 0.0, 1.0); };
    save("c.exr", paint(32, 64, 4, SampleType::float32,
                        [&](int x, int y, int c) { return cover(x, y) * (c == 3 ? 1 : 0.1); }));
    save("z.exr", paint(32, 64, 1, SampleType::float32,
                        [&](int x, int y, int) { return cover(x, y) > 0.5 ? 5 : 1e10; }));
    run("c.exr --depth z.exr --fov 1 --visibility 50 --airlight 0.8,0.8,0.8 -o o.png");
    const Image out = open("o.png");
    for (int i = 0; i < 32 * 64; ++i) {
        if (cover(i % 32, i / 32) > 0.01) {
            ASSERT_NEAR(decode_srgb(out.sample(4 * i)), std::lerp(0.8, 0.1, std::pow(0.05, 0.1)),
                        0.002)
                << i;
        }
    }
}

TEST_F(Renders, AnExrKeepsItsAttributesAndOverscan) {
    copy_inputs();
    run("in/aces_overscan.exr --visibility 20 --fov 60 -o a.exr --transmittance t.exr");
    const Imf::Header header = Imf::InputFile(path("a.exr").c_str()).header();
    EXPECT_EQ(header.dataWindow(), Imath::Box2i({-2, -2}, {9, 9}));
    EXPECT_EQ(header.displayWindow(), Imath::Box2i({0, 0}, {7, 7}));
    EXPECT_EQ(header.pixelAspectRatio(), 2);
    EXPECT_EQ(Imf::chromaticities(header).blue.y, -0.077F);
    EXPECT_EQ(Imf::owner(header), "shot 12");

    // The lens spans the display window, whose pixels are twice as wide as they are tall.
    const double depth = scene::ExrFile(bytes("in/aces_overscan.exr")).read(0, {"Z"}, 0).sample(0);
    const Image through =
        scene::ExrFile(bytes("t.exr"), scene::ExrFile::Window::with_overscan).read_picture();
    const double slope = 5.5 / 4 * std::tan(std::numbers::pi / 6);
    EXPECT_NEAR(through.sample(0), std::pow(0.05, depth * std::hypot(1, slope, 2 * slope) / 20),
                1e-5);

    run("in/aces_overscan.exr --visibility 20 -o a.png");
    EXPECT_EQ(open("a.png").width, 8);
    const scene::ImageTags tags = scene::read_png_tags(bytes("a.png"));
    EXPECT_EQ(tags.pixel_aspect, 2);
    EXPECT_THAT(tags.chromaticities,
                Pointwise(FloatNear(1e-3F), scene::ExrFile(bytes("a.exr")).tags().chromaticities));
}

TEST_F(Renders, ColourTagsComeThroughInAnyFormat) {
    copy_inputs();
    const std::string fog = " --depth in/near.npy --visibility 20 -o ";
    const scene::ImageTags p3 = scene::read_png_tags(bytes("in/p3.png"));
    ASSERT_EQ(p3.png_color_chunks.size(), 3);
    ASSERT_EQ(p3.chromaticities[0], 0.68F);
    for (const char* name : {"a.png", "a.jpg", "a.exr"}) {
        run("in/p3.png" + fog + name);
    }
    EXPECT_EQ(scene::read_png_tags(bytes("a.png")).png_color_chunks, p3.png_color_chunks);
    EXPECT_THAT(scene::read_jpeg_tags(bytes("a.jpg")).chromaticities,
                Pointwise(FloatNear(1e-3F), p3.chromaticities));
    EXPECT_EQ(scene::ExrFile(bytes("a.exr")).tags().chromaticities, p3.chromaticities);

    const std::string profile = scene::read_jpeg_tags(bytes("in/tagged.jpg")).icc_profile;
    ASSERT_EQ(profile.size(), 588);
    run("in/tagged.jpg" + fog + "b.jpg");
    run("in/tagged.jpg" + fog + "b.png");
    EXPECT_EQ(scene::read_jpeg_tags(bytes("b.jpg")).icc_profile, profile);
    EXPECT_EQ(scene::read_png_tags(bytes("b.png")).icc_profile, profile);
}

TEST_F(Renders, FogIsMixedInTheLightThatTheTagsDescribe) {
    write("c.png", scene::encode_png(flat(4, 4, 3, SampleType::uint8, 102),
                                     {.curve = scene::gamma_curve(1.8F)}));
    save("z.pfm", flat(4, 4, 1, SampleType::float32, 10));
    const std::string fog = "c.png --depth z.pfm --fov 1 --visibility 40 --airlight 1,1,1 -o o.png";
    const double t = std::pow(0.05, 0.25);
    run(fog);
    EXPECT_NEAR(at("o.png", 0, 0), std::pow(std::lerp(1, std::pow(0.4, 1.8), t), 1 / 1.8), 0.002);
    run(fog + " --srgb");
    EXPECT_NEAR(at("o.png", 0, 0), encode_srgb(std::lerp(1, decode_srgb(0.4), t)), 0.002);
}

// The signals are BT.2408's for white and for an 18% grey, and the greatest that there is.
TEST_F(Renders, HdrPngsAreFoggedInTheirOwnLight) {
    save("z.pfm", flat(3, 1, 1, SampleType::float32, 10));
    for (const auto& [transfer, white, grey, peak] :
         {std::tuple('\x10', 0.5807, 0.38, 49.26), {'\x12', 0.75, 0.378, 3.774}}) {
        const std::array signals{white, grey, 1.0};
        const Image image = paint(3, 1, 3, SampleType::uint16,
                                  [&](int x, int, int) { return 65535 * signals.at(x); });
        write("c.png",
              scene::encode_png(image, {.png_color_chunks = {{"cICP", {1, transfer, 0, 1}}}}));
        const std::string fog = "c.png --depth z.pfm --fov 1 --refine off --airlight 1,1,1 ";
        for (const char* name : {"o.exr", "o.png", "o.jpg"}) {
            run(fog + "--visibility 1e9 -o " + name);
        }
        EXPECT_NEAR(at("o.exr", 0, 0), 1, 0.002);
        EXPECT_NEAR(at("o.exr", 1, 0), transfer == '\x10' ? 26.0 / 203 : 0.18, 0.003);
        EXPECT_NEAR(at("o.exr", 2, 0), peak, 0.01);
        EXPECT_TRUE(open("o.png").bytes == image.bytes);
        EXPECT_GT(at("o.jpg", 0, 0), 0.95);
        EXPECT_EQ(scene::read_jpeg_tags(bytes("o.jpg")).icc_profile, "");
        run(fog + "--visibility 1 -o o.png");
        EXPECT_NEAR(at("o.png", 2, 0), white, 0.001);
    }
}

TEST_F(Renders, ATintReachesMixedPixelsAndTheTransmittance) {
    // Column 16 is half a dark post at 2 m, and half a white wall at 20 m.
    save("c.exr", paint(32, 16, 3, SampleType::float32, [](int x, int, int) {
             return x < 16 ? 0.05 : x == 16 ? 0.525 : 1;
         }));
    save("z.exr",
         paint(32, 16, 1, SampleType::float32, [](int x, int, int) { return x <= 16 ? 2 : 20; }));
    write("water.toml", "fog = {density = 0.05, extinction_tint = [3, 1, 0.25]}");
    run("c.exr --depth z.exr --scene water.toml --fov 1 --refine rendered -o o.exr "
        "--transmittance t.exr");
    const Image out = open("o.exr");
    const Image through = open("t.exr");
    ASSERT_EQ(through.channels, 3);
    const std::array extinction{0.15, 0.05, 0.0125};
    for (std::size_t c = 0; c < 3; ++c) {
        const double wall = std::exp(-20 * extinction[c]);
        const double post = 0.05 * std::exp(-2 * extinction[c]);
        EXPECT_NEAR(through.sample(3 * (8 * 32 + 28) + c), wall, 0.005) << c;
        EXPECT_NEAR(out.sample(3 * (8 * 32 + 16) + c), (wall + post) / 2, 0.02) << c;
    }
}

TEST_F(Renders, ShiftIsBlendersAndALensOverAnOrthographicOneIsWarnedOf) {
    save("c.pfm", flat(40, 20, 3, SampleType::float32, 0));
    save("z.pfm", flat(40, 20, 1, SampleType::float32, 10));
    const std::string plate = "c.pfm --depth z.pfm ";
    run(plate + "--visibility 20 --airlight 1,1,1 --horizontal-fov 90 --shift 0.1,0.2 -o a.pfm");
    run(plate + "--visibility 20 --airlight 1,1,1 --intrinsics 20,20,15.5,17.5 -o b.pfm");
    EXPECT_THAT(open("a.pfm").samples<float>(),
                Pointwise(FloatNear(1e-5F), open("b.pfm").samples<float>()));
    write("flat.toml", "camera.ortho_height = 5");
    run(plate + "--scene flat.toml --intrinsics 20,20,15.5,17.5 -o a.pfm");
    EXPECT_THAT(printed_, HasSubstr("warning: the scene's camera is orthographic"));
}

TEST_F(Renders, MeshesOrTheDepthCastShafts) {
    const std::string air = R"(
        camera = {position = [1, 1.5, 6], look_at = [0, 2, -4], fov = 50}
        fog = {density = 0.04, anisotropy = 0.3, max_distance = 30}
        light = [{type = "directional", direction = [0.1, -0.3, 1], intensity = 8, shadows = true}]
    )";
    write("air.toml", air);
    write("gate.toml", air + R"(mesh = [{size = [60, 0.1, 60], color = 0},
        {position = [-2, 3, -4], size = [2.5, 6, 0.3], color = 0}, {position = [2, 3, -4], size = [2.5, 6, 0.3], color = 0}])");
    const std::string render = "render gate.toml --size 96x54 ";
    ASSERT_EQ(brume(render + "-o whole.exr"), 0) << printed_;
    ASSERT_EQ(brume(render + "--set fog.enabled=false --show depth -o z.exr"), 0) << printed_;
    save("clear.exr", flat(96, 54, 3, SampleType::float32, 0));
    const Image whole = open("whole.exr");
    const auto error = [&](const std::string& options) {
        run("clear.exr --depth z.exr -o o.exr --scene " + options);
        const Image out = open("o.exr");
        double sum = 0;
        double difference = 0;
        for (int i = 0; i < 96 * 54 * 3; ++i) {
            sum += whole.sample(i);
            difference += std::abs(out.sample(i) - whole.sample(i));
        }
        return difference / sum;
    };
    EXPECT_LT(error("gate.toml"), 0.002);
    EXPECT_LT(error("air.toml --shadows depth"), 0.06);
    EXPECT_GT(error("gate.toml --shadows none"), 0.25);
}

TEST_F(Renders, AModelsLuxAreFittedToAPictureInWatts) {
    write("shot.gltf", R"({"asset": {"version": "2.0"}, "cameras": [{"perspective": {"yfov": 0.5}}],
        "nodes": [{"camera": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 2049}]}}})");
    save("z.pfm", flat(4, 4, 1, SampleType::float32, 10));
    const auto light = [&](float picture) {
        save("c.pfm", flat(4, 4, 3, SampleType::float32, picture));
        run("c.pfm --depth z.pfm --scene shot.gltf --set fog.anisotropy=0 --set fog.ambient=0 "
            "--set fog.density=1 --set fog.max_distance=64 -o o.pfm");
        return at("o.pfm", 1, 1) * 4 * std::numbers::pi;
    };
    EXPECT_NEAR(light(0.5F), 3, 0.03);
    EXPECT_NEAR(light(300), 2049, 20);
    EXPECT_THAT(printed_, Not(HasSubstr("no camera")));
    write("bare.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{}]})");
    run("c.pfm --depth z.pfm --scene bare.gltf -o o.pfm");
    EXPECT_THAT(printed_, HasSubstr("warning: the model has no camera"));
}

} // namespace
} // namespace brume::apply
