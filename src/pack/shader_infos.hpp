#pragma once

#include "pack/pack.hpp"

namespace brume::pack {

// Shaders as the C interface shows them. It points into the shaders, which must outlive it.
class ShaderInfos {
public:
    ShaderInfos() = default;
    explicit ShaderInfos(std::span<const Shader> shaders);
    ShaderInfos(const ShaderInfos&) = delete;
    ShaderInfos& operator=(const ShaderInfos&) = delete;
    ShaderInfos(ShaderInfos&&) = default;
    ShaderInfos& operator=(ShaderInfos&&) = default;
    ~ShaderInfos() = default;

    // Null past the last.
    [[nodiscard]] const brume_shader_info* find(std::size_t index) const {
        return index < entries_.size() ? &entries_[index].info : nullptr;
    }

private:
    struct Entry {
        brume_shader_info info{};
        std::vector<brume_uniform_info> uniforms;
        std::vector<const brume_uniform_info*> pointers;
        std::vector<std::vector<brume_enum_option>> options;
    };
    std::vector<Entry> entries_;
};

} // namespace brume::pack
