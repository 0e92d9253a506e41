#include "backends/vulkan/view.hpp"

#include "common/refusal.hpp"

#include <bit>
#include <ranges>

namespace brume::vulkan {
namespace {

std::span<const brume_dispatch> dispatches_in(const brume_plan& plan, std::uint32_t step) {
    const auto found = std::ranges::equal_range(
        plan.dispatches, plan.dispatches + plan.dispatch_count, step, {}, &brume_dispatch::step);
    return {found.begin(), found.end()};
}

bool has_indirect(std::span<const brume_dispatch> dispatches) {
    return std::ranges::any_of(dispatches, [](const brume_dispatch& dispatch) {
        return dispatch.indirect_resource != BRUME_NO_RESOURCE;
    });
}

// What a dispatch needs of those in earlier steps.
void wait_for_earlier_steps(const gpu::Device& device, VkCommandBuffer commands, bool is_indirect) {
    gpu::Access after = compute_uses;
    if (is_indirect) {
        after.stages |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
        after.access |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    }
    gpu::memory_barrier(device, commands,
                        {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT}, after);
}

} // namespace

View::View(Context& context, const brume_view_desc& desc, const View* replaced)
    : context_(context), desc_(desc), resources_(context) {
    brume_planner_view* planned = nullptr;
    ask_planner(brume_create_planner_view, context.planner(), &desc, &planned);
    planned_.reset(planned);
    const std::uint32_t slot_count = context.desc().frames_in_flight;
    if (desc.timings != VK_FALSE) {
        timer_ = PassTimer(context.device(), slot_count, timestamp_bits(context.desc()));
    }
    resources_.update(brume_get_view_resources(planned));
    context.add_pipelines(brume_get_view_kernels(planned));
    context.add_pipelines(brume_get_view_draw_kernels(planned));
    if (replaced != nullptr && replaced->draw_pipelines_ != nullptr &&
        replaced->draw_pipelines_->suit(desc)) {
        draw_pipelines_ = replaced->draw_pipelines_;
    }
    slots_.reserve(slot_count);
    while (slots_.size() < slot_count) {
        slots_.push_back({FrameSets(context.device())});
    }
}

void View::set_draw_pass(const brume_draw_pass& pass) {
    auto made = std::make_shared<const DrawPipelines>(
        context_.device(), brume_get_view_draw_kernels(planned_.get()), desc_, pass);
    context_.keep_alive(draw_pipelines_);
    draw_pipelines_ = std::move(made);
}

void View::prepare(brume_frame frame) {
    Slot& slot = slots_[context_.slot()];
    ArgumentChecker("").require(context_.is_in_frame() && slot.frame != context_.frame(), "view",
                                "needs a brume_begin_frame before each brume_record");
    frame.cut |= is_plan_unfinished_ ? 1 : 0;
    plan_ = nullptr;
    const brume_plan* plan = nullptr;
    ask_planner(brume_plan_frame, planned_.get(), &frame, &plan);
    is_plan_unfinished_ = true;
    context_.keep_alive(shared_from_this());
    context_.keep_alive(context_.pack());
    resources_.update(plan->resources);
    resources_.upload(*plan);
    slot.sets.write(*plan, context_, resources_);
    plan_ = plan;
    lookup_bindings_ = plan->lookup_bindings;
    lookup_constants_ = plan->lookup_constants;
    draws_ = {plan->draws, plan->draw_count};
    readers_ = frame.reader_stages;
    scene_number_ = context_.scene_number();
}

void View::open(VkCommandBuffer commands, std::span<View* const> views) {
    Context& context = views.front()->context_;
    context.stock().prepare(context.device(), commands, context.frame());
    VkPipelineStageFlags users = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    for (View* view : views) {
        view->slots_[context.slot()].frame = context.frame();
        view->resources_.prepare(commands);
        // Were it another queue that read them, the host's semaphore has seen to that.
        if (view->has_lent_set_ || view->has_results_to_share()) {
            users |= view->readers_;
        }
    }
    // The last frame's passes, and any of the host's shaders, must be done with the grid.
    gpu::memory_barrier(context.device(), commands, {users, VK_ACCESS_SHADER_WRITE_BIT},
                        compute_uses);
    for (View* view : views | std::views::reverse) { // The first one's clock starts last.
        view->timer_.start(commands, context.slot());
    }
}

void View::close(VkCommandBuffer commands, std::span<View* const> views) {
    VkPipelineStageFlags readers = 0;
    for (View* view : views) {
        readers |= view->has_results_to_share() ? view->readers_ : 0;
        view->plan_ = nullptr;
        view->is_plan_unfinished_ = false;
    }
    if (readers != 0) {
        gpu::memory_barrier(views.front()->context_.device(), commands,
                            {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
                            {readers, VK_ACCESS_SHADER_READ_BIT});
    }
}

void View::record_light(VkCommandBuffer commands) {
    open(commands, std::array{this});
    record_dispatches(commands, 0, plan_->light_dispatch_count);
}

void View::record_together(VkCommandBuffer commands, std::span<View* const> views) {
    Context& context = views.front()->context_;
    open(commands, views);
    context.begin_label(commands, "brume");
    for (std::uint32_t step = 0;; ++step) {
        const auto dispatches_of = [&](const View* view) {
            return dispatches_in(*view->plan_, step);
        };
        if (std::ranges::all_of(views, &std::span<const brume_dispatch>::empty, dispatches_of)) {
            break;
        }
        if (step > 0) {
            wait_for_earlier_steps(context.device(), commands,
                                   std::ranges::any_of(views, has_indirect, dispatches_of));
        }
        for (const View* view : views) {
            for (const brume_dispatch& dispatch : dispatches_of(view)) {
                view->record_dispatch(commands, dispatch, false);
            }
        }
    }
    context.end_label(commands);
    views.front()->timer_.finish_pass(commands, context.slot(), "views");
    close(commands, views);
}

void View::record_fog(VkCommandBuffer commands, bool resumes) {
    if (plan_ == nullptr || !is_recorded() || scene_number_ != context_.scene_number()) {
        ArgumentChecker("").refuse("view",
                                   "needs a brume_record_light first, with this frame and scene");
    }
    if (resumes) {
        timer_.finish_pass(commands, context_.slot(), nullptr);
    }
    if (plan_->dispatch_count > plan_->light_dispatch_count) {
        context_.begin_label(commands, "brume");
        record_dispatches(commands, plan_->light_dispatch_count, plan_->dispatch_count);
        context_.end_label(commands);
    }
    close(commands, std::array{this});
}

void View::record_draws(VkCommandBuffer commands) const {
    const ArgumentChecker check("");
    check.require(draw_pipelines_ != nullptr, "view", "needs a brume_set_draw_pass first");
    check.require(is_recorded() && !is_plan_unfinished_, "view",
                  "needs a brume_record first, in this frame");
    context_.begin_label(commands, "brume draw");
    for (const brume_draw& draw : draws_) {
        draw_pipelines_->record(context_.device(), commands, draw,
                                slots_[context_.slot()].sets.set_for(draw.bindings));
    }
    context_.end_label(commands);
}

void View::drop_frame() {
    if (is_recorded()) {
        slots_[context_.slot()].frame = 0;
        resources_.drop_frame();
        is_plan_unfinished_ = true;
    }
}

bool View::is_recorded() const {
    return context_.frame() != 0 && slots_[context_.slot()].frame == context_.frame();
}

void View::record_dispatches(VkCommandBuffer commands, std::uint32_t first, std::uint32_t end) {
    const std::span all(plan_->dispatches, plan_->dispatch_count);
    for (std::uint32_t i = first; i < end; ++i) {
        const std::string_view pass = all[i].pass;
        if (i == first || pass != all[i - 1].pass) {
            context_.begin_label(commands, all[i].pass);
        }
        if (i > 0 && all[i].step != all[i - 1].step) {
            wait_for_earlier_steps(context_.device(), commands,
                                   has_indirect(dispatches_in(*plan_, all[i].step)));
        }
        record_dispatch(commands, all[i], i > first && all[i].bindings == all[i - 1].bindings);
        if (i + 1 == end || pass != all[i + 1].pass) {
            context_.end_label(commands);
            timer_.finish_pass(commands, context_.slot(), all[i].pass);
        }
    }
}

void View::record_dispatch(VkCommandBuffer commands, const brume_dispatch& dispatch,
                           bool is_bound) const {
    const gpu::Functions& vk = context_.device().vk;
    const Pipeline& pipeline = pipeline_of(*dispatch.kernel);
    const auto bind_set = [&](std::uint32_t number, VkDescriptorSet set,
                              std::span<const std::uint32_t> offsets) {
        vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout.get(),
                                 number, 1, &set, static_cast<std::uint32_t>(offsets.size()),
                                 offsets.data());
    };
    if (!is_bound) {
        vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
        bind_set(0, slots_[context_.slot()].sets.set_for(dispatch.bindings), {});
        if (dispatch.kernel->reads_host_set != 0) {
            bind_set(2, std::bit_cast<VkDescriptorSet>(plan_->host_set),
                     {plan_->host_offsets, plan_->host_offset_count});
        }
    }
    vk.CmdPushConstants(commands, pipeline.layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                        dispatch.kernel->constant_bytes, dispatch.constants);
    if (dispatch.indirect_resource != BRUME_NO_RESOURCE) {
        vk.CmdDispatchIndirect(commands, resources_.buffer(dispatch.indirect_resource).buffer, 0);
    } else {
        vk.CmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
    }
}

VkDescriptorSet View::lookup_set() const {
    has_lent_set_ = true;
    return is_recorded() ? slots_[context_.slot()].sets.set_for(lookup_bindings_) : VK_NULL_HANDLE;
}

VkImageView View::lookup_texture() const {
    const std::uint32_t id = brume_get_view_lookup_texture(planned_.get());
    return id != BRUME_NO_RESOURCE ? resources_.image(id) : VK_NULL_HANDLE;
}

brume_view_stats View::stats() const {
    brume_view_stats stats{.memory_bytes = resources_.memory_bytes()};
    const std::uint64_t recorded = slots_[context_.slot()].frame;
    if (recorded != 0 && recorded + slots_.size() == context_.frame()) {
        timer_.read(context_.slot(), stats);
    }
    return stats;
}

} // namespace brume::vulkan
