#include "apply/fog/casters.hpp"

#include "scene/shapes/geometry.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

constexpr int most_columns = 640;       // Or rows. Shadow maps resolve no more.
constexpr float thickness_share = 0.1F; // Of its depth: how thick a thing is taken to be.

// A grid of quads between the samples of a depth map.
class DepthSheet {
public:
    DepthSheet(const Camera& camera, const cv::Mat1f& depth) : camera_(camera) {
        const double scale = std::min(1.0, double{most_columns} / std::max(depth.cols, depth.rows));
        cv::resize(depth, samples_, {cvCeil(depth.cols * scale), cvCeil(depth.rows * scale)}, 0, 0,
                   cv::INTER_NEAREST_EXACT);
        pixels_per_sample_ =
            glm::vec2(depth.cols, depth.rows) / glm::vec2(samples_.cols, samples_.rows);
        cv::copyMakeBorder(samples_, samples_, 1, 1, 1, 1, cv::BORDER_REPLICATE);
        cv::patchNaNs(samples_, sky_depth);
        vertices_ = cv::Mat1i(samples_.size(), -1);
    }

    scene::Geometry build() && {
        for (int y = 0; y + 1 < samples_.rows; ++y) {
            for (int x = 0; x + 1 < samples_.cols; ++x) {
                add_cell({{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}});
            }
        }
        geometry_.normals.assign(geometry_.positions.size(), {0, 0, 1}); // It is never lit.
        return std::move(geometry_);
    }

private:
    using Corners = std::array<cv::Point, 4>;

    // Whatever the frame cuts off goes on for half a frame more, or light would pour in round it.
    [[nodiscard]] glm::vec2 pixel_of(cv::Point sample) const {
        const auto along = [](int at, int count) {
            const int beyond = at == 0 ? -count / 2 : at == count - 1 ? count / 2 : 0;
            return static_cast<float>(at + beyond) - 0.5F;
        };
        return glm::vec2(along(sample.x, samples_.cols), along(sample.y, samples_.rows)) *
                   pixels_per_sample_ -
               0.5F;
    }

    std::uint32_t vertex(cv::Point sample, float depth) {
        const bool is_own = depth == samples_(sample);
        if (is_own && vertices_(sample) >= 0) {
            return vertices_(sample);
        }
        const auto index = static_cast<int>(geometry_.positions.size());
        geometry_.positions.push_back(camera_.point_at(pixel_of(sample), depth));
        vertices_(sample) = is_own ? index : vertices_(sample);
        return index;
    }

    void add_quad(const Corners& corners, float nearest, float farthest) {
        std::array<std::uint32_t, 4> ids{};
        std::ranges::transform(corners, ids.begin(), [&](cv::Point corner) {
            return vertex(corner, std::clamp(samples_(corner), nearest, farthest));
        });
        geometry_.indices.insert(geometry_.indices.end(),
                                 {ids[0], ids[2], ids[1], ids[0], ids[3], ids[2]});
    }

    // At a silhouette the near side turns away for its thickness, and the far side goes on alone.
    void add_cell(const Corners& corners) {
        const auto [near, far] = std::minmax({samples_(corners[0]), samples_(corners[1]),
                                              samples_(corners[2]), samples_(corners[3])});
        const float back = near * (1 + thickness_share);
        if (near < sky_depth) {
            add_quad(corners, near, back);
        }
        if (far > back && far < sky_depth) {
            add_quad(corners, far / (1 + thickness_share), far);
        }
    }

    const Camera& camera_;
    cv::Mat1f samples_;  // With a border.
    cv::Mat1i vertices_; // Of each sample at its own depth.
    glm::vec2 pixels_per_sample_{1};
    scene::Geometry geometry_;
};

} // namespace

scene::Mesh mesh_of_depth(const Camera& camera, const cv::Mat1f& view_depth) {
    const stage::View view = camera.view();
    scene::Mesh mesh{.transform = {.position = view.origin}, .visible = false};
    if (scene::GeometryPtr geometry =
            scene::finish_geometry(DepthSheet(camera, view_depth).build())) {
        mesh.parts.push_back(
            {std::move(geometry), {.double_sided = true}, glm::transpose(view.view_from_world)});
    }
    return mesh;
}

ShadowCasters::ShadowCasters(const stage::GpuDevice& device, stage::Textures& textures)
    : surfaces_(device, textures, VK_FORMAT_R16G16B16A16_SFLOAT, {}) {}

void ShadowCasters::draw(stage::Frame& frame, const scene::Scene& scene, const scene::Pose& pose,
                         const stage::View& view) {
    const stage::DrawList list(scene, pose, view, 1, stage::default_shadow_texels);
    surfaces_.prepare(frame, scene, list, view, view.lens.clip_from_view(), 1);
    surfaces_.draw_shadows(frame, list);
    plan_ = list.shadows;
}

void ShadowCasters::add_to(stage::FogScene& fog_scene) const {
    fog_scene.add_shadows(plan_, surfaces_.shadow_layers());
}

} // namespace brume::apply
