// Preloaded into the brume command, this has web/tests/relay.js draw the fog in libbrume's place.
// So any scene that the command renders can be put through the npm package.
//
// It knows no struct's members. At each frame it tells the server where the structs are, and then
// answers the server's requests for memory and for images.
#include "gpu/resources.hpp"

#include <brume/brume.h>

#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

// What the command would have called.
#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

namespace {

using namespace brume;
using Words = std::array<std::uint64_t, 8>;

enum Request : std::uint8_t { finish, read_memory, describe_image, read_image, write_image };

struct Viewed {
    VkImage image;
    VkImageViewType type;
};

brume_context_desc context;
VkQueue queue;
brume_scene scene;
brume_view_desc view_desc;
brume_frame begun_frame;
std::vector<std::byte> pack;
std::map<VkImage, VkImageCreateInfo> images;
std::map<VkImageView, Viewed> views;

void require(bool holds, const char* problem) {
    if (!holds) {
        std::fprintf(stderr, "relay: %s\n", problem);
        std::_Exit(EXIT_FAILURE);
    }
}

int server() {
    static const int connection = [] {
        const char* path = std::getenv("BRUME_RELAY");
        sockaddr_un address{.sun_family = AF_UNIX};
        std::snprintf(address.sun_path, sizeof address.sun_path, "%s", path != nullptr ? path : "");
        const int made = socket(AF_UNIX, SOCK_STREAM, 0);
        require(connect(made, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0,
                "BRUME_RELAY names no server");
        return made;
    }();
    return connection;
}

void send_bytes(const void* bytes, std::size_t count) {
    require(send(server(), bytes, count, 0) == static_cast<ssize_t>(count), "the server has gone");
}

void receive(void* bytes, std::size_t count) {
    require(recv(server(), bytes, count, MSG_WAITALL) == static_cast<ssize_t>(count),
            "the server has gone");
}

std::uint64_t address_of(const void* pointer) {
    return reinterpret_cast<std::uint64_t>(pointer);
}

void flush(VkCommandBuffer commands) {
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands};
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    gpu::check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
    gpu::check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    gpu::check(vkQueueWaitIdle(queue), "vkQueueWaitIdle");
    gpu::check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
}

// The request is: its kind, the view, the image's layout, a level, and that level's size in bytes.
void copy_image(VkCommandBuffer commands, const Words& request, VkImage image) {
    const gpu::Device device(vkGetInstanceProcAddr, context.instance, context.physical_device,
                             context.device);
    const VkImageCreateInfo& info = images.at(image);
    const auto layout = static_cast<VkImageLayout>(request[2]);
    const auto level = static_cast<std::uint32_t>(request[3]);
    const gpu::Buffer buffer(device, request[4],
                             VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                             gpu::MemoryUse::readback);
    const VkImageAspectFlags aspect =
        gpu::is_depth_format(info.format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
        const VkImageMemoryBarrier barrier{
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
            .oldLayout = from,
            .newLayout = to,
            .image = image,
            .subresourceRange = {aspect, level, 1, 0, info.arrayLayers}};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                             &barrier);
    };
    const auto side = [&](std::uint32_t full) { return std::max(full >> level, 1U); };
    const VkBufferImageCopy copy{.imageSubresource = {aspect, level, 0, info.arrayLayers},
                                 .imageExtent = {side(info.extent.width), side(info.extent.height),
                                                 side(info.extent.depth)}};
    change_layout(layout, VK_IMAGE_LAYOUT_GENERAL);
    if (request[0] == write_image) {
        receive(buffer.mapped().data(), buffer.size());
        vkCmdCopyBufferToImage(commands, buffer.handle(), image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    } else {
        vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer.handle(), 1, &copy);
    }
    change_layout(VK_IMAGE_LAYOUT_GENERAL, layout);
    flush(commands);
    if (request[0] == read_image) {
        send_bytes(buffer.mapped().data(), buffer.size());
    }
}

