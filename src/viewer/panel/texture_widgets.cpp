#include "viewer/panel/texture_widgets.hpp"

#include "viewer/document/texture_slots.hpp"
#include "viewer/panel/widgets.hpp"

#include <imgui.h>

#include <algorithm>

namespace brume::viewer {
namespace {

// Noise is laid out in cells across the texture, so a smaller one has the same pattern.
scene::TexturePtr draft_of(const scene::NoiseRecipe& recipe, const scene::Location& location) {
    scene::NoiseRecipe small = recipe;
    const std::uint32_t longest = recipe.size.back() == 0 ? 192 : 32;
    const std::uint32_t divisor = (std::ranges::max(recipe.size) + longest - 1) / longest;
    for (std::uint32_t& side : small.size) {
        side = (side + divisor - 1) / divisor;
    }
    scene::Texture texture = *scene::make_texture_now({small}, location);
    texture.recipe = std::make_shared<const scene::TextureRecipe>(scene::TextureRecipe{recipe});
    return std::make_shared<const scene::Texture>(std::move(texture));
}

// Named noise changes for all that use it.
void put_noise(scene::Scene& scene, scene::TexturePtr& slot, const scene::TexturePtr& noise) {
    const std::string name = name_of_texture(scene, *slot);
    name.empty() ? refill(slot, noise) : replace_named_texture(scene, name, noise);
}

std::vector<std::string_view> keys_without_effect(const scene::NoiseRecipe& recipe) {
    std::vector<std::string_view> hidden;
    const auto hide = [&](bool holds, std::initializer_list<std::string_view> keys) {
        hidden.insert(hidden.end(), keys.begin(), holds ? keys.end() : keys.begin());
    };
    hide(recipe.type != scene::NoiseType::cellular, {"cell_distance", "cell_value", "jitter"});
    hide(recipe.fractal != scene::Fractal::ping_pong, {"ping_pong_strength"});
    hide(recipe.warp == 0, {"warp_frequency"});
    hide(!recipe.seamless, {"seam_blend"});
    hide(recipe.ramp.stops.empty(), {"interpolation"});
    hide(recipe.size.back() != 0 && recipe.bump == 0, {"bump"});
    return hidden;
}

bool edit_noise(scene::Scene& scene, scene::TexturePtr& slot) {
    if (const std::string name = name_of_texture(scene, *slot); !name.empty()) {
        Keyframes::skip_mark();
        ImGui::TextDisabled("For all that use %s", name.c_str());
    }
    scene::NoiseRecipe recipe = *scene::noise_of(slot);
    const bool changed = edit_keys(scene::keys_of(recipe), keys_without_effect(recipe));
    if (changed) {
        put_noise(scene, slot, draft_of(recipe, slot->location));
    }
    Keyframes::skip_mark();
    if (ImGui::Button("Remove noise")) {
        slot.reset();
        return true;
    }
    return changed;
}

} // namespace

bool edit_texture(scene::Scene& scene, const std::string& label, scene::TexturePtr& slot,
                  scene::TextureKind kind) {
    bool changed = false;
    ImGui::PushID(label.c_str());
    if (scene::noise_of(slot) != nullptr) {
        if (ImGui::TreeNodeEx("##noise",
                              ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                  ImGuiTreeNodeFlags_FramePadding |
                                  ImGuiTreeNodeFlags_SpanAvailWidth,
                              "%s: noise", label.c_str())) {
            changed = edit_noise(scene, slot);
            ImGui::Separator();
        }
    } else if (slot || kind > scene::TextureKind::volume) {
        Keyframes::skip_mark();
        ImGui::LabelText(label.c_str(), "%s", slot ? "a texture" : "no texture");
    } else {
        Keyframes::skip_mark();
        changed = ImGui::Button("Add noise", {ImGui::CalcItemWidth(), 0});
        ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        ImGui::TextUnformatted(label.c_str());
        if (changed) {
            slot = draft_of(scene::default_noise(kind), {scene.path});
            ImGui::GetStateStorage()->SetBool(ImGui::GetID("##noise"), true);
        }
    }
    ImGui::PopID();
    return changed;
}

bool finish_noise(scene::Scene& scene) {
    bool found = false;
    for_each_texture(scene, [&](std::string_view, std::string_view, scene::TexturePtr& slot) {
        const scene::NoiseRecipe* recipe = scene::noise_of(slot);
        if (recipe != nullptr &&
            (slot->width != recipe->size[0] || slot->height != recipe->size[1] ||
             slot->depth != std::max(recipe->size[2], 1U))) {
            put_noise(scene, slot, scene::make_texture_now({*recipe}, slot->location));
            found = true;
        }
    });
    return found;
}

} // namespace brume::viewer
