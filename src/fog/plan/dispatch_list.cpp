#include "fog/plan/dispatch_list.hpp"

namespace brume::fog {
namespace {

constexpr std::size_t most_binding_lists = 20; // In one plan.

} // namespace

DispatchList::DispatchList() {
    dispatches_.reserve(most_binding_lists);
    extras_.reserve(most_binding_lists);
    bindings_.reserve(most_binding_lists * binding_count); // So that pointers to them hold.
}

void DispatchList::clear() {
    dispatches_.clear();
    extras_.clear();
    bindings_.clear();
    step_ = 0;
    draw_count_ = 0;
}

void DispatchList::rebind(Binding binding, Resource resource) {
    Changes& changes = extras_.back().changes;
    changes.swaps.at(changes.swap_count++) = {binding, resource};
}

const brume_binding* DispatchList::bind(const Sources& sources, std::span<const brume_slot> slots,
                                        const Changes& changes) {
    const brume_binding* first = bindings_.data() + bindings_.size();
    for (const brume_slot& slot : slots) {
        brume_binding& binding = bindings_.emplace_back(sources[slot.binding]);
        binding.slot = &slot;
        if (changes.is_blank &&
            (slot.kind == BRUME_SLOT_UNIFORM_BUFFER || slot.kind == BRUME_SLOT_STORAGE_BUFFER)) {
            binding.resource = static_cast<std::uint32_t>(Resource::blank);
        }
        for (const auto& [swapped, resource] : std::span(changes.swaps).first(changes.swap_count)) {
            if (static_cast<std::uint32_t>(swapped) == slot.binding) {
                binding.resource = static_cast<std::uint32_t>(resource);
            }
        }
    }
    return first;
}

void DispatchList::finish(const Sources& sources, std::span<const brume_slot> lookup,
                          brume_plan& plan) {
    for (std::size_t i = 0; i < dispatches_.size(); ++i) {
        brume_dispatch& dispatch = dispatches_[i];
        const Changes& changes = extras_[i].changes;
        std::size_t twin = 0; // The first that is bound alike.
        while (dispatches_[twin].kernel != dispatch.kernel || extras_[twin].changes != changes) {
            ++twin;
        }
        dispatch.constants = extras_[i].constants.data();
        dispatch.bindings =
            twin < i
                ? dispatches_[twin].bindings
                : bind(sources, {dispatch.kernel->slots, dispatch.kernel->slot_count}, changes);
    }
    for (brume_draw& draw : std::span(draws_).first(draw_count_)) {
        draw.bindings = bind(sources, {draw.kernel->slots, draw.kernel->slot_count}, {});
    }
    plan.draws = draws_.data();
    plan.draw_count = draw_count_;
    plan.dispatches = dispatches_.data();
    plan.dispatch_count = size();
    plan.lookup_bindings = lookup.empty() ? nullptr : bind(sources, lookup, {});
}

} // namespace brume::fog
