#include "fog/context/kernels.hpp"

#include "fog/api/refusal.hpp"
#include "fog/context/context.hpp"

namespace brume::fog {
namespace {

namespace spirv {
// NOLINTBEGIN(modernize-avoid-c-arrays): only the compiler knows their lengths.
constexpr std::uint32_t froxel[] = {
#include "froxel.spv.inc"
};
constexpr std::uint32_t march[] = {
#include "march.spv.inc"
};
constexpr std::uint32_t reference[] = {
#include "reference.spv.inc"
};
constexpr std::uint32_t inspect[] = {
#include "inspect.spv.inc"
};
constexpr std::uint32_t self_shadow[] = {
#include "self_shadow.spv.inc"
};
constexpr std::uint32_t resolve_depth[] = {
#include "resolve_depth.spv.inc"
};
constexpr std::uint32_t history[] = {
#include "history.spv.inc"
};
constexpr std::uint32_t cores[] = {
#include "cores.spv.inc"
};
constexpr std::uint32_t cores_in_global_fog[] = {
#include "cores_in_global_fog.spv.inc"
};
constexpr std::uint32_t composite_rgba16f[] = {
#include "composite_rgba16f.spv.inc"
};
constexpr std::uint32_t composite_rgba32f[] = {
#include "composite_rgba32f.spv.inc"
};
constexpr std::uint32_t composite_r11g11b10f[] = {
#include "composite_r11g11b10f.spv.inc"
};
constexpr std::uint32_t upsample_rgba16f[] = {
#include "upsample_rgba16f.spv.inc"
};
constexpr std::uint32_t upsample_rgba32f[] = {
#include "upsample_rgba32f.spv.inc"
};
constexpr std::uint32_t upsample_r11g11b10f[] = {
#include "upsample_r11g11b10f.spv.inc"
};
constexpr std::uint32_t apply_band_rgba16f[] = {
#include "apply_band_rgba16f.spv.inc"
};
constexpr std::uint32_t apply_band_rgba32f[] = {
#include "apply_band_rgba32f.spv.inc"
};
constexpr std::uint32_t apply_band_r11g11b10f[] = {
#include "apply_band_r11g11b10f.spv.inc"
};
// NOLINTEND(modernize-avoid-c-arrays)
} // namespace spirv

// What a context must have for each pack::Kernel to be of use.
constexpr std::array<std::uint32_t, pack::kernel_names.size()> kernel_features = {
    BRUME_FEATURE_FROXEL, BRUME_FEATURE_MARCH, BRUME_FEATURE_REFERENCE, BRUME_FEATURE_INSPECT,
    BRUME_FEATURE_SELF_SHADOW | BRUME_FEATURE_VOLUMES};

// With the constant ids of kernel.glsl, target.glsl, strips.glsl and materials/texture_tables.glsl.
gpu::Owned<VkPipeline> specialised(const Context& context, VkPipelineLayout layout, gpu::Spirv code,
                                   const Output& output = {}) {
    const brume_image_slots& slots = context.desc().image_slots;
    std::array<std::uint32_t, 14> constants = {
        static_cast<std::uint32_t>(context.has(BRUME_FEATURE_LAMPS)),
        static_cast<std::uint32_t>(context.has(BRUME_FEATURE_VOLUMES)), slots.shadow_2d,
        slots.shadow_2d_array,
        static_cast<std::uint32_t>(context.has(BRUME_FEATURE_COLOR_SHADOW_MAPS))};
    constants[5] = static_cast<std::uint32_t>(output.output == BRUME_OUTPUT_FOG_IMAGE);
    constants[6] = static_cast<std::uint32_t>(context.has(BRUME_FEATURE_SELF_SHADOW));
    constants[7] = static_cast<std::uint32_t>(context.has(BRUME_FEATURE_COOKIES));
    constants[8] = static_cast<std::uint32_t>(context.has(BRUME_FEATURE_SHAPED_AMBIENT));
    constants[9] = output.strip_rows / 2;
    constants[10] = slots.texture_2d;
    constants[11] = slots.texture_3d;
    constants[12] = slots.texture_2d_array;
    constants[13] = slots.texture_cube;
    return gpu::make_compute_pipeline(context.device(), layout, code, constants);
}

} // namespace

Kernels::Kernels(const Context& context) {
    build(context,
          {spirv::froxel, spirv::march, spirv::reference, spirv::inspect, spirv::self_shadow},
          VK_NULL_HANDLE);
}

Kernels::Kernels(const Context& context, const brume_pack_desc& desc) {
    const Checker check("");
    check.require(desc.bytes != nullptr, "bytes", "must not be null");
    pack_ = pack::parse({static_cast<const std::byte*>(desc.bytes), desc.byte_count});
    check.require(pack_.has_host_visibility == (desc.visibility_set_layout != VK_NULL_HANDLE),
                  "visibility_set_layout",
                  "must be given if, and only if, the pack was compiled with visibility()");
    infos_ = pack::ShaderInfos(pack_.shaders);
    Codes codes;
    std::ranges::copy(pack_.kernels, codes.begin());
    build(context, codes, desc.visibility_set_layout);
    pack_.kernels = {};
}

void Kernels::build(const Context& context, const Codes& codes,
                    VkDescriptorSetLayout visibility_layout) {
    layout_ = context.make_pipeline_layout(visibility_layout);
    for (std::size_t kernel = 0; kernel < codes.size(); ++kernel) {
        if ((kernel_features[kernel] & ~context.desc().features) == 0) {
            pipelines_[kernel] = specialised(context, layout(), codes[kernel]);
        }
    }
}

VkPipeline FixedKernels::output(const Output& output) {
    using ByFormat = std::array<gpu::Spirv, target_formats.size()>;
    constexpr std::array codes = {
        ByFormat{spirv::composite_rgba16f, spirv::composite_rgba32f, spirv::composite_r11g11b10f},
        ByFormat{spirv::upsample_rgba16f, spirv::upsample_rgba32f, spirv::upsample_r11g11b10f},
        ByFormat{spirv::apply_band_rgba16f, spirv::apply_band_rgba32f,
                 spirv::apply_band_r11g11b10f}};
    const auto row = static_cast<std::size_t>(output.kernel);
    const auto format = std::ranges::find(target_formats, output.format) - target_formats.begin();
    return built(outputs_[output], codes[row][format], output);
}

VkPipeline FixedKernels::resolve_depth() {
    return built(resolve_depth_, spirv::resolve_depth);
}

VkPipeline FixedKernels::history() {
    return built(history_, spirv::history);
}

VkPipeline FixedKernels::cores() {
    return built(cores_, spirv::cores);
}

VkPipeline FixedKernels::cores_in_global_fog() {
    return built(cores_in_global_fog_, spirv::cores_in_global_fog);
}

VkPipeline FixedKernels::built(gpu::Owned<VkPipeline>& pipeline, gpu::Spirv code,
                               const Output& output) {
    if (pipeline.get() == VK_NULL_HANDLE) {
        pipeline = specialised(context_, context_.pipeline_layout(), code, output);
    }
    return pipeline.get();
}

} // namespace brume::fog
