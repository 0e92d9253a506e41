#include "godot/reading/textures.hpp"

namespace brume::godot {

void Textures::clear() {
    sources_.clear();
    targets_.clear();
}

void Textures::add(Rid source, brume_uniform_type type, bool is_color, brume_texture* target) {
    const auto found = std::ranges::find_if(sources_, [&](const Source& known) {
        return known.rid == source && known.is_color == is_color;
    });
    const auto index = static_cast<std::size_t>(found - sources_.begin());
    if (found == sources_.end()) {
        sources_.push_back({source, type, is_color});
    }
    if (target != nullptr) {
        targets_.emplace_back(index, target);
    }
}

std::array<std::uint32_t, 4> Textures::counts() const {
    std::array<std::uint32_t, 4> counts{};
    for (const Source& source : sources_) {
        ++counts.at(source.type - BRUME_UNIFORM_SAMPLER_2D);
    }
    return counts;
}

void Textures::resolve(Device& device) {
    for (Source& source : sources_) {
        source.resolved = resolve_texture(device, source.rid, source.is_color);
    }
    for (const auto& [index, target] : targets_) {
        *target = sources_[index].resolved;
    }
}

brume_texture resolve_texture(Device& device, Rid source, bool is_color) {
    const auto texture = Variant::singleton("RenderingServer"_name)
                             .call("texture_get_rd_texture"_name, source, is_color)
                             .as<Rid>();
    if (!device.call("texture_is_valid"_name, texture).as<bool>()) {
        return {};
    }
    return {.view = image_of(texture), .view_type = device.format_of(texture).type};
}

} // namespace brume::godot
