// What the compiler accepts, refuses and warns of. tests/cases checks what shaders compute.
#include "language/compiled.hpp"

#include <gmock/gmock.h>

namespace brume::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// `globals` is on line 2 and `body` on line 3, unless they hold line ends.
std::string shader(const std::string& globals, const std::string& body = "") {
    return "shader_type fog;\n" + globals + "\nvoid fog() { DENSITY = 1.0; " + body + "\n}\n";
}

std::string repeated(const std::string& text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) {
        result += text;
    }
    return result;
}

// `count` copies of `pattern`, in which @ is the copy's number from 1 and $ is one less.
std::string numbered(const std::string& pattern, int count) {
    std::string result;
    for (int i = 1; i <= count; ++i) {
        for (const char c : pattern) {
            result += c == '@'   ? std::to_string(i)
                      : c == '$' ? std::to_string(i - 1)
                                 : std::string{c};
        }
    }
    return result;
}

std::vector<double> default_of(const Compiled& compiled, std::size_t index) {
    const brume_uniform_info& uniform = *compiled->shaders[0]->uniforms[index];
    return {uniform.default_values, uniform.default_values + uniform.rows * uniform.columns};
}

struct Mistake {
    std::string globals;
    std::string body;
    int line;
    std::string quoted;
};

TEST(Mistakes, AreReportedAtTheAuthorsLineInTheAuthorsWords) {
    const std::vector<Mistake> mistakes = {
        {"", "{ float inner = 1.0; } DENSITY = inner;", 3, "'inner'"},
        {"", "switch (1) { case 0: int a = 1; break; case 1: a = 2; }", 3, "'a'"},
        {"", "DENSITY = WORLD_POSTION.y;", 3, "did you mean 'WORLD_POSITION'?"},
        {"float a() { return later(); } float later() { return 1.0; }", "", 2, "'later'"},
        {"float later(float x);", "", 2, "'later'"},
        {"", "DENSITY = saturate(2.0);", 3, "'saturate'; write clamp"},
        {"", "barrier();", 3, "'barrier'"},
        {"", "DENSITY = gl_LocalInvocationID.x;", 3, "'gl_LocalInvocationID'"},
        {"", "DENSITY = fog_point.sdf;", 3, "'fog_point'"},
        {"uniform vec4 c : hint_albedo;", "", 2, "'hint_albedo'; write source_color"},
        {"uniform sampler2D s : repeat_enabled;", "", 2, "did you mean 'repeat_enable'?"},
        {"uniform sampler2D s : hint_depth_texture;", "", 2, "'hint_depth_texture'"},
        {"uniform float f : source_color;", "", 2, "'source_color'"},
        {"uniform float f : hint_range(1);", "", 2, "'hint_range'"},
        {"uniform int i = 1.5;", "", 2, "'i'"},
        {"uniform vec3 v = vec3(1.0, 2.0);", "", 2, "'v'"},
        {"uniform float f[2] = {1.0, 2.0};", "", 2, "'f'"},
        {"uniform int n = 2; uniform float f[n];", "", 2, "'f'"},
        {"uniform float f; uniform int f;", "", 2, "'f' is already declared"},
        {"uniform isampler2D s;", "", 2, "'isampler2D'"},
        {"void set() { DENSITY = 1.0; }", "", 2, "'DENSITY' exists only in fog()"},
        {"", "float DENSITY = 2.0;", 3, "'DENSITY' is built in"},
        {"", "TIME += 1.0;", 3, "'TIME'"},
        {"", "PI = 3.0;", 3, "'PI'"},
        {"const vec2 half[1] = {vec2(0.5)};", "half[0].x++;", 3, "'half'"},
        {"void f(const float x) { x = 1.0; }", "", 2, "'x'"},
        {"uniform float input; void f(out float x) { x = 1.0; }", "f(input);", 3, "'input'"},
        {"", "modf(1.5, SDF);", 3, "'SDF'"},
        {"uniform float u; const float c = u;", "", 2, "'c'"},
        {"float loose = 1.0;", "", 2, "'loose'"},
        {"float filter(float x) { return x; }", "filter(\nUVW\n);", 3, "'filter'"},
        {"float filter(float x) { return x; }", "filter();", 3, "'filter' takes (float)"},
        {"", "DENSITY = smoothstep(0.0, 1.0);", 3, "'smoothstep'"},
        {"uniform sampler3D s;", "DENSITY = texture(s, UVW.xy).r;", 3, "'texture'"},
        {"float main(float x) { return main(x); }", "", 2, "'main' calls itself"},
        {"int f(bool b) { return 1; } int f(float x) { return f(intBitsToFloat(1)); }", "", 2,
         "'f' calls itself"},
        {"void twice() {} void twice() {}", "", 2, "'twice'"},
        {"struct Puff { float sample; };", "Puff p; p.output = 1.0;", 3, "'output'"},
        {"void unused() { vec3 v = vec4(1.0); }", "", 2, "from 'vec4' to 'vec3'"},
        {"", "float a[2]; a[2] = 1.0;", 3, "'a'"},
        {"uniform float a[2];", "DENSITY = a[2];", 3, "'a'"},
        {"", "DENSITY = UVW[SDF];", 3, "an index must be an int"},
        {"", "DENSITY = SDF[int(TIME)];", 3, "'SDF' is one number"},
        {"", "while (SDF) {}", 3, "must be a bool"},
        {"", "DENSITY = SDF\n% 2.0;", 4, "write mod(a, b)"},
        {"", "int i = 7; i %= ivec2(2);", 3, "'%' takes ints"},
        {"", "DENSITY = float(isnan(int(SDF) % 2 > 0));", 3, "'isnan'"},
        {"", "switch (1) { case 0: SDF;\ncase 0: SDF; }", 4, "duplicate"},
        {"", "switch (1) { SDF; case 0: SDF; }", 3, "before first case"},
        {"", "DENSITY = 1.0e;", 3, "'1.0e'"},
        {"", "DENSITY = fwidth(SDF);", 3, "'fwidth'"},
        {"varying float v;", "", 2, "'varying'"},
        {"", "DENSITY = 1.0.0;", 3, "'1.0.0'"},
        {"", "int i = 4294967296;", 3, "'4294967296'"},
        {"", "DENSITY = 2.0\nALBEDO = UVW;", 3, "expected ';'"},
        {"", "float größe;", 3, "'ö', which is not ASCII"},
        {"/* never closed", "", 2, "comment"},
        {"#if 1", "", 2, "#endif"},
        {"#endif", "", 2, "#if"},
        {"#if 1 / 0\n#endif", "", 2, "no value"},
        {"#error It's too \"thick\" // not this", "", 2, "#error It's too \"thick\"\n"},
        {"#define WRONG(x) (x + \\\n missing)", "DENSITY = WRONG(1.0);", 4, "'missing'"},
        {"#define ONE(x) x", "DENSITY = ONE(1.0, 2.0);", 3, "'ONE'"},
        {"#define A 1.0\n#pragma disable_preprocessor", "DENSITY = A;", 4, "'A'"},
        {"#version 450", "", 2, "'#version'"},
    };
    for (const Mistake& mistake : mistakes) {
        const Compiled compiled = check(shader(mistake.globals, mistake.body));
        SCOPED_TRACE(mistake.globals + " / " + mistake.body);
        ASSERT_EQ(compiled.result, BRUME_ERROR_SHADER);
        const std::string headline = compiled.error.message + std::string("\n");
        EXPECT_THAT(headline,
                    StartsWith("fog/a.gdshader:" + std::to_string(mistake.line) + ": error: "));
        EXPECT_THAT(headline, HasSubstr(mistake.quoted));
    }
}

