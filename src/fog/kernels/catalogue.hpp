// Which variants of the kernels are built ahead, and which of them serves a frame.
#pragma once

#include "fog/kernels/kernel.hpp"
#include "pack/shader_infos.hpp"

#include <deque>

namespace brume::fog {

// Some variants of one kernel, the smallest first.
class Variants {
public:
    void add(Kernel& kernel) { kernels_.push_back(&kernel); }
    // The first that covers `needs`. The last is sure to.
    [[nodiscard]] Kernel& smallest_for(const Options& needs) const;

private:
    std::vector<Kernel*> kernels_;
};

// The options of a real-time kernel's variants, the smallest first. `whole` is the last.
std::vector<Options> leaner_than(const Options& whole, const Abilities& abilities);

// Owns kernels, and makes each once.
class KernelStore {
public:
    Kernel& get(const KernelSource& source, const Options& options, const brume_caps& caps);

private:
    std::deque<Kernel> kernels_;
};

// The kernels that evaluate the medium, for one set of fog shaders.
class PackKernels {
public:
    explicit PackKernels(const Abilities& abilities); // For the built-in material alone.
    PackKernels(const Abilities& abilities, pack::Pack pack);

    [[nodiscard]] const pack::Pack& pack() const { return pack_; }
    [[nodiscard]] const brume_shader_info* shader_info(std::size_t index) const {
        return infos_.find(index);
    }
    [[nodiscard]] const std::vector<brume_kernel*>& list() const { return list_; }
    [[nodiscard]] const Variants& operator[](pack::Kernel kernel) const {
        return variants_[static_cast<std::size_t>(kernel)];
    }

private:
    void add(pack::Kernel kernel, const Abilities& abilities);

    pack::Pack pack_;
    pack::ShaderInfos infos_;
    KernelStore store_;
    std::array<Variants, pack::kernel_names.size()> variants_;
    std::vector<brume_kernel*> list_;
};

} // namespace brume::fog
