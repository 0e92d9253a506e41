// Godot's RenderingDevice. Everything here is for the render thread, unless it says otherwise.
#pragma once

#include "godot/binding/variant.hpp"

#include <brume/plan.h>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace brume::godot {

// RenderingDevice.UniformType.
enum class Use : std::uint8_t { sampler = 0, texture = 2, image = 3, uniforms = 7, storage = 8 };

struct Bound {
    std::uint32_t binding;
    Use use;
    Rid resource;

    auto operator<=>(const Bound&) const = default;
};

struct TextureFormat {
    brume_image_type type = BRUME_IMAGE_2D;
    brume_format format = BRUME_FORMAT_RGBA16F;
    glm::uvec3 size{1};
    std::uint32_t usage = sampled_usage | storage_usage;

    static constexpr std::uint32_t sampled_usage = 1;
    static constexpr std::uint32_t storage_usage = 8;
};

class Device;

// It may be dropped on any thread.
class Owned {
public:
    Owned() = default;
    Owned(Device& device, const Variant& made); // Throws if Godot made nothing.
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept;
    ~Owned();

    [[nodiscard]] Rid get() const { return rid_; }

private:
    Device* device_ = nullptr;
    Rid rid_{};
};

struct ComputePipeline {
    Owned shader;
    Rid pipeline{}; // It goes with its shader.
};

struct Dispatch {
    const ComputePipeline* pipeline;
    Rid uniform_set;
    std::span<const std::byte> constants;
    glm::uvec3 groups;
    Rid indirect_buffer{};
};

class Device {
public:
    Device(); // On any thread.
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    template <typename... Arguments>
    Variant call(const Name& method, const Arguments&... arguments) const {
        return device_.call(method, arguments...);
    }

    // These three may be called on any thread.
    [[nodiscard]] const brume_caps& caps() const { return caps_; }
    Owned make_shader(const char* name, std::span<const std::uint32_t> vertex,
                      std::span<const std::uint32_t> fragment);
    ComputePipeline make_pipeline(const char* name, std::span<const std::uint32_t> spirv);

    Owned make_buffer(Use use, std::uint64_t byte_count);
    Owned make_texture(const TextureFormat& format);
    [[nodiscard]] TextureFormat format_of(Rid texture);
    Rid sampler(std::uint32_t mode, bool compares);
    Rid placeholder(brume_image_type type, bool is_depth);
    // Set 0. It is kept for as long as all that it binds.
    Rid uniform_set(const Owned& shader, const std::vector<Bound>& bound);

    // With no barriers between them.
    void run_together(std::span<const Dispatch> dispatches) const;

    // Frees what has been dropped.
    void collect();

private:
    friend class Owned;

    Variant device_;
    brume_caps caps_;
    std::mutex dropped_mutex_;
    std::vector<Rid> dropped_;
    std::map<std::pair<std::uint32_t, bool>, Owned> samplers_;
    std::map<std::pair<brume_image_type, bool>, Owned> placeholders_;
    std::map<Rid, TextureFormat> formats_;
    std::map<Rid, std::map<std::vector<Bound>, Rid>> uniform_sets_; // By shader.
};

inline brume_image image_of(Rid texture) {
    return static_cast<brume_image>(texture);
}

} // namespace brume::godot
