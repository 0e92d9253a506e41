// What happens before the fog: reading plates, filling holes and pairing files.
#include "apply/depth/holes.hpp"
#include "apply/pairing.hpp"
#include "apply/pictures.hpp"
#include "apply/plate/color.hpp"
#include "apply/plate/plate.hpp"
#include "scene/images/codecs.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>

#include <map>

namespace brume::apply {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::IsNan;

std::vector<float> listed(const cv::Mat1f& depth) {
    return {depth.begin(), depth.end()};
}

class Plates : public Pictures {
protected:
    using Part = std::pair<std::string, std::map<std::string, float>>; // Its channels are flat.

    // 4x2 pixels.
    std::string write_exr(const std::vector<Part>& parts,
                          Imf::Compression compression = Imf::ZIP_COMPRESSION,
                          const Imath::Box2i& data = {{0, 0}, {3, 1}}) {
        std::vector<Imf::Header> headers;
        for (const auto& [name, channels] : parts) {
            Imf::Header& header = headers.emplace_back(4, 2);
            header.dataWindow() = data;
            header.setName(name);
            header.setType(Imf::SCANLINEIMAGE);
            header.compression() = compression;
            for (const auto& channel : channels) {
                header.channels().insert(channel.first, Imf::Channel(Imf::FLOAT));
            }
        }
        Imf::MultiPartOutputFile file(path("a.exr").c_str(), headers.data(),
                                      static_cast<int>(headers.size()));
        for (int index = 0; index < file.parts(); ++index) {
            Imf::FrameBuffer buffer;
            std::map<std::string, std::vector<float>> planes;
            for (const auto& [name, value] : parts[index].second) {
                planes[name].assign(64, value);
                buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, planes[name].data(), data));
            }
            Imf::OutputPart part(file, index);
            part.setFrameBuffer(buffer);
            part.writePixels(data.size().y + 1);
        }
        return path("a.exr");
    }

    static Part color(const std::string& layer, float value) {
        return {layer,
                {{layer + ".R", value},
                 {layer + ".G", value},
                 {layer + ".B", value},
                 {layer + ".A", 0.5F}}};
    }

    std::string npy(const std::string& type, const std::string& order, const std::string& shape,
                    const std::string& data) {
        const std::string dict = "{'descr': '" + type + "', 'fortran_order': " + order +
                                 ", 'shape': (" + shape + "), }\n";
        return write("d.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dict.size()) +
                                  '\0' + dict + data);
    }

    // For a picture of 3x2 pixels.
    std::vector<float> depth(const std::string& file, const PlateFormat& format = {},
                             std::optional<double> focal_baseline = {}) {
        return listed(read_plate(save("c.png", flat(3, 2, 3, SampleType::uint8, 9)), file, format,
                                 Calibration{.baseline = focal_baseline})
                          .depth);
    }
    std::string depth_refusal(const std::string& file, const PlateFormat& format = {}) {
        return refusal_of([&] { depth(file, format); });
    }
};

TEST_F(Plates, BlendersPassesAreFoundInEveryCompressionInOnePartOrMany) {
    const std::vector<Part> parts{color("View Layer.AO", 8),
                                  color("View Layer.Combined", 0.25F),
                                  {"n", {{"View Layer.Normal.X", 1}, {"View Layer.Normal.Z", 1}}},
                                  {"z", {{"View Layer.Depth.Z", 12}}}};
    Part merged{"all", {}};
    for (const Part& part : parts) {
        merged.second.insert(part.second.begin(), part.second.end());
    }
    for (int method = 0; method < Imf::NUM_COMPRESSION_METHODS; ++method) {
        for (const std::vector<Part>& layout : {parts, {merged}}) {
            const Plate plate =
                read_plate(write_exr(layout, static_cast<Imf::Compression>(method)), "", {}, {});
            ASSERT_EQ(plate.picture.image.channels, 4);
            EXPECT_NEAR(plate.picture.image.sample(0), 0.25, 0.005) << "compression " << method;
            EXPECT_EQ(plate.picture.image.sample(3), 0.5);
            EXPECT_THAT(listed(plate.depth), Each(12));
        }
    }
}

