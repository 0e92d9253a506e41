#include "viewer/panel/widgets.hpp"

#include "scene/data/pose.hpp"
#include "scene/toml/hex_color.hpp"
#include "scene/toml/store.hpp"

#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace brume::viewer {
namespace {

constexpr float mark_width = 13;
constexpr double key_times_per_second = 1000;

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
                           Span{"far_distance", 0, 100000, true},
                           Span{"haze_density", 0, 1, true},
                           Span{"haze_sky_affect", 0, 1},
                           Span{"aerial_perspective", 0, 1},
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
                           Span{"march_scale", 0, 1},
                           Span{"frequency", 1, 64, true},
                           Span{"warp_frequency", 1, 64, true},
                           Span{"lacunarity", 1, 4},
                           Span{"gain", 0, 1},
                           Span{"weighting", 0, 1},
                           Span{"jitter", 0, 1},
                           Span{"warp", 0, 2},
                           Span{"seam_blend", 0, 1}};

bool is_among(std::string_view name, Names names) {
    return std::ranges::find(names, name) != names.end();
}

// Draws the widget for a key of any type, and says whether it changed the value.
class Widget {
public:
    explicit Widget(const scene::Key& key) : key_(key), label_(key.name) {}

    bool operator()(bool* value) const { return ImGui::Checkbox(label(), value); }
    bool operator()(std::string* value) const { return ImGui::InputText(label(), value); }
    bool operator()(std::uint32_t* value) const {
        if (key_.name == "octaves") {
            const std::uint32_t least = 1;
            return ImGui::SliderScalar(label(), ImGuiDataType_U32, value, &least,
                                       &scene::max_noise_octaves, nullptr,
                                       ImGuiSliderFlags_AlwaysClamp);
        }
        return ImGui::DragScalar(label(), ImGuiDataType_U32, value, 0.25F);
    }
    bool operator()(double* value) const { return drag(ImGuiDataType_Double, value, 1); }
    bool operator()(glm::dvec3* value) const { return drag(ImGuiDataType_Double, &value->x, 3); }

    bool operator()(float* value) const {
        const auto span = std::ranges::find(spans, key_.name, &Span::key);
        if (span == spans.end()) {
            return drag(ImGuiDataType_Float, value, 1);
        }
        const ImGuiSliderFlags flags = span->logarithmic ? ImGuiSliderFlags_Logarithmic : 0;
        return ImGui::SliderFloat(label(), value, span->least, span->most,
                                  key_.name == "density" ? "%.4f" : "%.3f", flags) &&
               keep_in_range(value, 1);
    }

    bool operator()(glm::vec3* value) const {
        return key_.is_color ? edit_color(label(), {&value->x, 3}) && keep_in_range(&value->x, 3)
                             : drag(ImGuiDataType_Float, &value->x, 3);
    }

