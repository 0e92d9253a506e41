// The temporal option. While nothing changes, each frame traces a few more pixels finely, until all
// have been. Any change starts it again, so it can leave no trail and costs nothing in motion.
#pragma once

#include "fog/frame/frame_data.hpp"

#include <optional>

namespace brume::fog {

class Settling {
public:
    // Gives the frame its settled_blocks. Returns the block of each square that it is to trace, if
    // this frame is like the last.
    std::optional<glm::uvec2> advance(const brume_frame& given, FrameData& data);

private:
    std::vector<std::byte> last_frame_; // All that could change the fog, but for the host's images.
    std::vector<std::byte> this_frame_;
    std::uint32_t turn_ = 0;
    std::uint64_t settled_blocks_ = 0;
};

} // namespace brume::fog