TEST_F(Plates, LayerChoosesAndAmbiguityIsRefused) {
    const std::string file = write_exr({color("Far.Combined", 1),
                                        {"a", {{"Far.Depth.Z", 1e10F}}},
                                        color("Near.Combined", 2),
                                        color("Near.Emit", 3),
                                        {"b", {{"Near.Depth.Z", 5}}}});
    EXPECT_THAT(listed(read_plate(file, "", {"Far"}, {}).depth), Each(sky_depth));
    EXPECT_EQ(read_plate(file, "", {"Near"}, {}).picture.image.sample(0), 2);
    const Plate pass = read_plate(file, "", {"Near.Emit"}, {});
    EXPECT_EQ(pass.picture.image.sample(0), 3);
    EXPECT_THAT(listed(pass.depth), Each(5));
    EXPECT_THAT(refusal_of([&] { read_plate(file, "", {}, {}); }),
                AllOf(HasSubstr("a.exr"), HasSubstr("--layer"), HasSubstr("Near.Combined")));
    EXPECT_THAT(refusal_of([&] { read_plate(file, "", {"Mid"}, {}); }),
                HasSubstr("no colour layer \"Mid\""));
}

TEST_F(Plates, TheCompositorsResultIsALayerToChoose) {
    const std::string file = write_exr({color("Composite.Combined", 9),
                                        color("ViewLayer.Combined", 1),
                                        {"z", {{"ViewLayer.Depth.Z", 5}}}});
    EXPECT_THAT(
        refusal_of([&] { read_plate(file, "", {}, {}); }),
        AllOf(HasSubstr("--layer"), HasSubstr("Composite.Combined"), HasSubstr("ViewLayer")));
    const Plate plate = read_plate(file, "", {"Composite"}, {});
    EXPECT_EQ(plate.picture.image.sample(0), 9);
    EXPECT_THAT(listed(plate.depth), Each(5));
}

TEST_F(Plates, PartsMayNameTheLayersAndACropLiesInItsFrame) {
    const std::string file =
        write_exr({{"depth", {{"Z", 7}}}, {"rgba", {{"R", 1}, {"G", 1}, {"B", 1}}}},
                  Imf::PIZ_COMPRESSION, {{2, -1}, {5, 0}});
    constexpr float sky = sky_depth;
    const Plate plate = read_plate(file, "", {}, {});
    EXPECT_EQ(plate.depth.size(), cv::Size(6, 3));
    EXPECT_THAT(listed(plate.depth(plate.picture.frame())),
                ElementsAre(sky, sky, 7, 7, sky, sky, sky, sky));
    EXPECT_THAT(refusal_of([&] { read_plate(write_exr({color("A.Combined", 1)}), "", {}, {}); }),
                HasSubstr("Z pass"));
}

TEST_F(Plates, NpyIsReadInAnyOrderAndWidth) {
    const auto counted = ElementsAre(1, 2, 3, 4, 5, 6);
    using scene::raw_bytes;
    EXPECT_THAT(depth(npy("<f4", "False", "2, 3", raw_bytes<float>({1, 2, 3, 4, 5, 6}))), counted);
    EXPECT_THAT(depth(npy("<f8", "True", "1, 2, 3, 1", raw_bytes<double>({1, 4, 2, 5, 3, 6}))),
                counted);
    EXPECT_THAT(depth(npy(">f2", "False", "2, 3",
                          raw_bytes<std::uint16_t>({0x3C, 0x40, 0x42, 0x44, 0x45, 0x46}))),
                counted);
    EXPECT_THAT(depth(npy("<i4", "False", "2, 3", raw_bytes<int>({10, 20, 30, 40, 50, 60})),
                      {.depth_scale = 10}),
                counted);

    EXPECT_THAT(depth_refusal(npy("<f4", "False", "2, 3", "short")), HasSubstr("cut short"));
    EXPECT_THAT(depth_refusal(npy("<f4", "False", "2, 3, 3", "")), HasSubstr("(height, width)"));
    EXPECT_THAT(depth_refusal(npy("<f4", "False", "4294967298, 3", "")), HasSubstr("each side"));
    EXPECT_THAT(depth_refusal(npy("|O", "False", "2, 3", "")), HasSubstr("float32"));
}

TEST_F(Plates, SixteenBitsAreScaledDepthOrDisparity) {
    constexpr std::array levels{0, 1, 257, 513, 2560, 65504};
    const std::string file =
        save("d.png", paint(3, 2, 1, SampleType::uint16,
                            [&](int x, int y, int) { return levels[3 * y + x]; }));
    EXPECT_THAT(depth(file, {.depth_scale = 256}),
                ElementsAre(IsNan(), 1 / 256.0, 257 / 256.0, 513 / 256.0, 10, 255.875));
    EXPECT_THAT(depth(file, {}, 10), ElementsAre(IsNan(), sky_depth, 10, 5, FloatNear(1, 1e-3F),
                                                 FloatNear(0.039F, 1e-3F)));
    EXPECT_THAT(depth_refusal(file), AllOf(HasSubstr("--depth-scale"), HasSubstr("--camera")));
    EXPECT_THAT(depth_refusal(file, {.depth_scale = 1 / 256.0}), HasSubstr("did you mean 256"));
}

