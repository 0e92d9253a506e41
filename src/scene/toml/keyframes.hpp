// An item's `keyframes`, and the numbers of a uniform, which keyframes can also give.
#pragma once

#include "scene/toml/keys.hpp"

#include <functional>

namespace brume::scene {

// Replaces the tracks, if the table has keyframes. `keys` are those of a copy of the item, which is
// written over. `uniforms` names the table in a keyframe that holds uniforms, if it may have one.
void read_keyframes(const Value& table, Keys keys, Motion& motion, std::string_view uniforms = {});

// Adds the numbers, booleans or hex colours of a value and its lists. Other text, and tables, go to
// `take_texture`. So does a colour that is among `texture_names`.
void read_uniform(const Value& value, Uniform& uniform,
                  const std::map<std::string, TexturePtr>& texture_names,
                  const std::function<TexturePtr(const Value&)>& take_texture);

} // namespace brume::scene
