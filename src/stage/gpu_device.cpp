#include "stage/gpu_device.hpp"

#include "gpu/resources.hpp"
#include "stage/cache.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace brume::stage {
namespace {

constexpr const char* no_driver =
    "no Vulkan driver was found. Install your GPU's driver or, on Debian and Ubuntu, the package "
    "mesa-vulkan-drivers, which covers AMD and Intel GPUs and also runs with no GPU at all";

// Editing shaders adds pipelines without end, so a cache past this size starts again.
constexpr std::size_t max_pipeline_cache_bytes = std::size_t{64} << 20;

std::atomic<std::uint32_t> message_count{0};

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                          VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data,
                                          void* /*user*/) {
    ++message_count;
    std::fprintf(stderr, "validation: %s\n", data->pMessage);
    return VK_FALSE;
}

std::string lower_case(std::string text) {
    for (char& letter : text) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return text;
}

std::optional<std::uint32_t> find_queue_family(VkPhysicalDevice device) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    constexpr VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (std::uint32_t family = 0; family < count; ++family) {
        if ((families[family].queueFlags & wanted) == wanted) {
            return family;
        }
    }
    return std::nullopt;
}

// A driver that layers Vulkan on another API, as MoltenVK does, is listed only for an instance with
// the first, and its device must enable the second.
constexpr const char* portability_enumeration = "VK_KHR_portability_enumeration";
constexpr const char* portability_subset = "VK_KHR_portability_subset";

// `enumerate(&count, extensions)` is one of Vulkan's two functions for that.
template <typename Enumerate>
bool has_extension(std::string_view name, const Enumerate& enumerate) {
    std::uint32_t count = 0;
    enumerate(&count, nullptr);
    std::vector<VkExtensionProperties> extensions(count);
    enumerate(&count, extensions.data());
    return std::ranges::any_of(extensions, [&](const VkExtensionProperties& extension) {
        return name == extension.extensionName;
    });
}

struct Candidate {
    VkPhysicalDevice handle;
    std::size_t rank; // Lower is better.
    DeviceInfo info;
};

Candidate examine(VkPhysicalDevice device) {
    static constexpr std::array<std::pair<VkPhysicalDeviceType, const char*>, 5> kinds{{
        {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete GPU"},
        {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated GPU"},
        {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual GPU"},
        {VK_PHYSICAL_DEVICE_TYPE_CPU, "CPU"},
        {VK_PHYSICAL_DEVICE_TYPE_OTHER, "other"},
    }};
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    VkPhysicalDeviceFeatures features{};
    vkGetPhysicalDeviceFeatures(device, &features);

    std::size_t rank = 0;
    while (rank + 1 < kinds.size() && kinds[rank].first != properties.deviceType) {
        ++rank;
    }
    DeviceInfo info{.name = properties.deviceName,
                    .kind = kinds[rank].second,
                    .version = std::to_string(VK_API_VERSION_MAJOR(properties.apiVersion)) + '.' +
                               std::to_string(VK_API_VERSION_MINOR(properties.apiVersion))};
    if (properties.apiVersion < VK_API_VERSION_1_2) {
        info.obstacle = "its driver is older than Vulkan 1.2";
    } else if (!find_queue_family(device)) {
        info.obstacle = "it has no queue for both graphics and compute";
    } else if (features.depthClamp == VK_FALSE ||
               features.shaderStorageImageWriteWithoutFormat == VK_FALSE) {
        info.obstacle = "it lacks depthClamp or shaderStorageImageWriteWithoutFormat";
    }
    return {device, info.obstacle.empty() ? rank : kinds.size(), info};
}

VkPhysicalDevice choose(const std::vector<Candidate>& candidates, const std::string& name) {
    std::string names;
    for (const Candidate& candidate : candidates) {
        const DeviceInfo& info = candidate.info;
        if (lower_case(info.name).find(lower_case(name)) == std::string::npos) {
            names += (names.empty() ? "" : ", ") + info.name;
        } else if (info.obstacle.empty()) {
            return candidate.handle;
        } else {
            throw std::runtime_error("cannot use " + info.name + ": " + info.obstacle);
        }
    }
    throw std::runtime_error("no device is called '" + name + "'; there is " + names);
}

std::string pipeline_cache_key(const VkPhysicalDeviceProperties& properties) {
    return std::string("pipelines of ") + properties.deviceName + ' ' +
           std::string(std::begin(properties.pipelineCacheUUID),
                       std::end(properties.pipelineCacheUUID));
}

} // namespace

class Instance {
public:
    explicit Instance(std::vector<const char*> extensions) {
        const char* setting = std::getenv("BRUME_VALIDATE");
        const bool validate = setting != nullptr && std::string_view(setting) == "1";
        const char* layer = "VK_LAYER_KHRONOS_validation";
        const VkValidationFeatureEnableEXT synchronization =
            VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
        const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                             .enabledValidationFeatureCount = 1,
                                             .pEnabledValidationFeatures = &synchronization};
        if (validate) {
            extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
            extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
        }
        const bool lists_all = has_extension(portability_enumeration, [](auto... results) {
            vkEnumerateInstanceExtensionProperties(nullptr, results...);
        });
        if (lists_all) {
            extensions.push_back(portability_enumeration);
        }
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .pApplicationName = "brume",
                                            .apiVersion = VK_API_VERSION_1_2};
        const VkInstanceCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
            .pNext = validate ? &checks : nullptr,
            .flags = lists_all
                         ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR}
                         : 0,
            .pApplicationInfo = &application,
            .enabledLayerCount = validate ? 1U : 0U,
            .ppEnabledLayerNames = &layer,
            .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
            .ppEnabledExtensionNames = extensions.data()};
        const VkResult result = vkCreateInstance(&info, nullptr, &handle_);
        if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
            throw std::runtime_error(no_driver);
        }
        if (result == VK_ERROR_LAYER_NOT_PRESENT) {
            throw std::runtime_error("BRUME_VALIDATE=1 needs the package vulkan-validationlayers");
        }
        gpu::check(result, "vkCreateInstance");
        if (validate) {
            listen();
        }
    }
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance() {
        if (messenger_ != VK_NULL_HANDLE) {
            reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
                handle_, "vkDestroyDebugUtilsMessengerEXT"))(handle_, messenger_, nullptr);
        }
        vkDestroyInstance(handle_, nullptr);
    }

    [[nodiscard]] VkInstance handle() const { return handle_; }

    // Best first, and at least one.
    [[nodiscard]] std::vector<Candidate> candidates() const {
        std::uint32_t count = 0;
        if (vkEnumeratePhysicalDevices(handle_, &count, nullptr) < VK_SUCCESS || count == 0) {
            throw std::runtime_error(no_driver);
        }
        std::vector<VkPhysicalDevice> devices(count);
        gpu::check(vkEnumeratePhysicalDevices(handle_, &count, devices.data()),
                   "vkEnumeratePhysicalDevices");
        std::vector<Candidate> found(count);
        std::transform(devices.begin(), devices.begin() + count, found.begin(), examine);
        std::ranges::stable_sort(found, {}, &Candidate::rank);
        return found;
    }

