// The temporal option. While nothing changes, each frame traces a few more pixels finely, until all
// have been. Any change starts it again, so it can leave no trail and costs nothing in motion.
#pragma once

#include "fog/frame/frame_data.hpp"

#include <optional>

namespace brume::fog {

class Settling {
public:
    // If the viewport has been resized by only a few pixels, this frame as it would be without
    // that. Hand its data to `compare` first, and what has settled is kept.
    [[nodiscard]] std::optional<brume_frame> before_resize(const brume_frame& given,
                                                           glm::uvec2 size) const;
    void compare(const brume_frame& unresized, const FrameData& data);
    // Gives the frame its settled_blocks. Returns the block of each square that it is to trace, if
    // this frame is like the last.
    std::optional<glm::uvec2> advance(const brume_frame& given, FrameData& data);

private:
    // Whether the frame is like the last, which it then replaces.
    bool remember(const brume_frame& given, const FrameData& data);

    std::vector<std::byte> last_frame_; // All that could change the fog, but for the host's images.
    std::vector<std::byte> this_frame_;
    brume_camera last_camera_{};
    glm::uvec2 last_size_{};
    glm::uvec2 first_size_{}; // That any of the settled pixels may have been traced at.
    std::uint32_t first_node_ = 0;
    std::uint32_t turns_at_size_ = 0;
    bool is_only_resized_ = false;
    std::uint32_t turn_ = 0;
    std::uint64_t settled_blocks_ = 0;
};

} // namespace brume::fog