TEST(Mistakes, ComeWithTheSourceLineButNoControlCharacters) {
    EXPECT_EQ(check("shader_type fog;\r\n\tvarying \x1B[2J;\r\n").text(),
              "fog/a.gdshader:2: error: fog shaders have no 'varying'\n\tvarying ?[2J;\n");
    EXPECT_THAT(check("").text(),
                HasSubstr(":1: error: a fog shader must begin with 'shader_type"));
    EXPECT_THAT(check("\xFF\xFEs").text(), HasSubstr("UTF-16"));
}

TEST(Language, AcceptsWhatGlslWouldMisread) {
    for (const char* globals : {
             "uniform float layout, precision, this, class, texture2D, image3D, mat3x4, double;",
             "uniform float density, albedo, time, world, params, M_PI, uniform_words, s0_0;",
             "uniform float global, instance, fog_result, gd_PI, length, shader;",
             "float SIZE_OF(vec3 SIZE, float SDF) { return SIZE.x + SDF; }",
             "struct sampler { float length; }; float f(sampler sampler) { return sampler.length; "
             "}",
             "group_uniforms fog; group_uniforms float.if; group_uniforms;",
             "instance uniform float tone : instance_index(2) = 1.0;",
             "#define GL_X __Y\n#define __Y 1.0\nconst float a = GL_X;",
             "#define self self\nconst float self = 1.0;",
             "#define GLUE(a, b) a##b\nconst float GLUE(, x) = GLUE(1, .5), GLUE(y, ) = x;",
             "#define SLIDER(n) uniform float n : hint_range(-1, 1e1, .5) = -.5;\nSLIDER(a) "
             "SLIDER(b)",
             "#define A 1.0 + \\ // more\r\n 2.0\nconst float a = A;",
             "#define CALL F\n#define F(x) x\nconst float F = CALL(\n1.0);",
             "#if 0\nit's not \"code\n#if 1 / 0\n#else\n#error no\n#endif\n#endif",
             "#if !(1 << 31 > 0 && 7 / 2 == 3 && 7 / 2.0 > 3 && true && defined __A == false)\n"
             "#error\n#endif",
             "void f(int i) { switch (i) { case 0: { break; } default: } }",
         }) {
        EXPECT_EQ(check(shader(globals)).text(), "") << globals;
    }
}

