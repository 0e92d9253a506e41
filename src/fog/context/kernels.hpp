// Pipelines: those of a pack, which evaluate the medium, and those that write the target.
#pragma once

#include "gpu/pipelines.hpp"
#include "pack/shader_infos.hpp"

#include <map>

namespace brume::fog {

class Context;

// A pack on a device, with a pipeline for each method that the context has.
class Kernels {
public:
    explicit Kernels(const Context& context); // The built-in material alone.
    Kernels(const Context& context, const brume_pack_desc& desc);

    [[nodiscard]] const pack::Pack& pack() const { return pack_; }
    [[nodiscard]] const brume_shader_info* shader_info(std::size_t index) const {
        return infos_.find(index);
    }
    [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
    [[nodiscard]] VkPipeline pipeline(pack::Kernel kernel) const {
        return pipelines_[static_cast<std::size_t>(kernel)].get();
    }

private:
    using Codes = std::array<gpu::Spirv, pack::kernel_names.size()>;
    void build(const Context& context, const Codes& codes, VkDescriptorSetLayout visibility_layout);

    pack::Pack pack_;
    pack::ShaderInfos infos_;
    gpu::Owned<VkPipelineLayout> layout_;
    std::array<gpu::Owned<VkPipeline>, pack::kernel_names.size()> pipelines_;
};

enum class OutputKernel : std::uint8_t { composite, upsample, apply_band };

// What sets one pipeline that writes the target apart from another.
struct Output {
    OutputKernel kernel = OutputKernel::composite;
    VkFormat format = VK_FORMAT_UNDEFINED;
    brume_output output = BRUME_OUTPUT_COMPOSITE;
    std::uint32_t strip_rows = 2;

    auto operator<=>(const Output&) const = default;
};

inline constexpr std::array target_formats = {VK_FORMAT_R16G16B16A16_SFLOAT,
                                              VK_FORMAT_R32G32B32A32_SFLOAT,
                                              VK_FORMAT_B10G11R11_UFLOAT_PACK32};

// The kernels that need no pack. Each is built when a view first asks for it.
class FixedKernels {
public:
    explicit FixedKernels(const Context& context) : context_(context) {}

    VkPipeline output(const Output& output);
    VkPipeline resolve_depth();
    VkPipeline history();
    VkPipeline cores();
    VkPipeline cores_in_global_fog();

private:
    VkPipeline built(gpu::Owned<VkPipeline>& pipeline, gpu::Spirv code, const Output& output = {});

    const Context& context_;
    std::map<Output, gpu::Owned<VkPipeline>> outputs_;
    gpu::Owned<VkPipeline> resolve_depth_;
    gpu::Owned<VkPipeline> history_;
    gpu::Owned<VkPipeline> cores_;
    gpu::Owned<VkPipeline> cores_in_global_fog_;
};

} // namespace brume::fog
