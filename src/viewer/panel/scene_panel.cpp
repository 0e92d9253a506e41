#include "viewer/panel/scene_panel.hpp"

#include "scene/data/pose.hpp"
#include "scene/vdb/sequence.hpp"
#include "viewer/panel/texture_widgets.hpp"
#include "viewer/panel/uniform_widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cfloat>

namespace brume::viewer {
namespace {

using Hidden = std::vector<std::string_view>;

bool edit_fog(scene::Scene& scene, Playback& playback) {
    scene::Fog& fog = scene.fog;
    Keyframes keyframes(fog.motion, playback);
    bool changed = edit_keys(scene::keys_of(fog),
                             fog.ambient_texture ? Hidden()
                                                 : Hidden{"ambient_position", "ambient_rotation",
                                                          "ambient_size", "ambient_intensity"},
                             &keyframes);
    if (fog.ambient_texture) {
        changed |=
            edit_texture(scene, "ambient_texture", fog.ambient_texture, scene::TextureKind::volume);
    }
    return changed;
}

bool edit_sky(scene::Scene& scene, Playback& playback) {
    scene::Background& background = scene.background;
    const scene::Sky sky = background.sky;
    Hidden hidden;
    if (sky != scene::Sky::color) {
        hidden.emplace_back("color");
    }
    if (sky != scene::Sky::gradient) {
        hidden.insert(hidden.end(), {"zenith", "horizon", "ground"});
    }
    if (sky != scene::Sky::panorama) {
        hidden.emplace_back("rotation");
    }
    Keyframes keyframes(background.motion, playback);
    const bool changed = edit_keys(scene::keys_of(background), hidden, &keyframes);
    if (background.sky == scene::Sky::panorama && !background.panorama) {
        background.sky = sky; // Only the scene file can name an image.
    }
    return changed;
}

bool edit_camera(scene::Camera& camera, const scene::Camera& view, Playback& playback) {
    Keyframes::skip_mark();
    bool changed = ImGui::SliderFloat("fov", &camera.fov_degrees, 1, 150, "%.1f",
                                      ImGuiSliderFlags_AlwaysClamp);
    Keyframes::skip_mark();
    if (ImGui::Button("Set a keyframe at this view")) {
        place_camera(camera, view, playback.time, true);
        changed = true;
    }
    scene::Keys keys = scene::keys_of(camera);
    std::erase_if(keys, [](const scene::Key& key) {
        return key.name != "interpolation" && key.name != "loop";
    });
    Keyframes keyframes(camera.motion, playback);
    return edit_keys(keys, {}, &keyframes) || changed;
}

bool edit_item(Document& document, scene::Light& light, std::size_t index, Playback& playback) {
    Hidden hidden;
    if (light.type != scene::LightType::spot) {
        hidden.insert(hidden.end(), {"inner_angle", "outer_angle", "cone_falloff"});
    }
    if (light.type == scene::LightType::directional) {
        hidden.insert(hidden.end(), {"range", "radius", "decay"});
    } else {
        hidden.emplace_back("cookie_size");
    }
    const bool is_area = light.type == scene::LightType::area;
    hidden.emplace_back(is_area ? "radius" : "size");
    if (!light.cookie && !is_area) {
        hidden.insert(hidden.end(), {"cookie_up", "cookie_size"});
        if (light.type == scene::LightType::directional) {
            hidden.insert(hidden.end(), {"position", "velocity"});
        } else if (light.type == scene::LightType::point) {
            hidden.emplace_back("direction");
        }
    }
    if (document.is_model_light(index)) {
        ImGui::TextWrapped(
            "A model brings this light. Duplicate it to get one that can be edited.");
    }
    ImGui::BeginDisabled(document.is_model_light(index));
    const float old_outer = light.outer_angle_degrees;
    Keyframes keyframes(light.motion, playback);
    bool changed = edit_keys(scene::keys_of(light), hidden, &keyframes);
    // Whichever angle is dragged pushes the other along. Typing 40 would push it to 4 on the way.
    if (changed && !ImGui::GetIO().WantTextInput &&
        light.inner_angle_degrees > light.outer_angle_degrees) {
        light.inner_angle_degrees = light.outer_angle_degrees =
            light.outer_angle_degrees != old_outer ? light.outer_angle_degrees
                                                   : light.inner_angle_degrees;
    }
    changed |= edit_texture(document.scene(), "cookie", light.cookie, scene::TextureKind::flat);
    ImGui::EndDisabled();
    return changed;
}

bool edit_item(Document& document, scene::Volume& volume, std::size_t /*index*/,
               Playback& playback) {
    Hidden hidden{"shear"};
    Keyframes keyframes(volume.motion, playback);
    if (volume.vdb) {
        const scene::TexturePtr frame = volume.vdb->latest().texture;
        ImGui::TextWrapped("%s: %u x %u x %u", frame->location.file.c_str(), frame->width,
                           frame->height, frame->depth);
        hidden.insert(hidden.end(), {"shape", "size", "height_falloff", "edge_fade"});
    }
    if (!volume.shader) {
        const bool changed = edit_keys(scene::keys_of(volume), hidden, &keyframes);
        return (!volume.vdb && edit_texture(document.scene(), "density_texture",
                                            volume.density_texture, scene::TextureKind::volume)) ||
               changed;
    }
    hidden.insert(hidden.end(), {"density", "albedo", "emission", "height_falloff", "edge_fade"});
    const auto shader = document.pack()->shaders().subspan(*volume.shader, 1);
    ImGui::TextDisabled("%s", shader[0]->name);
    const bool changed = edit_uniforms(document.scene(), shader, false, volume.uniforms, keyframes);
    ImGui::Separator();
    return edit_keys(scene::keys_of(volume), hidden, &keyframes) || changed;
}

template <typename Item>
void pick_from(const std::vector<Item>& items, const char* noun,
               std::optional<std::size_t>& selected) {
    const auto rows = static_cast<float>(std::clamp<std::size_t>(items.size(), 1, 6));
    if (!ImGui::BeginListBox("##items",
                             {-FLT_MIN, (rows + 0.3F) * ImGui::GetTextLineHeightWithSpacing()})) {
        return;
    }
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(items.size())); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            // A name is drawn as text, since in a label ImGui would act on any ## in it.
            ImGui::PushID(i);
            if (ImGui::Selectable("##item", selected == static_cast<std::size_t>(i))) {
                selected = i;
            }
            ImGui::SameLine();
            ImGui::Text("%s %d  %s", noun, i, items[i].name.c_str());
            ImGui::PopID();
        }
    }
    ImGui::EndListBox();
}

