// A window, a Vulkan 1.3 device that can draw to it, and the few helpers that the renderer needs.
#pragma once

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

[[noreturn]] void fail(const char* message); // Prints it and exits.
void check(VkResult result);

inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

// Destroys what it was given, the last first.
class Cleanup {
public:
    Cleanup() = default;
    Cleanup(const Cleanup&) = delete;
    Cleanup& operator=(const Cleanup&) = delete;
    ~Cleanup() { run(); }

    void add(std::function<void()> step) { steps_.push_back(std::move(step)); }
    void run();

private:
    std::vector<std::function<void()>> steps_;
};

struct Image {
    VkImage handle{};
    VkImageView view{};
    VkFormat format{};
};

struct Buffer {
    VkBuffer handle{};
    void* mapped = nullptr;
};

// How an image is used, on one side of a barrier.
struct Use {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
    VkImageLayout layout;
};

void barrier(VkCommandBuffer commands, const Image& image, Use before, Use after);

struct Device {
    explicit Device(VkExtent2D window_size);

    template <typename Info, typename Handle, typename Destroy>
    Handle make(Cleanup& owner, const Info& info,
                VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                            Handle*),
                Destroy destroy) const {
        Handle made{};
        check(create(handle, &info, nullptr, &made));
        owner.add([=, this] { destroy(handle, made, nullptr); });
        return made;
    }
    VkImageView make_view(Cleanup& owner, const Image& image, std::uint32_t first_layer = 0,
                          std::uint32_t layers = 1) const;
    Image make_image(Cleanup& owner, VkFormat format, VkExtent2D extent,
                     VkSampleCountFlagBits samples, std::uint32_t layers = 1) const;
    Buffer make_buffer(Cleanup& owner, VkDeviceSize size, VkBufferUsageFlags usage) const;

    GLFWwindow* window = nullptr;
    VkInstance instance{};
    VkSurfaceKHR surface{};
    VkPhysicalDevice physical{};
    std::uint32_t family = 0;
    VkDevice handle{};
    VkQueue queue{};

private:
    void pick_device();
    VkDeviceMemory allocate(Cleanup& owner, VkMemoryRequirements needs,
                            VkMemoryPropertyFlags flags) const;

    Cleanup cleanup_;
};

// The results of one of Vulkan's functions that are called twice.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
    std::uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    function(arguments..., &count, items.data());
    return items;
}
