#include "fog/kernels/sources.hpp"

#include "common/divide_up.hpp"
#include "fog/base/gpu_types.hpp"

namespace brume::fog {
namespace {

namespace built {
constexpr std::uint32_t grid[] = {
#include "grid.spv.inc"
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
constexpr std::uint32_t composite[] = {
#include "composite.spv.inc"
};
constexpr std::uint32_t cores[] = {
#include "cores.spv.inc"
};
constexpr std::uint32_t upsample[] = {
#include "upsample.spv.inc"
};
constexpr std::uint32_t apply_band[] = {
#include "apply_band.spv.inc"
};
constexpr std::uint32_t resolve_depth[] = {
#include "resolve_depth.spv.inc"
};
constexpr std::uint32_t find_detail[] = {
#include "find_detail.spv.inc"
};
constexpr std::uint32_t edges[] = {
#include "edges.spv.inc"
};
constexpr std::uint32_t lookup_texture[] = {
#include "lookup_texture.spv.inc"
};
constexpr std::uint32_t draw_vert[] = {
#include "draw_vert.spv.inc"
};
constexpr std::uint32_t draw_frag[] = {
#include "draw_frag.spv.inc"
};
constexpr std::uint32_t light_cells[] = {
#include "light_cells.spv.inc"
};
constexpr std::uint32_t diffuse[] = {
#include "diffuse.spv.inc"
};
constexpr std::uint32_t view_cells[] = {
#include "view_cells.spv.inc"
};
} // namespace built

template <typename Constants>
constexpr KernelSource kernel_source(const char* name, std::span<const std::uint32_t> spirv,
                                     std::span<const std::uint32_t> vertex_spirv = {},
                                     brume_blend blend = BRUME_BLEND_NONE) {
    static_assert(sizeof(Constants) <= 128, "Vulkan promises only 128 bytes of push constants");
    return {name, spirv, divide_up(std::uint32_t{sizeof(Constants)}, 16U) * 16, vertex_spirv,
            blend};
}

} // namespace

const KernelSource& source_of(pack::Kernel kernel) {
    static constexpr std::array sources = {
        kernel_source<glsl::GridPass>("grid", built::grid),
        kernel_source<glsl::MarchPass>("march", built::march),
        kernel_source<glsl::ReferencePass>("reference", built::reference),
        kernel_source<glsl::InspectPass>("inspect", built::inspect),
        kernel_source<glsl::SelfShadowPass>("self_shadow", built::self_shadow),
    };
    return sources[static_cast<std::size_t>(kernel)];
}

const KernelSource& source_of(FixedKernel kernel) {
    static constexpr std::array sources = {
        kernel_source<glsl::CompositePass>("composite", built::composite),
        kernel_source<glsl::CoresPass>("cores", built::cores),
        kernel_source<glsl::UpsamplePass>("upsample", built::upsample),
        kernel_source<glsl::ApplyBandPass>("apply_band", built::apply_band),
        kernel_source<glsl::SamplesPass>("resolve_depth", built::resolve_depth),
        kernel_source<glsl::FindDetailPass>("find_detail", built::find_detail),
        kernel_source<glsl::SamplesPass>("edges", built::edges),
        kernel_source<glsl::LookupTexturePass>("lookup_texture", built::lookup_texture),
        kernel_source<glsl::DrawPass>("draw", built::draw_frag, built::draw_vert, BRUME_BLEND_FOG),
        kernel_source<glsl::BouncePass>("light_cells", built::light_cells),
        kernel_source<glsl::BouncePass>("diffuse", built::diffuse),
        kernel_source<glsl::BouncePass>("view_cells", built::view_cells),
    };
    return sources[static_cast<std::size_t>(kernel)];
}

} // namespace brume::fog
