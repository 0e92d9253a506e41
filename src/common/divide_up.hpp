#pragma once

namespace brume {

// For unsigned numbers, and for vectors of them.
template <typename Count, typename Divisor>
constexpr Count divide_up(Count count, Divisor divisor) {
    return (count + divisor - 1U) / divisor;
}

} // namespace brume
