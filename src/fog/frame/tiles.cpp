// Lists of what each part of the picture may meet.
#include "common/divide_up.hpp"
#include "fog/frame/frame_data.hpp"

#include <algorithm>

namespace brume::fog {

TileLists list_for_tiles(glm::uvec2 tiles, glm::vec2 tile_pixels, glm::vec2 overhang_pixels,
                         FrameData& data) {
    // Finer bins would cost the CPU more than they save the GPU, which tests them again.
    constexpr std::uint32_t max_bins_across = 20;
    glsl::MediumRule rule{};
    for (int axis = 0; axis < 2; ++axis) {
        while (tiles[axis] > max_bins_across << rule.bin_shift[axis]) {
            ++rule.bin_shift[axis];
        }
    }
    const glm::uvec2 bin_tiles = glm::uvec2(1) << rule.bin_shift;
    const BinLayout layout{divide_up(tiles, bin_tiles), tile_pixels * glm::vec2(bin_tiles),
                           overhang_pixels};
    const BinTable lamps = append_bins(data.placed_lamps, layout, data.words);
    const BinTable volumes = append_bins(data.placed_volumes, layout, data.words);
    rule.bins_per_row = layout.counts.x;
    rule.lamp_bins = lamps.first_word;
    rule.volume_bins = volumes.first_word;

    // Each list gets the words that it needs, or if both need many, half of a row.
    const std::uint32_t row_words = MASK_WORDS / MASK_ROWS(data.frame.slice_count);
    const glm::uvec2 needed = divide_up(glm::uvec2(lamps.longest_list, volumes.longest_list), 32U);
    rule.lamp_mask_words = std::min(needed.x, row_words - std::min(needed.y, row_words / 2));
    rule.volume_mask_words = std::min(needed.y, row_words - rule.lamp_mask_words);
    return {rule, tiles, lamps.longest_list, volumes.longest_list};
}

CoreSquares list_cores(FrameData& data) {
    if (data.placed_cores.empty()) {
        return {};
    }
    std::vector<std::uint32_t>& words = data.words;
    const glm::uvec2 squares = divide_up(data.size(), glm::uvec2(BRUME_CORE_BIN_PIXELS));
    const std::uint32_t table =
        append_bins(data.placed_cores, {squares, glm::vec2(BRUME_CORE_BIN_PIXELS)}, words)
            .first_word;
    data.frame.core_bins = table;
    data.frame.core_bins_per_row = squares.x;
    CoreSquares cores{.slots = static_cast<std::uint32_t>(words.size())};
    words.resize(words.size() + std::size_t{squares.x} * squares.y, BRUME_NONE);
    cores.list.squares = static_cast<std::uint32_t>(words.size());
    for (std::uint32_t y = 0, square = 0; y < squares.y; ++y) {
        for (std::uint32_t x = 0; x < squares.x; ++x, ++square) {
            if (words[table + square] < words[table + square + 1]) {
                words[cores.slots + square] = cores.list.square_count++;
                words.push_back(y << 16 | x);
            }
        }
    }
    return cores;
}

} // namespace brume::fog
