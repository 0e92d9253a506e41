#include "fog/host/host.hpp"

#include "fog/host/spy.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

namespace brume::fog_test {
namespace {

struct Host : testing::Environment {
    void SetUp() override {
        setenv("BRUME_VALIDATE", "1", 0); // The benchmark turns it off.
        // Also check synchronization between submissions.
        setenv("VK_LAYER_ENABLES",
               "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT", 1);
        device.emplace(stage::DeviceOptions{
            .stage_features = false, .multiview = true, .compute_queue = true});
    }

    // The layer reports whatever is left when the device goes.
    void TearDown() override {
        const std::uint32_t messages = stage::validation_message_count();
        brume_destroy_context(context);
        brume_destroy_context(lean_context);
        brume_destroy_context(outdoor_context);
        device.reset();
        EXPECT_EQ(stage::validation_message_count(), messages);
    }

    std::optional<stage::GpuDevice> device;
    brume_context* context = nullptr;
    brume_context* lean_context = nullptr;
    brume_context* outdoor_context = nullptr;
};

Host* const host = static_cast<Host*>(testing::AddGlobalTestEnvironment(new Host));

} // namespace

void FogTest::TearDown() {
    EXPECT_EQ(stage::validation_message_count(), messages_before_);
    spy() = {};
}

Picture Picture::part(glm::uvec2 corner, glm::uvec2 count, unsigned stride) const {
    Picture result{count};
    for (unsigned y = 0; y < count.y; ++y) {
        for (unsigned x = 0; x < count.x; ++x) {
            result.pixels.push_back(at(corner.x + x * stride, corner.y + y * stride));
        }
    }
    return result;
}

Picture Picture::scaled(glm::vec4 gain, glm::vec4 offset) const {
    Picture result = *this;
    for (glm::vec4& pixel : result.pixels) {
        pixel = pixel * gain + offset;
    }
    return result;
}

double difference(const Picture& picture, const Picture& expected) {
    if (picture.size != expected.size) {
        return INFINITY;
    }
    const auto count = static_cast<double>(expected.pixels.size());
    double largest = 0;
    for (int channel = 0; channel < 4; ++channel) {
        double least = 1e-30;
        for (const glm::vec4& pixel : expected.pixels) {
            least += 0.1 * std::abs(pixel[channel]) / count;
        }
        double sum = 0;
        for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
            const double wanted = expected.pixels[i][channel];
            sum += std::pow((picture.pixels[i][channel] - wanted) / std::max(wanted, least), 2);
        }
        largest = std::isnan(sum) ? INFINITY : std::max(largest, std::sqrt(sum / count));
    }
    return largest;
}

const stage::GpuDevice& device() {
    return *host->device;
}

brume_context_desc context_desc() {
    brume_context_desc desc = device().with_handles(brume_default_context_desc());
    desc.get_instance_proc_addr = spied_proc_addr;
    desc.frames_in_flight = 3;
    desc.features &= ~BRUME_FEATURE_LEAN_KERNELS; // Each would take seconds more to compile.
    desc.features |= BRUME_FEATURE_REFERENCE | BRUME_FEATURE_INSPECT;
    desc.image_slots = {.shadow_2d = 1, .shadow_2d_array = 2, .texture_3d = 1};
    // The instance has that extension only when it validates.
    desc.debug_labels =
        vkGetInstanceProcAddr(desc.instance, "vkCmdBeginDebugUtilsLabelEXT") != nullptr;
    return desc;
}

brume_context* context() {
    if (host->context == nullptr) {
        const brume_context_desc desc = context_desc();
        must(brume_create_context(&desc, &host->context, &last_error()));
    }
    return host->context;
}

brume_context* lean_context() {
    if (host->lean_context == nullptr) {
        brume_context_desc desc = context_desc();
        desc.features &= ~(BRUME_FEATURE_VOLUMES | BRUME_FEATURE_REFERENCE | BRUME_FEATURE_INSPECT);
        desc.features |= BRUME_FEATURE_PARABOLOIDS;
        desc.image_slots = {.shadow_2d = 6, .shadow_2d_array = 1};
        must(brume_create_context(&desc, &host->lean_context, &last_error()));
    }
    return host->lean_context;
}

brume_context* outdoor_context() {
    if (host->outdoor_context == nullptr) {
        brume_context_desc desc = context_desc();
        desc.features = BRUME_FEATURE_FROXEL | BRUME_FEATURE_TINT | BRUME_FEATURE_DISTANCE;
        desc.image_slots = {};
        must(brume_create_context(&desc, &host->outdoor_context, &last_error()));
    }
    return host->outdoor_context;
}

brume_error& last_error() {
    static brume_error error;
    return error;
}

void must(brume_result result) {
    if (result != BRUME_SUCCESS) {
        throw std::runtime_error(last_error().message);
    }
}

brume_scene Scene::describe() const {
    brume_scene scene = rest;
    scene.fog = &fog;
    scene.lights = lights.data();
    scene.light_count = static_cast<std::uint32_t>(lights.size());
    scene.volumes = volumes.data();
    scene.volume_count = static_cast<std::uint32_t>(volumes.size());
    return scene;
}

glm::uvec2 Shot::viewport_size() const {
    const VkExtent2D size =
        frame.viewport.extent.width > 0 ? frame.viewport.extent : view.max_extent;
    return {size.width, size.height};
}

Rig::Rig(const Shot& first_shot) : shot(first_shot) {
    shot.context = shot.context != nullptr ? shot.context : context();
    target = make_target(shot.view.target_format, shot.image_size, shot.background);
    shot.frame.target = target->view();
    brume_view* view = nullptr;
    must(brume_create_view(shot.context, &shot.view, &view, &last_error()));
    view_.reset(view);
}

void Rig::record(VkCommandBuffer commands) const {
    must(brume_record(view(), commands, &shot.frame, &last_error()));
    gpu::memory_barrier(device().gpu(), commands,
                        {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
                        {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT});
}

void Rig::run(const Scene& scene) const {
    const brume_scene described = scene.describe();
    brume_begin_frame(shot.context);
    must(brume_set_scene(shot.context, &described, &last_error()));
    device().run([&](VkCommandBuffer commands) { record(commands); });
}

Picture render(const Scene& scene, const Shot& shot) {
    const Rig rig(shot);
    rig.run(scene);
    return rig.picture();
}

} // namespace brume::fog_test