// glslang works some of these out, and leaves the others to the driver.
TEST(Language, AllowsAnyMathsInAGlobalConstant) {
    std::vector<std::string> values = {"mix(v, v, bvec3(true))",
                                       "mix(v, v, 0.5)",
                                       "mix(ivec3(v), ivec3(2), bvec3(true)) << 1",
                                       "clamp(v, 0, 1)",
                                       "step(0.5, v)",
                                       "mod(v, 2)",
                                       "refract(v, v, 0.5)",
                                       "faceforward(v, v, v)",
                                       "fma(v, v, v)",
                                       "outerProduct(v, v) * v",
                                       "(m * m / m + 1.0 - m)[0]",
                                       "v * -m",
                                       "inverse(m)[0]",
                                       "matrixCompMult(m, m)[0]",
                                       "determinant(m)",
                                       "mat3(mat4(m))[1]",
                                       "not(isinf(v))",
                                       "any(isnan(v)) || all(equal(v, v))",
                                       "min(ivec3(v), 1) % 2 << 1",
                                       "max(uvec3(v), 1u) & 3u",
                                       "abs(sign(ivec3(v)))",
                                       "floatBitsToUint(v)",
                                       "m == m ? v : v.zyx"};
    for (const char* name :
         {"radians", "degrees", "sin",       "cos",  "tan",   "asin",      "acos",        "atan",
          "sinh",    "exp",     "log",       "exp2", "log2",  "sqrt",      "inversesqrt", "floor",
          "trunc",   "round",   "roundEven", "ceil", "fract", "normalize", "length",      "sign"}) {
        values.push_back(name + std::string("(v)"));
    }
    for (const char* name :
         {"atan", "pow", "min", "max", "cross", "reflect", "distance", "dot", "lessThan",
          "lessThanEqual", "greaterThan", "greaterThanEqual", "notEqual"}) {
        values.push_back(name + std::string("(v, v)"));
    }
    for (const std::string& value : values) {
        EXPECT_EQ(check(shader("const vec3 v = vec3(0.5); const mat3 m = mat3(2.0);"
                               "const vec3 c = vec3(" +
                               value + "), d = c;"))
                      .text(),
                  "");
    }
}

