#include "fog/kernels/kernel.hpp"

#include "fog/spirv/specialise.hpp"

#include <algorithm>

namespace brume::fog {
namespace {

static_assert(binding_count <= spirv::max_bindings);

void require_room(const brume_caps& caps, const brume_kernel& kernel,
                  const spirv::Demands& demands) {
    const auto count = [&](brume_slot_kind first, brume_slot_kind last) {
        return std::ranges::count_if(
            std::span(kernel.slots, kernel.slot_count),
            [&](const brume_slot& slot) { return slot.kind >= first && slot.kind <= last; });
    };
    const std::string what =
        std::string("with these features and image slots the ") + kernel.name + " kernel";
    require_cap("max_group_threads", caps.max_group_threads, demands.group_threads, what);
    require_cap("max_shared_bytes", caps.max_shared_bytes, demands.shared_bytes, what);
    require_cap("max_storage_buffers", caps.max_storage_buffers,
                count(BRUME_SLOT_STORAGE_BUFFER, BRUME_SLOT_STORAGE_BUFFER), what);
    require_cap("max_samplers", caps.max_samplers,
                count(BRUME_SLOT_SAMPLER, BRUME_SLOT_COMPARE_SAMPLER), what);
    require_cap("max_sampled_images", caps.max_sampled_images,
                count(BRUME_SLOT_DEPTH_IMAGE, BRUME_SLOT_MULTISAMPLED_IMAGE), what);
    require_cap("max_storage_images", caps.max_storage_images,
                count(BRUME_SLOT_STORAGE_IMAGE, BRUME_SLOT_STORAGE_IMAGE), what);
}

spirv::Demands specialise(std::span<const std::uint32_t> source, const Options& options,
                          const brume_caps& caps, std::vector<std::uint32_t>& variant) {
    spirv::Module module(source);
    spirv::fix_constants(module, options.values);
    spirv::strip_unused(module);
    spirv::Demands demands = spirv::demands_of(module);
    spirv::mark_read_only_buffers(module, demands);
    if (demands.has_constants && caps.push_constants == 0) {
        spirv::bind_constants(module, constants_binding);
        demands.bindings[constants_binding] = true;
    }
    variant = module.serialise();
    return demands;
}

} // namespace

Kernel::Kernel(const KernelSource& source, const Options& options, const brume_caps& caps)
    : brume_kernel{}, options_(options), variant_(options.text()) {
    spirv::Demands demands = specialise(source.spirv, options, caps, spirv_);
    if (!source.vertex_spirv.empty()) {
        demands.bindings |= specialise(source.vertex_spirv, options, caps, vertex_spirv_).bindings;
    }

    slots_.reserve(demands.bindings.count());
    for (brume_slot slot : all_slots()) {
        if (slot.name != nullptr && demands.bindings[slot.binding]) {
            slot.is_written |= demands.written_buffers[slot.binding] ? 1 : 0;
            slots_.push_back(slot);
        }
    }
    static_cast<brume_kernel&>(*this) = {.name = source.name,
                                         .variant = variant_.c_str(),
                                         .spirv = spirv_.data(),
                                         .spirv_word_count = spirv_.size(),
                                         .slots = slots_.data(),
                                         .slot_count = static_cast<std::uint32_t>(slots_.size()),
                                         .constant_bytes = source.constant_bytes,
                                         .reads_host_set = demands.uses_other_sets,
                                         .vertex_spirv =
                                             vertex_spirv_.empty() ? nullptr : vertex_spirv_.data(),
                                         .vertex_spirv_word_count = vertex_spirv_.size(),
                                         .blend = static_cast<brume_blend>(options[Option::BLEND])};
    require_room(caps, *this, demands);
}

} // namespace brume::fog