template <typename Item>
bool edit_list(Document& document, std::vector<Item>& items, const char* noun,
               std::optional<std::size_t>& selected, const Item& fresh, Playback& playback) {
    if (!items.empty() && selected.value_or(SIZE_MAX) >= items.size()) {
        selected = selected ? items.size() - 1 : 0;
    }
    pick_from(items, noun, selected);
    const std::size_t count = items.size();
    const std::size_t index = selected.value_or(0);
    if (ImGui::Button("Add")) {
        selected = document.add(fresh);
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(count == 0);
    if (ImGui::Button("Duplicate")) {
        selected = document.add(items[index]);
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(count > 0 && std::is_same_v<Item, scene::Light> &&
                         document.is_model_light(index));
    if (ImGui::Button("Delete")) {
        document.remove<Item>(index);
    }
    ImGui::EndDisabled();
    ImGui::EndDisabled();
    return items.size() != count ||
           (count > 0 && edit_item(document, items[index], index, playback));
}

// Calls `edit` if the section is open.
template <typename Edit>
bool section(const char* title, bool starts_open, Edit edit) {
    if (!ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
        return false;
    }
    ImGui::PushID(title);
    const bool changed = edit();
    ImGui::PopID();
    return changed;
}

} // namespace

bool edit_scene(Document& document, Selection& selection, const scene::Camera& view,
                Playback& playback) {
    scene::Scene& scene = document.scene();
    // New things appear a few metres in front of the camera.
    glm::dvec3 ahead(0);
    try {
        ahead = glm::round(glm::dvec3(scene::world_from_camera(view, playback.time) *
                                      glm::dvec4(0, 0, -6, 1)) *
                           10.0) /
                10.0;
    } catch (const scene::Error&) { // Its keyframes are wrong at this time; the preview says how.
        ahead = view.position;
    }
    const Selection earlier = std::exchange(selection, {}); // A closed list has none.

    const bool is_bare_shader =
        scene.shaders.size() == 1 && !scene.shaders[0].code && scene.shaders[0].path == scene.path;
    bool changed = section("Fog", !is_bare_shader, [&] { return edit_fog(scene, playback); });
    changed |= section("Lights", false, [&] {
        return edit_list(document, scene.lights, "light", selection.light = earlier.light,
                         {.type = scene::LightType::point, .position = ahead, .intensity = 30},
                         playback);
    });
    changed |= section("Volumes", true, [&] {
        return edit_list(document, scene.volumes, "volume", selection.volume = earlier.volume,
                         {.transform = {.position = ahead}}, playback);
    });
    changed |= !scene.shaders.empty() && section("Global uniforms", false, [&] {
        Keyframes keyframes(scene.fog.motion, playback);
        return edit_uniforms(scene, document.pack()->shaders(), true, scene.globals, keyframes);
    });
    changed |= section("Method and quality", false,
                       [&] { return edit_keys(scene::keys_of(scene.render)); });
    changed |= section("TAA, bloom and tone", false,
                       [&] { return edit_keys(scene::keys_of(scene.post)); });
    changed |= section("Sky", false, [&] { return edit_sky(scene, playback); });
    changed |= section("Camera", false, [&] { return edit_camera(scene.camera, view, playback); });
    return changed;
}

void place_camera(scene::Camera& camera, const scene::Camera& view, double time, bool as_keyframe) {
    camera.ortho_height = view.ortho_height;
    if (!as_keyframe && camera.motion.tracks.empty()) {
        camera.position = view.position;
        camera.look_at = view.look_at;
        return;
    }
    std::map<std::string, std::vector<double>> values;
    const glm::dvec3 target = view.look_at.value_or(view.position - glm::dvec3(0, 0, 1));
    values["position"] = {view.position.x, view.position.y, view.position.z};
    values["look_at"] = {target.x, target.y, target.z};
    for (const scene::ValueTrack& track : scene::all_tracks(view.motion)) {
        values[track.key] = scene::value_at(track, view.motion, time);
    }
    Playback playback{time};
    Keyframes keyframes(camera.motion, playback);
    for (auto& [key, numbers] : values) {
        keyframes.set({key}, std::move(numbers));
    }
}

} // namespace brume::viewer
