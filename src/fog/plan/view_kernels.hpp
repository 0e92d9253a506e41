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
    std::vector<brume_kernel*> list;
};

} // namespace brume::fog
