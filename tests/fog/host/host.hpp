// A minimal engine around libbrume: a Vulkan 1.2 device with no features but multiview, under the
// validation layer, and the means to get images on and off it.
//
// lavapipe takes seconds to compile a kernel, and does it again for each new mix of image formats
// and of sizes that are powers of two. So the tests share contexts and keep to a few such mixes.
#pragma once

#include "gpu/pipelines.hpp"
#include "gpu/resources.hpp"
#include "stage/gpu_device.hpp"

#include <brume/brume.h>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <vector>

namespace brume::fog_test {

// The difference up to which two pictures count as the same.
constexpr double same = 0.01;

// Fails if the validation layer says anything during the test.
class FogTest : public testing::Test {
protected:
    void TearDown() override;

private:
    std::uint32_t messages_before_ = stage::validation_message_count();
};

struct Picture {
    glm::uvec2 size{};
    std::vector<glm::vec4> pixels;

    [[nodiscard]] const glm::vec4& at(unsigned x, unsigned y) const {
        return pixels[y * size.x + x];
    }
    [[nodiscard]] const glm::vec4& center() const { return at(size.x / 2, size.y / 2); }
    // `count` pixels from `corner`, `stride` apart.
    [[nodiscard]] Picture part(glm::uvec2 corner, glm::uvec2 count, unsigned stride = 1) const;
    // Each pixel times `gain`, plus `offset`.
    [[nodiscard]] Picture scaled(glm::vec4 gain, glm::vec4 offset = glm::vec4(0)) const;
};

// The root mean square of the pixels' relative differences, in the channel where that is largest.
// Values under a tenth of their channel's mean count as that much. NaN counts as infinite.
double difference(const Picture& picture, const Picture& expected);

const stage::GpuDevice& device();
brume_context_desc context_desc(); // All features, three frames in flight, and Vulkan via the spy.
brume_context* context();          // Made from that.
brume_context* lean_context();     // Without volumes, reference or inspect.
brume_context* outdoor_context();  // The froxel method, tint and distance, and nothing else.

// Throws unless the call succeeded. Pass it `&last_error()`.
void must(brume_result result);
brume_error& last_error();

using Image = std::shared_ptr<gpu::Image>;

// Texels are by layer, then by row. Depth formats take the first channel.
Image upload(gpu::ImageDesc desc, const std::vector<glm::vec4>& texels,
             VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
Image make_target(VkFormat format, glm::uvec2 size, const glm::vec4& color); // In GENERAL layout.
Picture download(const gpu::Image& image);                                   // From GENERAL layout.

// In GENERAL layout, with no contents.
Image make_attachment(VkFormat format, glm::uvec2 size,
                      VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT);
Image resolve(const gpu::Image& image); // The mean of each pixel's samples.

// A render pass that loads and stores one image, in GENERAL layout. Layers make it multiview.
struct Pass {
    explicit Pass(const gpu::Image& image);
    void suit(brume_view* view) const; // Builds its draws for this pass.
    void begin(VkCommandBuffer commands) const;

    VkExtent2D size;
    gpu::Owned<VkRenderPass> handle;
    gpu::Owned<VkFramebuffer> framebuffer;
};

// A descriptor set with one storage buffer, at binding 0.
struct BufferSet {
    // A dynamic one shows half of its contents, from wherever it is bound.
    explicit BufferSet(const std::vector<glm::vec4>& contents,
                       VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);

    gpu::Buffer buffer;
    gpu::Owned<VkDescriptorSetLayout> layout;
    gpu::Owned<VkDescriptorPool> pool;
    VkDescriptorSet set{};
};

// What shaders/particle.frag reads: the lookup texture of the view's last frame, and its constants.
struct LookupTextureSet {
    LookupTextureSet(const brume_context* owner, const brume_view* view);

    BufferSet constants;
    gpu::Owned<VkDescriptorSetLayout> layout;
    gpu::Owned<VkDescriptorPool> pool;
    VkDescriptorSet set{};
};

// A triangle that covers an image, drawn with one of the shaders in tests/fog/shaders.
struct Draw {
    gpu::Spirv fragment_shader;
    std::vector<glm::vec4> inputs;    // Set 0. One for each pixel.
    VkDescriptorSet lookup_set{};     // Set 1.
    brume_context* context = nullptr; // That set's. Null: the shared one.
    glm::vec4 color{};
    std::uint32_t mode = 0;
    VkBlendFactor source_factor = VK_BLEND_FACTOR_ONE; // With ZERO below, alpha is written too.
    VkBlendFactor target_factor = VK_BLEND_FACTOR_ZERO;
    VkSampleMask sample_mask = ~0U;
    // Records the draw, if it is to be more than one triangle.
    std::function<void(VkCommandBuffer)> record;
    VkDescriptorSetLayout lookup_layout{}; // Of set 1, if that is not brume's.
};

// The image, of colour or depth, is in GENERAL layout before and after.
void draw(const gpu::Image& image, const Draw& what);

struct Scene {
    brume_fog fog = brume_default_fog();
    std::vector<brume_light> lights;
    std::vector<brume_volume> volumes;
    brume_scene rest = brume_default_scene();
    // What the lights and volumes point to. Copies of a scene share them.
    std::vector<std::shared_ptr<std::vector<brume_shadow_map>>> shadow_maps;
    std::vector<Image> images;

    [[nodiscard]] brume_scene describe() const;
};

struct Shot {
    brume_view_desc view = brume_default_view_desc();
    brume_frame frame = brume_default_frame();
    Image depth;
    bool has_surfaces = false;
    glm::uvec2 image_size{}; // Of depth and target.
    glm::vec4 background{0, 0, 0, 1};
    brume_context* context = nullptr; // Null: the shared one.

    [[nodiscard]] glm::uvec2 viewport_size() const;
};

// A view, and a target for it that starts as the shot's background.
class Rig {
public:
    explicit Rig(const Shot& first_shot);

    // With only the barriers that brume.h asks for.
    void record(VkCommandBuffer commands) const;
    void run(const Scene& scene) const; // A whole frame.
    [[nodiscard]] Picture picture() const { return download(*target); }
    [[nodiscard]] brume_view* view() const { return view_.get(); }

    Shot shot;
    Image target;

private:
    std::unique_ptr<brume_view, void (*)(brume_view*)> view_{nullptr, brume_destroy_view};
};

Picture render(const Scene& scene, const Shot& shot);

} // namespace brume::fog_test
