// One variant of a kernel, as a back end gets it.
#pragma once

#include "fog/kernels/options.hpp"
#include "fog/kernels/sources.hpp"

namespace brume::fog {

class Kernel : public brume_kernel {
public:
    // Refuses one that the device cannot run.
    Kernel(const KernelSource& source, const Options& options, const brume_caps& caps);
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;

    [[nodiscard]] const Options& options() const { return options_; }

private:
    Options options_;
    std::string variant_;
    std::vector<std::uint32_t> spirv_;
    std::vector<std::uint32_t> vertex_spirv_;
    std::vector<brume_slot> slots_;
};

} // namespace brume::fog