// NOLINTBEGIN(performance-no-int-to-ptr)
// `record` has Vulkan draw the same frame. That serves the stage's lookups; its picture is
// replaced.
template <typename Record>
brume_result relay(VkCommandBuffer commands, const brume_frame& frame, const Record& record) {
    const Words places{address_of(&scene), address_of(&view_desc), address_of(&frame),
                       address_of(pack.data()), pack.size()};
    send_bytes(&places, sizeof places);
    brume_result result = BRUME_SUCCESS;
    for (Words request{}; receive(&request, sizeof request), request[0] != finish;) {
        if (request[0] == read_memory) {
            send_bytes(reinterpret_cast<const void*>(request[1]), request[2]);
            continue;
        }
        const auto [image, type] = views.at(reinterpret_cast<VkImageView>(request[1]));
        if (request[0] == describe_image) {
            const VkImageCreateInfo& info = images.at(image);
            const Words facts{info.format,
                              type,
                              info.extent.width,
                              info.extent.height,
                              std::max(info.extent.depth, info.arrayLayers),
                              info.mipLevels};
            send_bytes(&facts, sizeof facts);
            continue;
        }
        if (request[0] == write_image && view_desc.lookup != VK_FALSE) {
            result = record();
        }
        copy_image(commands, request, image);
    }
    return result;
}
// NOLINTEND(performance-no-int-to-ptr)

VKAPI_ATTR VkResult create_image(VkDevice device, const VkImageCreateInfo* given,
                                 const VkAllocationCallbacks* allocator, VkImage* image) {
    VkImageCreateInfo info = *given;
    info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    const VkResult result = vkCreateImage(device, &info, allocator, image);
    images[*image] = info;
    return result;
}

VKAPI_ATTR VkResult create_view(VkDevice device, const VkImageViewCreateInfo* info,
                                const VkAllocationCallbacks* allocator, VkImageView* view) {
    const VkResult result = vkCreateImageView(device, info, allocator, view);
    views[*view] = {info->image, info->viewType};
    return result;
}

VKAPI_ATTR PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    if (std::strcmp(name, "vkCreateImage") == 0) {
        return reinterpret_cast<PFN_vkVoidFunction>(create_image);
    }
    return std::strcmp(name, "vkCreateImageView") == 0
               ? reinterpret_cast<PFN_vkVoidFunction>(create_view)
               : vkGetDeviceProcAddr(device, name);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
BRUME_API PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
    return std::strcmp(name, "vkGetDeviceProcAddr") == 0
               ? reinterpret_cast<PFN_vkVoidFunction>(device_function)
               : REAL(vkGetInstanceProcAddr)(instance, name);
}

BRUME_API VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo* given,
                                       const VkAllocationCallbacks* allocator,
                                       VkCommandPool* pool) {
    VkCommandPoolCreateInfo info = *given;
    info.flags |= VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
    return REAL(vkCreateCommandPool)(device, &info, allocator, pool);
}

BRUME_API void vkGetDeviceQueue(VkDevice device, std::uint32_t family, std::uint32_t index,
                                VkQueue* found) {
    REAL(vkGetDeviceQueue)(device, family, index, found);
    queue = *found;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

brume_result brume_create_context(const brume_context_desc* desc, brume_context** made,
                                  brume_error* error) {
    context = *desc;
    return REAL(brume_create_context)(desc, made, error);
}

brume_result brume_create_pack(brume_context* owner, const brume_pack_desc* desc, brume_pack** made,
                               brume_error* error) {
    const auto* bytes = static_cast<const std::byte*>(desc->bytes);
    pack.assign(bytes, bytes + desc->byte_count);
    return REAL(brume_create_pack)(owner, desc, made, error);
}

brume_result brume_create_view(brume_context* owner, const brume_view_desc* desc, brume_view** made,
                               brume_error* error) {
    view_desc = *desc;
    return REAL(brume_create_view)(owner, desc, made, error);
}

brume_result brume_update_view(brume_view* view, const brume_view_desc* desc, brume_error* error) {
    view_desc = *desc;
    return REAL(brume_update_view)(view, desc, error);
}

// The stage keeps what the scene points to until its frame is recorded.
brume_result brume_set_scene(brume_context* owner, const brume_scene* given, brume_error* error) {
    scene = *given;
    return REAL(brume_set_scene)(owner, given, error);
}

brume_result brume_record(brume_view* view, VkCommandBuffer commands, const brume_frame* frame,
                          brume_error* error) {
    return relay(commands, *frame,
                 [&] { return REAL(brume_record)(view, commands, frame, error); });
}

brume_result brume_record_light(brume_view* view, VkCommandBuffer commands,
                                const brume_frame* frame, brume_error* error) {
    begun_frame = *frame;
    return REAL(brume_record_light)(view, commands, frame, error);
}

brume_result brume_record_fog(brume_view* view, VkCommandBuffer commands, brume_error* error) {
    return relay(commands, begun_frame,
                 [&] { return REAL(brume_record_fog)(view, commands, error); });
}
