#include "backends/vulkan/view_resources.hpp"

#include "common/divide_up.hpp"

#include <cstring>

namespace brume::vulkan {

void ViewResources::update(brume_resource_list wanted) {
    for (std::uint32_t id = 0; id < wanted.count; ++id) {
        const brume_resource& resource = wanted.resources[id];
        const std::uint32_t generation = made_[id] != nullptr ? made_[id]->generation : 0;
        if (resource.kind == BRUME_RESOURCE_UPLOADED_BUFFER || resource.generation == generation) {
            continue;
        }
        auto made = std::make_shared<Made>();
        made->generation = resource.generation;
        if (resource.kind == BRUME_RESOURCE_BUFFER) {
            made->buffer = gpu::Buffer(context_.device(), resource.byte_count,
                                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                       gpu::MemoryUse::device);
        } else {
            made->image =
                gpu::Image(context_.device(),
                           {.format = static_cast<VkFormat>(resource.format),
                            .extent = {resource.size[0], resource.size[1], resource.size[2]},
                            .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                            .view_type = static_cast<VkImageViewType>(resource.image_type)});
        }
        if (made_[id] != nullptr) {
            context_.keep_alive(made_[id]);
        }
        ranges_[id] = {made->buffer.handle(), 0, VK_WHOLE_SIZE};
        serials_[id] = ++last_serial_;
        made_[id] = std::move(made);
    }
}

void ViewResources::upload(const brume_plan& plan) {
    constexpr VkDeviceSize alignment = 256; // Vulkan allows no larger one.
    const auto for_each_uploaded = [&](const auto& visit) {
        VkDeviceSize offset = 0;
        for (std::uint32_t id = 0; id < plan.resources.count; ++id) {
            if (const brume_resource& resource = plan.resources.resources[id];
                resource.kind == BRUME_RESOURCE_UPLOADED_BUFFER) {
                visit(id, offset, resource.byte_count);
                offset += divide_up(resource.byte_count, alignment) * alignment;
            }
        }
        return offset;
    };
    gpu::Buffer& buffer = uploads_[context_.slot()].buffer;
    std::uint32_t& first_serial = uploads_[context_.slot()].first_serial;
    if (const VkDeviceSize total = for_each_uploaded([](auto...) {}); total > buffer.size()) {
        buffer =
            gpu::Buffer(context_.device(), total,
                        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                        gpu::MemoryUse::upload);
        first_serial = last_serial_ + 1;
        last_serial_ += BRUME_MAX_RESOURCES;
    }
    for_each_uploaded([&](std::uint32_t id, VkDeviceSize offset, VkDeviceSize bytes) {
        ranges_[id] = {buffer.handle(), offset, bytes};
        serials_[id] = first_serial + id;
    });
    for (const brume_upload& upload : std::span(plan.uploads, plan.upload_count)) {
        std::memcpy(buffer.mapped().data() + ranges_[upload.resource].offset + upload.offset,
                    upload.bytes, upload.byte_count);
    }
}

void ViewResources::prepare(VkCommandBuffer commands) {
    for (const std::shared_ptr<Made>& made : made_) {
        if (made != nullptr && made->image.handle() != VK_NULL_HANDLE && made->prepared_in == 0) {
            made->prepared_in = context_.frame();
            gpu::image_barrier(context_.device(), commands, made->image, {}, compute_uses);
        }
    }
}

void ViewResources::drop_frame() {
    for (const std::shared_ptr<Made>& made : made_) {
        if (made != nullptr && made->prepared_in == context_.frame()) {
            made->prepared_in = 0;
        }
    }
}

std::uint64_t ViewResources::memory_bytes() const {
    std::uint64_t bytes = 0;
    for (const std::shared_ptr<Made>& made : made_) {
        bytes += made != nullptr ? made->buffer.memory_bytes() + made->image.memory_bytes() : 0;
    }
    for (const Uploads& uploads : uploads_) {
        bytes += uploads.buffer.memory_bytes();
    }
    return bytes;
}

} // namespace brume::vulkan
