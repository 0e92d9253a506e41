#include "viewer/panel/uniform_widgets.hpp"

#include "viewer/panel/texture_widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace brume::viewer {
namespace {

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
        changed = edit_color(label, std::span(color).first(count));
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

// An array may have been given only its first elements.
void fill_with_defaults(std::vector<double>& numbers, const brume_uniform_info& info) {
    const std::size_t element_size = std::size_t{info.rows} * info.columns;
    while (numbers.size() < element_size * std::max(info.array_size, 1U)) {
        numbers.push_back(info.default_values[numbers.size() % element_size]);
    }
}

bool edit_lines(const brume_uniform_info& info, std::vector<double>& numbers) {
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
    return changed;
}

bool edit_sampler(scene::Scene& scene, const brume_uniform_info& info,
                  std::vector<scene::Uniform>& uniforms) {
    const auto kind = static_cast<scene::TextureKind>(info.type - BRUME_UNIFORM_SAMPLER_2D);
    const auto given = std::ranges::find(uniforms, info.name, &scene::Uniform::name);
    if (given == uniforms.end() || given->textures.empty()) {
        scene::TexturePtr added;
        if (!edit_texture(scene, info.name, added, kind)) {
            return false;
        }
        (given != uniforms.end() ? *given : uniforms.emplace_back()) = {.name = info.name,
                                                                        .textures = {added}};
        return true;
    }
    bool changed = false;
    std::vector<scene::TexturePtr>& textures = given->textures;
    for (std::size_t i = 0; i < textures.size(); ++i) {
        changed |= edit_texture(
            scene, info.name + (textures.size() > 1 ? '[' + std::to_string(i) + ']' : ""),
            textures[i], kind);
    }
    if (std::erase(textures, nullptr) > 0 && textures.empty()) {
        uniforms.erase(given);
    }
    return changed;
}

bool edit_uniform(const brume_uniform_info& info, std::vector<scene::Uniform>& uniforms,
                  Keyframes& keyframes) {
    const auto given = std::ranges::find(uniforms, info.name, &scene::Uniform::name);
    std::vector<double> unkeyed = given != uniforms.end() ? given->numbers : std::vector<double>();
    fill_with_defaults(unkeyed, info);
    const std::vector<double> before = unkeyed;
    const bool changed = keyframes.edit(
        {.key = (info.is_global != 0 ? "globals." : "uniforms.") + std::string(info.name),
         .is_color = info.is_color != 0,
         .is_whole = info.type != BRUME_UNIFORM_FLOAT},
        unkeyed, [&](std::vector<double>& numbers) { return edit_lines(info, numbers); });
    if (changed && unkeyed != before) {
        (given != uniforms.end() ? *given : uniforms.emplace_back()) = {
            .name = info.name, .numbers = std::move(unkeyed), .is_color = info.is_color != 0};
    }
    return changed;
}

} // namespace

bool edit_uniforms(scene::Scene& scene, std::span<const brume_shader_info* const> shaders,
                   bool global, std::vector<scene::Uniform>& uniforms, Keyframes& keyframes) {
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
            changed |= info->default_values == nullptr ? edit_sampler(scene, *info, uniforms)
                                                       : edit_uniform(*info, uniforms, keyframes);
        }
    }
    ImGui::PopID();
    return changed;
}

} // namespace brume::viewer
