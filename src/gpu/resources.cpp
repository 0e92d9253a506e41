#include "gpu/resources.hpp"

namespace brume::gpu {
namespace {

struct MemoryFlags {
    VkMemoryPropertyFlags required;
    VkMemoryPropertyFlags preferred;
};

MemoryFlags flags_for(MemoryUse use) {
    constexpr VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    switch (use) {
    case MemoryUse::upload:
        return {mappable, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    case MemoryUse::staging:
        return {mappable, 0};
    case MemoryUse::readback:
        return {mappable, VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    case MemoryUse::device:
        break;
    }
    return {0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
}

// Tries the preferred types and then the rest, since a preferred heap can be small and full.
VkResult allocate_dedicated(const Device& device, const VkMemoryRequirements& requirements,
                            MemoryFlags flags, VkDeviceMemory& memory) {
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (const VkMemoryPropertyFlags wanted : {flags.required | flags.preferred, flags.required}) {
        for (std::uint32_t type = 0; type < device.memory_properties.memoryTypeCount; ++type) {
            if ((requirements.memoryTypeBits >> type & 1U) == 0 ||
                (device.memory_properties.memoryTypes[type].propertyFlags & wanted) != wanted) {
                continue;
            }
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = requirements.size,
                                            .memoryTypeIndex = type};
            result = device.vk.AllocateMemory(device.handle, &info, nullptr, &memory);
            if (result == VK_SUCCESS) {
                return result;
            }
        }
    }
    return result;
}

template <typename Info>
Info shared(const Device& device, Info info) {
    if (device.queue_families.size() > 1) {
        info.sharingMode = VK_SHARING_MODE_CONCURRENT;
        info.queueFamilyIndexCount = static_cast<std::uint32_t>(device.queue_families.size());
        info.pQueueFamilyIndices = device.queue_families.data();
    }
    return info;
}

} // namespace

Memory::Memory(const Device& device, const VkMemoryRequirements& requirements, MemoryUse use)
    : size_(requirements.size) {
    const MemoryFlags flags = flags_for(use);
    const brume_memory_callbacks& host = device.memory_callbacks;
    auto made = std::make_unique<brume_allocation>();
    if (host.allocate != nullptr) {
        check(host.allocate(host.user, &requirements, flags.required, flags.preferred, made.get()),
              "memory.allocate");
    } else {
        check(allocate_dedicated(device, requirements, flags, made->memory), "vkAllocateMemory");
    }
    allocation_ = {made.release(), Free{&device}};
    if (use == MemoryUse::device || allocation_->mapped != nullptr) {
        return;
    }
    if (host.allocate != nullptr) {
        throw VulkanError(VK_ERROR_MEMORY_MAP_FAILED, "mapping in memory.allocate");
    }
    check(device.vk.MapMemory(device.handle, allocation_->memory, 0, VK_WHOLE_SIZE, 0,
                              &allocation_->mapped),
          "vkMapMemory");
}

void Memory::Free::operator()(brume_allocation* allocation) const {
    const brume_memory_callbacks& host = device->memory_callbacks;
    if (host.free != nullptr) {
        host.free(host.user, allocation);
    } else {
        device->vk.FreeMemory(device->handle, allocation->memory, nullptr);
    }
    delete allocation;
}

Buffer::Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, MemoryUse use)
    : size_(size) {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    buffer_ = create(device.handle, shared(device, info), device.vk.CreateBuffer,
                     device.vk.DestroyBuffer, "vkCreateBuffer");
    VkMemoryRequirements requirements{};
    device.vk.GetBufferMemoryRequirements(device.handle, handle(), &requirements);
    memory_ = Memory(device, requirements, use);
    check(device.vk.BindBufferMemory(device.handle, handle(), memory_.allocation().memory,
                                     memory_.allocation().offset),
          "vkBindBufferMemory");
}

std::span<std::byte> Buffer::mapped() const {
    return {static_cast<std::byte*>(memory_.allocation().mapped), static_cast<std::size_t>(size_)};
}

bool is_depth_format(VkFormat format) {
    return format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT &&
           format != VK_FORMAT_S8_UINT;
}

Image::Image(const Device& device, const ImageDesc& desc) : desc_(desc) {
    const bool is_cube = desc.view_type == VK_IMAGE_VIEW_TYPE_CUBE;
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags =
            desc.flags | (is_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0),
        .imageType = desc.view_type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = desc.format,
        .extent = desc.extent,
        .mipLevels = desc.levels,
        .arrayLayers = desc.layers,
        .samples = desc.samples,
        .usage = desc.usage};
    image_ = create(device.handle, shared(device, info), device.vk.CreateImage,
                    device.vk.DestroyImage, "vkCreateImage");
    VkMemoryRequirements requirements{};
    device.vk.GetImageMemoryRequirements(device.handle, handle(), &requirements);
    memory_ = Memory(device, requirements, MemoryUse::device);
    check(device.vk.BindImageMemory(device.handle, handle(), memory_.allocation().memory,
                                    memory_.allocation().offset),
          "vkBindImageMemory");
    view_ = make_view(device, desc.view_type, desc.format, 0, desc.layers);
}

VkImageSubresourceRange Image::range() const {
    const VkImageAspectFlags aspect =
        is_depth_format(desc_.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    return {aspect, 0, desc_.levels, 0, desc_.layers};
}

Owned<VkImageView> Image::make_view(const Device& device, VkImageViewType type, VkFormat format,
                                    std::uint32_t first_layer, std::uint32_t layer_count) const {
    const VkImageViewCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = handle(),
        .viewType = type,
        .format = format,
        .subresourceRange = {range().aspectMask, 0, desc_.levels, first_layer, layer_count}};
    return create(device.handle, info, device.vk.CreateImageView, device.vk.DestroyImageView,
                  "vkCreateImageView");
}

void memory_barrier(const Device& device, VkCommandBuffer commands, Access before, Access after) {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = before.access,
                                  .dstAccessMask = after.access};
    device.vk.CmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &barrier, 0, nullptr,
                                 0, nullptr);
}

void image_barrier(const Device& device, VkCommandBuffer commands, const Image& image,
                   Access before, Access after) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = before.access,
                                       .dstAccessMask = after.access,
                                       .oldLayout = before.layout,
                                       .newLayout = after.layout,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image.handle(),
                                       .subresourceRange = image.range()};
    device.vk.CmdPipelineBarrier(commands, before.stages, after.stages, 0, 0, nullptr, 0, nullptr,
                                 1, &barrier);
}

} // namespace brume::gpu
