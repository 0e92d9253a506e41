/* The handles, formats and rectangles that scenes and frames are written in. Under <brume/brume.h>
 * they are Vulkan's own types. Under <brume/plan.h> alone they are plain ones of the same layout
 * and the same numbers, so a scene serves both without being converted. Include one of those, not
 * this. */
#ifndef BRUME_TYPES_H
#define BRUME_TYPES_H

#include <stdint.h>

typedef uint32_t brume_bool; /* 0 is no; anything else is yes. */

#ifdef BRUME_VULKAN_TYPES

typedef VkImageView brume_image;
typedef VkDescriptorSet brume_host_set;
typedef VkImageViewType brume_image_type;
typedef VkImageLayout brume_layout;
typedef VkFormat brume_format;
typedef VkSampleCountFlagBits brume_sample_count;
typedef VkExtent2D brume_extent;
typedef VkRect2D brume_rect;

#else

typedef uint64_t brume_image;    /* A view of an image, in the back end's terms. 0 is none. */
typedef uint64_t brume_host_set; /* What the host's visibility() reads, likewise. */
typedef uint32_t brume_image_type;
typedef uint32_t brume_layout; /* An image's state. The planner only hands it back. */
typedef uint32_t brume_format;
typedef uint32_t brume_sample_count;

typedef struct brume_extent {
    uint32_t width;
    uint32_t height;
} brume_extent;

typedef struct brume_offset {
    int32_t x;
    int32_t y;
} brume_offset;

typedef struct brume_rect {
    brume_offset offset;
    brume_extent extent;
} brume_rect;

#endif

#define BRUME_IMAGE_2D ((brume_image_type)1)
#define BRUME_IMAGE_3D ((brume_image_type)2)
#define BRUME_IMAGE_CUBE ((brume_image_type)3)
#define BRUME_IMAGE_2D_ARRAY ((brume_image_type)5)

#define BRUME_LAYOUT_SAMPLED ((brume_layout)5) /* The default. */

/* The formats that brume tells apart. Any other number but 0 is taken for a colour format. */
#define BRUME_FORMAT_RG16F ((brume_format)83)
#define BRUME_FORMAT_RGBA16F ((brume_format)97)
#define BRUME_FORMAT_R32F ((brume_format)100)
#define BRUME_FORMAT_RGBA32F ((brume_format)109)
#define BRUME_FORMAT_RG11B10F ((brume_format)122)
#define BRUME_FORMAT_D16 ((brume_format)124)
#define BRUME_FORMAT_D24 ((brume_format)125)
#define BRUME_FORMAT_D32F ((brume_format)126)
#define BRUME_FORMAT_D16_S8 ((brume_format)128)
#define BRUME_FORMAT_D24_S8 ((brume_format)129)
#define BRUME_FORMAT_D32F_S8 ((brume_format)130)

#endif