TEST_F(Plates, WrongDepthIsRefusedByItsCause) {
    EXPECT_THAT(depth_refusal(save("d.png", flat(3, 2, 1, SampleType::uint8, 1))),
                HasSubstr("d.png: 8-bit depth"));
    EXPECT_THAT(depth_refusal(save("d.pfm", flat(2, 3, 1, SampleType::float32, 1))),
                AllOf(HasSubstr("2x3"), HasSubstr("c.png is 3x2")));
    EXPECT_THAT(depth_refusal(save("d.exr", paint(3, 2, 3, SampleType::float32, chance))),
                HasSubstr("colour picture"));
    const std::string negative = save("d.exr", flat(3, 2, 4, SampleType::float32, -4));
    EXPECT_THAT(depth_refusal(negative), HasSubstr("negative"));
    EXPECT_THAT(depth(negative, {.depth_scale = -1}), Each(4));
    EXPECT_THAT(depth_refusal(""), HasSubstr("--depth"));
}

TEST_F(Plates, AJpegIsTurnedUpright) {
    // Stored on its side, with its top left quarter white.
    const std::string jpeg = scene::encode_jpeg(paint(
        32, 16, 3, SampleType::uint8, [](int x, int y, int) { return x < 16 && y < 8 ? 255 : 0; }));
    const std::string upright = save("d.pfm", flat(16, 32, 1, SampleType::float32, 1));
    // Exif's codes 5 to 8 show the first stored pixel top left, top right, bottom right, bottom
    // left.
    for (const auto& [code, corner] : std::map<char, int>{{5, 0}, {6, 15}, {7, 511}, {8, 496}}) {
        const Plate plate =
            read_plate(write("c.JPG", with_orientation(jpeg, code)), upright, {}, {});
        for (const int pixel : {0, 15, 511, 496}) {
            EXPECT_NEAR(plate.picture.image.sample(3 * pixel), pixel == corner ? 1 : 0, 0.02)
                << int{code};
        }
    }
}

TEST_F(Plates, CalibrationIsJsonOrAMatrix) {
    const Calibration stereo =
        read_calibration(write("a.json", "\xEF\xBB\xBF" + std::string(cityscapes_camera)));
    EXPECT_EQ(stereo.baseline, 0.25);
    const Calibration mono = read_calibration(write("a.txt", "40 0 19.25\r\n0 4.45e1 6\r\n0 0 1"));
    EXPECT_EQ(mono.focal_length, stereo.focal_length);
    EXPECT_EQ(mono.principal_point, stereo.principal_point);
    EXPECT_THAT(refusal_of([&] {
                    read_calibration(write("b.json", "{\"intrinsic\": {\n\"fx\": 0, \"fy\": 1}}"));
                }),
                HasSubstr("b.json:2"));
    EXPECT_THAT(refusal_of([&] { read_calibration(write("b.txt", "1 2 3")); }),
                HasSubstr("nine numbers"));
}

// A road to the horizon, a tower at 40 m and a pole at 8 m, under a sky; all with sensor noise.
struct Street {
    static constexpr int width = 400;
    static constexpr int height = 200;

    static std::pair<float, glm::ivec3> truth(int x, int y) {
        if (x >= 100 && x < 110 && y >= 30 && y < 160) {
            return {8, {150, 40, 40}};
        }
        if (x >= 250 && x < 340 && y < 96) {
            return {40, {190, 175, 150}};
        }
        if (y < 88) {
            return {sky_depth, {130 + y / 2, 170 + y / 3, 235}};
        }
        return {640 / static_cast<float>(y - 80), {80, 80, 84}};
    }

    template <typename IsMeasured>
    explicit Street(IsMeasured is_measured) {
        for (int i = 0; i < width * height; ++i) {
            const float metres = truth(i % width, i / width).first;
            depth.push_back(
                metres != sky_depth && is_measured(i % width, i / width) ? metres : missing_depth);
        }
        const std::vector<float> given = depth;
        HoleFiller().fill(Guide(as_matrix(color)), depth,
                          static_cast<double>(
                              std::ranges::count_if(depth, [](float z) { return std::isnan(z); })) /
                              (width * height));
        for (int i = 0; i < width * height; ++i) {
            const float metres = truth(i % width, i / width).first;
            const bool is_right =
                metres == sky_depth ? depth[i] == metres : std::abs(depth[i] / metres - 1) < 0.1;
            wrong_share += is_right ? 0 : 1.0 / (width * height);
            changed += std::isnan(given[i]) || given[i] == depth[i] ? 0 : 1;
        }
    }

    Image color = paint(width, height, 3, SampleType::uint8, [](int x, int y, int channel) {
        return truth(x, y).second[channel] + 6 * chance(x, y, channel + 1);
    });
    std::vector<float> depth;
    double wrong_share = 0;
    int changed = 0;
};

