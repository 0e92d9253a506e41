#include "fog/kernels/sources.hpp"

#include "common/divide_up.hpp"
#include "fog/base/gpu_types.hpp"

#include <cstring>

namespace brume::fog {
namespace {

namespace built {
constexpr std::uint8_t grid[] = {
#include "grid.shrunk.inc"
};
constexpr std::uint8_t march[] = {
#include "march.shrunk.inc"
};
constexpr std::uint8_t reference[] = {
#include "reference.shrunk.inc"
};
constexpr std::uint8_t inspect[] = {
#include "inspect.shrunk.inc"
};
constexpr std::uint8_t self_shadow[] = {
#include "self_shadow.shrunk.inc"
};
constexpr std::uint8_t composite[] = {
#include "composite.shrunk.inc"
};
constexpr std::uint8_t cores[] = {
#include "cores.shrunk.inc"
};
constexpr std::uint8_t upsample[] = {
#include "upsample.shrunk.inc"
};
constexpr std::uint8_t apply_band[] = {
#include "apply_band.shrunk.inc"
};
constexpr std::uint8_t resolve_depth[] = {
#include "resolve_depth.shrunk.inc"
};
constexpr std::uint8_t find_detail[] = {
#include "find_detail.shrunk.inc"
};
constexpr std::uint8_t edges[] = {
#include "edges.shrunk.inc"
};
constexpr std::uint8_t lookup_texture[] = {
#include "lookup_texture.shrunk.inc"
};
constexpr std::uint8_t draw_vert[] = {
#include "draw_vert.shrunk.inc"
};
constexpr std::uint8_t draw_frag[] = {
#include "draw_frag.shrunk.inc"
};
constexpr std::uint8_t light_cells[] = {
#include "light_cells.shrunk.inc"
};
constexpr std::uint8_t diffuse[] = {
#include "diffuse.shrunk.inc"
};
constexpr std::uint8_t view_cells[] = {
#include "view_cells.shrunk.inc"
};
} // namespace built

using Shrunk = std::span<const std::uint8_t>;

// The inverse of cmake/ShrinkSpirv.cmake.
std::vector<std::uint32_t> words_of(Shrunk bytes) {
    std::vector<std::uint32_t> words;
    if (!bytes.empty() && bytes.front() != 0xFF) { // It is PLAIN.
        words.resize(bytes.size() / 4);
        std::memcpy(words.data(), bytes.data(), bytes.size());
        return words;
    }
    words.reserve(bytes.size());
    for (auto next = bytes.begin(); next != bytes.end();) {
        std::uint32_t word = *next++;
        if (word == 0xFF) {
            for (int i = 0; i < 4; ++i) {
                word = word << 8 | *next++;
            }
        } else if (word >= 0xE0) {
            word = (word - 0xE0) << 16 | *next++;
        } else if (word >= 0x80) {
            word = (word - 0x80) << 8 | *next++;
        }
        words.push_back(word);
    }
    return words;
}

struct BuiltIn {
    [[nodiscard]] KernelSource source() const {
        return {name, words_of(spirv), constant_bytes, words_of(vertex_spirv)};
    }

    const char* name;
    Shrunk spirv;
    std::uint32_t constant_bytes;
    Shrunk vertex_spirv;
};

template <typename Constants>
constexpr BuiltIn kernel_source(const char* name, Shrunk spirv, Shrunk vertex_spirv = {}) {
    static_assert(sizeof(Constants) <= 128, "Vulkan promises only 128 bytes of push constants");
    return {name, spirv, divide_up(std::uint32_t{sizeof(Constants)}, 16U) * 16, vertex_spirv};
}

} // namespace

KernelSource source_of(pack::Kernel kernel) {
    static constexpr std::array sources = {
        kernel_source<glsl::GridPass>("grid", built::grid),
        kernel_source<glsl::MarchPass>("march", built::march),
        kernel_source<glsl::ReferencePass>("reference", built::reference),
        kernel_source<glsl::InspectPass>("inspect", built::inspect),
        kernel_source<glsl::SelfShadowPass>("self_shadow", built::self_shadow),
    };
    return sources[static_cast<std::size_t>(kernel)].source();
}

KernelSource source_of(FixedKernel kernel) {
    static constexpr std::array sources = {
        kernel_source<glsl::CompositePass>("composite", built::composite),
        kernel_source<glsl::CoresPass>("cores", built::cores),
        kernel_source<glsl::UpsamplePass>("upsample", built::upsample),
        kernel_source<glsl::ApplyBandPass>("apply_band", built::apply_band),
        kernel_source<glsl::SamplesPass>("resolve_depth", built::resolve_depth),
        kernel_source<glsl::FindDetailPass>("find_detail", built::find_detail),
        kernel_source<glsl::SamplesPass>("edges", built::edges),
        kernel_source<glsl::LookupTexturePass>("lookup_texture", built::lookup_texture),
        kernel_source<glsl::DrawPass>("draw", built::draw_frag, built::draw_vert),
        kernel_source<glsl::BouncePass>("light_cells", built::light_cells),
        kernel_source<glsl::BouncePass>("diffuse", built::diffuse),
        kernel_source<glsl::BouncePass>("view_cells", built::view_cells),
    };
    return sources[static_cast<std::size_t>(kernel)].source();
}

} // namespace brume::fog
