#include "scene/godot/uniforms.hpp"

#include "scene/base/value.hpp"
#include "scene/data/loading.hpp"
#include "scene/images/image.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace brume::scene::godot {
namespace {

// Integers wrap round.
double as_type(double number, brume_uniform_type type) {
    if (type == BRUME_UNIFORM_FLOAT) {
        return number;
    }
    if (type == BRUME_UNIFORM_BOOL) {
        return number != 0 ? 1 : 0;
    }
    const auto whole = static_cast<std::int64_t>(std::abs(number) < 0x1p62 ? number : 0);
    return type == BRUME_UNIFORM_UINT ? static_cast<double>(static_cast<std::uint32_t>(whole))
                                      : static_cast<double>(static_cast<std::int32_t>(whole));
}

bool fit_textures(Uniform& value, const brume_uniform_info& info) {
    value.textures.resize(
        std::min<std::size_t>(value.textures.size(), std::max(info.array_size, 1U)));
    return !value.textures.empty() &&
           std::ranges::all_of(value.textures, [&](const TexturePtr& texture) {
               return static_cast<int>(texture->kind) == info.type - BRUME_UNIFORM_SAMPLER_2D;
           });
}

// `given` numbers make one element. What is missing is 0, or from the identity for a matrix.
std::vector<double> fitted_numbers(const std::vector<double>& numbers, std::size_t given,
                                   const brume_uniform_info& info) {
    const std::size_t wanted = std::size_t{info.rows} * info.columns;
    // A flat list of numbers fills vectors in order.
    const std::size_t flat =
        info.array_size > 0 ? wanted : std::max<std::size_t>(numbers.size(), 1);
    const std::size_t stride = given == 1 ? flat : given;
    const std::size_t given_rows = stride == 16 ? 4 : stride == 9 ? 3 : info.rows;
    const std::size_t count =
        std::min<std::size_t>(numbers.size() / stride, std::max(info.array_size, 1U));
    std::vector<double> fitted;
    for (std::size_t element = 0; element < count; ++element) {
        for (std::size_t i = 0; i < wanted; ++i) {
            const std::size_t column = i / info.rows;
            const std::size_t row = i % info.rows;
            const std::size_t from = (column * given_rows) + row;
            const double missing = info.columns > 1 && row == column ? 1 : 0;
            fitted.push_back(from < stride && row < given_rows
                                 ? as_type(numbers[(element * stride) + from], info.type)
                                 : missing);
        }
    }
    return fitted;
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
    const bool is_one_number = value.numbers.size() == 1;
    const bool is_plain = info.array_size == 0 && info.columns == 1;
    bool fits = true;
    if (info.type >= BRUME_UNIFORM_SAMPLER_2D) {
        fits = fit_textures(value, info);
    } else if (is_plain && info.type == BRUME_UNIFORM_BOOL && info.rows > 1 && is_one_number) {
        const auto bits = static_cast<std::uint32_t>(as_type(value.numbers[0], BRUME_UNIFORM_UINT));
        value.numbers.clear();
        for (std::uint32_t bit = 0; bit < info.rows; ++bit) {
            value.numbers.push_back((bits >> bit) & 1U);
        }
    } else if (is_plain && (value.numbers.empty() || is_one_number != (info.rows == 1))) {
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
