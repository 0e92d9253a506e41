// Takes out of a module what its entry point does not reach.
#include "fog/spirv/specialise.hpp"

#include <algorithm>

namespace brume::fog::spirv {
namespace {

class Reach {
public:
    explicit Reach(const Module& module) : module_(module), is_used_(module.id_count()) {}

    [[nodiscard]] bool has(std::uint32_t id) const { return is_used_[id]; }

    void add(std::uint32_t id) {
        if (id >= is_used_.size() || is_used_[id]) {
            return;
        }
        is_used_[id] = true;
        if (!module_.declares(id)) {
            return;
        }
        if (module_.declaration(id).op() != Op::function) {
            add_operands(module_.declaration(id));
            return;
        }
        for (const Instruction instruction : module_.function(id)) {
            if (instruction.op() != Op::variable) { // Only a use keeps one.
                add_operands(instruction);
            }
        }
    }

    void add_operands(Instruction instruction) {
        for (std::uint32_t i = 1; i < instruction.size(); ++i) {
            if (instruction.is_id(i)) {
                add(instruction[i]);
            }
        }
    }

private:
    const Module& module_;
    std::vector<bool> is_used_;
};

void strip_interface(Instruction entry_point, const Reach& reach) {
    std::uint32_t size = 3;
    while (entry_point[size++] >> 24 != 0) { // Its name ends in a word whose last byte is 0.
    }
    for (std::uint32_t i = size; i < entry_point.size(); ++i) {
        if (reach.has(entry_point[i])) {
            entry_point[size++] = entry_point[i];
        }
    }
    entry_point.become(Op::entry_point, size);
}

// A device would have to have these even if no instruction used them.
void strip_capabilities(const Module& module) {
    constexpr std::uint32_t extended_formats = 49;
    constexpr std::uint32_t subgroups = 61; // And those of each kind of operation, up to quads.
    constexpr std::uint32_t subgroup_quads = 68;
    constexpr std::uint32_t multiview = 4439;
    constexpr std::uint32_t last_core_format = 5;
    constexpr std::uint32_t built_in = 11;
    const auto any = [&](const auto& test) { return std::ranges::any_of(module.all(), test); };
    const bool needs_formats = any(
        [](Instruction type) { return type.op() == Op::type_image && type[8] > last_core_format; });
    const bool needs_subgroups = any([](Instruction instruction) {
        constexpr std::uint32_t first_of_subgroups = 36;
        return (instruction.op() >= Op::first_subgroup_op &&
                instruction.op() <= Op::last_subgroup_op) ||
               (instruction.op() == Op::decorate && instruction[2] == built_in &&
                instruction[3] >= first_of_subgroups);
    });
    const bool needs_multiview = any([](Instruction decoration) {
        constexpr std::uint32_t view_index = 4440;
        return decoration.op() == Op::decorate && decoration[2] == built_in &&
               decoration[3] == view_index;
    });
    for (const Instruction capability : module.globals()) {
        if (capability.op() == Op::capability &&
            ((capability[1] == extended_formats && !needs_formats) ||
             (capability[1] == multiview && !needs_multiview) ||
             (capability[1] >= subgroups && capability[1] <= subgroup_quads && !needs_subgroups))) {
            capability.remove();
        }
    }
}

} // namespace

void strip_unused(Module& module) {
    Reach reach(module);
    for (const Instruction instruction : module.globals()) {
        if (instruction.op() == Op::entry_point) {
            reach.add(instruction[2]);
        } else if (instruction.op() > Op::function) {
            // Declarations of extensions that this does not know stay, with all that they name.
            if (instruction.op() != Op::variable && instruction.op() != Op::decorate &&
                instruction.op() != Op::member_decorate) {
                reach.add_operands(instruction);
            }
        }
    }
    for (const Instruction instruction : module.all()) {
        const Op op = instruction.op();
        const bool annotates = op == Op::name || op == Op::member_name || op == Op::decorate ||
                               op == Op::member_decorate;
        const std::uint32_t id = annotates ? instruction[1] : instruction.declared_id();
        if (op == Op::entry_point) {
            strip_interface(instruction, reach);
        } else if (op == Op::function && !reach.has(id)) {
            std::ranges::for_each(module.function(id), &Instruction::remove);
        } else if (id != 0 && !reach.has(id)) {
            instruction.remove();
        }
    }
    strip_capabilities(module);
}

} // namespace brume::fog::spirv
