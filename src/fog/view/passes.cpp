// A frame's commands, in order, with their barriers.
#include "fog/context/context.hpp"
#include "fog/view/view.hpp"

#include <algorithm>

namespace brume::fog {
namespace {

constexpr gpu::Access compute_writes{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                     VK_ACCESS_SHADER_WRITE_BIT};
constexpr gpu::Access compute_uses{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                   VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_IMAGE_LAYOUT_GENERAL};

// Few enough that no GPU's watchdog fires, and that lavapipe, which ends a thread's loops after
// 65,535 turns in all, finishes them.
std::uint32_t steps_per_dispatch(std::uint32_t candidates, bool has_shaders) {
    constexpr std::uint32_t evaluations = 2048;
    return std::clamp(evaluations / ((candidates + 1) * (has_shaders ? 64 : 1)), 1U, 256U);
}

} // namespace

void View::dispatch(VkCommandBuffer commands, VkPipeline pipeline, const glsl::Pass& constants,
                    glm::uvec2 groups, std::uint32_t group_layers) const {
    const gpu::Functions& vk = context_.device().vk;
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vk.CmdPushConstants(commands, context_.pipeline_layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                        sizeof constants, &constants);
    vk.CmdDispatch(commands, groups.x, groups.y, group_layers);
}

void View::barrier(VkCommandBuffer commands) const {
    gpu::memory_barrier(context_.device(), commands, compute_writes, compute_uses);
}

template <typename Work>
void View::pass(VkCommandBuffer commands, const char* name, const Work& work) {
    context_.begin_label(commands, name);
    work();
    context_.end_label(commands);
    timer_.finish_pass(commands, context_.slot(), name);
}

void View::bind_sets(VkCommandBuffer commands, VkDescriptorSet first_set) const {
    const std::array<VkDescriptorSet, 2>& own_sets = slots_[context_.slot()].sets;
    const std::array sets = {first_set != VK_NULL_HANDLE ? first_set : own_sets[0], own_sets[1],
                             context_.scene().visibility_set};
    context_.device().vk.CmdBindDescriptorSets(
        commands, VK_PIPELINE_BIND_POINT_COMPUTE, context_.kernels()->layout(), 0,
        sets[2] != VK_NULL_HANDLE ? 3 : 2, sets.data(), 0, nullptr);
}

void View::record_light_passes(VkCommandBuffer commands, bool fills_fog_maps) {
    const gpu::Device& device = context_.device();
    context_.prepare(commands);
    if (!std::exchange(are_images_prepared_, true)) {
        for (const gpu::Image* image : {&ray_fog_, &ray_nearness_, &resolved_depth_}) {
            if (image->handle() != VK_NULL_HANDLE) {
                gpu::image_barrier(device, commands, *image, {}, compute_uses);
            }
        }
    }
    // The last frame's passes, and any of the host's shaders, must be done with the grid.
    gpu::memory_barrier(device, commands,
                        {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_SHADER_WRITE_BIT},
                        compute_uses);
    timer_.start(commands, context_.slot());
    if (!fills_fog_maps) {
        return;
    }
    pass(commands, "self shadow", [&] {
        // All that is read is written first, so the last frame's contents can go.
        gpu::image_barrier(device, commands, *fog_map_atlas_,
                           {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT}, compute_uses);
        bind_sets(commands);
        for (const auto& [first, groups] : data_.fog_maps.batches) {
            if (groups.z > 0) {
                dispatch(
                    commands, context_.kernels()->pipeline(pack::Kernel::self_shadow),
                    {.volume_panel_width = settings_.preset.volume_panel_width, .first_row = first},
                    groups, groups.z);
            }
        }
        barrier(commands);
    });
}

void View::record_passes(VkCommandBuffer commands, const brume_frame& given) {
    const brume_view_desc& desc = settings_.desc;
    const Kernels& kernels = *context_.kernels();
    const bool has_target = given.target != VK_NULL_HANDLE;
    const bool inspects = has_target && given.inspect != BRUME_INSPECT_NONE;
    if (data_.frame.is_clear != 0 && !inspects &&
        (!has_target || desc.output == BRUME_OUTPUT_COMPOSITE)) {
        return;
    }

    context_.begin_label(commands, "brume");
    bind_sets(commands);
    const std::uint32_t strip_groups_across = gpu::divide_up(data_.size().x, STRIP_THREADS / 2U);

    if (resolve_depth_pipeline_ != VK_NULL_HANDLE && given.depth.view != VK_NULL_HANDLE) {
        pass(commands, "resolve depth", [&] {
            dispatch(commands, resolve_depth_pipeline_, {.depth_samples = desc.depth_samples},
                     gpu::divide_up(data_.size(), glm::uvec2(RAY_TILE)));
            barrier(commands);
        });
    }
    if (settings_.builds_grid()) {
        record_grid(commands, has_target && !inspects && desc.method == BRUME_METHOD_FROXEL);
    }
    if (inspects || (has_target && desc.method == BRUME_METHOD_REFERENCE)) {
        pass(commands, inspects ? "inspect" : "reference", [&] { record_bands(commands, given); });
    } else if (has_target && desc.method == BRUME_METHOD_MARCH) {
        const TilePass& march = data_.pixel_pass;
        pass(commands, "march", [&] {
            dispatch(commands, kernels.pipeline(pack::Kernel::march), march.constants, march.tiles);
        });
        pass(commands, "upsample", [&] {
            barrier(commands);
            dispatch(commands, output_pipeline_, march.constants,
                     {strip_groups_across, gpu::divide_up(data_.size().y, settings_.strip_rows())});
        });
    } else if (has_target) {
        pass(commands, "composite", [&] {
            barrier(commands);
            const glsl::Pass& constants = data_.grid_pass.constants;
            const std::uint32_t strips =
                (data_.frame.column_count.y - 1) * constants.strips_per_cell;
            dispatch(commands, output_pipeline_, constants, {strip_groups_across, strips});
        });
    }
    context_.end_label(commands);
}

void View::record_grid(VkCommandBuffer commands, bool composites) {
    const TilePass& grid = data_.grid_pass;
    const bool has_cores = composites && grid.constants.core_square_count > 0;
    // Among volumes, cores take their scattering from the grid. Otherwise they fill the time in
    // which the GPU waits for its slowest groups.
    const bool cores_need_grid = data_.frame.volume_count > 0;
    pass(commands, "grid", [&] {
        dispatch(commands, context_.kernels()->pipeline(pack::Kernel::froxel), grid.constants,
                 grid.tiles);
        if (has_cores && !cores_need_grid) {
            record_cores(commands, global_fog_cores_pipeline_);
        }
        if (composites) {
            fetch_composite(commands);
        }
    });
    if (has_cores && cores_need_grid) {
        pass(commands, "cores", [&] {
            barrier(commands);
            record_cores(commands, cores_pipeline_);
        });
    }
    if (history_pipeline_ != VK_NULL_HANDLE) {
        pass(commands, "history", [&] {
            barrier(commands);
            dispatch(commands, history_pipeline_, {},
                     gpu::divide_up(data_.frame.node_count, glm::uvec2(NODE_TILE)));
        });
    }
}

// The composite would spend a sixth of its time waiting for its own code to arrive from memory. A
// few groups with nothing to draw fetch it while the grid is built.
void View::fetch_composite(VkCommandBuffer commands) const {
    constexpr std::uint32_t groups = 16;
    bind_sets(commands, context_.idle_set());
    dispatch(
        commands, output_pipeline_,
        {.core_square_count = data_.grid_pass.constants.core_square_count, .strips_per_cell = 1},
        {groups, 1});
    bind_sets(commands);
}

void View::record_cores(VkCommandBuffer commands, VkPipeline pipeline) const {
    constexpr std::uint32_t groups_per_square =
        BRUME_CORE_BIN_PIXELS * BRUME_CORE_BIN_PIXELS / (CORE_GROUP_WIDTH * CORE_GROUP_HEIGHT);
    // Vulkan promises only 65,535 groups each way.
    constexpr std::uint32_t groups_across = 64;
    const glsl::Pass& constants = data_.grid_pass.constants;
    dispatch(commands, pipeline, constants,
             {groups_across,
              gpu::divide_up(constants.core_square_count * groups_per_square, groups_across)});
}

void View::record_bands(VkCommandBuffer commands, const brume_frame& given) {
    const bool inspects = given.inspect != BRUME_INSPECT_NONE;
    VkPipeline pipeline =
        context_.kernels()->pipeline(inspects ? pack::Kernel::inspect : pack::Kernel::reference);
    glsl::Pass constants = data_.pixel_pass.constants;
    const std::uint32_t stride =
        inspects ? constants.step_count
                 : steps_per_dispatch(data_.pixel_pass.most_candidates, data_.has_shaders);
    const std::uint32_t end_row =
        given.row_count > 0 ? given.first_row + given.row_count : data_.size().y;
    for (std::uint32_t row = given.first_row; row < end_row; row += constants.ray_count.y) {
        constants.first_row = row;
        constants.ray_count.y = std::min(settings_.band_rows(), end_row - row);
        const glm::uvec2 groups = gpu::divide_up(
            constants.ray_count + glm::uvec2(0, row % RAY_TILE), glm::uvec2(RAY_TILE));
        for (std::uint32_t step = 0; step < constants.step_count; step += stride) {
            constants.step_range = {step, std::min(step + stride, constants.step_count)};
            dispatch(commands, pipeline, constants, groups);
            barrier(commands);
        }
        dispatch(commands, apply_band_pipeline_, constants, groups);
        barrier(commands);
    }
}

} // namespace brume::fog
