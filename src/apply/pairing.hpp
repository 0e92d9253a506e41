// Which files belong together. Failures throw scene::Error.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace brume::apply {

// One picture's files. Those that are not wanted are empty.
struct Files {
    [[nodiscard]] const std::string& depth_source() const { return depth.empty() ? color : depth; }

    std::string color;
    std::string depth;
    std::string camera;
    std::string output;
    std::string transmittance;
};

bool is_pattern(const std::string& path);

// Each {} of `patterns.color` matches any text, folders included. In the other names, {} stands for
// the next of those texts and {2} for the second. The result is sorted. With no pattern, it is the
// one set of files as given.
std::vector<Files> pair_files(const Files& patterns);

// Throws if an output is any input or one of `other_inputs`, by whatever name, or another output.
void check_outputs(std::span<const Files> all, std::span<const std::string> other_inputs);

} // namespace brume::apply