private:
    void listen() {
        // Not GENERAL, which is the loader talking about other vendors' drivers.
        const VkDebugUtilsMessengerCreateInfoEXT info{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                               VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            .pfnUserCallback = on_message};
        const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(handle_, "vkCreateDebugUtilsMessengerEXT"));
        gpu::check(create(handle_, &info, nullptr, &messenger_), "vkCreateDebugUtilsMessengerEXT");
    }

    VkInstance handle_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices;
    for (const Candidate& candidate : Instance({}).candidates()) {
        devices.push_back(candidate.info);
    }
    return devices;
}

std::uint32_t validation_message_count() {
    return message_count;
}

GpuDevice::GpuDevice(const DeviceOptions& options)
    : instance_(std::make_unique<Instance>(options.window_extensions)),
      physical_device_(choose(instance_->candidates(), options.name)),
      queue_family_(find_queue_family(physical_device_).value_or(0)) {
    create_device(options);
    load_pipeline_cache();
}

GpuDevice::~GpuDevice() {
    vkDeviceWaitIdle(handle());
    save_pipeline_cache();
}

void GpuDevice::create_device(const DeviceOptions& options) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    std::vector queues = {queue};
    std::array<VkQueueFamilyProperties, 32> families{};
    std::uint32_t family_count = families.size();
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device_, &family_count, families.data());
    const auto compute = std::ranges::find(families, VK_QUEUE_COMPUTE_BIT, [](const auto& family) {
        return family.queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
    });
    if (options.compute_queue && compute != families.end()) {
        queues.emplace_back(queue).queueFamilyIndex =
            static_cast<std::uint32_t>(compute - families.begin());
    }
    compute_family_ = queues.back().queueFamilyIndex;
    const VkPhysicalDeviceFeatures features{.depthClamp = VK_TRUE,
                                            .shaderStorageImageWriteWithoutFormat = VK_TRUE};
    std::vector<const char*> extensions;
    if (!options.window_extensions.empty()) {
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    if (has_extension(portability_subset, [&](auto... results) {
            vkEnumerateDeviceExtensionProperties(physical_device_, nullptr, results...);
        })) {
        extensions.push_back(portability_subset);
    }
    const VkPhysicalDeviceMultiviewFeatures multiview{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES, .multiview = VK_TRUE};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = options.multiview ? &multiview : nullptr,
                                  .queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                                  .pQueueCreateInfos = queues.data(),
                                  .enabledExtensionCount =
                                      static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data(),
                                  .pEnabledFeatures = options.stage_features ? &features : nullptr};
    VkDevice device = VK_NULL_HANDLE;
    gpu::check(vkCreateDevice(physical_device_, &info, nullptr, &device), "vkCreateDevice");
    device_.reset(device);
    vkGetDeviceQueue(device, queue_family_, 0, &queue_);
    gpu_ =
        std::make_unique<gpu::Device>(vkGetInstanceProcAddr, instance(), physical_device_, device);
}

