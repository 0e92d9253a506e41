#include "fog/view/view.hpp"

#include "fog/api/refusal.hpp"
#include "fog/context/context.hpp"

#include <glm/geometric.hpp>

namespace brume::fog {
namespace {

constexpr VkDeviceSize stub_bytes = 64;

// `member` is that of the view's description which sets the size.
gpu::Buffer storage_buffer(const gpu::Device& device, VkDeviceSize bytes, const char* member) {
    if (bytes > device.properties.limits.maxStorageBufferRange) {
        Checker("").refuse(member, "needs a buffer larger than this device can bind",
                           BRUME_ERROR_LIMIT);
    }
    return {device, bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::MemoryUse::device};
}

} // namespace

View::View(Context& context, const brume_view_desc& desc)
    : context_(context), settings_(context, desc), slots_(context.desc().frames_in_flight) {
    make_resources();

    FixedKernels& kernels = context.fixed_kernels();
    const auto output = [&](OutputKernel kernel, std::uint32_t strip_rows = 2) {
        return kernels.output({kernel, desc.target_format, desc.output, strip_rows});
    };
    if (desc.method == BRUME_METHOD_MARCH) {
        output_pipeline_ = output(OutputKernel::upsample, settings_.strip_rows());
    } else if (desc.method == BRUME_METHOD_FROXEL) {
        output_pipeline_ = output(OutputKernel::composite, settings_.strip_rows());
        if (context.has(BRUME_FEATURE_LAMPS)) {
            global_fog_cores_pipeline_ = kernels.cores_in_global_fog();
            cores_pipeline_ = context.has(BRUME_FEATURE_VOLUMES) ? kernels.cores() : VK_NULL_HANDLE;
        }
    }
    if (desc.method == BRUME_METHOD_REFERENCE || context.has(BRUME_FEATURE_INSPECT)) {
        apply_band_pipeline_ = output(OutputKernel::apply_band);
    }
    if (desc.depth_samples != VK_SAMPLE_COUNT_1_BIT) {
        resolve_depth_pipeline_ = kernels.resolve_depth();
    }
    if (settings_.keeps_history()) {
        history_pipeline_ = kernels.history();
    }

    const gpu::Device& device = context.device();
    const Bindings& bindings = context.bindings();
    const auto slot_count = static_cast<std::uint32_t>(slots_.size());
    descriptor_pool_ = gpu::make_descriptor_pool(device, bindings.all, 2 * slot_count);
    for (FrameSlot& slot : slots_) {
        slot.sets = {
            gpu::allocate_set(device, descriptor_pool_.get(), bindings.lookup_layout.get()),
            gpu::allocate_set(device, descriptor_pool_.get(), bindings.pass_layout.get())};
    }
    if (desc.timings != VK_FALSE) {
        timer_ = PassTimer(device, slot_count);
    }
}

void View::make_resources() {
    const gpu::Device& device = context_.device();
    const brume_view_desc& desc = settings_.desc;
    const auto storage = [&](bool is_used, VkDeviceSize bytes) {
        return storage_buffer(device, is_used ? bytes : stub_bytes, "grid_rows");
    };
    const VkDeviceSize column_count = settings_.most_columns();
    const std::uint32_t slices = settings_.preset.grid_slices;
    const bool has_grid = settings_.builds_grid();
    const VkDeviceSize slice_entries = column_count * (slices + 1);
    const VkDeviceSize node_entries =
        settings_.keeps_history() ? 4 * column_count * BRUME_NODE_ENTRIES : 0;
    grid_ = storage(has_grid, (slice_entries + 2 * node_entries) * sizeof(glm::uvec2));
    if (settings_.keeps_history()) {
        first_nodes_ = {static_cast<std::uint32_t>(slice_entries),
                        static_cast<std::uint32_t>(slice_entries + node_entries)};
    }
    columns_ = storage(has_grid, column_count * sizeof(glsl::BrumeColumn));
    scattering_ = storage(has_grid && context_.has(BRUME_FEATURE_LAMPS) &&
                              context_.has(BRUME_FEATURE_VOLUMES),
                          column_count * slices * sizeof(std::uint32_t));
    band_ =
        storage(desc.method == BRUME_METHOD_REFERENCE || context_.has(BRUME_FEATURE_INSPECT),
                VkDeviceSize{desc.max_extent.width} * settings_.band_rows() * sizeof(glm::vec4));
    fit_core_light(0);

    const auto image = [&](VkFormat format, glm::uvec2 size) {
        return gpu::Image(device,
                          {.format = format,
                           .extent = {size.x, size.y, 1},
                           .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT});
    };
    if (desc.method == BRUME_METHOD_MARCH) {
        ray_fog_ = image(VK_FORMAT_R16G16B16A16_SFLOAT, settings_.rays_for(settings_.max_size()));
        ray_nearness_ = image(VK_FORMAT_R32_SFLOAT, settings_.rays_for(settings_.max_size()));
    }
    if (desc.depth_samples != VK_SAMPLE_COUNT_1_BIT) {
        resolved_depth_ = image(VK_FORMAT_R32_SFLOAT, settings_.max_size());
    }
}

// Cores seldom touch more than a third of the picture's squares, so it grows by thirds.
void View::fit_core_light(std::uint32_t square_count) {
    VkDeviceSize bytes = stub_bytes;
    if (settings_.desc.method == BRUME_METHOD_FROXEL && context_.has(BRUME_FEATURE_LAMPS)) {
        const glm::uvec2 squares =
            gpu::divide_up(settings_.max_size(), glm::uvec2(BRUME_CORE_BIN_PIXELS));
        const std::uint32_t third = gpu::divide_up(squares.x * squares.y, 3U);
        const VkDeviceSize roomy =
            glsl::core_slot_bytes * third * gpu::divide_up(std::max(square_count, 1U), third);
        const VkDeviceSize most = context_.device().properties.limits.maxStorageBufferRange;
        bytes = std::max<VkDeviceSize>(std::min(roomy, most), glsl::core_slot_bytes * square_count);
    }
    if (core_light_ == nullptr || core_light_->size() < bytes) {
        core_light_ = std::make_shared<const gpu::Buffer>(
            storage_buffer(context_.device(), bytes, "max_extent"));
    }
}

void View::fit_fog_map_atlas() {
    if (data_.fog_maps.maps.empty()) {
        return;
    }
    const glm::uvec3 size = data_.fog_maps.atlas_size;
    if (fog_map_atlas_ == nullptr || fog_map_atlas_->desc().extent.height != size.y) {
        fog_map_atlas_ = std::make_shared<const gpu::Image>(
            context_.device(),
            gpu::ImageDesc{.format = fog_map_format,
                           .extent = {size.x, size.y, size.z},
                           .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                           .view_type = VK_IMAGE_VIEW_TYPE_3D});
    }
    context_.keep_alive(fog_map_atlas_);
}

void View::record_light(VkCommandBuffer commands, const brume_frame& given) {
    const Checker check("");
    FrameSlot& slot = slots_[context_.slot()];
    check.require(slot.frame != context_.frame(), "view",
                  "needs a brume_begin_frame before each brume_record");
    check.require(given.target != VK_NULL_HANDLE || settings_.builds_grid(), "target",
                  "is required, since the view builds no grid");
    check.require(given.inspect == BRUME_INSPECT_NONE || context_.has(BRUME_FEATURE_INSPECT),
                  "inspect", "needs a context with BRUME_FEATURE_INSPECT");
    data_.build(context_.scene(), settings_, given);
    data_.frame.first_node = first_nodes_[0];
    context_.keep_alive(shared_from_this());
    context_.keep_alive(context_.kernels());
    fit_core_light(data_.grid_pass.constants.core_square_count);
    context_.keep_alive(core_light_);
    fit_fog_map_atlas();
    write_descriptors(slot, given, reproject(given));

    slot.frame = context_.frame();
    // The later strips of a reference picture use the fog maps of its first.
    const bool is_later_strip = given.first_row > 0 &&
                                mapped_scene_number_ == context_.scene_number() &&
                                std::ranges::equal(std::as_bytes(std::span(&mapped_frame_, 1)),
                                                   std::as_bytes(std::span(&data_.frame, 1)));
    record_light_passes(commands, !data_.fog_maps.maps.empty() && !is_later_strip);
    mapped_scene_number_ = context_.scene_number();
    mapped_frame_ = data_.frame;
    pending_ = {given, context_.frame(), context_.scene_number()};
}

void View::record_fog(VkCommandBuffer commands, bool resumes) {
    const std::optional<Pending> pending = std::exchange(pending_, std::nullopt);
    if (!pending || pending->frame != context_.frame() ||
        pending->scene_number != context_.scene_number()) {
        Checker("").refuse("view", "needs a brume_record_light first, with this frame and scene");
    }
    if (resumes) {
        timer_.finish_pass(commands, context_.slot(), nullptr);
    }
    record_passes(commands, pending->given);
    if (settings_.keeps_history()) {
        std::swap(first_nodes_[0], first_nodes_[1]);
        earlier_ = data_.frame.is_clear == 0
                       ? std::optional(Earlier{data_.frame, data_.eye_in_world})
                       : std::nullopt;
    }
}

glsl::History View::reproject(const brume_frame& given) const {
    if (!earlier_ || given.cut != VK_FALSE ||
        earlier_->frame.last_pixel != data_.frame.last_pixel) {
        return {};
    }
    const glm::vec4 moved(data_.eye_in_world - earlier_->eye_in_world, 1);
    const auto from_new_eye = [&](const glm::vec4& row) {
        return glm::vec4(glm::vec3(row), glm::dot(row, moved));
    };
    const glsl::BrumeFrame& earlier = earlier_->frame;
    return {.pixel_x_row = from_new_eye(earlier.pixel_x_row),
            .pixel_y_row = from_new_eye(earlier.pixel_y_row),
            .pixel_w_row = from_new_eye(earlier.pixel_w_row),
            .depth_row = from_new_eye(glm::vec4(earlier.forward, 0)),
            .first_node = earlier.first_node,
            .exposure_ratio = data_.frame.pre_exposure / earlier.pre_exposure};
}

void View::write_descriptors(FrameSlot& slot, const brume_frame& given,
                             const glsl::History& history) {
    const VkImageLayout depth_layout = Checker("depth").layout("layout", given.depth.layout);
    DescriptorWriter writer(slot.sets);
    slot.upload(context_, data_, history, writer);
    writer.buffer(LookupBinding::columns, whole(columns_));
    writer.buffer(LookupBinding::grid, whole(grid_));
    writer.buffer(LookupBinding::scattering, whole(scattering_));
    writer.buffer(LookupBinding::core_light, whole(*core_light_));
    writer.buffer(PassBinding::band, whole(band_));

    constexpr VkDescriptorType sampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    constexpr VkDescriptorType stored = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    writer.image(PassBinding::target, stored, given.target);
    writer.image(PassBinding::ray_fog_out, stored, ray_fog_.view());
    writer.image(PassBinding::ray_nearness_out, stored, ray_nearness_.view());
    writer.image(PassBinding::ray_fog, sampled, ray_fog_.view());
    writer.image(PassBinding::ray_nearness, sampled, ray_nearness_.view());
    if (data_.fog_maps.maps.empty()) {
        writer.image(LookupBinding::fog_map_atlas, context_.bindings().dummy(Table::texture_3d));
    } else {
        writer.image(LookupBinding::fog_map_atlas,
                     {VK_NULL_HANDLE, fog_map_atlas_->view(), VK_IMAGE_LAYOUT_GENERAL});
        writer.image(PassBinding::fog_map_atlas, stored, fog_map_atlas_->view());
    }
    if (given.depth.view == VK_NULL_HANDLE) {
        const VkDescriptorImageInfo dummy = context_.bindings().dummy(Table::texture_2d);
        writer.image(PassBinding::depth, sampled, dummy.imageView, dummy.imageLayout);
    } else if (resolved_depth_.view() == VK_NULL_HANDLE) {
        writer.image(PassBinding::depth, sampled, given.depth.view, depth_layout);
    } else {
        writer.image(PassBinding::depth_samples, sampled, given.depth.view, depth_layout);
        writer.image(PassBinding::resolved_depth, stored, resolved_depth_.view());
        writer.image(PassBinding::depth, sampled, resolved_depth_.view());
    }
    writer.apply(context_.device());
}

VkDescriptorSet View::lookup_set() const {
    const FrameSlot& slot = slots_[context_.slot()];
    const bool is_recorded = slot.frame != 0 && slot.frame == context_.frame();
    const bool is_of_use = settings_.builds_grid() || context_.has(BRUME_FEATURE_SELF_SHADOW) ||
                           context_.has(BRUME_FEATURE_COOKIES);
    return is_recorded && is_of_use ? slot.sets[0] : VK_NULL_HANDLE;
}

brume_view_stats View::stats() const {
    brume_view_stats stats{};
    stats.memory_bytes = columns_.memory_bytes() + grid_.memory_bytes() +
                         scattering_.memory_bytes() + band_.memory_bytes() +
                         core_light_->memory_bytes() + ray_fog_.memory_bytes() +
                         ray_nearness_.memory_bytes() + resolved_depth_.memory_bytes() +
                         (fog_map_atlas_ != nullptr ? fog_map_atlas_->memory_bytes() : 0);
    for (const FrameSlot& slot : slots_) {
        stats.memory_bytes += slot.buffer.memory_bytes();
    }
    const std::uint64_t recorded = slots_[context_.slot()].frame;
    if (recorded != 0 && recorded + slots_.size() == context_.frame()) {
        timer_.read(context_.slot(), stats);
    }
    return stats;
}

} // namespace brume::fog
