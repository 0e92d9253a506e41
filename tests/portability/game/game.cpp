// Gives brume numbers that are no numbers. This file is compiled to believe that there are none.
#include <brume/compiler.h>
#include <brume/plan.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace {

brume_error error;

void expect(bool holds, const char* promise) {
    if (!holds) {
        std::fprintf(stderr, "untrue: %s (%s)\n", promise, error.message);
        std::exit(EXIT_FAILURE);
    }
}

void expect_refusal(brume_planner* planner, const brume_scene& scene, const char* message) {
    expect(brume_set_planner_scene(planner, &scene, &error) == BRUME_ERROR_INVALID_ARGUMENT &&
               std::strstr(error.message, message) != nullptr,
           message);
}

brume_result compile(const char* text) {
    brume_shader_source source = brume_default_shader_source();
    source.name = "fog.gdshader";
    source.text = text;
    source.text_size = std::strlen(text);
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = &source;
    desc.shader_count = 1;
    desc.check_only = 1;
    brume_compilation* compilation = nullptr;
    const brume_result result = brume_compile(&desc, &compilation, &error);
    brume_destroy_compilation(compilation);
    return result;
}

} // namespace

int main() {
    // The linker now has the game's copies of these, which do not look at their argument.
    volatile double one = 1;
    volatile float two = 2;
    expect(std::isfinite(one) && std::isfinite(two) && !std::isnan(one) && !std::isnan(two) &&
               !std::isinf(one) && !std::isinf(two),
           "small numbers are finite");

    brume_planner* planner = nullptr;
    const brume_planner_desc desc = brume_default_planner_desc();
    expect(brume_create_planner(&desc, &planner, &error) == BRUME_SUCCESS, "a planner is made");
    brume_fog fog = brume_default_fog();
    brume_scene scene = brume_default_scene();
    scene.fog = &fog;
    expect(brume_set_planner_scene(planner, &scene, &error) == BRUME_SUCCESS, "fog is taken");
    for (const std::uint32_t bits : {0x7FC00000U, 0x7F800000U}) {
        std::memcpy(&fog.density, &bits, sizeof bits);
        expect_refusal(planner, scene, "fog.density must be a finite number");
    }
    brume_destroy_planner(planner);

    expect(compile("shader_type fog; void fog() { DENSITY = 1.0; }") == BRUME_SUCCESS,
           "a shader compiles");
    expect(compile("shader_type fog; void fog() { DENSITY = a; }") == BRUME_ERROR_SHADER,
           "a mistake is reported");
}
