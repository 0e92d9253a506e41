// The renderer's three pipelines.
#pragma once

#include "device.hpp"

enum class Material { shadow, surface, smoke };

VkPipeline make_pipeline(const Device& device, Cleanup& owner, Material material,
                         VkPipelineLayout layout, VkFormat color_format,
                         VkSampleCountFlagBits samples);
