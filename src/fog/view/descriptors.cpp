#include "fog/view/descriptors.hpp"

#include "fog/context/context.hpp"

#include <algorithm>
#include <bit>

namespace brume::fog {

VkWriteDescriptorSet& DescriptorWriter::add(std::size_t set, std::uint32_t binding,
                                            VkDescriptorType type, std::uint32_t count) {
    return writes_[write_count_++] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = sets_[set],
                                      .dstBinding = binding,
                                      .descriptorCount = count,
                                      .descriptorType = type};
}

void DescriptorWriter::add_buffer(std::size_t set, std::uint32_t binding, bool is_uniform,
                                  const VkDescriptorBufferInfo& info) {
    const VkDescriptorBufferInfo* stored = &(buffers_[write_count_] = info);
    add(set, binding,
        is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1)
        .pBufferInfo = stored;
}

void DescriptorWriter::buffer(LookupBinding binding, const VkDescriptorBufferInfo& info) {
    add_buffer(0, static_cast<std::uint32_t>(binding), binding == LookupBinding::frame, info);
}

void DescriptorWriter::buffer(PassBinding binding, const VkDescriptorBufferInfo& info) {
    add_buffer(1, static_cast<std::uint32_t>(binding), binding == PassBinding::history, info);
}

void DescriptorWriter::image(PassBinding binding, VkDescriptorType type, VkImageView view,
                             VkImageLayout layout) {
    if (view != VK_NULL_HANDLE) {
        images_[image_count_] = {VK_NULL_HANDLE, view, layout};
        add(1, static_cast<std::uint32_t>(binding), type, 1).pImageInfo = &images_[image_count_++];
    }
}

void DescriptorWriter::image(LookupBinding binding, const VkDescriptorImageInfo& info) {
    images_[image_count_] = info;
    add(0, static_cast<std::uint32_t>(binding), VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1).pImageInfo =
        &images_[image_count_++];
}

void DescriptorWriter::table(Table table, std::span<const VkDescriptorImageInfo> images,
                             std::uint32_t count, const VkDescriptorImageInfo& dummy) {
    if (count == 0) {
        return;
    }
    const auto index = static_cast<std::uint32_t>(table);
    const bool is_shadow = index < shadow_table_count;
    const std::uint32_t first_binding = is_shadow
                                            ? static_cast<std::uint32_t>(LookupBinding::first_table)
                                            : static_cast<std::uint32_t>(PassBinding::first_table);
    add(is_shadow ? 0 : 1, first_binding + index % std::uint32_t{shadow_table_count},
        VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, count)
        .pImageInfo = &images_[image_count_];
    for (std::uint32_t slot = 0; slot < count; ++slot) {
        images_[image_count_++] = slot < images.size() ? images[slot] : dummy;
    }
}

void DescriptorWriter::apply(const gpu::Device& device) const {
    device.vk.UpdateDescriptorSets(device.handle, write_count_, writes_.data(), 0, nullptr);
}

void FrameSlot::upload(const Context& context, const FrameData& data, const glsl::History& history,
                       DescriptorWriter& writer) {
    const auto bytes = [](const auto& items) { return std::as_bytes(std::span(items)); };
    const std::array<std::span<const std::byte>, 9> parts = {
        bytes(std::span(&data.frame, 1)), bytes(data.lights),
        bytes(data.shadow_maps),          bytes(data.bins),
        bytes(std::span(&history, 1)),    bytes(data.volumes),
        bytes(data.uniform_words),        bytes(data.cookies),
        bytes(data.fog_maps.maps)};
    // Vulkan allows no larger alignment, and no empty range.
    constexpr std::size_t alignment = 256;
    std::array<VkDescriptorBufferInfo, parts.size()> ranges{};
    VkDeviceSize total = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        ranges[i] = {VK_NULL_HANDLE, total, (parts[i].size() / alignment + 1) * alignment};
        total += ranges[i].range;
    }
    if (total > buffer.size()) {
        constexpr VkDeviceSize least_bytes = 1 << 16;
        buffer =
            gpu::Buffer(context.device(), std::max(total + total / 2, least_bytes),
                        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                        gpu::MemoryUse::upload);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        ranges[i].buffer = buffer.handle();
        std::ranges::copy(parts[i], buffer.mapped().subspan(ranges[i].offset).begin());
    }
    writer.buffer(LookupBinding::frame, ranges[0]);
    writer.buffer(LookupBinding::lights, ranges[1]);
    writer.buffer(LookupBinding::shadow_maps, ranges[2]);
    writer.buffer(LookupBinding::bins, ranges[3]);
    writer.buffer(PassBinding::history, ranges[4]);
    writer.buffer(PassBinding::volumes, ranges[5]);
    writer.buffer(PassBinding::uniform_words, ranges[6]);
    writer.buffer(LookupBinding::cookies, ranges[7]);
    writer.buffer(LookupBinding::fog_maps, ranges[8]);

    // Slots that an earlier scene filled go back to dummies, since its images may be gone.
    for (std::size_t i = 0; i < table_count; ++i) {
        const auto table = static_cast<Table>(i);
        const auto images = context.scene().images.images(table);
        const auto count = static_cast<std::uint32_t>(images.size());
        writer.table(table, images, std::max(count, std::exchange(images_in_tables[i], count)),
                     context.bindings().dummy(table));
    }
}

} // namespace brume::fog
