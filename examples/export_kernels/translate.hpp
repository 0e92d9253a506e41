// A planner's kernel as HLSL or Metal source, through SPIRV-Cross. A back end may call this as it
// builds its pipelines, or take the files that main.cpp writes ahead of time.
#pragma once

#include <brume/plan.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

enum class Language { hlsl, metal };

// Where a slot is bound. In HLSL `table` is "b", "t", "u" or "s"; in Metal it is "buffer",
// "texture" or "sampler". Each table counts up from 0, in the order of the kernel's slots.
struct Register {
    std::string table;
    unsigned index = 0;
};

struct Translation {
    std::string source;                   // Of the compute or the fragment shader.
    std::string vertex_source;            // Empty for a compute kernel.
    std::vector<Register> registers;      // One for each slot.
    std::array<unsigned, 3> group_size{}; // In threads. Metal takes it with each dispatch.
    // HLSL cannot ask how many groups a dispatch has. If the kernel needs to know, this constant
    // buffer takes the three counts.
    std::optional<Register> group_counts;
};

// The planner must have been made without `push_constants`. Throws std::runtime_error.
Translation translate(const brume_kernel& kernel, Language language);
