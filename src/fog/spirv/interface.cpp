// What a module binds, and what it asks of a device.
#include "common/divide_up.hpp"
#include "fog/spirv/specialise.hpp"

#include <algorithm>

namespace brume::fog::spirv {
namespace {

struct Footprint {
    std::uint32_t bytes = 4;
    std::uint32_t alignment = 4;

    [[nodiscard]] std::uint32_t stride() const { return divide_up(bytes, alignment) * alignment; }
};

// By the rules of std430, which Vulkan and WebGPU both count shared memory with.
Footprint footprint_of(const Module& module, std::uint32_t type_id) {
    const Instruction type = module.declaration(type_id);
    if (type.op() == Op::type_vector) {
        return {4 * type[3], type[3] == 2 ? 8U : 16U};
    }
    if (type.op() == Op::type_matrix || type.op() == Op::type_array) {
        const Footprint element = footprint_of(module, type[2]);
        const std::uint32_t count =
            type.op() == Op::type_array ? module.declaration(type[3])[3] : type[3];
        return {count * element.stride(), element.alignment};
    }
    Footprint whole;
    if (type.op() == Op::type_struct) {
        whole.bytes = 0;
        for (const std::uint32_t member_id : type.words().subspan(2)) {
            const Footprint member = footprint_of(module, member_id);
            whole.bytes = Footprint{whole.bytes, member.alignment}.stride() + member.bytes;
            whole.alignment = std::max(whole.alignment, member.alignment);
        }
        whole.bytes = whole.stride();
    }
    return whole;
}

// Calls visit(variable, binding) for each variable of set 0, and returns whether there are others.
template <typename Visit>
bool for_each_binding(const Module& module, const Visit& visit) {
    std::vector<bool> is_own(module.id_count());
    bool has_others = false;
    for (const Instruction decoration : module.globals()) {
        if (decoration.op() == Op::decorate && decoration.has(2, Decoration::descriptor_set)) {
            is_own[decoration[1]] = decoration[3] == 0;
            has_others = has_others || decoration[3] != 0;
        }
    }
    for (const Instruction decoration : module.globals()) {
        if (decoration.op() == Op::decorate && decoration.has(2, Decoration::binding) &&
            is_own[decoration[1]] && decoration[3] < max_bindings) {
            visit(module.declaration(decoration[1]), decoration[3]);
        }
    }
    return has_others;
}

// By id. glslang reaches into a buffer with one access chain, and never passes that on.
std::vector<bool> written_variables(const Module& module) {
    std::vector<std::uint32_t> bases(module.id_count());
    std::vector<bool> is_written(module.id_count());
    for (const Instruction instruction : module.functions()) {
        const Op op = instruction.op();
        if (op == Op::access_chain) {
            bases[instruction[2]] = instruction[3];
        } else if (op == Op::store || op == Op::atomic_store) {
            is_written[bases[instruction[1]]] = true;
        } else if (op >= Op::atomic_exchange && op <= Op::atomic_xor) {
            is_written[bases[instruction[3]]] = true;
        }
    }
    return is_written;
}

} // namespace

Demands demands_of(const Module& module) {
    constexpr std::uint32_t local_size_mode = 17;
    constexpr std::uint32_t shared_alignment = 16; // WebGPU rounds each variable up to it.
    Demands demands;
    const std::vector<bool> is_written = written_variables(module);
    demands.uses_other_sets =
        for_each_binding(module, [&](Instruction variable, std::uint32_t binding) {
            demands.bindings[binding] = true;
            demands.written_buffers[binding] = is_written[variable[2]];
        });
    for (const Instruction instruction : module.globals()) {
        if (instruction.op() == Op::execution_mode && instruction[2] == local_size_mode) {
            demands.group_threads = instruction[3] * instruction[4] * instruction[5];
        } else if (instruction.op() == Op::variable && instruction.has(3, Storage::workgroup)) {
            const Footprint own = footprint_of(module, module.declaration(instruction[1])[3]);
            demands.shared_bytes += Footprint{own.bytes, shared_alignment}.stride();
        } else if (instruction.op() == Op::variable && instruction.has(3, Storage::push_constant)) {
            demands.has_constants = true;
        }
    }
    return demands;
}

void mark_read_only_buffers(Module& module, const Demands& demands) {
    for_each_binding(module, [&](Instruction variable, std::uint32_t binding) {
        if (variable.has(3, Storage::storage_buffer) && !demands.written_buffers[binding]) {
            module.decorate(variable[2], Decoration::non_writable);
        }
    });
}

void bind_constants(Module& module, std::uint32_t binding) {
    constexpr auto uniform = static_cast<std::uint32_t>(Storage::uniform);
    for (const Instruction instruction : module.globals()) {
        if (instruction.op() == Op::type_pointer && instruction.has(2, Storage::push_constant)) {
            instruction[2] = uniform;
        } else if (instruction.op() == Op::variable && instruction.has(3, Storage::push_constant)) {
            instruction[3] = uniform;
            module.decorate(instruction[2], Decoration::descriptor_set, {0});
            module.decorate(instruction[2], Decoration::binding, {binding});
        }
    }
}

} // namespace brume::fog::spirv
