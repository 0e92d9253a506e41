// A SPIR-V module, open for the few edits that specialising it takes. Instructions can shrink or
// go, but never grow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace brume::fog::spirv {

// Those that brume looks at, as the SPIR-V specification numbers them.
// clang-format off
enum class Op : std::uint16_t {
    nop = 0, source = 3, source_extension = 4, name = 5, member_name = 6, extension = 10,
    ext_inst_import = 11, ext_inst = 12, memory_model = 14, entry_point = 15, execution_mode = 16,
    capability = 17, type_void = 19, type_bool = 20, type_int = 21, type_float = 22,
    type_vector = 23, type_matrix = 24, type_image = 25, type_array = 28, type_struct = 30,
    type_pointer = 32, type_function = 33, constant_true = 41, constant_false = 42, constant = 43,
    constant_composite = 44, constant_null = 46, spec_constant_true = 48, spec_constant_false = 49,
    spec_constant = 50, spec_constant_composite = 51, spec_constant_op = 52, function = 54,
    function_end = 56, function_call = 57, variable = 59, load = 61, store = 62, access_chain = 65,
    decorate = 71, member_decorate = 72, vector_shuffle = 79, composite_extract = 81,
    composite_insert = 82, image_sample_implicit_lod = 87, image_sample_explicit_lod = 88,
    image_sample_dref_implicit_lod = 89, image_sample_dref_explicit_lod = 90, image_fetch = 95,
    image_gather = 96, image_dref_gather = 97, image_read = 98, image_write = 99, bitcast = 124,
    i_add = 128, i_sub = 130, i_mul = 132, u_div = 134, s_div = 135, logical_or = 166,
    logical_and = 167, logical_not = 168, select = 169, i_equal = 170, i_not_equal = 171,
    u_greater_than = 172, s_greater_than = 173, u_less_than = 176, s_less_than = 177,
    atomic_store = 228, atomic_exchange = 229, atomic_xor = 242, phi = 245, loop_merge = 246,
    selection_merge = 247, label = 248, branch = 249, branch_conditional = 250, branch_switch = 251,
    return_value = 254, unreachable = 255, first_subgroup_op = 333, last_subgroup_op = 366,
};

enum class Storage : std::uint8_t { uniform = 2, workgroup = 4, push_constant = 9, storage_buffer = 12 };
enum class Decoration : std::uint8_t { spec_id = 1, non_writable = 24, binding = 33, descriptor_set = 34 };
// clang-format on

// Its first word holds the opcode and the length.
class Instruction {
public:
    explicit Instruction(std::uint32_t* words) : words_(words) {}

    [[nodiscard]] Op op() const { return static_cast<Op>(words_[0] & 0xFFFF); }
    [[nodiscard]] std::uint32_t size() const { return words_[0] >> 16; }
    [[nodiscard]] std::span<std::uint32_t> words() const { return {words_, size()}; }
    std::uint32_t& operator[](std::size_t index) const { return words_[index]; }
    template <typename Enum>
    [[nodiscard]] bool has(std::size_t index, Enum value) const {
        return words_[index] == static_cast<std::uint32_t>(value);
    }

    // Keeps the first `word_count` words.
    void become(Op other, std::uint32_t word_count) const {
        words_[0] = word_count << 16 | static_cast<std::uint32_t>(other);
    }
    void remove() const { become(Op::nop, 1); }

    // The id of a type, constant, variable, function or label that it declares; otherwise 0.
    [[nodiscard]] std::uint32_t declared_id() const;
    // False for a literal. An unknown instruction is taken to hold only ids, which can only keep
    // something that could have gone.
    [[nodiscard]] bool is_id(std::uint32_t index) const;

private:
    std::uint32_t* words_;
};

class Module {
public:
    // `code` is glslang's, and so is not checked beyond its instructions' lengths.
    explicit Module(std::span<const std::uint32_t> code);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    [[nodiscard]] std::uint32_t id_count() const { return words_[3]; }
    [[nodiscard]] std::span<const Instruction> all() const { return instructions_; }
    [[nodiscard]] std::span<const Instruction> globals() const {
        return all().first(first_function_);
    }
    [[nodiscard]] std::span<const Instruction> functions() const {
        return all().subspan(first_function_);
    }
    [[nodiscard]] bool declares(std::uint32_t id) const {
        return id < id_count() && places_[id] != 0;
    }
    // From the id's declaration to the end of the module.
    [[nodiscard]] std::span<const Instruction> from(std::uint32_t id) const {
        return all().subspan(places_[id]);
    }
    [[nodiscard]] Instruction declaration(std::uint32_t id) const { return from(id).front(); }
    // A function, or a block, without the next one's start.
    [[nodiscard]] std::span<const Instruction> function(std::uint32_t id) const;
    [[nodiscard]] std::span<const Instruction> block(std::uint32_t label) const;

    void decorate(std::uint32_t id, Decoration decoration,
                  std::initializer_list<std::uint32_t> values = {});
    [[nodiscard]] std::vector<std::uint32_t> serialise() const;

private:
    std::vector<std::uint32_t> words_;
    std::vector<Instruction> instructions_;
    std::vector<std::uint32_t> places_; // By id, among the instructions.
    std::vector<std::uint32_t> new_decorations_;
    std::size_t first_function_ = 0;
};

} // namespace brume::fog::spirv
