// The kernels that a view needs besides a pack's. Those that it has no use for are null.
#pragma once

#include "fog/frame/settings.hpp"
#include "fog/plan/planner.hpp"

namespace brume::fog {

struct ViewKernels {
    ViewKernels(Planner& planner, const Settings& settings);

    Kernel* composite = nullptr;
    Variants cores;
    Kernel* upsample = nullptr;
    Kernel* apply_band = nullptr;
    Kernel* resolve_depth = nullptr;
    Kernel* find_detail = nullptr;
    // Each of these two is without the code for lamps' cores, and then with it.
    std::array<Kernel*, 2> edges{};
    std::array<Kernel*, 2> lookup_texture{};
    std::array<Kernel*, 4> draws{}; // By brume_blend.
    Kernel* light_cells = nullptr;
    Kernel* diffuse = nullptr;
    Kernel* view_cells = nullptr;
    std::vector<brume_kernel*> list;
    std::vector<brume_kernel*> draw_list;
};

} // namespace brume::fog
