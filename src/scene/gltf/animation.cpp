#include "scene/gltf/animation.hpp"

#include "scene/gltf/nodes.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

glm::dquat quaternion_of(const glm::dvec4& xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

} // namespace

void NodeAnimation::Sampler::read(GltfDocument& document, const Value& sampler,
                                  std::size_t components) {
    const std::string_view name = sampler.text_or("interpolation");
    if (name == "STEP" || name == "CUBICSPLINE") {
        interpolation = name == "STEP" ? Interpolation::step : Interpolation::smooth;
    }
    times = document.elements<float>(document.entry("accessors", sampler.at("input")), 1);
    const std::vector<float> numbers =
        document.elements<float>(document.entry("accessors", sampler.at("output")), components);
    const auto is_finite = [](float number) { return std::isfinite(number); };
    const std::size_t count = times.size() * (interpolation == Interpolation::smooth ? 3 : 1);
    if (times.empty() || numbers.size() != count * components || !std::ranges::is_sorted(times) ||
        !std::ranges::all_of(times, is_finite) || !std::ranges::all_of(numbers, is_finite)) {
        sampler.fail("an animation needs times in order, and a finite value for each");
    }
    values.assign(count, glm::dvec4(0));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        values[i / components][static_cast<int>(i % components)] = numbers[i];
    }
}

glm::dvec4 NodeAnimation::Sampler::at(double time) const {
    const bool is_smooth = interpolation == Interpolation::smooth;
    const auto value = [&](std::size_t key) { return values[is_smooth ? 3 * key + 1 : key]; };
    const auto next = static_cast<std::size_t>(
        std::ranges::upper_bound(times, static_cast<float>(time)) - times.begin());
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) {
        return value(std::max<std::size_t>(next, 1) - 1);
    }
    const double span = times[next] - times[next - 1];
    const double t = (time - times[next - 1]) / span;
    if (is_smooth) {
        const glm::dvec4 tangents = (1 - t) * values[3 * next - 1] - t * values[3 * next];
        return glm::mix(value(next - 1), value(next), t * t * (3 - 2 * t)) +
               span * t * (1 - t) * tangents;
    }
    if (is_rotation) {
        const glm::dquat turn =
            glm::slerp(quaternion_of(value(next - 1)), quaternion_of(value(next)), t);
        return {turn.x, turn.y, turn.z, turn.w};
    }
    return glm::mix(value(next - 1), value(next), t);
}

std::shared_ptr<const NodeAnimation> NodeAnimation::read(GltfDocument& document,
                                                         const Value& node) {
    constexpr std::array<std::string_view, 3> paths{"translation", "rotation", "scale"};
    NodeAnimation result;
    result.samplers_ = {
        {{.values = {glm::dvec4(node.vector_or(paths[0], glm::dvec3(0)), 0)}},
         {.is_rotation = true, .values = {node.vector_or(paths[1], glm::dvec4(0, 0, 0, 1))}},
         {.values = {glm::dvec4(node.vector_or(paths[2], glm::dvec3(1)), 0)}}}};
    for (const Value& animation : document.root().list_or_none("animations")) {
        for (const Value& channel : animation.list_or_none("channels")) {
            const Value& target = channel.at("target");
            const Value* index = target.find("node");
            const auto path = std::ranges::find(paths, target.text_or("path"));
            if (index == nullptr || &document.entry("nodes", *index) != &node ||
                path == paths.end()) {
                continue;
            }
            // Where several move the same thing, the first does.
            if (Sampler& own = result.samplers_[path - paths.begin()]; own.times.empty()) {
                const std::span<const Value> samplers = animation.at("samplers").as_list();
                own.read(document,
                         samplers[channel.at("sampler").as_integer(0, std::ssize(samplers) - 1)],
                         own.is_rotation ? 4 : 3);
            }
        }
    }
    return result.key_times().empty() ? nullptr
                                      : std::make_shared<NodeAnimation>(std::move(result));
}

glm::dmat4 NodeAnimation::parent_from_node(double time) const {
    return from_trs(samplers_[0].at(time), samplers_[1].at(time), samplers_[2].at(time));
}

std::vector<double> NodeAnimation::key_times() const {
    std::vector<double> times;
    for (const Sampler& sampler : samplers_) {
        times.insert(times.end(), sampler.times.begin(), sampler.times.end());
    }
    return times;
}

} // namespace brume::scene
