// A frame's dispatches and draws as they are added, with their constants and bindings.
#pragma once

#include "fog/kernels/kernel.hpp"
#include "fog/plan/resources.hpp"

#include <cstring>

namespace brume::fog {

class DispatchList {
public:
    DispatchList();

    void clear();
    // What is added after this waits for all that was added before it.
    void wait() { step_ = dispatches_.empty() ? 0 : dispatches_.back().step + 1; }

    template <typename Constants>
    brume_dispatch& add(const char* pass, Kernel& kernel, const Constants& constants,
                        glm::uvec2 groups, std::uint32_t layers = 1) {
        std::memcpy(extras_.emplace_back().constants.data(), &constants, sizeof constants);
        return dispatches_.emplace_back(brume_dispatch{.pass = pass,
                                                       .kernel = &kernel,
                                                       .groups = {groups.x, groups.y, layers},
                                                       .indirect_resource = BRUME_NO_RESOURCE,
                                                       .step = step_});
    }
    template <typename Constants>
    void add_draw(Kernel& kernel, const Constants& constants, std::uint32_t vertex_count,
                  const brume_rect& rect) {
        void* kept = draw_constants_.at(draw_count_).data();
        std::memcpy(kept, &constants, sizeof constants);
        draws_[draw_count_++] = {&kernel, nullptr, kept, vertex_count, rect};
    }
    // These change what the last dispatch binds.
    void rebind(Binding binding, Resource resource);
    void blank_buffers() { extras_.back().changes.is_blank = true; }
    [[nodiscard]] std::uint32_t size() const {
        return static_cast<std::uint32_t>(dispatches_.size());
    }

    // Gives the plan its dispatches and draws, and its bindings for `lookup` unless that is empty.
    void finish(const Sources& sources, std::span<const brume_slot> lookup, brume_plan& plan);

private:
    // How a dispatch's bindings differ from the frame's.
    struct Changes {
        std::array<std::pair<Binding, Resource>, 4> swaps{};
        std::uint8_t swap_count = 0;
        bool is_blank = false;

        bool operator==(const Changes&) const = default;
    };

    using ConstantWords = std::array<std::uint32_t, 32>;

    struct Extras {
        ConstantWords constants{};
        Changes changes;
    };

    const brume_binding* bind(const Sources& sources, std::span<const brume_slot> slots,
                              const Changes& changes);

    std::vector<brume_dispatch> dispatches_;
    std::vector<Extras> extras_;
    std::vector<brume_binding> bindings_;
    std::uint32_t step_ = 0;
    std::array<brume_draw, 2> draws_{};
    std::array<ConstantWords, 2> draw_constants_{};
    std::uint32_t draw_count_ = 0;
};

} // namespace brume::fog
