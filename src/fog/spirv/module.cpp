#include "fog/spirv/module.hpp"

#include "common/refusal.hpp"

#include <algorithm>

namespace brume::fog::spirv {
namespace {

constexpr std::size_t header_words = 5;

} // namespace

std::uint32_t Instruction::declared_id() const {
    if ((op() >= Op::type_void && op() <= Op::type_function) || op() == Op::label) {
        return words_[1];
    }
    return (op() >= Op::constant_true && op() <= Op::function) || op() == Op::variable ? words_[2]
                                                                                       : 0;
}

bool Instruction::is_id(std::uint32_t index) const {
    switch (op()) {
    case Op::type_int:
    case Op::type_float:
    case Op::selection_merge:
        return index <= 1;
    case Op::type_vector:
    case Op::type_matrix:
    case Op::type_image:
    case Op::constant:
    case Op::spec_constant:
    case Op::store:
    case Op::loop_merge:
        return index <= 2;
    case Op::load:
    case Op::composite_extract:
    case Op::branch_conditional:
        return index <= 3;
    case Op::composite_insert:
    case Op::vector_shuffle:
        return index <= 4;
    case Op::type_pointer:
        return index != 2;
    case Op::spec_constant_op:
    case Op::function:
    case Op::variable:
        return index != 3;
    case Op::ext_inst:
    case Op::image_write:
        return index != 4;
    case Op::image_sample_implicit_lod:
    case Op::image_sample_explicit_lod:
    case Op::image_fetch:
    case Op::image_read:
        return index != 5;
    case Op::image_sample_dref_implicit_lod:
    case Op::image_sample_dref_explicit_lod:
    case Op::image_gather:
    case Op::image_dref_gather:
        return index != 6;
    case Op::branch_switch:
        return index == 1 || index % 2 == 0;
    default:
        return true;
    }
}

Module::Module(std::span<const std::uint32_t> code) : words_(code.begin(), code.end()) {
    const auto require = [](bool holds) {
        if (!holds) {
            refuse(BRUME_ERROR_BAD_PACK, "holds a damaged kernel: recompile the pack");
        }
    };
    require(words_.size() > header_words && id_count() <= words_.size() * 4);
    places_.resize(id_count());
    instructions_.reserve(words_.size() / 3);
    for (std::size_t at = header_words; at < words_.size(); at += instructions_.back().size()) {
        const Instruction instruction(&words_[at]);
        require(instruction.size() > 0 && instruction.size() <= words_.size() - at);
        if (const std::uint32_t id = instruction.declared_id()) {
            require(id < id_count());
            places_[id] = static_cast<std::uint32_t>(instructions_.size());
        }
        if (instruction.op() == Op::function && first_function_ == 0) {
            first_function_ = instructions_.size();
        }
        instructions_.push_back(instruction);
    }
    require(first_function_ != 0);
}

std::span<const Instruction> Module::function(std::uint32_t id) const {
    const auto rest = from(id);
    return {rest.begin(), std::ranges::find(rest, Op::function_end, &Instruction::op) + 1};
}

std::span<const Instruction> Module::block(std::uint32_t label) const {
    const auto rest = from(label);
    return {rest.begin(), std::find_if(rest.begin() + 1, rest.end(), [](Instruction next) {
                return next.op() == Op::label || next.op() == Op::function_end;
            })};
}

void Module::decorate(std::uint32_t id, Decoration decoration,
                      std::initializer_list<std::uint32_t> values) {
    const auto size = static_cast<std::uint32_t>(3 + values.size());
    new_decorations_.insert(new_decorations_.end(),
                            {size << 16 | static_cast<std::uint32_t>(Op::decorate), id,
                             static_cast<std::uint32_t>(decoration)});
    new_decorations_.insert(new_decorations_.end(), values);
}

std::vector<std::uint32_t> Module::serialise() const {
    std::size_t size = header_words + new_decorations_.size();
    for (const Instruction instruction : instructions_) {
        size += instruction.op() != Op::nop ? instruction.size() : 0;
    }
    std::vector<std::uint32_t> code(size);
    auto next = std::copy_n(words_.begin(), header_words, code.begin());
    bool is_decorated = false;
    for (const Instruction instruction : instructions_) {
        // Decorations come just before the first type.
        if (!is_decorated && instruction.declared_id() != 0) {
            next = std::ranges::copy(new_decorations_, next).out;
            is_decorated = true;
        }
        if (instruction.op() != Op::nop) {
            next = std::ranges::copy(instruction.words(), next).out;
        }
    }
    return code;
}

} // namespace brume::fog::spirv
