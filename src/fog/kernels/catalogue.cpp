#include "fog/kernels/catalogue.hpp"

#include <algorithm>

namespace brume::fog {

Kernel& Variants::smallest_for(const Options& needs) const {
    return **std::find_if(kernels_.begin(), kernels_.end() - 1,
                          [&](const Kernel* kernel) { return kernel->options().cover(needs); });
}

std::vector<Options> leaner_than(const Options& whole, const Abilities& abilities) {
    std::vector<Options> all;
    if (abilities.has(BRUME_FEATURE_LEAN_KERNELS)) {
        for (std::uint32_t volumes = 0; volumes <= whole[Option::HAS_VOLUMES]; ++volumes) {
            for (std::uint32_t lamps = 0; lamps <= whole[Option::HAS_LAMPS]; ++lamps) {
                all.push_back(
                    whole.with(Option::HAS_VOLUMES, volumes).with(Option::HAS_LAMPS, lamps));
            }
        }
    }
    if (all.empty() || all.back() != whole) {
        all.push_back(whole);
    }
    return all;
}

Kernel& KernelStore::get(const KernelSource& source, const Options& options,
                         const brume_caps& caps) {
    const auto found = std::ranges::find_if(kernels_, [&](const Kernel& kernel) {
        return kernel.name == source.name && kernel.options() == options;
    });
    return found != kernels_.end() ? *found : kernels_.emplace_back(source, options, caps);
}

PackKernels::PackKernels(const Abilities& abilities) : PackKernels(abilities, {}) {}

PackKernels::PackKernels(const Abilities& abilities, pack::Pack pack)
    : pack_(std::move(pack)), infos_(pack_.shaders) {
    // What a planner must have for each pack::Kernel to be of use.
    constexpr std::array<std::uint32_t, pack::kernel_names.size()> features = {
        BRUME_FEATURE_FROXEL, BRUME_FEATURE_MARCH, BRUME_FEATURE_REFERENCE, BRUME_FEATURE_INSPECT,
        BRUME_FEATURE_SELF_SHADOW | BRUME_FEATURE_VOLUMES};
    for (std::size_t kernel = 0; kernel < features.size(); ++kernel) {
        if ((features[kernel] & ~abilities.features) == 0) {
            add(static_cast<pack::Kernel>(kernel), abilities);
        }
    }
    pack_.kernels = {};
}

void PackKernels::add(pack::Kernel kernel, const Abilities& abilities) {
    const auto index = static_cast<std::size_t>(kernel);
    KernelSource source = source_of(kernel);
    const bool is_built_in = pack_.kernels[index].empty();
    if (!is_built_in) {
        source.spirv = std::move(pack_.kernels[index]);
    }
    Options whole = Options::of(abilities);
    if (kernel == pack::Kernel::self_shadow) {
        whole[Option::STORES_RG16F] = abilities.caps.stores_rg16f != 0;
        whole[Option::FOG_MAP_STEPS] = fog_map_steps(abilities.caps);
    }
    const bool is_real_time = kernel == pack::Kernel::grid || kernel == pack::Kernel::march;
    for (const Options& options :
         is_real_time ? leaner_than(whole, abilities) : std::vector{whole}) {
        // A frame with no volumes calls no fog shader, and takes the built-in kernels.
        if (is_built_in || pack_.has_host_visibility || options[Option::HAS_VOLUMES] != 0) {
            Kernel& made = store_.get(source, options, abilities.caps);
            variants_[index].add(made);
            list_.push_back(&made);
        }
    }
}

} // namespace brume::fog
