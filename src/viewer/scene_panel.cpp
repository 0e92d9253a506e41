#include "viewer/scene_panel.hpp"

#include "scene/data/pose.hpp"
#include "scene/toml/keys.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <set>
#include <utility>

namespace brume::viewer {
namespace {

using Names = std::initializer_list<std::string_view>;

// Where a slider's ends are. Typing a value, after Ctrl+click, can go past them.
struct Span {
    std::string_view key;
    float least;
    float most;
    bool logarithmic = false;
};

constexpr std::array spans{Span{"density", 0, 10, true},
                           Span{"anisotropy", -0.99F, 0.99F},
                           Span{"height_falloff", 0, 10, true},
                           Span{"start_distance", 0, 1000, true},
                           Span{"max_distance", 1, 10000, true},
                           Span{"extinction_scale", 0, 2},
                           Span{"sky_affect", 0, 1},
                           Span{"sky_ambient", 0, 4},
                           Span{"ambient_intensity", 0, 1000, true},
                           Span{"cookie_size", 0.1F, 10000, true},
                           Span{"intensity", 0, 10000, true},
                           Span{"fog_intensity", 0, 100, true},
                           Span{"range", 0.1F, 1000, true},
                           Span{"radius", 0.01F, 10, true},
                           Span{"decay", 0, 4},
                           Span{"inner_angle", 0, 90},
                           Span{"outer_angle", 0, 90},
                           Span{"cone_falloff", 0.1F, 10, true},
                           Span{"shadow_strength", 0, 1},
                           Span{"edge_fade", 0, 4},
                           Span{"bloom", 0, 1, true},
                           Span{"exposure", 0.001F, 1000, true},
                           Span{"march_scale", 0, 1}};

bool is_among(std::string_view name, Names names) {
    return std::ranges::find(names, name) != names.end();
}

bool edit_color(const char* label, float* color, bool has_alpha) {
    constexpr ImGuiColorEditFlags flags = ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR;
    return has_alpha ? ImGui::ColorEdit4(label, color, flags)
                     : ImGui::ColorEdit3(label, color, flags);
}

// Draws the widget for a key of any type, and says whether it changed the value.
class Widget {
public:
    explicit Widget(const scene::Key& key) : key_(key), label_(key.name) {}

    template <typename Other>
    bool operator()(const Other& /*without_widget*/) const {
        return false;
    }
    bool operator()(bool* value) const { return ImGui::Checkbox(label(), value); }
    bool operator()(std::string* value) const { return ImGui::InputText(label(), value); }
    bool operator()(std::uint32_t* value) const {
        return ImGui::DragScalar(label(), ImGuiDataType_U32, value, 0.25F);
    }
    bool operator()(double* value) const { return drag(ImGuiDataType_Double, value, 1); }
    bool operator()(glm::dvec3* value) const { return drag(ImGuiDataType_Double, &value->x, 3); }

    bool operator()(float* value) const {
        const auto* span = std::ranges::find(spans, key_.name, &Span::key);
        if (span == spans.end()) {
            return drag(ImGuiDataType_Float, value, 1);
        }
        const ImGuiSliderFlags flags = span->logarithmic ? ImGuiSliderFlags_Logarithmic : 0;
        return ImGui::SliderFloat(label(), value, span->least, span->most,
                                  key_.name == "density" ? "%.4f" : "%.3f", flags) &&
               keep_in_range(value, 1);
    }

    bool operator()(glm::vec3* value) const {
        return key_.name == "size"
                   ? drag(ImGuiDataType_Float, &value->x, 3)
                   : edit_color(label(), &value->x, false) && keep_in_range(&value->x, 3);
    }

    bool operator()(const scene::Choice& choice) const {
        const auto name_of = [](void* names, int index, const char** name) {
            *name = static_cast<const std::string_view*>(names)[index].data(); // String literals.
            return true;
        };
        int index = *choice.value;
        const bool changed = ImGui::Combo(label(), &index, name_of,
                                          const_cast<std::string_view*>(choice.names.data()),
                                          static_cast<int>(choice.names.size()));
        *choice.value = static_cast<std::uint8_t>(index);
        return changed;
    }

    bool operator()(std::optional<glm::vec3>* value) const {
        bool given = value->has_value();
        const bool toggled = ImGui::Checkbox(given ? ("##" + label_).c_str() : label(), &given);
        if (toggled) {
            *value = given ? std::optional(glm::vec3(0.1F)) : std::nullopt;
        } else if (given) {
            ImGui::SameLine();
            return (*this)(&**value);
        }
        return toggled;
    }

private:
    [[nodiscard]] const char* label() const { return label_.c_str(); }

    template <typename Number>
    bool drag(ImGuiDataType type, Number* values, int count) const {
        const float speed = is_among(key_.name, {"rotation", "spin"}) ? 0.5F : 0.02F;
        return ImGui::DragScalarN(label(), type, values, count, speed, nullptr, nullptr, "%.3f") &&
               keep_in_range(values, count);
    }