void GpuDevice::load_pipeline_cache() {
    std::string bytes = read_cache(pipeline_cache_key(gpu_->properties)).value_or("");
    if (bytes.size() > max_pipeline_cache_bytes) {
        bytes.clear();
    }
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = bytes.size(),
                                         .pInitialData = bytes.empty() ? nullptr : bytes.data()};
    pipeline_cache_ = make(*gpu_, info, vkCreatePipelineCache, vkDestroyPipelineCache);
    gpu_->pipeline_cache = pipeline_cache_.get();
    loaded_cache_bytes_ = bytes.size();
}

void GpuDevice::save_pipeline_cache() const {
    std::size_t size = 0;
    if (vkGetPipelineCacheData(handle(), pipeline_cache_.get(), &size, nullptr) != VK_SUCCESS ||
        size == loaded_cache_bytes_) {
        return;
    }
    std::string bytes(size, '\0');
    if (vkGetPipelineCacheData(handle(), pipeline_cache_.get(), &size, bytes.data()) ==
        VK_SUCCESS) {
        write_cache(pipeline_cache_key(gpu_->properties), {bytes.data(), size});
    }
}

VkInstance GpuDevice::instance() const {
    return instance_->handle();
}

bool GpuDevice::supports(VkFormat format, VkFormatFeatureFlags features) const {
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(physical_device_, format, &properties);
    return (properties.optimalTilingFeatures & features) == features;
}

bool GpuDevice::is_cpu() const {
    return gpu_->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

brume_context_desc GpuDevice::with_handles(brume_context_desc desc) const {
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    desc.instance = instance();
    desc.physical_device = physical_device_;
    desc.device = handle();
    desc.pipeline_cache = pipeline_cache_.get();
    return desc;
}

void GpuDevice::run(const std::function<void(VkCommandBuffer)>& record) const {
    Commands commands(*this);
    commands.begin();
    record(commands.handle());
    gpu::memory_barrier(*gpu_, commands.handle(),
                        {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT},
                        {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    commands.submit();
    commands.wait();
}

void GpuDevice::wait_idle() const {
    gpu::check(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
}

Commands::Commands(const GpuDevice& device)
    : device_(device),
      pool_(make(device.gpu(),
                 VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = device.queue_family()},
                 vkCreateCommandPool, vkDestroyCommandPool)),
      fence_(make(device.gpu(), VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                  vkCreateFence, vkDestroyFence)) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .commandBufferCount = 1};
    gpu::check(vkAllocateCommandBuffers(device.handle(), &info, &buffer_),
               "vkAllocateCommandBuffers");
}

Commands::~Commands() {
    if (pending_) {
        VkFence fence = fence_.get();
        vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX);
    }
}

void Commands::begin() {
    wait();
    gpu::check(vkResetCommandPool(device_.handle(), pool_.get(), 0), "vkResetCommandPool");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    gpu::check(vkBeginCommandBuffer(buffer_, &info), "vkBeginCommandBuffer");
}

void Commands::submit(VkSemaphore wait_for, VkSemaphore signal) {
    gpu::check(vkEndCommandBuffer(buffer_), "vkEndCommandBuffer");
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = wait_for != VK_NULL_HANDLE ? 1U : 0U,
                            .pWaitSemaphores = &wait_for,
                            .pWaitDstStageMask = &stages,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &buffer_,
                            .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                            .pSignalSemaphores = &signal};
    gpu::check(vkQueueSubmit(device_.queue(), 1, &info, fence_.get()), "vkQueueSubmit");
    pending_ = true;
}

void Commands::wait() {
    if (std::exchange(pending_, false)) {
        VkFence fence = fence_.get();
        gpu::check(vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX),
                   "vkWaitForFences");
        gpu::check(vkResetFences(device_.handle(), 1, &fence), "vkResetFences");
    }
}

} // namespace brume::stage
