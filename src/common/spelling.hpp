// How far a mistyped name is from a known one.
#pragma once

#include <algorithm>
#include <numeric>
#include <string_view>
#include <vector>

namespace brume {

// Insertions, deletions, substitutions and swaps of neighbours. Letters of either case are alike.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto alike = [](char one, char other) { return (one | 0x20) == (other | 0x20); };
    std::vector<std::size_t> before(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(before, above);
        std::swap(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t substitution = above[j - 1] + (alike(a[i - 1], b[j - 1]) ? 0 : 1);
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, substitution});
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                row[j] = std::min(row[j], before[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace brume
