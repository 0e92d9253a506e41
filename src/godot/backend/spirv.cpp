#include "godot/backend/spirv.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace brume::godot {
namespace {

using Words = std::span<const std::uint32_t>;

constexpr std::size_t header_words = 5;
constexpr std::size_t id_count_word = 3;
enum Opcode : std::uint8_t { type_int = 21, spec_constant = 50, decorate = 71 };
enum Decoration : std::uint8_t { spec_id = 1, non_writable = 24, binding_number = 33 };

Opcode opcode_of(Words instruction) {
    return static_cast<Opcode>(std::min(instruction[0] & 0xFFFFU, 0xFFU));
}

bool decorates_with(Words instruction, Decoration decoration) {
    return opcode_of(instruction) == decorate && instruction[2] == decoration;
}

std::vector<Words> instructions_of(Words module) {
    std::vector<Words> instructions;
    for (std::size_t at = header_words; at < module.size(); at += instructions.back().size()) {
        instructions.push_back(module.subspan(at, module[at] >> 16));
    }
    return instructions;
}

} // namespace

std::vector<std::uint32_t> with_writable_images(const brume_kernel& kernel) {
    const Words module(kernel.spirv, kernel.spirv_word_count);
    const std::vector<Words> instructions = instructions_of(module);
    std::set<std::uint32_t> images;
    for (const Words instruction : instructions) {
        const auto is_its_image = [&](const brume_slot& slot) {
            return slot.binding == instruction[3] && slot.kind == BRUME_SLOT_STORAGE_IMAGE;
        };
        if (decorates_with(instruction, binding_number) &&
            std::ranges::any_of(std::span(kernel.slots, kernel.slot_count), is_its_image)) {
            images.insert(instruction[1]);
        }
    }
    std::vector<std::uint32_t> result(module.begin(), module.begin() + header_words);
    for (const Words instruction : instructions) {
        if (!decorates_with(instruction, non_writable) || !images.contains(instruction[1])) {
            result.insert(result.end(), instruction.begin(), instruction.end());
        }
    }
    return result;
}

std::vector<std::uint32_t> with_idle_constant(Words spirv) {
    std::vector<std::uint32_t> result(spirv.begin(), spirv.begin() + header_words);
    const std::uint32_t constant = result[id_count_word]++;
    bool is_decorated = false;
    bool is_declared = false;
    for (const Words instruction : instructions_of(spirv)) {
        result.insert(result.end(), instruction.begin(), instruction.end());
        if (opcode_of(instruction) == decorate && !std::exchange(is_decorated, true)) {
            result.insert(result.end(), {4 << 16 | decorate, constant, spec_id, 0});
        } else if (opcode_of(instruction) == type_int && !std::exchange(is_declared, true)) {
            result.insert(result.end(), {4 << 16 | spec_constant, instruction[1], constant, 0});
        }
    }
    return result;
}

} // namespace brume::godot
