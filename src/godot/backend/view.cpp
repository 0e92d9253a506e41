#include "godot/backend/view.hpp"

#include <cstring>

namespace brume::godot {
namespace {

Use use_of(brume_slot_kind kind) {
    switch (kind) {
    case BRUME_SLOT_UNIFORM_BUFFER:
        return Use::uniforms;
    case BRUME_SLOT_STORAGE_BUFFER:
        return Use::storage;
    case BRUME_SLOT_SAMPLER:
    case BRUME_SLOT_COMPARE_SAMPLER:
        return Use::sampler;
    case BRUME_SLOT_STORAGE_IMAGE:
        return Use::image;
    default:
        return Use::texture;
    }
}

std::span<const std::byte> bytes_at(const void* first, std::size_t count) {
    return {static_cast<const std::byte*>(first), count};
}

Variant blend_state(brume_blend blend, bool dims_light) {
    enum Factor : std::uint8_t { zero, one, source_color, source_alpha = 6, source_opacity };
    const Factor light = dims_light && blend == BRUME_BLEND_FOG ? source_opacity : one;
    const Variant attachment = Variant::instance_of("RDPipelineColorBlendStateAttachment"_name);
    attachment.set("enable_blend"_name, true)
        .set("src_color_blend_factor"_name, blend == BRUME_BLEND_MULTIPLY ? zero : light)
        .set("dst_color_blend_factor"_name, blend == BRUME_BLEND_FOG        ? source_alpha
                                            : blend == BRUME_BLEND_MULTIPLY ? source_color
                                                                            : one)
        .set("src_alpha_blend_factor"_name, zero)
        .set("dst_alpha_blend_factor"_name, one);
    Variant state = Variant::instance_of("RDPipelineColorBlendState"_name);
    state.set("attachments"_name, Variant::array_of(attachment));
    return state;
}

} // namespace

View::View(Device& device, std::shared_ptr<Program> program, const brume_view_desc& desc)
    : device_(device), program_(std::move(program)), desc_(desc),
      planned_(program_->make_view(desc)) {}

bool View::is_for(const Program& program, const brume_view_desc& desc) const {
    static_assert(alignof(brume_view_desc) == 4, "It must have no padding.");
    return &program == program_.get() &&
           std::ranges::equal(bytes_at(&desc, sizeof desc), bytes_at(&desc_, sizeof desc));
}

Rid View::resource(std::uint32_t id, Use use) {
    const brume_resource& wanted = plan_->resources.resources[id];
    Resource& made = resources_.at(id);
    if (made.generation != wanted.generation) {
        made = {wanted.generation,
                wanted.kind == BRUME_RESOURCE_IMAGE
                    ? device_.make_texture({wanted.image_type,
                                            wanted.format,
                                            {wanted.size[0], wanted.size[1], wanted.size[2]}})
                    : device_.make_buffer(use, wanted.byte_count)};
    }
    return made.object.get();
}

Rid View::buffer(std::string_view name, Use use) {
    const std::span all(plan_->resources.resources, plan_->resources.count);
    const auto found =
        std::ranges::find_if(all, [&](const brume_resource& one) { return one.name == name; });
    return resource(static_cast<std::uint32_t>(found - all.begin()), use);
}

Rid View::uniform_set(const Owned& shader, const brume_kernel& kernel,
                      const brume_binding* bindings) {
    bound_.clear();
    for (const brume_binding& binding : std::span(bindings, kernel.slot_count)) {
        const brume_slot& slot = *binding.slot;
        const Use use = use_of(slot.kind);
        Rid rid{binding.image};
        if (use == Use::sampler) {
            rid = device_.sampler(slot.sampler_mode, slot.kind == BRUME_SLOT_COMPARE_SAMPLER);
        } else if (binding.resource != BRUME_NO_RESOURCE) {
            rid = resource(binding.resource, use);
        } else if (rid == Rid::none) {
            rid = device_.placeholder(slot.image_type, slot.kind == BRUME_SLOT_DEPTH_IMAGE);
        }
        bound_.push_back({slot.binding, use, rid});
    }
    return device_.uniform_set(shader, bound_);
}

void View::plan_and_upload(const brume_frame& frame) {
    ask(brume_plan_frame, planned_.get(), &frame, &plan_);
    buffer("frame", Use::uniforms); // The other uploaded buffers are storage.
    // Each update is a copy on the GPU, so those that adjoin are joined.
    const std::span uploads(plan_->uploads, plan_->upload_count);
    upload_.clear();
    for (std::size_t i = 0; i < uploads.size(); ++i) {
        const auto bytes = bytes_at(uploads[i].bytes, uploads[i].byte_count);
        upload_.insert(upload_.end(), bytes.begin(), bytes.end());
        const std::uint64_t end = uploads[i].offset + bytes.size();
        if (i + 1 == uploads.size() || uploads[i + 1].resource != uploads[i].resource ||
            uploads[i + 1].offset != end) {
            device_.call("buffer_update"_name, resource(uploads[i].resource, Use::storage),
                         end - upload_.size(), upload_.size(), std::span<const std::byte>(upload_));
            upload_.clear();
        }
    }
}

void View::dispatch() {
    const std::span all(plan_->dispatches, plan_->dispatch_count);
    dispatches_.clear();
    for (std::size_t i = 0; i < all.size(); ++i) {
        const brume_dispatch& one = all[i];
        const auto* pipeline = static_cast<const ComputePipeline*>(one.kernel->user);
        const bool is_indirect = one.indirect_resource != BRUME_NO_RESOURCE;
        dispatches_.push_back(
            {pipeline,
             uniform_set(pipeline->shader, *one.kernel, one.bindings),
             bytes_at(one.constants, one.kernel->constant_bytes),
             {one.groups[0], one.groups[1], one.groups[2]},
             is_indirect ? resource(one.indirect_resource, Use::storage) : Rid{}});
        if (i + 1 == all.size() || all[i + 1].step != one.step) {
            device_.run_together(dispatches_);
            dispatches_.clear();
        }
    }
}

Rid View::draw_pipeline(const brume_kernel& kernel, Rid framebuffer, bool dims_light) {
    auto& pipelines = *static_cast<DrawPipelines*>(kernel.user);
    const Variant format = device_.call("framebuffer_get_format"_name, framebuffer);
    Rid& pipeline = pipelines.by_framebuffer_format[format.as<std::int64_t>()];
    if (pipeline == Rid::none) {
        constexpr int no_vertex_format = -1;
        constexpr int triangles = 5;
        const Variant samples = Variant::instance_of("RDPipelineMultisampleState"_name);
        samples.set("sample_count"_name,
                    device_.call("framebuffer_format_get_texture_samples"_name, format));
        pipeline = device_
                       .call("render_pipeline_create"_name, pipelines.shader.get(), format,
                             no_vertex_format, triangles,
                             Variant::instance_of("RDPipelineRasterizationState"_name), samples,
                             Variant::instance_of("RDPipelineDepthStencilState"_name),
                             blend_state(kernel.blend, dims_light))
                       .as<Rid>();
    }
    if (pipeline == Rid::none) {
        throw std::runtime_error("the graphics driver refused to blend into the picture");
    }
    return pipeline;
}

void View::draw(Rid framebuffer, bool dims_light) {
    // Nothing may throw while a list is open.
    std::vector<std::pair<Rid, Rid>> pipelines_and_sets;
    const std::span draws(plan_->draws, plan_->draw_count);
    for (const brume_draw& one : draws) {
        pipelines_and_sets.emplace_back(
            draw_pipeline(*one.kernel, framebuffer, dims_light),
            uniform_set(static_cast<DrawPipelines*>(one.kernel->user)->shader, *one.kernel,
                        one.bindings));
    }
    const Variant list = device_.call("draw_list_begin"_name, framebuffer);
    for (std::size_t i = 0; i < draws.size(); ++i) {
        const auto constants = bytes_at(draws[i].constants, draws[i].kernel->constant_bytes);
        device_.call("draw_list_bind_render_pipeline"_name, list, pipelines_and_sets[i].first);
        device_.call("draw_list_bind_uniform_set"_name, list, pipelines_and_sets[i].second, 0);
        if (!constants.empty()) {
            device_.call("draw_list_set_push_constant"_name, list, constants, constants.size());
        }
        device_.call("draw_list_draw"_name, list, false, 1, draws[i].vertex_count);
    }
    device_.call("draw_list_end"_name);
}

} // namespace brume::godot
