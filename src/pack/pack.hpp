// A pack: brume's kernels with a set of fog shaders linked in. The compiler writes it and libbrume
// reads it.
#pragma once

#include <brume/common.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace brume::pack {

enum class Kernel : std::uint8_t { grid, march, reference, inspect, self_shadow };

// By Kernel. Each is compiled from src/fog/shaders/NAME.comp.
inline constexpr std::array kernel_names = {"grid", "march", "reference", "inspect", "self_shadow"};

inline constexpr std::uint32_t max_shaders = 256;
// The most 32-bit words that one shader's uniforms may take.
inline constexpr std::uint32_t max_shader_words = 16384;

struct UniformType {
    brume_uniform_type base = BRUME_UNIFORM_FLOAT;
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    std::uint32_t array_size = 0; // 0 when it is not an array.
    bool is_color = false;        // source_color.

    [[nodiscard]] bool is_sampler() const { return base >= BRUME_UNIFORM_SAMPLER_2D; }
    [[nodiscard]] std::uint32_t element_count() const { return array_size == 0 ? 1 : array_size; }
    [[nodiscard]] std::uint32_t element_words() const { return rows * columns; }
    [[nodiscard]] std::uint32_t words() const { return element_count() * element_words(); }
    bool operator==(const UniformType&) const = default;
};

struct Range {
    double min = 0;
    double max = 0;
    double step = 0;
};

struct EnumOption {
    std::string label;
    std::int32_t value = 0;
};

struct Uniform {
    std::string name;
    std::string group;
    UniformType type;
    bool is_global = false;
    std::vector<double> default_values; // Of one element; empty for a sampler.
    std::optional<Range> range;
    std::vector<EnumOption> options;
};

// Where a uniform lies in a block: one word for each number or texture, with no padding.
struct Field {
    std::string name;
    UniformType type;
    std::uint32_t word_offset = 0;
};

// A sampler's word holds a slot of its type's texture table, or this.
inline constexpr std::uint32_t unbound_texture = 0xFFFFFFFF;

struct Block {
    std::vector<Field> fields; // Sorted by name.
    std::vector<std::uint32_t> default_words;
};

struct Shader {
    std::string name;
    std::vector<Uniform> uniforms; // As declared, the global ones too.
    Block block;                   // Those that are not global. Each volume has a copy.
};

struct Pack {
    std::array<std::vector<std::uint32_t>, kernel_names.size()> kernels; // SPIR-V, by Kernel.
    bool has_host_visibility = false;
    std::vector<Shader> shaders;
    // Every shader's global uniforms. A name has several fields if shaders declare it differently.
    Block globals;
};

// The message says what is wrong, and to recompile.
class BadPack : public std::runtime_error {
public:
    explicit BadPack(const std::string& problem);
};

[[nodiscard]] std::vector<std::byte> serialise(const Pack& pack);

// Throws BadPack. The SPIR-V is guarded against damage by the checksum, but is not validated.
[[nodiscard]] Pack parse(std::span<const std::byte> bytes);

// What a pack's last eight bytes hold, of all that comes before them.
[[nodiscard]] std::uint64_t checksum(std::span<const std::byte> bytes);

} // namespace brume::pack
