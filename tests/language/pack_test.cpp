// Packs from the compiler, read back as libbrume reads them; and the compiler's use of the disk.
#include "language/compiled.hpp"
#include "pack/uniforms.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

namespace brume::test {
namespace {

namespace fs = std::filesystem;
using pack::ValueProblem;
using testing::HasSubstr;
using testing::ThrowsMessage;

// One pack of every shader that should compile, in all of the cases and examples.
const std::vector<std::byte>& whole_pack() {
    static const std::vector<std::byte> bytes = [] {
        std::vector<std::string> paths;
        for (const char* folder : {"/tests/cases", "/examples"}) {
            for (const auto& entry :
                 fs::recursive_directory_iterator(BRUME_SOURCE_DIR + std::string(folder))) {
                if (entry.path().extension() == ".gdshader" &&
                    entry.path().parent_path().filename() != "bad") {
                    paths.push_back(entry.path());
                }
            }
        }
        const Compiled compiled = compile_files(paths);
        EXPECT_EQ(compiled.result, BRUME_SUCCESS) << compiled.text();
        const auto* first = static_cast<const std::byte*>(compiled->pack_bytes);
        return std::vector(first, first + compiled->pack_byte_count);
    }();
    return bytes;
}

void expect_refusal(const std::vector<std::byte>& bytes, const char* reason) {
    EXPECT_THAT(
        [&] { return pack::parse(bytes); },
        ThrowsMessage<pack::BadPack>(testing::AllOf(HasSubstr(reason), HasSubstr("recompile"))));
}

TEST(Pack, ReadsBackAsItWasWritten) {
    const pack::Pack pack = pack::parse(whole_pack());
    EXPECT_GT(pack.shaders.size(), 30U);
    EXPECT_TRUE(pack::serialise(pack) == whole_pack());
}

TEST(Pack, IsRefusedWhenDamagedOrMadeForOtherKernels) {
    const std::vector<std::byte>& whole = whole_pack();
    expect_refusal({}, "not a brume pack");
    for (const std::size_t size : {std::size_t{12}, whole.size() / 2, whole.size() - 1}) {
        expect_refusal({whole.data(), whole.data() + size}, "damaged");
        std::vector<std::byte> flipped = whole;
        flipped[size] ^= std::byte{1};
        expect_refusal(flipped, "damaged");
    }
    std::vector<std::byte> other = whole;
    other[8] ^= std::byte{1};
    const std::uint64_t sum = pack::checksum(std::span(other).first(other.size() - sizeof sum));
    std::memcpy(&other[other.size() - sizeof sum], &sum, sizeof sum);
    expect_refusal(other, "other kernels");
}

// Vulkan 1.2 without features forbids it, but lavapipe runs it and the validation layer is silent.
TEST(Pack, IndexesNoImageOrSampler) {
    enum : std::uint16_t { capability = 17, variable = 59, access_chain = 65 };
    constexpr std::uint32_t uniform_constant = 0;
    constexpr std::uint32_t float64 = 10;
    for (const std::vector<std::uint32_t>& code : pack::parse(whole_pack()).kernels) {
        std::set<std::uint32_t> images;
        for (std::size_t at = 5; at < code.size(); at += code[at] >> 16) {
            const std::uint32_t* words = &code[at];
            const auto opcode = static_cast<std::uint16_t>(words[0]);
            if (opcode == variable && words[3] == uniform_constant) {
                images.insert(words[2]);
            }
            ASSERT_FALSE(opcode == access_chain && images.contains(words[3])) << "word " << at;
            ASSERT_FALSE(opcode == capability && words[1] == float64);
        }
        EXPECT_GT(images.size(), 80U);
    }
}

// WGSL has none of these, and Vulkan leaves a signed remainder undefined for negative operands.
TEST(Pack, HasNoFallThroughNanTestOrSignedRemainder) {
    enum : std::uint16_t {
        s_rem = 138,
        s_mod = 139,
        is_nan = 156,
        is_inf = 157,
        branch = 249,
        selection_merge = 247,
        select_case = 251
    };
    const auto count_faults = [](const std::vector<std::uint32_t>& code) {
        int faults = 0;
        std::uint32_t merge = 0;
        std::set<std::uint32_t> cases;
        for (std::size_t at = 5; at < code.size(); at += code[at] >> 16) {
            const std::uint32_t* words = &code[at];
            const auto opcode = static_cast<std::uint16_t>(words[0]);
            merge = opcode == selection_merge ? words[1] : merge;
            for (std::uint32_t i = 2; opcode == select_case && i < words[0] >> 16; i += 2) {
                cases.insert(words[i] == merge ? 0 : words[i]);
            }
            faults += opcode == s_rem || opcode == s_mod || opcode == is_nan || opcode == is_inf ||
                      (opcode == branch && cases.contains(words[1]));
        }
        return faults;
    };
    const Compiled bare = compile_files({});
    const pack::Pack kernels_alone =
        pack::parse({static_cast<const std::byte*>(bare->pack_bytes), bare->pack_byte_count});
    EXPECT_EQ(count_faults(pack::parse(whole_pack()).kernels[0]),
              count_faults(kernels_alone.kernels[0]));
}

TEST(Uniforms, AreWrittenIntoTheirBlockOrRefusedWithAReason) {
    pack::Pack pack;
    pack.shaders.push_back(
        {.uniforms = {
             {.name = "wind", .type = {.rows = 2, .array_size = 2}, .default_values = {1, 2}},
             {.name = "count", .type = {BRUME_UNIFORM_INT}, .default_values = {0}},
             {.name = "on", .type = {BRUME_UNIFORM_BOOL}, .default_values = {1}},
             {.name = "ramp", .type = {BRUME_UNIFORM_SAMPLER_2D}},
         }});
    pack::lay_out_blocks(pack);
    const pack::Block& block = pack.shaders[0].block;
    std::vector<std::uint32_t> words = block.default_words;
    const auto write = [&](const char* name, const std::vector<double>& numbers) {
        return pack::write_numbers(block, name, numbers, words);
    };
    const auto bits = [](float number) { return std::bit_cast<std::uint32_t>(number); };

    EXPECT_EQ(write("wind", {3, 4}), ValueProblem::none);
    EXPECT_EQ(write("count", {-2}), ValueProblem::none);
    EXPECT_THAT(words, testing::ElementsAre(0xFFFFFFFE, 1, pack::unbound_texture, bits(3), bits(4),
                                            bits(1), bits(2)));
    EXPECT_EQ(write("gust", {1}), ValueProblem::unknown_name);
    EXPECT_EQ(write("ramp", {1}), ValueProblem::needs_textures);
    EXPECT_EQ(write("wind", {1, 2, 3}), ValueProblem::wrong_count);
    EXPECT_EQ(write("wind", {1, NAN}), ValueProblem::not_finite);
    EXPECT_EQ(write("wind", {1, 1e39}), ValueProblem::out_of_range);
    EXPECT_EQ(write("count", {0.5}), ValueProblem::not_an_integer);
    EXPECT_EQ(write("on", {2}), ValueProblem::not_a_bool);
    EXPECT_EQ(pack::describe(ValueProblem::wrong_count, block, "wind", 3),
              "has type vec2[2] and takes 2 numbers for each of up to 2 elements, not 3");
}

Compiled compile_visibility(const char* glsl) {
    brume_compile_desc desc = brume_default_compile_desc();
    desc.visibility_glsl = glsl;
    return Compiled(desc);
}

TEST(HostVisibility, MayUseRayQueries) {
    const Compiled compiled = compile_visibility(R"(#extension GL_EXT_ray_query : require
        layout(set = 2, binding = 0) uniform accelerationStructureEXT world;
        float visibility(uint light, vec3 position) {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, world, gl_RayFlagsOpaqueEXT, 255, position, 0, vec3(1), 99);
            rayQueryProceedEXT(query);
            return float(rayQueryGetIntersectionTypeEXT(query, true) == 0);
        })");
    ASSERT_EQ(compiled.text(), "");
    const auto* bytes = static_cast<const std::byte*>(compiled->pack_bytes);
    EXPECT_TRUE(pack::parse({bytes, compiled->pack_byte_count}).has_host_visibility);
}

TEST(HostVisibility, HasItsMistakesReported) {
    EXPECT_THAT(compile_visibility("\nfloat visibility(uint l, vec3 p) { return lit; }").text(),
                HasSubstr("visibility.glsl:2: error: 'lit'"));
    EXPECT_THAT(compile_visibility("float shade() { return 1.0; }").text(),
                HasSubstr("must define 'float visibility(uint light, vec3 position)'"));
}

TEST(HostVisibility, MayUseAnyOfTheKernelsNames) {
    EXPECT_EQ(compile_visibility(R"(
        #define pass 2
        #define bounded(x) clamp(x, 0., 1.E0)
        precision highp float;
        struct Volume { vec4 plane; float followed_by; };
        layout(set = pass, binding = 0) readonly buffer Constants { uint ray_spacing; Volume volumes[]; };
        layout(set = pass, binding = 1) uniform Band { float x; } Probe;
        float binding;
        const float[2] NO_FOG = float[2](0.5, max(1.0, 2.0)), range_of = {1.0, 2.0};
        float followed_by(Volume volume) { return volume.followed_by + volume.plane.x + volumes.length(); }
        float visibility(uint light, vec3 position) {
            const float GRID_THREADS = NO_FOG[ray_spacing] - -range_of[0];
            return bounded(followed_by(volumes[light]) * GRID_THREADS + Probe.x);
        })")
                  .text(),
              "");
}

TEST(HostVisibility, MustKeepToSet2) {
    const std::string rest =
        " uniform View { float lit; }; float visibility(uint l, vec3 p) { return lit; }";
    for (const auto& [layout, message] : {std::pair{"layout(binding = 0)", "a descriptor in set 0"},
                                          {"layout(set = 3, binding = 0)", "a descriptor in set 3"},
                                          {"layout(push_constant)", "it has push constants"}}) {
        EXPECT_THAT(compile_visibility((layout + rest).c_str()).text(), HasSubstr(message));
    }
}

TEST(HostVisibility, IncludesFilesBesideItAndNamesThemInItsErrors) {
    static const std::map<std::string, std::string> files = {
        {"C:/game/lib/pages.glsl",
         "\xEF\xBB\xBF#include <../lit.h>\r\nfloat page_lit(vec3 p) { return LIT; }"},
        {"C:/game/lit.h", "#define LIT 1.0"},
        {"C:/game/wrong.glsl", "\n\nfloat page_lit(vec3 p) { return nothing; }"},
        {"C:/game/loop.glsl", "#include \"loop.glsl\""}};
    const auto including = [](const std::string& name) {
        const std::string glsl =
            "#include \"" + name + "\"\nfloat visibility(uint l, vec3 p) { return page_lit(p); }";
        brume_compile_desc desc = brume_default_compile_desc();
        desc.visibility_glsl = glsl.c_str();
        desc.visibility_name = "C:/game/shadows.glsl";
        desc.check_only = 1;
        desc.read_file = [](void*, const char* path, const char** text, std::size_t* size) {
            const auto found = files.find(path);
            if (found != files.end()) {
                *text = found->second.data();
                *size = found->second.size();
            }
            return found != files.end() ? 1 : 0;
        };
        return Compiled(desc).text();
    };
    EXPECT_EQ(including("lib/pages.glsl"), "");
    EXPECT_THAT(including("wrong.glsl"), HasSubstr("C:/game/wrong.glsl:3: error: 'nothing'"));
    EXPECT_THAT(including("lost.glsl"),
                HasSubstr("cannot read C:/game/lost.glsl: there is no such file"));
    EXPECT_THAT(including("notes.txt"), HasSubstr("only .h and .inc files are read"));
    EXPECT_THAT(including("loop.glsl"), HasSubstr("nested too deeply"));
}

TEST(Interface, NamesTheFieldThatItRefuses) {
    const brume_shader_source nameless = brume_default_shader_source();
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = &nameless;
    desc.shader_count = 1;
    EXPECT_STREQ(Compiled(desc).error.message, "shaders[0].name must not be null");
    desc.shader_count = BRUME_MAX_SHADERS + 1;
    EXPECT_EQ(Compiled(desc).result, BRUME_ERROR_LIMIT);
    EXPECT_STREQ(Compiled(brume_compile_desc{}).error.field, "struct_size");
}

TEST(Interface, TakesADescFromBeforeGodotRules) {
    brume_compile_desc desc = brume_default_compile_desc();
    desc.check_only = 1;
    desc.godot_rules = BRUME_GODOT_RULES_MAX_ENUM;
    EXPECT_STREQ(Compiled(desc).error.field, "godot_rules");
    desc.struct_size = offsetof(brume_compile_desc, godot_rules);
    EXPECT_EQ(Compiled(desc).result, BRUME_SUCCESS);
}

TEST(Interface, HasABuildId) {
    EXPECT_THAT(brume_compiler_build_id(), testing::MatchesRegex("[0-9a-f]{32}"));
}

class Disk : public testing::Test {
protected:
    void SetUp() override { fs::create_directories(folder / "brume légère"); }
    void TearDown() override { fs::remove_all(folder); }

