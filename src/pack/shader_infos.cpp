#include "pack/shader_infos.hpp"

namespace brume::pack {
namespace {

brume_uniform_info to_info(const Uniform& uniform, std::vector<brume_enum_option>& options) {
    for (const EnumOption& option : uniform.options) {
        options.push_back({option.label.c_str(), option.value});
    }
    const Range range = uniform.range.value_or(Range{});
    return {
        .name = uniform.name.c_str(),
        .group = uniform.group.c_str(),
        .type = uniform.type.base,
        .rows = uniform.type.rows,
        .columns = uniform.type.columns,
        .array_size = uniform.type.array_size,
        .is_global = uniform.is_global,
        .is_color = uniform.type.is_color,
        .default_values = uniform.type.is_sampler() ? nullptr : uniform.default_values.data(),
        .has_range = uniform.range.has_value(),
        .range_min = range.min,
        .range_max = range.max,
        .range_step = range.step,
        .options = options.data(),
        .option_count = static_cast<std::uint32_t>(options.size()),
    };
}

} // namespace

ShaderInfos::ShaderInfos(std::span<const Shader> shaders) {
    entries_.reserve(shaders.size());
    for (const Shader& shader : shaders) {
        Entry& entry = entries_.emplace_back();
        for (const Uniform& uniform : shader.uniforms) {
            entry.uniforms.push_back(to_info(uniform, entry.options.emplace_back()));
        }
        for (const brume_uniform_info& uniform : entry.uniforms) {
            entry.pointers.push_back(&uniform);
        }
        entry.info = {shader.name.c_str(), entry.pointers.data(),
                      static_cast<std::uint32_t>(entry.pointers.size())};
    }
}

} // namespace brume::pack
