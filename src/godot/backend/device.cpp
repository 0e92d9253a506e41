#include "godot/backend/device.hpp"

#include "godot/backend/spirv.hpp"

#include <stdexcept>

namespace brume::godot {
namespace {

// Godot numbers formats as Vulkan does, but has none for "undefined".
constexpr brume_format format_offset = 1;

brume_caps caps_of(const Variant& device) {
    enum Limit : std::uint8_t {
        image_side_2d = 12,
        image_side_3d = 13,
        sampled_images = 15,
        samplers = 16,
        storage_buffers = 17,
        storage_images = 18,
        shared_bytes = 27,
        group_threads = 31,
        subgroup_stages = 40,
        subgroup_operations = 41
    };
    const auto limit = [&](Limit which) {
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(
            device.call("limit_get"_name, which).as<std::uint64_t>(), UINT32_MAX));
    };
    constexpr std::uint32_t compute_stage = 16;
    constexpr std::uint32_t quads_and_votes = 128 | 2;
    constexpr std::uint32_t lavapipe_loop_turns = 65535;
    brume_caps caps = brume_default_caps();
    caps.max_image_side_2d = limit(image_side_2d);
    caps.max_image_side_3d = limit(image_side_3d);
    caps.max_group_threads = limit(group_threads);
    caps.max_shared_bytes = limit(shared_bytes);
    caps.max_storage_buffers = limit(storage_buffers);
    caps.max_sampled_images = limit(sampled_images);
    caps.max_storage_images = limit(storage_images);
    caps.max_samplers = limit(samplers);
    const bool is_lavapipe = device.call("get_device_name"_name).text().starts_with("llvmpipe");
    caps.max_loop_turns = is_lavapipe ? lavapipe_loop_turns : 0;
    caps.push_constants = 1;
    caps.quad_operations = (limit(subgroup_operations) & quads_and_votes) == quads_and_votes &&
                           (limit(subgroup_stages) & compute_stage) != 0;
    caps.stores_rg16f = device
                            .call("texture_is_format_supported_for_usage"_name,
                                  BRUME_FORMAT_RG16F - format_offset, TextureFormat::storage_usage)
                            .as<bool>();
    caps.composites_in_place = 1;
    caps.clip_y_points_down = 1;
    return caps;
}

Variant bytecode_of(std::span<const std::uint32_t> code) {
    const Variant driver =
        Variant::singleton("RenderingServer"_name).call("get_current_rendering_driver_name"_name);
    const std::vector<std::uint32_t> spared = with_idle_constant(code);
    return std::as_bytes(driver.text() == "vulkan" ? spared : code);
}

} // namespace

Owned::Owned(Device& device, const Variant& made) : device_(&device), rid_(made.as<Rid>()) {
    if (rid_ == Rid::none) {
        throw std::runtime_error("the graphics device refused a shader, a buffer or a texture");
    }
}

Owned& Owned::operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(rid_, other.rid_);
    return *this;
}

Owned::~Owned() {
    if (rid_ != Rid::none) {
        const std::scoped_lock lock(device_->dropped_mutex_);
        device_->dropped_.push_back(rid_);
    }
}

Device::Device()
    : device_(Variant::singleton("RenderingServer"_name).call("get_rendering_device"_name)),
      caps_(caps_of(device_)) {}

Device::~Device() {
    samplers_.clear();
    placeholders_.clear();
    collect();
}

void Device::collect() {
    const std::scoped_lock lock(dropped_mutex_);
    for (const Rid rid : dropped_) {
        call("free_rid"_name, rid);
        uniform_sets_.erase(rid);
    }
    dropped_.clear();
}

Owned Device::make_shader(const char* name, std::span<const std::uint32_t> vertex,
                          std::span<const std::uint32_t> fragment) {
    const Variant spirv = Variant::instance_of("RDShaderSPIRV"_name);
    spirv.set("bytecode_vertex"_name, bytecode_of(vertex))
        .set("bytecode_fragment"_name, bytecode_of(fragment));
    const Variant compiled = call("shader_compile_binary_from_spirv"_name, spirv, name);
    // Godot takes gl_SampleMask for colour output number -1, and would ask for an attachment for
    // it. The set of outputs is among the first words of what it has compiled.
    constexpr std::size_t header_bytes = 64;
    constexpr std::uint32_t color_and_sample_mask = 0x80000001;
    for (std::size_t at = 0; at < header_bytes && at + 4 <= compiled.size(); at += 4) {
        if (compiled.call("decode_u32"_name, at).as<std::uint32_t>() == color_and_sample_mask) {
            compiled.call("encode_u32"_name, at, 1);
        }
    }
    return {*this, call("shader_create_from_bytecode"_name, compiled)};
}

ComputePipeline Device::make_pipeline(const char* name, std::span<const std::uint32_t> code) {
    const Variant spirv = Variant::instance_of("RDShaderSPIRV"_name);
    spirv.set("bytecode_compute"_name, bytecode_of(code));
    ComputePipeline made{Owned(*this, call("shader_create_from_spirv"_name, spirv, name))};
    made.pipeline = call("compute_pipeline_create"_name, made.shader.get()).as<Rid>();
    if (made.pipeline == Rid::none) {
        throw std::runtime_error(std::string("the graphics driver refused the kernel ") + name);
    }
    return made;
}

