#include "apply/fog/even_fog.hpp"

#include <opencv2/core.hpp>

namespace brume::apply {

void draw_even_fog(const Camera& camera, const cv::Mat1f& view_depth, double visibility_metres,
                   const glm::vec3& airlight, FogImage fog) {
    constexpr double contrast_left = 0.05;
    constexpr float opaque = -40; // Past this nothing gets through, and denormal numbers are slow.
    const auto per_metre = static_cast<float>(std::log(contrast_left) / visibility_metres);
    const glm::vec4 thick(airlight, 0);
    const glm::vec4 clear(0, 0, 0, 1);
    cv::Mat1f row(1, view_depth.cols);
    const std::span<float> values = pixels_of(row);
    auto out = fog.begin();
    for (int y = 0; y < view_depth.rows; ++y) {
        camera.ray_stretches(y, values);
        const float* depths = view_depth[y];
        for (std::size_t x = 0; x < values.size(); ++x) {
            values[x] = std::max(opaque, per_metre * depths[x] * values[x]);
        }
        cv::exp(row, row);
        for (const float value : values) {
            const float through = value > 1e-17F ? value : 0;
            *out++ = clear * through + thick * (1 - through);
        }
    }
}

} // namespace brume::apply
