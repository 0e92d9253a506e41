// Binary data inside text and model files.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace brume::scene {

static_assert(std::endian::native == std::endian::little, "glTF and Godot data is little-endian");

// The caller has checked the bounds.
template <typename Number>
Number load(std::string_view bytes, std::size_t offset) {
    Number number{};
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

// Takes bytes off the front, if there are that many.
inline std::string_view take(std::string_view& rest, std::size_t count) {
    if (count > rest.size()) {
        throw std::runtime_error("the file is cut short");
    }
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

// Nothing if the text is not base64.
inline std::optional<std::string> decode_base64(std::string_view text) {
    static constexpr auto digits = [] {
        constexpr std::string_view alphabet =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<std::uint8_t, 256> table{};
        table.fill(UINT8_MAX);
        for (std::size_t i = 0; i < alphabet.size(); ++i) {
            table[static_cast<std::uint8_t>(alphabet[i])] = static_cast<std::uint8_t>(i);
        }
        return table;
    }();
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3);
    std::uint32_t bits = 0;
    unsigned bit_count = 0;
    for (const char letter : text.substr(0, text.find_last_not_of('=') + 1)) {
        const std::uint8_t digit = digits[static_cast<std::uint8_t>(letter)];
        if (digit == UINT8_MAX) {
            return std::nullopt;
        }
        bits = (bits << 6U) | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes += static_cast<char>(bits >> bit_count);
        }
    }
    return bytes;
}

} // namespace brume::scene
