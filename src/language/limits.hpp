// What one shader may ask for. Each is far above what real shaders use, and keeps the time and
// memory of this compiler, glslang and the driver in bounds. docs/fog-shaders.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace brume::language::limits {

inline constexpr std::size_t file_bytes = 1U << 20;
inline constexpr std::size_t total_bytes = 4U << 20; // With all includes.
inline constexpr std::size_t files = 256;
inline constexpr std::size_t include_depth = 25;
inline constexpr std::size_t token_bytes = 1024;
inline constexpr std::size_t tokens = 100'000;         // After preprocessing.
inline constexpr std::size_t macro_tokens = 1'000'000; // Handled while expanding macros.
inline constexpr int nesting = 200;                    // Of brackets, blocks, macros and structs.
inline constexpr int operator_depth = 1000;            // a + b + c is 3 deep.
inline constexpr std::size_t functions = 1024;
inline constexpr std::size_t overloads = 64;
inline constexpr std::size_t parameters = 255;          // SPIR-V's own limit.
inline constexpr std::uint64_t variable_words = 16'384; // Numbers in one variable.
inline constexpr std::uint64_t total_words = 262'144;   // Numbers in all variables.
inline constexpr std::int64_t inlined_size = 250'000;   // Operations, with every call written out.
inline constexpr std::size_t glsl_bytes = 8U << 20;

// A loop with constant bounds runs unguarded up to this many iterations, inner loops included.
inline constexpr std::int64_t counted_iterations = 16'384;
inline constexpr std::int64_t total_counted_iterations = 131'072;
// All other loops share this many for each call of fog().
inline constexpr std::int64_t loop_budget = counted_iterations;
// An iteration counts as this many in a loop with no counter, which may well never end. That keeps
// it from spoiling other fog on lavapipe, which ends every loop of an invocation after 65,535
// iterations in all: an invocation calls fog() up to 24 times.
inline constexpr std::int64_t open_loop_weight = 8;

} // namespace brume::language::limits
