#include "scene/toml/keyframes.hpp"

#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"
#include "scene/toml/hex_color.hpp"
#include "scene/toml/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace brume::scene {

void read_uniform(const Value& value, Uniform& uniform,
                  const std::map<std::string, TexturePtr>& texture_names,
                  const std::function<TexturePtr(const Value&)>& take_texture) {
    const auto add = [&](std::span<const double> numbers, bool is_hex) {
        if (!uniform.numbers.empty() && uniform.is_hex != is_hex) {
            value.fail(fmt::format("{} mixes hex colours with numbers", in_quotes(uniform.name)));
        }
        uniform.is_hex = is_hex;
        uniform.numbers.insert(uniform.numbers.end(), numbers.begin(), numbers.end());
    };
    if (value.text.starts_with('#') && file_ending(value.text).empty() &&
        !texture_names.contains(value.text)) {
        const glm::vec4 linear = decode_srgb(hex_color_in(value));
        add(std::array<double, 4>{linear.r, linear.g, linear.b, linear.a}, true);
    } else if (value.kind == Value::Kind::text || value.kind == Value::Kind::table) {
        uniform.textures.push_back(take_texture(value));
    } else if (value.kind == Value::Kind::number || value.kind == Value::Kind::boolean) {
        add({&value.number, 1}, false);
    } else if (value.kind == Value::Kind::numbers) {
        add(value.numbers, false);
    } else {
        for (const Value& item : value.items) {
            read_uniform(item, uniform, texture_names, take_texture);
        }
    }
}

void read_keyframes(const Value& table, Keys keys, Motion& motion, std::string_view uniforms) {
    const Value* list = table.find("keyframes");
    if (list == nullptr) {
        return;
    }
    std::erase_if(keys, [](const Key& key) { return !takes_keyframes(key); });
    const std::size_t value_count = keys.size();
    double time = 0;
    keys.push_back({"time", &time, Range::finite});
    if (!uniforms.empty()) {
        keys.push_back({uniforms});
    }

    std::map<std::string, ValueTrack> tracks;
    for (const Value& keyframe : list->as_list()) {
        const double before = &keyframe == list->items.data() ? -HUGE_VAL : time;
        Source unused;
        read_keys(keyframe, "a keyframe", keys, unused);
        if (keyframe.at("time").number < before) {
            keyframe.fail(
                fmt::format("keyframes must be in order: time {} follows {}", time, before));
        }
        for (const Key& key : std::span(keys).first(value_count)) {
            if (keyframe.find(key.name) != nullptr) {
                ValueTrack& track = tracks[std::string(key.name)];
                track.is_color = key.is_color;
                track.keyframes.push_back({time, numbers_of(key)});
            }
        }
        const Value* values = keyframe.find(uniforms);
        for (const Value& value : values != nullptr ? values->as_table() : std::span<Value>()) {
            Uniform uniform{.name = value.key};
            read_uniform(value, uniform, {}, [](const Value& texture) -> TexturePtr {
                texture.must_be("numbers or a colour in a keyframe");
            });
            tracks[fmt::format("{}.{}", uniforms, value.key)].keyframes.push_back(
                {time, std::move(uniform.numbers), uniform.is_hex});
        }
    }
    std::vector<ValueTrack> all;
    for (auto& [key, track] : tracks) {
        all.emplace_back(std::move(track)).key = key;
    }
    set_tracks(motion, std::move(all));
}

} // namespace brume::scene
