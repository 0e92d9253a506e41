#include "fog/plan/settling.hpp"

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

std::optional<glm::uvec2> Settling::advance(const brume_frame& given, FrameData& data) {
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
