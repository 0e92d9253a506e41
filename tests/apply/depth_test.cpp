// Depth as sensors and networks give it: noisy, inverted, relative, coarse or small.
#include "apply/command.hpp"
#include "scene/images/codecs.hpp"

namespace brume::apply {
namespace {

// A road up to a wall at 40 m, and a pole at 8 m, in a picture of 320x160.
struct Yard {
    static constexpr int width = 320;
    static constexpr int height = 160;

    static bool is_pole(int x, int y, int margin = 0) {
        return x >= 150 - margin && x < 162 + margin && y < 110;
    }
    static double ground(int y) { return y > 70 ? 400.0 / (y - 60) : 40; }
    static double metres(int x, int y) { return is_pole(x, y) ? 8 : ground(y); }
    static Image color() {
        return paint(width, height, 3, SampleType::uint8, [](int x, int y, int c) {
            const glm::ivec3 wall(190, 170, 140);
            return (is_pole(x, y) ? 30 : y > 70 ? 90 : wall[c]) + 8 * chance(x, y, c);
        });
    }
};

class Depths : public Apply {
protected:
    // The share of pixels whose transmittance is off by more than `tolerance`.
    double wrong_share(const std::string& options, double tolerance) {
        save("c.png", Yard::color());
        run("c.png --visibility 60 -o o.png --transmittance t.pfm " + options +
            (options.find("--camera") == std::string::npos ? " --intrinsics 9000,9000,160,80"
                                                           : ""));
        const Image got = open("t.pfm");
        int wrong = 0;
        for (int i = 0; i < Yard::width * Yard::height; ++i) {
            const double right =
                std::pow(0.05, Yard::metres(i % Yard::width, i / Yard::width) / 60);
            wrong += std::abs(got.sample(i) - right) <= tolerance ? 0 : 1;
        }
        return wrong / double{Yard::width * Yard::height};
    }
    template <typename Formula>
    void save_depth(const std::string& name, SampleType type, Formula value, int shrink = 1) {
        save(name,
             paint(Yard::width / shrink, Yard::height / shrink, 1, type, [&](int x, int y, int) {
                 return value(shrink * x + shrink / 2, shrink * y + shrink / 2);
             }));
    }
};

TEST_F(Depths, StereosUnmatchedBorderAndStraysAreRejected) {
    const std::string frame = "in/left.png --depth in/disparity.png --camera in/camera.json "
                              "--visibility 150 -o o.png --transmittance t.pfm";
    copy_inputs();
    run(frame);
    EXPECT_NEAR(at("t.pfm", 4, 200), 0.85, 0.01);
    EXPECT_NEAR(at("t.pfm", 240, 239), 0.90, 0.015);
    EXPECT_THAT(printed_, AllOf(HasSubstr("refined as measured"), Not(HasSubstr("warning"))));
    run(frame + " --refine off");
    EXPECT_LT(at("t.pfm", 240, 239), 0.01);
    run(frame + " --missing keep");
    EXPECT_EQ(at("t.pfm", 4, 200), 1);
    EXPECT_LT(at("t.pfm", 240, 239), 0.01);
}

TEST_F(Depths, ASensorsNoiseOutliersAndHalosGo) {
    save_depth("z.png", SampleType::uint16, [](int x, int y) {
        if (chance(x / 2, y / 2, 7) < 0.04) {
            return chance(x, y, 8) < 0.5 ? 0 : 60000 * chance(x / 2, y / 2, 9);
        }
        return 1000 * (Yard::is_pole(x, y, 4) ? 8 : Yard::ground(y)) *
               (0.95 + 0.1 * chance(x, y, 5));
    });
    EXPECT_LT(wrong_share("--depth z.png --depth-scale 1000", 0.07), 0.002);
    EXPECT_NEAR(at("t.pfm", 149, 30), std::pow(0.05, 40 / 60.0), 0.05);
    EXPECT_NEAR(at("t.pfm", 150, 30), std::pow(0.05, 8 / 60.0), 0.05);
    EXPECT_GT(wrong_share("--depth z.png --depth-scale 1000 --refine off", 0.07), 0.03);
}

TEST_F(Depths, RenderedDepthStaysExact) {
    save_depth("z.pfm", SampleType::float32, Yard::metres);
    EXPECT_EQ(wrong_share("--depth z.pfm", 1e-4), 0);
    save_depth("z.png", SampleType::uint16,
               [](int x, int y) { return 100 * Yard::metres(x, y) + 0.5; });
    EXPECT_EQ(wrong_share("--depth z.png --depth-scale 100", 3e-4), 0);
    EXPECT_THAT(printed_, Not(HasSubstr("warning")));
}

TEST_F(Depths, ANetworksBlurredSilhouettesAreSharpened) {
    save_depth("z.pfm", SampleType::float32, [](int x, int y) {
        double sum = 0;
        for (int dx = -3; dx <= 3; ++dx) {
            sum += 1 / Yard::metres(x + dx, y);
        }
        return sum / 7;
    });
    EXPECT_LT(wrong_share("--depth z.pfm --depth-kind inverse --depth-scale 1", 0.12), 0.002);
    EXPECT_GT(wrong_share("--depth z.pfm --depth-kind inverse --depth-scale 1 --refine off", 0.12),
              0.008);
}

TEST_F(Depths, InverseDepthIsMetricOrRelativeAndOfAnySize) {
    copy_inputs();
    const std::string photo =
        "in/left.png --visibility 50 -o o.png --transmittance t.pfm --depth in/";
    for (const std::string depth :
         {"inverse.npy --depth-scale 100", "inverse_half.npy --depth-scale 100",
          "inverse.npy --depth-range 4.634,40"}) {
        run(photo + depth + " --depth-kind inverse");
        EXPECT_NEAR(at("t.pfm", 256, 250), 0.72, 0.01) << depth;
        EXPECT_NEAR(at("t.pfm", 256, 100), 0.09, 0.005) << depth;
        EXPECT_THAT(printed_, Not(HasSubstr("warning")));
    }
    run(photo +
        "inverse.npy --depth-kind inverse --depth-scale 100 --intrinsics 560,560,255.5,110");
    EXPECT_NEAR(at("t.pfm", 256, 250), 0.74, 0.005);
    run(photo + "inverse.npy");
    EXPECT_THAT(printed_,
                AllOf(HasSubstr("inverse.npy: warning"), HasSubstr("give --depth-kind inverse")));
    EXPECT_EQ(brume("apply " + photo + "inverse.npy --depth-kind inverse"), 1);
    EXPECT_THAT(printed_, HasSubstr("--depth-range NEAR,FAR"));
}

TEST_F(Depths, SmallAndLargeDepthFollowThePicturesEdges) {
    save_depth("z.pfm", SampleType::float32, Yard::metres, 5);
    EXPECT_LT(wrong_share("--depth z.pfm", 0.06), 0.002);
    save("z.pfm", paint(640, 320, 1, SampleType::float32,
                        [](int x, int y, int) { return Yard::metres(x / 2, y / 2); }));
    EXPECT_EQ(wrong_share("--depth z.pfm", 1e-4), 0);
}

TEST_F(Depths, EightBitsSpanTheirRangeWithoutBands) {
    save_depth("z.png", SampleType::uint8,
               [](int x, int y) { return 255 * 4 / Yard::metres(x, y) + 0.5; });
    EXPECT_EQ(wrong_share("--depth z.png --depth-kind inverse --depth-range 4,inf", 0.01), 0);

    // One level every 20 pixels, each a step of 4 metres.
    save_depth("z.png", SampleType::uint8, [](int x, int) { return x / 20; });
    run("c.png --depth z.png --depth-range 10,1030 --fov 1 --visibility 60 -o o.png "
        "--transmittance t.pfm");
    for (int x = 40; x < 280; x += 3) {
        EXPECT_NEAR(at("t.pfm", x, 80), std::pow(0.05, (10 + (x - 9.5) / 5) / 60), 0.004) << x;
    }
}

TEST_F(Depths, MiddleburysCalibrationGivesItsOffsetAndScalesWithThePicture) {
    // For pictures twice the size, in which the offset is 30 pixels.
    write("calib.txt",
          "cam0=[18000 0 320; 0 18000 160; 0 0 1]\r\ncam1=[18000 0 350; 0 18000 160; 0 0 1]\r\n"
          "doffs=30\r\nbaseline=100\r\nwidth=640\r\nheight=320\r\nndisp=270\r\n");
    const auto disparity = [](int x, int y) { return 9000 * 0.1 / Yard::metres(x, y) - 15; };
    save_depth("disp0.pfm", SampleType::float32, disparity);
    EXPECT_EQ(wrong_share("--depth disp0.pfm --camera calib.txt", 1e-4), 0);
    save_depth("disp0.pfm", SampleType::float32, [&](int x, int y) {
        return chance(x / 3, y / 3) < 0.05 ? INFINITY : disparity(x, y);
    });
    EXPECT_LT(wrong_share("--depth disp0.pfm --camera calib.txt", 0.05), 0.003);
}

TEST_F(Depths, AWrongUnitOrSenseIsWarnedOfWithItsCure) {
    const auto warning = [&](auto value, const std::string& options = "") {
        save_depth("z.pfm", SampleType::float32, value);
        wrong_share("--depth z.pfm " + options, 0);
        return printed_;
    };
    EXPECT_THAT(warning([](int x, int y) { return Yard::metres(x, y) / 40; }),
                HasSubstr("--depth-range"));
    EXPECT_THAT(warning([](int x, int y) { return Yard::metres(x, y) * 1000; }),
                HasSubstr("--depth-scale 1000"));
    EXPECT_THAT(warning(Yard::metres, "--depth-kind inverse --depth-range 4,40"),
                HasSubstr("leave out --depth-kind inverse"));
    // A ceiling does go away towards the bottom of the picture.
    EXPECT_THAT(warning([](int, int y) { return 400.0 / (200 - y); }), Not(HasSubstr("warning")));
}

TEST_F(Depths, DepthMayLieAsATurnedJpegIsStoredOrShown) {
    const auto turned = [](auto value) {
        return [=](int x, int y, auto... rest) {
            return value(Yard::width - 1 - x, Yard::height - 1 - y, rest...);
        };
    };
    const Image color = Yard::color();
    write("c.jpg",
          with_orientation(
              scene::encode_jpeg(paint(Yard::width, Yard::height, 3, SampleType::uint8,
                                       turned([&](int x, int y, int c) {
                                           return 255 * color.sample(3 * (y * Yard::width + x) + c);
                                       }))),
              3));
    save_depth("stored.pfm", SampleType::float32, turned(Yard::metres));
    save_depth("shown.pfm", SampleType::float32, Yard::metres);
    const auto at_bottom = [&](const std::string& depth) {
        run("c.jpg --fov 1 --visibility 60 -o o.png --transmittance t.pfm --depth " + depth);
        return at("t.pfm", 9, 140);
    };
    EXPECT_NEAR(at_bottom("shown.pfm"), std::pow(0.05, 5 / 60.0), 1e-3);
    EXPECT_NEAR(at_bottom("stored.pfm"), std::pow(0.05, 5 / 60.0), 1e-3);
    EXPECT_THAT(printed_, HasSubstr("--depth-order"));
    EXPECT_NEAR(at_bottom("stored.pfm --depth-order upright"), std::pow(0.05, 40 / 60.0), 1e-3);
}

TEST_F(Depths, AnySizeAndAnyValuesGiveFiniteFog) {
    constexpr std::array values{0.0,        1e-30, 0.5, 3.0, 3.1, 70.0, 1e8, double{INFINITY},
                                double{NAN}};
    int number = 0;
    for (const auto& [width, height] :
         {std::pair(1, 1), {2, 3}, {40, 1}, {1, 40}, {5, 5}, {37, 23}}) {
        for (const int enlargement : {1, 3}) {
            const std::string name = std::to_string(++number) + ".exr";
            save("c/" + name, paint(enlargement * width, enlargement * height, 4,
                                    SampleType::float32, [&](int x, int y, int c) {
                                        return c == 3 ? chance(x, y) > 0.3
                                               : chance(x, y, 9) < 0.3
                                                   ? 0
                                                   : std::pow(10, 9 * chance(x, y, c) - 4.5) - 0.01;
                                    }));
            save("z/" + name, paint(width, height, 1, SampleType::float32, [&](int x, int y, int) {
                     return x + y == 0 ? 2
                                       : values[static_cast<std::size_t>(chance(x, y, number) *
                                                                         values.size())];
                 }));
        }
    }
    write("camera.txt", "cam0=[50 0 0; 0 50 0; 0 0 1]\nbaseline=200");
    for (const std::string options :
         {"rendered", "measured", "measured --camera camera.txt", "measured --missing keep",
          "rendered --missing far", "rendered --missing keep"}) {
        run("c/{}.exr --depth z/{}.exr --visibility 20 -o o/{}.exr --refine " + options);
        for (int i = 1; i <= number; ++i) {
            const Image out = open("o/" + std::to_string(i) + ".exr");
            EXPECT_TRUE(
                std::ranges::all_of(out.samples<float>(), [](float v) { return std::isfinite(v); }))
                << i << options;
        }
    }
}

} // namespace
} // namespace brume::apply
