#include "fog/plan/settling.hpp"

#include <glm/common.hpp>

#include <utility>

namespace brume::fog {
namespace {

// In the order of an ordered dither, so that any run of turns is spread evenly.
glm::uvec2 block_of_turn(std::uint32_t turn) {
    glm::uvec2 block(0);
    for (std::uint32_t step = BRUME_SETTLING_PERIOD / 2; step > 0; step /= 2, turn /= 4) {
        block += step * glm::uvec2((turn ^ turn >> 1) & 1, turn & 1);
    }
    return block;
}

} // namespace

std::optional<brume_frame> Settling::before_resize(const brume_frame& given,
                                                   glm::uvec2 size) const {
    const glm::vec2 drift = glm::abs(glm::vec2(size) - glm::vec2(first_size_));
    if (turn_ == 0 || size == last_size_ || std::max(drift.x, drift.y) > settled_drift_pixels) {
        return std::nullopt;
    }
    // The lens may follow the new shape, and do no more.
    const float leeway = 4.0F * settled_drift_pixels / static_cast<float>(std::min(size.x, size.y));
    const auto is_alike = [&](float now, float before) {
        return std::abs(now - before) <= leeway * std::max(std::abs(before), 1.0F);
    };
    if (!std::ranges::equal(given.camera.clip_from_view, last_camera_.clip_from_view, is_alike)) {
        return std::nullopt;
    }
    brume_frame unresized = given;
    unresized.viewport.extent = {last_size_.x, last_size_.y};
    unresized.first_row = unresized.row_count = 0;
    std::ranges::copy(last_camera_.clip_from_view, unresized.camera.clip_from_view);
    return unresized;
}

void Settling::compare(const brume_frame& unresized, const FrameData& data) {
    is_only_resized_ = remember(unresized, data);
}

bool Settling::remember(const brume_frame& given, const FrameData& data) {
    // TAA's jitter moves the rays by under a pixel, and does not count as a change.
    glsl::BrumeFrame frame = data.frame;
    frame.ray_origin = frame.ray_direction = {};
    frame.pixel_x_row = frame.pixel_y_row = frame.depth_numerator = {};
    frame.time = data.has_shaders ? frame.time : 0;
    this_frame_.clear();
    const auto add = [&](const auto&... parts) {
        for (const std::span<const std::byte> bytes :
             {std::span<const std::byte>(std::as_bytes(std::span(parts)))...}) {
            this_frame_.insert(this_frame_.end(), bytes.begin(), bytes.end());
        }
    };
    add(std::span(&frame, 1), given.camera.view_from_world, given.camera.clip_from_view,
        data.lights, data.shadow_maps, data.cookies, data.volumes, data.words);
    const bool is_still = given.cut == 0 && this_frame_ == last_frame_;
    std::swap(this_frame_, last_frame_);
    return is_still;
}

std::optional<glm::uvec2> Settling::advance(const brume_frame& given, FrameData& data) {
    constexpr std::uint32_t turns_for_all = BRUME_SETTLING_PERIOD * BRUME_SETTLING_PERIOD;
    const std::uint32_t first_node = data.frame.lattices[BRUME_SETTLED_LATTICE].first_node;
    const bool is_only_resized = std::exchange(is_only_resized_, false);
    const bool is_still = (remember(given, data) || is_only_resized) && first_node == first_node_;
    turns_at_size_ = data.size() == last_size_ ? turns_at_size_ + 1 : 0;
    first_node_ = first_node;
    last_camera_ = given.camera;
    last_size_ = data.size();
    if (!is_still || turns_at_size_ >= turns_for_all) {
        first_size_ = data.size();
    }
    if (!is_still) {
        turn_ = 0;
        settled_blocks_ = 0;
        return std::nullopt;
    }
    const glm::uvec2 block = block_of_turn(turn_++);
    settled_blocks_ |= std::uint64_t{1} << (block.y * BRUME_SETTLING_PERIOD + block.x);
    data.frame.settled_blocks = {static_cast<std::uint32_t>(settled_blocks_),
                                 static_cast<std::uint32_t>(settled_blocks_ >> 32)};
    return block;
}

} // namespace brume::fog