    bool operator()(scene::TextureSize* size) const {
        const std::uint32_t least = 1;
        const std::uint32_t most = size->back() == 0 ? 4096 : 256;
        return ImGui::DragScalarN(label(), ImGuiDataType_U32, size->data(),
                                  size->back() == 0 ? 2 : 3, 0.5F, &least, &most, nullptr,
                                  ImGuiSliderFlags_AlwaysClamp);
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
            ImGui::PushItemWidth(ImGui::CalcItemWidth() - ImGui::GetFrameHeight() -
                                 ImGui::GetStyle().ItemSpacing.x);
            const bool changed = (*this)(&**value);
            ImGui::PopItemWidth();
            return changed;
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

// Hollow and grey for a value with no keyframes, yellow for one that has some, and filled at one.
bool draw_mark(bool is_keyed, bool is_at_key) {
    const bool clicked = ImGui::InvisibleButton("##mark", {mark_width, ImGui::GetFrameHeight()});
    const bool is_hovered = ImGui::IsItemHovered();
    const ImVec2 centre = ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter();
    const ImU32 color =
        is_keyed ? IM_COL32(255, 200, 60, 255) : IM_COL32(255, 255, 255, is_hovered ? 220 : 70);
    ImGui::GetWindowDrawList()->AddNgon(centre, 5, color, 4);
    if (is_at_key) {
        ImGui::GetWindowDrawList()->AddNgonFilled(centre, 5, color, 4);
    }
    if (is_hovered) {
        ImGui::SetTooltip("%s", is_at_key ? "Remove this keyframe" : "Set a keyframe at this time");
    }
    ImGui::SameLine(0, 3);
    return clicked;
}

bool is_at(const scene::ValueKeyframe& keyframe, double time) {
    return std::abs(keyframe.time - time) <= 0.501 / key_times_per_second;
}

// Of several at one time, the last holds.
auto keyframe_at(scene::ValueTrack& track, double time) {
    return std::find_if(
        track.keyframes.rbegin(), track.keyframes.rend(),
        [&](const scene::ValueKeyframe& keyframe) { return is_at(keyframe, time); });
}

bool edit_hex(glm::vec4& srgb, bool has_alpha, float width) {
    std::string text = scene::hex_text(srgb);
    ImGui::SetNextItemWidth(width);
    if (!ImGui::InputText("##hex", &text,
                          ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_CharsNoBlank)) {
        return false;
    }
    const std::optional<glm::vec4> typed =
        scene::parse_hex(text.starts_with('#') ? text : '#' + text);
    srgb = typed.value_or(srgb);
    srgb.a = has_alpha ? srgb.a : 1;
    return typed.has_value();
}

} // namespace

bool edit_color(const char* label, std::span<float> linear) {
    const bool has_alpha = linear.size() == 4;
    const ImGuiColorEditFlags alpha =
        has_alpha ? ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_AlphaBar
                  : ImGuiColorEditFlags_NoAlpha;
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float room = ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - 2 * gap;
    ImGui::PushID(label);

    // A colour is a tint that a display can show, times a strength. There are many ways to split
    // it, and the picker's hue would drift if it were rounded. So the widget that was last used
    // goes on from its own values, for as long as the colour is the one that it made.
    static struct {
        ImGuiID widget = 0;
        std::vector<float> made;
        glm::vec4 srgb{1};
        float strength = 1;
    } last;
    const ImGuiID widget = ImGui::GetID("##swatch");
    const bool goes_on = last.widget == widget && std::ranges::equal(last.made, linear);
    float strength = goes_on ? last.strength : std::max({linear[0], linear[1], linear[2], 1.0F});
    glm::vec4 tint(glm::vec3(linear[0], linear[1], linear[2]) / strength,
                   has_alpha ? linear[3] : 1);
    glm::vec4 srgb = goes_on ? last.srgb : scene::encode_srgb(glm::clamp(tint, 0.0F, 1.0F));

    if (ImGui::ColorButton("##swatch", {srgb.r, srgb.g, srgb.b, srgb.a},
                           alpha | ImGuiColorEditFlags_NoTooltip |
                               ImGuiColorEditFlags_NoDragDrop)) {
        ImGui::OpenPopup("picker");
    }
    ImGui::SameLine(0, gap);
    bool is_tinted = edit_hex(srgb, has_alpha, std::floor(0.55F * room));
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(room - std::floor(0.55F * room));
    const bool is_scaled = ImGui::DragFloat("##strength", &strength, 0.02F, 1, 1e6F, "x %.2f",
                                            ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine(0, gap);
    ImGui::TextUnformatted(label);

    bool is_typed = false;
    if (ImGui::BeginPopup("picker")) {
        ImGui::PushItemWidth(230);
        is_tinted |= ImGui::ColorPicker4(
            "##tint", &srgb.r,
            alpha | ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoSidePreview |
                ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_NoOptions);
        is_typed =
            ImGui::DragScalarN("linear", ImGuiDataType_Float, linear.data(),
                               static_cast<int>(linear.size()), 0.005F, nullptr, nullptr, "%.3f");
        ImGui::PopItemWidth();
        ImGui::EndPopup();
    }
    if (is_tinted) { // To what the hex field shows, which is then what the file gets.
        tint = scene::decode_srgb(scene::parse_hex(scene::hex_text(srgb)).value_or(srgb));
    }
    if (is_tinted || is_scaled) {
        const glm::vec4 color(glm::vec3(tint) * strength, tint.a);
        std::copy_n(&color.r, linear.size(), linear.begin());
        last = {widget, {linear.begin(), linear.end()}, srgb, strength};
    }
    ImGui::PopID();
    return is_tinted || is_scaled || is_typed;
}

bool has_widget(const scene::Key& key) {
    return std::visit([](auto target) { return std::invocable<Widget, decltype(target)>; },
                      key.target);
}

bool edit_key(const scene::Key& key) {
    return std::visit(
        [&](auto target) {
            if constexpr (std::invocable<Widget, decltype(target)>) {
                return Widget(key)(target);
            }
            return false;
        },
        key.target);
}

Keyframes::Keyframes(scene::Motion& motion, Playback& playback)
    : motion_(motion), playback_(playback), tracks_(scene::all_tracks(motion)) {}

// The end of a loop is a time of its own here, so that it can be given a keyframe.
double Keyframes::key_time() const {
    const double time = playback_.time <= motion_.loop_seconds
                            ? playback_.time
                            : scene::time_in_loop(motion_, playback_.time);
    return std::round(time * key_times_per_second) / key_times_per_second;
}

void Keyframes::store() {
    playback_.is_playing = false;
    scene::set_tracks(motion_, tracks_);
    tracks_ = scene::all_tracks(motion_);
}

void Keyframes::set(const scene::ValueTrack& track, std::vector<double> numbers) {
    auto own = std::ranges::find(tracks_, track.key, &scene::ValueTrack::key);
    own = own != tracks_.end() ? own : tracks_.insert(own, track);
    if (const auto keyframe = keyframe_at(*own, key_time()); keyframe != own->keyframes.rend()) {
        keyframe->numbers = std::move(numbers);
    } else {
        own->keyframes.insert(
            std::ranges::upper_bound(own->keyframes, key_time(), {}, &scene::ValueKeyframe::time),
            {key_time(), std::move(numbers)});
    }
    store();
}

bool Keyframes::edit(const scene::ValueTrack& track, std::vector<double>& unkeyed,
                     const std::function<bool(std::vector<double>&)>& widget) {
    const auto own = std::ranges::find(tracks_, track.key, &scene::ValueTrack::key);
    const bool is_keyed = own != tracks_.end();
    const bool is_at_key = is_keyed && keyframe_at(*own, key_time()) != own->keyframes.rend();
    std::vector<double> numbers = is_at_key  ? keyframe_at(*own, key_time())->numbers
                                  : is_keyed ? scene::value_at(*own, motion_, playback_.time)
                                             : unkeyed;
    ImGui::PushID(track.key.c_str());
    const bool is_marked = draw_mark(is_keyed, is_at_key);
    ImGui::BeginGroup();
    const bool is_edited = widget(numbers);
    ImGui::EndGroup();
    ImGui::PopID();

    if (is_marked && is_at_key) {
        std::erase_if(own->keyframes,
                      [&](const auto& keyframe) { return is_at(keyframe, key_time()); });
        unkeyed = own->keyframes.empty() ? numbers : unkeyed; // The last one leaves its value.
        store();
    } else if (is_marked || (is_edited && is_keyed)) {
        set(track, std::move(numbers));
    } else if (is_edited) {
        unkeyed = std::move(numbers);
    }
    return is_marked || is_edited;
}

void Keyframes::draw_navigation() {
    if (is_empty()) {
        return;
    }
    std::optional<double> before;
    std::optional<double> after;
    const double now = key_time();
    for (const scene::ValueTrack& track : tracks_) {
        for (const scene::ValueKeyframe& keyframe : track.keyframes) {
            if (is_at(keyframe, now) || keyframe.time < 0) {
                continue;
            }
            if (keyframe.time < now) {
                before = std::max(before.value_or(0), keyframe.time);
            } else {
                after = std::min(after.value_or(HUGE_VAL), keyframe.time);
            }
        }
    }
    skip_mark();
    for (const auto& [label, target] :
         {std::pair("< Keyframe", before), std::pair("Keyframe >", after)}) {
        ImGui::BeginDisabled(!target);
        if (ImGui::Button(label)) {
            playback_ = {.time = target.value_or(0)};
        }
        ImGui::EndDisabled();
        ImGui::SameLine();
    }
    ImGui::NewLine();
}

void Keyframes::skip_mark() {
    ImGui::Dummy({mark_width, 0});
    ImGui::SameLine(0, 3);
}

bool edit_keys(const scene::Keys& keys, const std::vector<std::string_view>& hidden,
               Keyframes* keyframes) {
    bool changed = false;
    for (const scene::Key& key : keys) {
        const bool is_playback =
            keyframes != nullptr && is_among(key.name, {"interpolation", "loop"});
        if (!has_widget(key) || std::ranges::count(hidden, key.name) > 0 ||
            (is_playback && keyframes->is_empty())) {
            continue;
        }
        if (keyframes == nullptr || !scene::takes_keyframes(key)) {
            Keyframes::skip_mark();
            changed |= edit_key(key);
            continue;
        }
        std::vector<double> unkeyed = scene::numbers_of(key);
        changed |= keyframes->edit({.key = std::string(key.name), .is_color = key.is_color},
                                   unkeyed, [&](std::vector<double>& numbers) {
                                       scene::set_numbers(key, numbers);
                                       const bool is_edited = edit_key(key);
                                       numbers = scene::numbers_of(key);
                                       return is_edited;
                                   });
        scene::set_numbers(key, unkeyed);
    }
    if (keyframes != nullptr) {
        keyframes->draw_navigation();
    }
    return changed;
}

} // namespace brume::viewer
