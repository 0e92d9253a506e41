// A widget for each key of the scene file. Each function returns whether it changed anything.
#pragma once

#include "scene/toml/keys.hpp"

#include <functional>

namespace brume::viewer {

// Three or four linear numbers, shown and typed in sRGB.
bool edit_color(const char* label, std::span<float> linear);

// Draws nothing for a key that has no widget.
bool edit_key(const scene::Key& key);
bool has_widget(const scene::Key& key);

struct Playback {
    double time = 0;
    bool is_playing = false;
};

// The keyframes of one item, during one frame of the panel.
class Keyframes {
public:
    // Setting a keyframe pauses, or a drag would leave one in each frame.
    Keyframes(scene::Motion& motion, Playback& playback);

    // Draws a mark that sets or removes a keyframe, and then `widget` with the value at this time.
    // A value that has keyframes gets one here when it is edited; any other is in `unkeyed`.
    // `track` says which value it is, and has no keyframes of its own.
    bool edit(const scene::ValueTrack& track, std::vector<double>& unkeyed,
              const std::function<bool(std::vector<double>&)>& widget);

    // Gives a value a keyframe at this time.
    void set(const scene::ValueTrack& track, std::vector<double> numbers);

    // Buttons to the keyframes before and after this time, if there are any keyframes.
    void draw_navigation();
    [[nodiscard]] bool is_empty() const { return tracks_.empty(); }

    // The room that the mark takes, for a row that has none.
    static void skip_mark();

private:
    [[nodiscard]] double key_time() const;
    void store();

    scene::Motion& motion_;
    Playback& playback_;
    std::vector<scene::ValueTrack> tracks_;
};

// With no `keyframes`, no key has a mark.
bool edit_keys(const scene::Keys& keys, const std::vector<std::string_view>& hidden = {},
               Keyframes* keyframes = nullptr);

} // namespace brume::viewer
