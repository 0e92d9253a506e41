#include "fog/frame/frame_data.hpp"

#include <cmath>

namespace brume::fog {
namespace {

constexpr float sparse_overlap = 200; // Up to this, nothing changes.

// Calls visit(item, how many it stands for) for an even sample of a long list.
template <typename Item, typename Visit>
void for_sample(const std::vector<Item>& items, const Visit& visit) {
    constexpr std::size_t most = 256;
    const std::size_t count = std::min(items.size(), most);
    for (std::uint32_t i = 0; i < count; ++i) {
        // The offsets keep it from falling in step with a list that repeats.
        const double place = (i + double{golden_sequence(i)}) / static_cast<double>(count);
        visit(items[std::min(static_cast<std::size_t>(place * static_cast<double>(items.size())),
                             items.size() - 1)],
              static_cast<float>(items.size()) / static_cast<float>(count));
    }
}

} // namespace

Crowd::Crowd(const Scene& scene, const glsl::BrumeFrame& frame, const glm::dvec3& eye) {
    if (static_cast<float>(scene.lamps.size() + scene.volumes.size()) <= sparse_overlap) {
        return;
    }
    const Frustum frustum(frame);
    const auto add = [&](const Ball& ball, float count) {
        const auto rect = frustum.project({glm::dvec3(ball.center) - eye, ball.radius});
        const glm::vec2 share =
            rect ? (rect->high - rect->low + 1.0F) / glm::vec2(frame.last_pixel + 1) : glm::vec2(0);
        overlap += count * share.x * share.y;
        return rect.has_value();
    };
    for_sample(scene.lamps, [&](const glsl::BrumeLight& lamp, float count) {
        lamps_in_view += add(bounds_within(lamp, lamp.range), count) ? count : 0;
    });
    for_sample(scene.volumes, [&](const Volume& entry, float count) {
        add({entry.volume.center, entry.volume.bounding_radius}, count);
    });
}

float Crowd::share_refined() const {
    return 2 - std::clamp(std::sqrt(overlap / sparse_overlap), 1.0F, 2.0F);
}

float Crowd::core_scale(float pixels, const glsl::BrumeFrame& frame) const {
    constexpr float affordable_pictures = 2;
    const glm::vec2 size = frame.last_pixel + 1;
    return std::min(std::sqrt(affordable_pictures * size.x * size.y / (lamps_in_view + 1)) / pixels,
                    1.0F);
}

} // namespace brume::fog
