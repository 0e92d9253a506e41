/* What the guide's snippets take from the engine around them, and from each other. */
#include <brume/brume.h>

#include <stdio.h>
#include <string.h>

extern VkInstance instance;
extern VkPhysicalDevice physical_device;
extern VkDevice device;
extern VkPipelineCache pipeline_cache;
extern VkCommandBuffer commands, compute_commands;
extern VkImageView depth_view, color_view, cascade_array_view, fog_map_view;
extern VkDescriptorSet particle_set;
extern uint32_t graphics_family, compute_family;
extern float view_matrix[16], projection[16], sun_direction[3];
extern float cascade_matrix[4][16], split_far[4];
extern const void* bytes;
extern size_t byte_count;
extern struct Uniforms {
    brume_lookup_constants fog;
}* uniforms;
int submit_frame(void);

extern brume_context_desc desc;
extern brume_context* context;
extern brume_view_desc view_desc;
extern brume_view *view, *eyes[2];
extern brume_frame frame, eye_frames[2];
extern brume_scene scene;
extern brume_shadow_map cascades[4];
extern brume_error error;

/* As much of the Vulkan Memory Allocator as they call. */
typedef struct VmaAllocator_T* VmaAllocator;
typedef struct VmaAllocation_T* VmaAllocation;
typedef struct VmaAllocationCreateInfo {
    VkFlags flags;
    VkMemoryPropertyFlags requiredFlags, preferredFlags;
} VmaAllocationCreateInfo;
typedef struct VmaAllocationInfo {
    VkDeviceMemory deviceMemory;
    VkDeviceSize offset;
    void* pMappedData;
} VmaAllocationInfo;
enum { VMA_ALLOCATION_CREATE_MAPPED_BIT = 4 };
VkResult vmaAllocateMemory(VmaAllocator, const VkMemoryRequirements*,
                           const VmaAllocationCreateInfo*, VmaAllocation*, VmaAllocationInfo*);
void vmaFreeMemory(VmaAllocator, VmaAllocation);
extern VmaAllocator allocator;