Owned Device::make_buffer(Use use, std::uint64_t byte_count) {
    constexpr int may_size_dispatches = 1;
    return {*this, use == Use::uniforms
                       ? call("uniform_buffer_create"_name, byte_count)
                       : call("storage_buffer_create"_name, byte_count,
                              Variant::construct(Type::bytes), may_size_dispatches)};
}

// Its texture types have Vulkan's numbers.
Owned Device::make_texture(const TextureFormat& format) {
    const Variant described = Variant::instance_of("RDTextureFormat"_name);
    described.set("texture_type"_name, format.type)
        .set("format"_name, format.format - format_offset)
        .set("width"_name, format.size.x)
        .set("height"_name, format.size.y)
        .set("depth"_name, format.size.z)
        .set("array_layers"_name, format.type == BRUME_IMAGE_CUBE ? 6 : 1)
        .set("usage_bits"_name, format.usage);
    return {*this,
            call("texture_create"_name, described, Variant::instance_of("RDTextureView"_name))};
}

TextureFormat Device::format_of(Rid texture) {
    if (const auto known = formats_.find(texture); known != formats_.end()) {
        return known->second;
    }
    constexpr std::size_t most_remembered = 256;
    if (formats_.size() == most_remembered) {
        formats_.clear();
    }
    const Variant format = call("texture_get_format"_name, texture);
    const auto number = [&](const Name& name) { return format.get(name).as<std::uint32_t>(); };
    return formats_[texture] = {number("texture_type"_name),
                                number("format"_name) + format_offset,
                                {number("width"_name), number("height"_name), number("depth"_name)},
                                number("usage_bits"_name)};
}

Rid Device::sampler(std::uint32_t mode, bool compares) {
    Owned& sampler = samplers_[{mode, compares}];
    if (sampler.get() == Rid::none) {
        constexpr int clamp_to_edge = 2;
        constexpr int less_or_equal = 3;
        const int filter = compares || (mode & BRUME_SAMPLER_LINEAR) != 0 ? 1 : 0;
        const bool has_mipmaps = (mode & BRUME_SAMPLER_MIPMAPS) != 0;
        const int repeat = (mode & BRUME_SAMPLER_REPEAT) != 0 ? 0 : clamp_to_edge;
        const Variant state = Variant::instance_of("RDSamplerState"_name);
        state.set("mag_filter"_name, filter)
            .set("min_filter"_name, filter)
            .set("mip_filter"_name, has_mipmaps ? 1 : 0)
            .set("max_lod"_name, has_mipmaps ? 1000.0 : 0.0)
            .set("repeat_u"_name, repeat)
            .set("repeat_v"_name, repeat)
            .set("repeat_w"_name, repeat)
            .set("enable_compare"_name, compares)
            .set("compare_op"_name, less_or_equal);
        sampler = {*this, call("sampler_create"_name, state)};
    }
    return sampler.get();
}

Rid Device::placeholder(brume_image_type type, bool is_depth) {
    Owned& texture = placeholders_[{type, is_depth}];
    if (texture.get() == Rid::none) {
        // Godot gives a texture a layout that can be sampled only if something may write it.
        constexpr std::uint32_t depth_attachment_usage = 4;
        texture = make_texture(
            is_depth ? TextureFormat{type, BRUME_FORMAT_D16, glm::uvec3(1),
                                     TextureFormat::sampled_usage | depth_attachment_usage}
                     : TextureFormat{type});
    }
    return texture.get();
}

Rid Device::uniform_set(const Owned& shader, const std::vector<Bound>& bound) {
    const auto is_valid = [&](Rid set) {
        return call("uniform_set_is_valid"_name, set).as<bool>();
    };
    auto& sets = uniform_sets_[shader.get()];
    if (const auto known = sets.find(bound); known != sets.end() && is_valid(known->second)) {
        return known->second;
    }
    std::erase_if(sets, [&](const auto& entry) { return !is_valid(entry.second); });
    const Variant uniforms = Variant::array_of();
    for (const auto& [binding, use, resource] : bound) {
        const Variant uniform = Variant::instance_of("RDUniform"_name);
        uniform.set("binding"_name, binding).set("uniform_type"_name, use);
        uniform.call("add_id"_name, resource);
        uniforms.append(uniform);
    }
    const auto set = call("uniform_set_create"_name, uniforms, shader.get(), 0).as<Rid>();
    if (set == Rid::none) {
        throw std::runtime_error("the graphics device refused to bind a texture");
    }
    return sets[bound] = set;
}

void Device::run_together(std::span<const Dispatch> dispatches) const {
    const Variant list = call("compute_list_begin"_name);
    for (const auto& [pipeline, set, constants, groups, indirect_buffer] : dispatches) {
        call("compute_list_bind_compute_pipeline"_name, list, pipeline->pipeline);
        call("compute_list_bind_uniform_set"_name, list, set, 0);
        if (!constants.empty()) {
            call("compute_list_set_push_constant"_name, list, constants, constants.size());
        }
        if (indirect_buffer != Rid::none) {
            call("compute_list_dispatch_indirect"_name, list, indirect_buffer, 0);
        } else if (groups.x > 0 && groups.y > 0 && groups.z > 0) {
            call("compute_list_dispatch"_name, list, groups.x, groups.y, groups.z);
        }
    }
    call("compute_list_end"_name);
}

} // namespace brume::godot
