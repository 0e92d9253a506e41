#include "scene/godot/uniforms.hpp"

#include "scene/base/value.hpp"
#include "scene/data/loading.hpp"
#include "scene/godot/mapping.hpp"
#include "scene/images/image.hpp"

#include <algorithm>
#include <utility>

namespace brume::scene::godot {
namespace {

bool fit_textures(Uniform& value, const brume_uniform_info& info) {
    value.textures.resize(
        std::min<std::size_t>(value.textures.size(), std::max(info.array_size, 1U)));
    return !value.textures.empty() &&
           std::ranges::all_of(value.textures, [&](const TexturePtr& texture) {
               return static_cast<int>(texture->kind) == info.type - BRUME_UNIFORM_SAMPLER_2D;
           });
}

} // namespace

void decode_colors(Uniform& value) {
    if (std::exchange(value.loose_is_srgb, false)) {
        for (std::size_t i = 0; i < value.numbers.size(); ++i) {
            if (i % 4 != 3) {
                value.numbers[i] = linear_from_srgb(to_float(value.numbers[i]));
            }
        }
    }
}

bool fit_to_uniform(Scene& scene, Uniform& value, const brume_uniform_info& info) {
    if (info.is_color != 0) {
        decode_colors(value);
    }
    value.loose_is_srgb = false;
    const std::size_t given = std::exchange(value.loose_element_size, 0);
    bool fits = true;
    if (info.type >= BRUME_UNIFORM_SAMPLER_2D) {
        fits = fit_textures(value, info);
    } else if (reads_as_zero(value.numbers.size(), info)) {
        add_note(scene, "a value of the wrong type reads as 0, as in Godot", value.name);
        value = {.name = value.name, .numbers = std::vector<double>(info.rows)};
    } else {
        value.numbers = fitted_numbers(value.numbers, given, info);
        fits = !value.numbers.empty();
    }
    if (!fits) {
        add_note(scene, "a value of the wrong type is left out", value.name);
    }
    return fits;
}

} // namespace brume::scene::godot