TEST(Uniforms, AreDescribedForEditors) {
    const Compiled compiled = check(shader(R"(
        group_uniforms Shape.Detail;
        uniform float amount : hint_range(-1, 2.5, 0.25) = 3;
        uniform int style : hint_enum("A; // \"a\"", "B:5", "C");
        group_uniforms;
        uniform vec4 tint : source_color = vec4(-0.1292, 0.5, 2.0, 0.5);
        uniform mat2 turn = mat2(vec2(1, 2), -vec2(3, 4));
        const int N = 3;
        global uniform sampler2DArray sheets[N * 2 + 1] : source_color;)"));
    ASSERT_EQ(compiled.text(), "");
    ASSERT_EQ(compiled->shaders[0]->uniform_count, 5U);
    const brume_uniform_info* const* uniforms = compiled->shaders[0]->uniforms;

    EXPECT_STREQ(uniforms[0]->name, "amount");
    EXPECT_STREQ(uniforms[0]->group, "Shape.Detail");
    EXPECT_THAT(
        (std::vector{uniforms[0]->range_min, uniforms[0]->range_max, uniforms[0]->range_step}),
        ElementsAre(-1, 2.5, 0.25));
    EXPECT_THAT(default_of(compiled, 0), ElementsAre(3));

    ASSERT_EQ(uniforms[1]->option_count, 3U);
    EXPECT_STREQ(uniforms[1]->options[0].label, "A; // \"a\"");
    EXPECT_STREQ(uniforms[1]->options[1].label, "B");
    EXPECT_EQ(uniforms[1]->options[2].value, 6);

    EXPECT_STREQ(uniforms[2]->group, "");
    EXPECT_THAT(default_of(compiled, 2),
                testing::Pointwise(testing::DoubleNear(1e-5), {-0.01, 0.21404, 4.95385, 0.5}));
    EXPECT_THAT(default_of(compiled, 3), ElementsAre(1, 2, -3, -4));

    EXPECT_EQ(uniforms[4]->type, BRUME_UNIFORM_SAMPLER_2D_ARRAY);
    EXPECT_EQ(uniforms[4]->array_size, 7U);
    EXPECT_TRUE(uniforms[4]->is_global && uniforms[4]->is_color);
    EXPECT_EQ(uniforms[4]->default_values, nullptr);
}

TEST(Warnings, TellOfADensityThatIsNeverSet) {
    const Compiled compiled = check("shader_type fog;\nvoid fog() { ALBEDO = vec3(DENSITY); }");
    EXPECT_EQ(compiled.result, BRUME_SUCCESS);
    EXPECT_THAT(compiled.text(), HasSubstr(":2: warning: DENSITY is never set"));
    EXPECT_THAT(check("shader_type fog;").text(), HasSubstr("there is no fog()"));
}

TEST(Warnings, TellOfAnSdfThatDensityIgnores) {
    const std::string copy = "void copy(float from, out float to) { to = from; }";
    for (const char* body :
         {"ALBEDO = vec3(SDF);", "float edge = SDF; if (edge > 0.0) ALBEDO = UVW;"}) {
        EXPECT_THAT(check(shader(copy, body)).text(), HasSubstr(":3: warning: naming SDF")) << body;
    }
    for (const char* body :
         {"float a = SDF, b; copy(a, b); DENSITY *= b;", "if (SDF > 0.0) { DENSITY = 0.0; }",
          "if (SDF > 0.0) { return; } DENSITY = 2.0;", "ALBEDO.r = SDF; DENSITY = ALBEDO.r;",
          "/* SDF */\n#if 0\nSDF\n#endif"}) {
        EXPECT_EQ(check(shader(copy, body)).text(), "") << body;
    }
}

TEST(Warnings, TellOfWhatGodotRefusesInTheFileThatHoldsIt) {
    const std::string text = shader("#include \"b.gdshaderinc\"");
    const FileTexts files = {{"fog/b.gdshaderinc", "\nconst float x = 1;"}};
    const Compiled warned = check(text, files, BRUME_GODOT_RULES_WARN);
    EXPECT_EQ(warned.result, BRUME_SUCCESS);
    EXPECT_THAT(
        warned.text(),
        StartsWith(
            "fog/b.gdshaderinc:2: warning: Godot refuses to convert int to float; write 1.0"));
    const Compiled refused = check(text, files, BRUME_GODOT_RULES_ENFORCE);
    EXPECT_EQ(refused.result, BRUME_ERROR_SHADER);
    EXPECT_EQ(refused->shader_count, 0U);
    EXPECT_EQ(check(text, files, BRUME_GODOT_RULES_IGNORE).text(), "");
}

TEST(Includes, ArePastedOnceHoweverTheyAreSpelt) {
    const Compiled compiled = check("shader_type fog;\n"
                                    "#include \"../my lib/all.gdshaderinc\"\n"
                                    "#include \"res://fog/../my lib/./all.gdshaderinc\"\n"
                                    "#include \"asset://my lib/all.gdshaderinc\"",
                                    {{"my lib/all.gdshaderinc", "\xEF\xBB\xBFvoid fog() {\n"
                                                                "#include \"body.gdshaderinc\"\n}"},
                                     {"my lib/body.gdshaderinc", "DENSITY = 1.0;"}});
    EXPECT_EQ(compiled.text(), "");
    EXPECT_THAT(std::vector<std::string>(compiled->files, compiled->files + compiled->file_count),
                ElementsAre("fog/a.gdshader", "my lib/all.gdshaderinc", "my lib/body.gdshaderinc"));
}

TEST(Includes, HaveTheirOwnLinesAndNameTheirCycles) {
    const std::string text = shader("#include \"b.gdshaderinc\"");
    EXPECT_THAT(check(text, {{"fog/b.gdshaderinc", "\n\n\nconst int i = 0.5;"}}).text(),
                StartsWith("fog/b.gdshaderinc:4: error:"));
    EXPECT_THAT(check(text, {{"fog/b.gdshaderinc", "#include \"c.gdshaderinc\""},
                             {"fog/c.gdshaderinc", "#include \"b.gdshaderinc\""}})
                    .text(),
                HasSubstr("fog/b.gdshaderinc -> fog/c.gdshaderinc -> fog/b.gdshaderinc"));
}

TEST(Includes, ReadOnlyShaderFilesAndStayInTheProject) {
    const FileTexts files = {{"fog/notes.txt", "private"}, {"../out.gdshaderinc", "private"}};
    const std::string notes = check(shader("#include \"notes.txt\""), files).text();
    EXPECT_THAT(notes, HasSubstr("only .gdshader"));
    EXPECT_THAT(notes, Not(HasSubstr("private")));
    EXPECT_THAT(check(shader("#include \"res://fog/../../out.gdshaderinc\""), files).text(),
                HasSubstr("climbs out of the project root"));
}

TEST(Includes, NestTwentyFiveDeepAndNoMore) {
    FileTexts files;
    for (int level = 1; level <= 26; ++level) {
        files["fog/" + std::to_string(level) + ".gdshaderinc"] =
            level == 26 ? "" : "#include \"" + std::to_string(level + 1) + ".gdshaderinc\"";
    }
    EXPECT_EQ(check(shader("#include \"2.gdshaderinc\""), files).text(), "");
    EXPECT_THAT(check(shader("#include \"1.gdshaderinc\""), files).text(),
                HasSubstr("limit is 25"));
}

TEST(Limits, RefuseWhatWouldExhaustTheCompilerOrTheDriver) {
    const std::vector<std::pair<std::string, const char*>> excesses = {
        {std::string(1 << 20, ' '), "over the limit"},
        {"const float " + std::string(2000, 'a') + " = 1.0;", "too many bytes in a name"},
        {repeated(";", 100'001), "too many tokens"},
        {"#define M0\n" + numbered("#define M@ M$ M$\n", 40) + "M40", "macros expand"},
        {"#define F(x) x\n" + repeated("F(", 300) + repeated(")", 300), "nested too deeply"},
        {"const int i = " + repeated("(", 5000), "nested too deeply"},
        {"const int i = " + repeated("- ", 5000), "nested too deeply"},
        {"void f() " + repeated("{", 5000), "nested too deeply"},
        {"const int i = 0" + repeated("+1", 5000) + ";", "too many operators"},
        {"void f() { float a[100000000]; }", "too many numbers"},
        {"struct S0 { float a; };" + numbered("struct S@ { S$ a, b; };", 40), "too many numbers"},
        {"uniform mat4 a[1000], b[1000];", "uniforms hold too many numbers"},
        {"void f() { float a[16000];" + repeated("a == a;", 99) + "}", "too many operations"},
        {"void f0() {}" + numbered("void f@() { f$(); f$(); }", 40), "too many operations"},
        {"void f() { for (int i = 0; i < 9999; i++) {} } void g() {" + repeated("f();", 99) + "}",
         "too many times"},
    };
    for (const auto& [globals, complaint] : excesses) {
        EXPECT_THAT(check(shader(globals)).error.message, HasSubstr(complaint));
    }
}

TEST(Limits, LeaveRoomForLargeShaders) {
    EXPECT_EQ(check(shader("const int TABLE[] = {" + numbered("@,", 4096) + "};",
                           "DENSITY = 0.0" + repeated("+ SDF", 900) + ";" +
                               repeated("if (SDF > 1.0) {} else ", 150) + "{}"))
                  .text(),
              "");
}

} // namespace
} // namespace brume::test
