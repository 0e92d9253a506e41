// What brume.wasm exports beside <brume/plan.h>. Each result is good until the next such call.
#include "common/refusal.hpp"
#include "pack/shader_infos.hpp"
#include "web/wgsl/wgsl.hpp"

#include <optional>

using namespace brume;

// Each returns null after a refusal.
extern "C" {

// A vertex shader's `spirv` has the slots of the kernel that it belongs to.
BRUME_API const char* brume_web_wgsl(const brume_kernel* kernel, const std::uint32_t* spirv,
                                     std::size_t word_count, brume_error* error) {
    static std::string text;
    const auto work = [&] {
        text = wgsl::translate({spirv, word_count}, {kernel->slots, kernel->slot_count});
    };
    return guarded(error, work) == BRUME_SUCCESS ? text.c_str() : nullptr;
}

// A pack's shaders, and then null. Unlike brume_get_shader it needs no planner.
BRUME_API const brume_shader_info* const*
brume_web_shaders(const std::byte* bytes, std::size_t byte_count, brume_error* error) {
    static pack::Pack parsed;
    static std::optional<pack::ShaderInfos> infos;
    static std::vector<const brume_shader_info*> list;
    const auto work = [&] {
        parsed = pack::parse({bytes, byte_count});
        infos.emplace(parsed.shaders);
        list.clear();
        for (std::size_t i = 0; i <= parsed.shaders.size(); ++i) {
            list.push_back(infos->find(i));
        }
    };
    return guarded(error, work) == BRUME_SUCCESS ? list.data() : nullptr;
}
}