TEST(Holes, LidarIsFilledAlongEdgesAndTheSkyStaysFar) {
    // One pixel in 25, and none above the highest beam, where the tower and the pole go on.
    const Street street([](int x, int y) { return y > 60 && chance(x, y) < 0.04; });
    EXPECT_LT(street.wrong_share, 0.02);
    EXPECT_EQ(street.changed, 0);
    EXPECT_NEAR(street.depth[300], 40, 0.5);
    EXPECT_NEAR(street.depth[32 * Street::width + 109], 8, 0.1);
    EXPECT_EQ(street.depth[32 * Street::width + 110], sky_depth);
}

TEST(Holes, StereosShadowsTakeTheSurfaceThatTheyShow) {
    const Street street(
        [](int x, int y) { return x > 20 && !(x > 85 && x < 104) && chance(x / 6, y / 6) > 0.15; });
    EXPECT_LT(street.wrong_share, 0.005);
}

TEST(Holes, ASparselyMeasuredWhiteRoomHasNoSky) {
    const Image wall = flat(200, 100, 3, SampleType::uint8, 235);
    std::vector<float> depth(20000);
    for (int i = 0; i < 20000; ++i) {
        depth[i] = chance(i, 0) < 0.01 ? 3 : missing_depth;
    }
    HoleFiller().fill(Guide(as_matrix(wall)), depth, 0.99);
    EXPECT_THAT(depth, Each(FloatNear(3, 1e-3F)));
}

TEST(Airlight, IsTheSkyAndNotALampOrAWhiteWall) {
    const Image picture = paint(192, 96, 3, SampleType::float32, [](int x, int y, int channel) {
        return y < 32 ? 0.5 + 0.1 * channel : x < 40 ? 0.95 : x == 100 && y == 50 ? 900 : 0.1;
    });
    std::vector<float> depth(192 * 96, 10);
    EXPECT_TRUE(scene::is_near(estimate_airlight({picture}, depth), glm::dvec3(0.95)));
    std::fill_n(depth.begin(), 192 * 32, sky_depth);
    EXPECT_TRUE(scene::is_near(estimate_airlight({picture}, depth), {0.5, 0.6, 0.7}));
}

using Pairing = Pictures;

TEST_F(Pairing, WildcardsCrossFoldersAndCanBeReordered) {
    for (const char* name : {"raw/day/drive 1/left/7.png", "raw/day/é/left/8.PNG",
                             "raw/day/é/left/._8.png", "raw/day/é/right/8.png"}) {
        write(name, "");
    }
    std::filesystem::create_directory_symlink("..", path("raw/day/loop"));
    const std::vector<Files> all = pair_files({.color = path("raw/{}/{}/left/{}.png"),
                                               .depth = "depth/{2}/{3}.png",
                                               .output = "out/{}/{}/{}.png"});
    ASSERT_EQ(all.size(), 2);
    EXPECT_EQ(all[0].depth, "depth/drive 1/7.png");
    EXPECT_EQ(all[1].output, "out/day/é/8.png");
    EXPECT_EQ(pair_files({.color = path("{}.png"), .output = "{}.exr"})[2].output,
              "raw/day/é/right/8.exr");
    EXPECT_THAT(refusal_of([&] { pair_files({path("{}.jpg")}); }), HasSubstr("no file matches"));
    EXPECT_THAT(refusal_of([&] { pair_files({path("{}.png"), "{2}"}); }), HasSubstr("only 1"));
}

TEST_F(Pairing, NoOutputMayBeAnInputOrAnotherOutput) {
    for (const char* name : {"in/a.png", "in/a_z.png", "in/b.png", "in/b_z.png"}) {
        write(name, "");
    }
    std::filesystem::create_directory_symlink("in", path("alias"));
    std::filesystem::create_hard_link(path("in/b.png"), path("b.png"));
    const auto verdict = [&](const std::string& output) {
        return refusal_of([&] {
            const std::vector<Files> all =
                pair_files({path("in/{}.png"), path("in/{}_z.png"), "", path(output)});
            EXPECT_EQ(all.size(), 2);
            check_outputs(all, {});
        });
    };
    EXPECT_EQ(verdict("out/{}.png"), "it was accepted");
    for (const char* output :
         {"in/{}.png", "alias/{}_z.png", "{}.png", "new/../in/{}.png", "new/../alias/{}.png"}) {
        EXPECT_THAT(verdict(output), HasSubstr("this is an input")) << output;
    }
    EXPECT_THAT(verdict("one.png"), HasSubstr("would both be written"));
}

} // namespace
} // namespace brume::apply