    // What a scene file would refuse must not get in by typing. libbrume checks the rest.
    template <typename Number>
    bool keep_in_range(Number* values, int count) const {
        using scene::Range;
        const bool is_signed = key_.range == Range::any || key_.range == Range::finite;
        const Number least = is_signed ? -1e30F : key_.range == Range::positive ? 1e-6F : 0;
        const Number most = key_.range == Range::unit ? 1 : 1e30F;
        for (Number& value : std::span(values, count)) {
            value = std::isnan(value) ? 1 : std::clamp(value, least, most);
        }
        return true;
    }

    const scene::Key& key_;
    std::string label_;
};

template <typename Item>
bool edit_keys(Item& item, const std::vector<std::string_view>& hidden = {}) {
    bool changed = false;
    ImGui::PushID(&item);
    for (const scene::Key& key : scene::keys_of(item)) {
        if (std::ranges::find(hidden, key.name) == hidden.end()) {
            changed |= std::visit(Widget(key), key.target);
        }
    }
    ImGui::PopID();
    return changed;
}

bool edit_choice(const char* label, const brume_uniform_info& info, double& value) {
    const std::span options(info.options, info.option_count);
    const auto current = std::ranges::find(options, value, &brume_enum_option::value);
    int index = current != options.end() ? static_cast<int>(current - options.begin()) : -1;
    const auto label_of = [](void* list, int i, const char** text) {
        *text = static_cast<const brume_enum_option*>(list)[i].label;
        return true;
    };
    if (!ImGui::Combo(label, &index, label_of, const_cast<brume_enum_option*>(info.options),
                      static_cast<int>(options.size()))) {
        return false;
    }
    value = options[index].value;
    return true;
}

// One scalar, vector or column of a matrix.
bool edit_numbers(const char* label, const brume_uniform_info& info, std::span<double> values) {
    const int count = static_cast<int>(values.size());
    bool changed = false;
    if (info.type == BRUME_UNIFORM_BOOL) {
        for (double& value : values) {
            bool on = value != 0;
            ImGui::PushID(static_cast<int>(&value - values.data()));
            changed |= ImGui::Checkbox("##on", &on);
            ImGui::PopID();
            ImGui::SameLine();
            value = on ? 1 : 0;
        }
        ImGui::TextUnformatted(label);
        return changed;
    }
    if (info.option_count > 0) {
        return edit_choice(label, info, values[0]);
    }
    if (info.is_color != 0 && count >= 3) {
        std::array<float, 4> color{};
        std::ranges::transform(values, color.begin(),
                               [](double v) { return static_cast<float>(v); });
        changed = edit_color(label, color.data(), count == 4);
        std::copy_n(color.begin(), changed ? count : 0, values.begin());
        return changed;
    }

    const bool is_float = info.type == BRUME_UNIFORM_FLOAT;
    const char* format = is_float ? "%.4f" : "%.0f";
    changed = info.has_range != 0
                  ? ImGui::SliderScalarN(label, ImGuiDataType_Double, values.data(), count,
                                         &info.range_min, &info.range_max, format)
                  : ImGui::DragScalarN(label, ImGuiDataType_Double, values.data(), count,
                                       is_float ? 0.01F : 0.2F, nullptr, nullptr, format);
    const double step = info.range_step > 0 ? info.range_step : is_float ? 0 : 1;
    for (double& value : values.first(changed && step > 0 ? values.size() : 0)) {
        value = info.range_min + std::round((value - info.range_min) / step) * step;
        value = info.type == BRUME_UNIFORM_UINT ? std::max(value, 0.0) : value;
    }
    return changed;
}

bool edit_uniform(const brume_uniform_info& info, std::vector<scene::Uniform>& uniforms) {
    const auto given = std::ranges::find(uniforms, info.name, &scene::Uniform::name);
    if (info.default_values == nullptr) {
        ImGui::LabelText(info.name, "%s", given != uniforms.end() ? "a texture" : "no texture");
        return false;
    }
    const std::size_t element_size = std::size_t{info.rows} * info.columns;
    std::vector<double> numbers = given != uniforms.end() ? given->numbers : std::vector<double>();
    while (numbers.size() < element_size * std::max(info.array_size, 1U)) {
        numbers.push_back(info.default_values[numbers.size() % element_size]);
    }
    bool changed = false;
    const std::size_t line_count = numbers.size() / info.rows;
    for (std::size_t line = 0; line < line_count; ++line) {
        const std::string label =
            info.name + (line_count > 1 ? '[' + std::to_string(line) + ']' : "");
        ImGui::PushID(label.c_str());
        changed |= edit_numbers(label.c_str(), info,
                                std::span(numbers).subspan(line * info.rows, info.rows));
        ImGui::PopID();
    }
    if (changed) {
        (given != uniforms.end() ? *given
                                 : uniforms.emplace_back(scene::Uniform{.name = info.name}))
            .numbers = std::move(numbers);
    }
    return changed;
}

bool edit_uniforms(std::span<const brume_shader_info* const> shaders, bool global,
                   std::vector<scene::Uniform>& uniforms) {
    bool changed = false;
    std::string_view group;
    std::set<std::string_view> seen;
    ImGui::PushID(global ? "globals" : "uniforms");
    for (const brume_shader_info* shader : shaders) {
        for (const brume_uniform_info* info : std::span(shader->uniforms, shader->uniform_count)) {
            if ((info->is_global != 0) != global || !seen.insert(info->name).second) {
                continue;
            }
            if (std::exchange(group, info->group) != info->group) {
                ImGui::Separator();
                ImGui::TextDisabled("%s", info->group);
            }
            changed |= edit_uniform(*info, uniforms);
        }
    }
    ImGui::PopID();
    return changed;
}

bool edit_fog(scene::Fog& fog) {
    return fog.ambient_texture ? edit_keys(fog)
                               : edit_keys(fog, {"ambient_position", "ambient_rotation",
                                                 "ambient_size", "ambient_intensity"});
}

bool edit_item(const Document& document, scene::Light& light, std::size_t index) {
    std::vector<std::string_view> hidden{"interpolation", "loop"};
    if (light.type != scene::LightType::spot) {
        hidden.insert(hidden.end(), {"inner_angle", "outer_angle", "cone_falloff"});
    }
    if (light.type == scene::LightType::directional) {
        hidden.insert(hidden.end(), {"range", "radius", "decay"});
    } else {
        hidden.emplace_back("cookie_size");
    }
    if (!light.cookie) {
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
    const bool changed = edit_keys(light, hidden);
    ImGui::EndDisabled();
    return changed;
}

bool edit_item(const Document& document, scene::Volume& volume, std::size_t /*index*/) {
    std::vector<std::string_view> hidden{"interpolation", "loop", "shear"};
    if (!volume.shader) {
        return edit_keys(volume, hidden);
    }
    hidden.insert(hidden.end(), {"density", "albedo", "emission", "height_falloff", "edge_fade"});
    const auto shader = document.loaded()->pack.shaders().subspan(*volume.shader, 1);
    ImGui::TextDisabled("%s", shader[0]->name);
    const bool changed = edit_uniforms(shader, false, volume.uniforms);
    ImGui::Separator();
    return edit_keys(volume, hidden) || changed;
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
               std::optional<std::size_t>& selected, const Item& fresh) {
    ImGui::PushID(noun);
    if (!items.empty() && selected.value_or(SIZE_MAX) >= items.size()) {
        selected = selected ? items.size() - 1 : 0;
    }
    pick_from(items, noun, selected);
    const std::size_t count = items.size();
    const std::size_t index = selected.value_or(0);
    if (ImGui::Button("Add")) {
        document.add(fresh);
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(count == 0);
    if (ImGui::Button("Duplicate")) {
        document.duplicate<Item>(index);
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(count > 0 && std::is_same_v<Item, scene::Light> &&
                         document.is_model_light(index));
    if (ImGui::Button("Delete")) {
        document.remove<Item>(index);
    }
    ImGui::EndDisabled();
    ImGui::EndDisabled();
    if (items.size() > count) {
        selected = count;
    }
    const bool changed =
        items.size() != count || (count > 0 && edit_item(document, items[index], index));
    ImGui::PopID();
    return changed;
}

} // namespace

bool edit_scene(Document& document, Selection& selection, double time) {
    scene::Scene& scene = document.scene();
    const auto section = [](const char* title, bool open = false) {
        return ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    };
    // New things appear a few metres in front of the camera.
    const glm::dvec3 ahead = glm::round(glm::dvec3(scene::world_from_camera(scene.camera, time) *
                                                   glm::dvec4(0, 0, -6, 1)) *
                                        10.0) /
                             10.0;

    bool changed = section("Fog", true) && edit_fog(scene.fog);
    if (section("Lights")) {
        changed |= edit_list(document, scene.lights, "light", selection.light,
                             {.type = scene::LightType::point, .position = ahead, .intensity = 30});
    } else {
        selection.light.reset();
    }
    if (section("Volumes", true)) {
        changed |= edit_list(document, scene.volumes, "volume", selection.volume,
                             {.transform = {.position = ahead}});
    } else {
        selection.volume.reset();
    }
    if (!scene.shaders.empty() && section("Global uniforms")) {
        changed |= edit_uniforms(document.loaded()->pack.shaders(), true, scene.globals);
    }
    if (section("Method and quality")) {
        changed |= edit_keys(scene.render);
    }
    if (section("TAA, bloom and tone")) {
        changed |= edit_keys(scene.post);
    }
    if (section("Sky")) {
        const scene::Sky sky = scene.background.sky;
        changed |= edit_keys(scene.background);
        if (scene.background.sky == scene::Sky::panorama && !scene.background.panorama) {
            scene.background.sky = sky; // Only the scene file can name an image.
        }
    }
    if (section("Camera")) {
        changed |= ImGui::SliderFloat("fov", &scene.camera.fov_degrees, 1, 150, "%.1f",
                                      ImGuiSliderFlags_AlwaysClamp);
        if (ImGui::Button("Back to the scene's camera")) {
            document.reset_camera();
            changed = true;
        }
    }
    return changed;
}

} // namespace brume::viewer