    void write(const char* name, const std::string& text) const {
        std::ofstream(folder / name) << text;
    }

    [[nodiscard]] std::string check_including(const std::string& path) const {
        write("brume légère/a.GDSHADER", "shader_type fog;\n#include \"" + path + "\"");
        brume_compile_desc desc = brume_default_compile_desc();
        desc.check_only = 1;
        return compile_files({folder / "brume légère/a.GDSHADER"}, desc).text();
    }

    const fs::path folder = fs::temp_directory_path() / ("brume-files-" + std::to_string(getpid()));
};

TEST_F(Disk, TheProjectRootIsTheNearestFolderWithAProjectFile) {
    write("top.gdshaderinc", "void fog() { DENSITY = 1.0; }");
    EXPECT_THAT(check_including("res://top.gdshaderinc"), HasSubstr("cannot include"));
    write("project.godot", "");
    EXPECT_EQ(check_including("res://top.gdshaderinc"), "");
}

TEST_F(Disk, APackNamesAShaderFromTheProjectRootAndHoldsNoOtherPath) {
    write("brume légère/a.gdshader", "shader_type fog;");
    const std::string path = folder / "brume légère/../brume légère/a.gdshader";
    const auto name_in_pack = [&](const std::string& given) {
        const Compiled compiled = compile_files({given});
        const std::string_view bytes(static_cast<const char*>(compiled->pack_bytes),
                                     compiled->pack_byte_count);
        EXPECT_EQ(bytes.find(folder.filename().string()), std::string_view::npos);
        return pack::parse(std::as_bytes(std::span(bytes))).shaders[0].name;
    };
    EXPECT_EQ(name_in_pack(path), "a.gdshader");
    write("project.godot", "");
    EXPECT_EQ(name_in_pack(path), "brume légère/a.gdshader");
    EXPECT_EQ(name_in_pack(fs::relative(path)), "brume légère/a.gdshader");
}

TEST_F(Disk, LinksAreFollowedOnlyWithinTheProjectRoot) {
    write("out.gdshaderinc", "void fog() { DENSITY = 1.0; }");
    write("brume légère/in.gdshaderinc", "void fog() { DENSITY = 1.0; }");
    fs::create_symlink("in.gdshaderinc", folder / "brume légère/near.gdshaderinc");
    fs::create_symlink("../out.gdshaderinc", folder / "brume légère/far.gdshaderinc");
    fs::create_directory_symlink("..", folder / "brume légère/up");
    EXPECT_EQ(check_including("res://near.gdshaderinc"), "");
    for (const char* path : {"res://far.gdshaderinc", "asset://up/out.gdshaderinc"}) {
        EXPECT_THAT(check_including(path), HasSubstr("link leads out of the project root"));
    }
}

TEST_F(Disk, OnlyRegularShaderFilesAreRead) {
    write("notes.txt", "private");
    fs::create_symlink("notes.txt", folder / "link.gdshaderinc");
    EXPECT_THAT(check_including("../link.gdshaderinc"), HasSubstr("only .gdshader"));
    ASSERT_EQ(mkfifo((folder / "pipe.gdshaderinc").c_str(), 0600), 0);
    EXPECT_THAT(check_including("../pipe.gdshaderinc"), HasSubstr("not a regular file"));
}

} // namespace
} // namespace brume::test
