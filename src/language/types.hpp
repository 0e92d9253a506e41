// The language's types, and what its names stand for.
#pragma once

#include <brume/common.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace brume::language {

struct Symbol;

struct Type {
    brume_uniform_type base = BRUME_UNIFORM_FLOAT;
    std::uint32_t rows = 1; // 0 for void and for structs.
    std::uint32_t columns = 1;
    std::uint32_t array_size = 0; // 0 when it is not an array.
    const Symbol* structure = nullptr;

    [[nodiscard]] bool is_void() const { return rows == 0 && structure == nullptr; }
    [[nodiscard]] bool is_array() const { return array_size != 0; }
    [[nodiscard]] bool is_sampler() const { return base >= BRUME_UNIFORM_SAMPLER_2D; }
    // A scalar, a vector or a matrix.
    [[nodiscard]] bool is_numeric() const { return rows != 0 && !is_array() && !is_sampler(); }
    [[nodiscard]] bool is_scalar() const { return is_numeric() && rows == 1; }
    [[nodiscard]] bool is_matrix() const { return is_numeric() && columns > 1; }
    [[nodiscard]] std::uint32_t components() const { return rows * columns; }
    [[nodiscard]] Type without_array() const { return {base, rows, columns, 0, structure}; }
    // What indexing it gives.
    [[nodiscard]] Type element() const;
    // How many numbers a value of it holds.
    [[nodiscard]] std::uint64_t words() const;
    // As a shader spells it: "vec3[4]".
    [[nodiscard]] std::string spelling() const;
    bool operator==(const Type&) const = default;
};

// The type that a keyword such as "vec3" or "void" names.
[[nodiscard]] std::optional<Type> built_in_type(std::string_view word);

// The components that a name such as "zyx" picks; empty if it is no swizzle.
[[nodiscard]] std::vector<std::uint32_t> swizzle_components(std::string_view name);

// A scalar, vector or matrix whose value is known. Doubles hold every 32-bit number exactly.
struct Constant {
    Type type;
    std::vector<double> numbers; // Column by column.
};

// In rising order, so that an expression's is the greatest of its parts'.
enum class Constness : std::uint8_t {
    folded,   // glslang works it out.
    deferred, // Constant, but through a function that glslang leaves to the driver.
    varying,
};

// A struct's member, or a function's parameter.
struct Member {
    std::string name;
    Type type;
    bool is_output = false;
};

struct Symbol {
    enum class Kind : std::uint8_t {
        variable,
        constant,
        uniform,
        input,
        output,
        function,
        structure
    };

    Kind kind = Kind::variable;
    std::string name;
    std::string glsl; // What stands for it in generated code; no author's name reaches GLSL.
    Type type;        // A function's is that of its result.
    Constness constness = Constness::varying;
    std::optional<Constant> value;
    std::vector<std::optional<Constant>> elements; // Of a constant array.
    std::vector<Member> members;
    std::uint64_t struct_words = 0;
    int struct_depth = 0;
};

} // namespace brume::language
