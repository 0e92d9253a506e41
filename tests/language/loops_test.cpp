// Which loops the compiler warns of, and what it counts.
#include "language/compiled.hpp"

#include <gmock/gmock.h>

namespace brume::test {
namespace {

// `body` is on line 3.
Compiled check_loop(const std::string& body, const std::string& globals = "") {
    return check("shader_type fog; uniform int n = 4; uniform float gap = 0.5;\n" + globals +
                 "\nvoid fog() { DENSITY = SDF; " + body + "\n}");
}

TEST(Loops, ThatPlainlyEndGetNoWarning) {
    const std::string globals =
        "uniform ivec3 cells = ivec3(2, 3, 4); uniform int most : hint_range(1, 64) = 2;"
        "float octaves(int count) { float s = 0.0; for (int i = 0; i < count; i++) { s += TIME; } "
        "return s; }"
        "int twice(int x) { return 2 * x; } void halve(inout float x) { x *= 0.5; }";
    for (const char* body : {
             "for (int i = 0; i < n; i++) {}",
             "for (int i = 0; i < 16384 * n / 4; i++) {}",
             "for (int x = -n; x <= n; x++) for (int y = 0; y < cells.y; y++) for (int z = 0; z < "
             "most; z++) {}",
             "for (int i = 0; i < 8; i++) { DENSITY += octaves(i) + octaves(twice(n)); }",
             "int i = 0; while (i < 2048) { i++; }",
             "int i = 10; while (i-- > 0) {} do { i += 2; } while (i != 9); do {} while (false);",
             "for (float t = 0.0; t < 10.0; t += gap) {}",
             "for (float a = 1.0; a > 0.01; halve(a)) {} for (int i = 1; 1024 > i; i <<= 1) {}",
             "for (uint bits = 255u; bits != 0u; bits >>= 1u) {} for (int i = 99; i > 0; i /= 2) "
             "{}",
             "int i = 0; while (true) { if (i >= n || SDF > 0.0) { break; } i++; }",
             "int i = 0; while (SDF < 0.0 && i < 64) { i++; if (UVW.x > 0.5) { continue; } i++; }",
             "int count = int(clamp(SDF, 1.0, 8.0)); for (int i = 0; i < count; i++) {}",
             "for (int i = 0; i < int(mix(2.0, 6.0, smoothstep(0.0, 1.0, SDF))); i++) {}",
             "int count = int(SDF); if (count > 8) { count = 8; } while (count > 0) { count--; }",
             "float t = 0.0; while (t < 20.0) { t += max(SDF - t, 0.1); }",
             "ivec3 cell = ivec3(floor(UVW)); for (int x = cell.x - 1; x <= cell.x + 1; x++) {}",
             "for (float y = WORLD_POSITION.y; y < WORLD_POSITION.y + 4.0; y += gap) {}",
             "for (int i = 0; i < 1000000; i++) { if (i == n) { break; } }",
             "int i = 0; while (i < n) { switch (i) { case 0: i++; default: i++; break; } }",
             "if (n > 4) { while (true) {} }",
         }) {
        EXPECT_EQ(check_loop(body, globals).text(), "") << body;
    }
}

TEST(Loops, ThatCanBeCutShortGetOne) {
    const std::string globals =
        "uniform int most : hint_range(1, 99999) = 2; void undo(inout int i) { i--; }";
    for (const char* body : {
             "for (int i = 0; i < 1000000; i++) {}",
             "for (int i = 0; i <= 4096 * n; i++) {}",
             "for (int i = 0; i < most; i++) {}",
             "int i = 0; while (i < 2049) { i++; }",
             "for (int i = 0; i < 3000 * n; i++) {} for (int i = 0; i < 3000 * n; i++) {}",
             "for (int i = 0; i < 50 * n; i++) { for (int k = 0; k < 100; k++) {} }",
             "for (int k = 0; k < 100; k++) { for (int i = 0; i < 50 * n; i++) {} }",
             "for (int i = 0; i < int(SDF); i++) {}",
             "float d = SDF; while (d > 0.01) { d -= UVW.x; }",
             "for (uint i = 3u; i >= 0u; i--) {}",
             "for (int i = 0; i < 4; i++) { undo(i); }",
             "for (int i = 0; i != 5; i += 2) {}",
             "int i = 0; while (i < 4) { if (SDF > 0.0) { continue; } i++; }",
             "int count = 1; for (int k = 0; k < 20; k++) { count *= 2; } while (count > 0) { "
             "count--; }",
             "do {} while (n > 0);",
         }) {
        EXPECT_THAT(check_loop(body, globals).text(),
                    testing::StartsWith("fog/a.gdshader:3: warning: this loop can run too long"))
            << body;
    }
}

TEST(Loops, AreFollowedAgainWithAVolumesValues) {
    const Compiled compiled =
        check_loop("for (int i = 0; i < n; i++) { for (int k = 0; k < 3; k++) {} }");
    std::uint32_t iterations = 0;
    brume_error error{};
    const auto check_with = [&](double count) {
        const brume_uniform_numbers values[] = {{"n", &count, 1}, {"unknown", &count, 1}};
        return brume_check_loops(compiled.operator->(), 0, values, 2, &iterations, &error);
    };
    EXPECT_EQ(check_with(4096), BRUME_SUCCESS);
    EXPECT_EQ(iterations, 4096U * 4);
    EXPECT_EQ(check_with(4097), BRUME_ERROR_LIMIT);
    EXPECT_THAT(error.message,
                testing::StartsWith("fog/a.gdshader:3: warning: this loop can run too long"));
    EXPECT_EQ(brume_check_loops(compiled.operator->(), 1, nullptr, 0, nullptr, &error),
              BRUME_ERROR_INVALID_ARGUMENT);
}

} // namespace
} // namespace brume::test
