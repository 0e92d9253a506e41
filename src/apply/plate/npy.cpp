// NumPy's .npy: a magic string, a version, a Python dict that describes the array, and its bytes.
#include "apply/plate/formats.hpp"
#include "scene/base/bytes.hpp"
#include "scene/base/value.hpp"

#include <fmt/core.h>
#include <glm/packing.hpp>

#include <algorithm>
#include <charconv>

namespace brume::apply {
namespace {

using scene::take;

enum class Half : std::uint16_t {};

// What follows `key` in the dict, between the next of `openers` and the next of `closers`.
std::string_view entry(std::string_view dict, std::string_view key, std::string_view openers,
                       std::string_view closers) {
    const std::size_t open = dict.find_first_of(openers, dict.find(':', dict.find(key)));
    const std::size_t close = open < dict.size() ? dict.find_first_of(closers, open + 1) : open;
    if (close == std::string_view::npos) {
        throw std::runtime_error("its .npy header is damaged");
    }
    return dict.substr(open + 1, close - open - 1);
}

// Height and width, without the sides of 1 that a batch or a channel axis leaves.
std::array<std::size_t, 2> plane_of(std::string_view shape) {
    std::vector<std::size_t> sides;
    const char* end = shape.data() + shape.size();
    for (const char* at = shape.data(); at < end; ++at) {
        std::size_t side = 0;
        if (*at >= '0' && *at <= '9') {
            at = std::from_chars(at, end, side).ptr - 1;
            sides.push_back(side);
        }
    }
    while (sides.size() > 2 && sides.back() == 1) {
        sides.pop_back();
    }
    if (sides.size() < 2 ||
        std::any_of(sides.begin(), sides.end() - 2, [](std::size_t side) { return side != 1; })) {
        throw std::runtime_error(fmt::format(
            "the array's shape is {}; depth must be (height, width)", scene::in_quotes(shape)));
    }
    return {sides[sides.size() - 2], sides.back()};
}

struct Layout {
    std::size_t height;
    std::size_t width;
    bool is_by_columns;
    bool is_big_endian;
};

template <typename Number>
RawDepth decode_as(std::string_view data, const Layout& layout) {
    const auto [height, width, is_by_columns, is_big_endian] = layout;
    data = take(data, width * height * sizeof(Number));
    RawDepth raw{cv::Mat1f(static_cast<int>(height), static_cast<int>(width)),
                 std::is_integral_v<Number> ? 8 * sizeof(Number) : 0};
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const std::size_t index = is_by_columns ? x * height + y : y * width + x;
            auto bytes =
                scene::load<std::array<char, sizeof(Number)>>(data, index * sizeof(Number));
            if (is_big_endian) {
                std::ranges::reverse(bytes);
            }
            float& value = raw.values[0][y * width + x];
            if constexpr (std::is_same_v<Number, Half>) {
                value = glm::unpackHalf2x16(std::bit_cast<std::uint16_t>(bytes)).x;
            } else {
                value = static_cast<float>(std::bit_cast<Number>(bytes));
            }
        }
    }
    return raw;
}

} // namespace

RawDepth decode_npy(std::string_view bytes) {
    constexpr std::size_t max_header_bytes = 65535;
    const bool is_version_1 = take(bytes, 8)[6] == 1;
    const std::size_t header_bytes = is_version_1 ? scene::load<std::uint16_t>(take(bytes, 2), 0)
                                                  : scene::load<std::uint32_t>(take(bytes, 4), 0);
    const std::string_view dict = take(bytes, header_bytes).substr(0, max_header_bytes);
    const std::string_view type = entry(dict, "descr", "'\"", "'\"");
    const auto [height, width] = plane_of(entry(dict, "shape", "(", ")"));
    scene::checked_image_bytes(width, height, 1, scene::SampleType::float32);
    const Layout layout{height, width,
                        entry(dict, "fortran_order", ":", ",}").find("True") !=
                            std::string_view::npos,
                        type.starts_with('>')};

    using Decode = RawDepth (*)(std::string_view, const Layout&);
    constexpr std::array<std::pair<std::string_view, Decode>, 9> decoders{{
        {"f2", decode_as<Half>},
        {"f4", decode_as<float>},
        {"f8", decode_as<double>},
        {"u1", decode_as<std::uint8_t>},
        {"u2", decode_as<std::uint16_t>},
        {"u4", decode_as<std::uint32_t>},
        {"i2", decode_as<std::int16_t>},
        {"i4", decode_as<std::int32_t>},
        {"i8", decode_as<std::int64_t>},
    }};
    for (const auto& [code, decode] : decoders) {
        if (type.size() == 3 && type.ends_with(code)) {
            return decode(bytes, layout);
        }
    }
    throw std::runtime_error(
        fmt::format("the array's type is {}; save depth as float32", scene::in_quotes(type)));
}

} // namespace brume::apply
