#include "fog/kernels/options.hpp"

#include <algorithm>

namespace brume::fog {

Options Options::of(const Abilities& abilities) {
    Options options;
    options[Option::HAS_LAMPS] = abilities.has(BRUME_FEATURE_LAMPS);
    options[Option::HAS_VOLUMES] = abilities.has(BRUME_FEATURE_VOLUMES);
    options[Option::HAS_SELF_SHADOW] = abilities.has(BRUME_FEATURE_SELF_SHADOW);
    options[Option::HAS_SHAPED_AMBIENT] = abilities.has(BRUME_FEATURE_SHAPED_AMBIENT);
    options[Option::HAS_PARABOLOIDS] = abilities.has(BRUME_FEATURE_PARABOLOIDS);
    options[Option::HAS_BOUNCES] = abilities.has(BRUME_FEATURE_MULTIPLE_SCATTERING);
    options[Option::HAS_TINT] = abilities.has(BRUME_FEATURE_TINT);
    options[Option::HAS_DISTANCE] = abilities.has(BRUME_FEATURE_DISTANCE);
    options[Option::HAS_AREA_LIGHTS] = abilities.has(BRUME_FEATURE_AREA_LIGHTS);
    options[Option::HIDES_FRAME] = abilities.caps.max_loop_turns != 0; // Only lavapipe has one.
    for (std::size_t table = 0; table < table_infos.size(); ++table) {
        options.slots_of(table) = abilities.table_sizes[table];
    }
    return options;
}

Options Options::with(Option option, std::uint32_t value) const {
    Options other = *this;
    other[option] = value;
    return other;
}

bool Options::cover(const Options& needs) const {
    return std::ranges::equal(values, needs.values, std::greater_equal{});
}

std::string Options::text() const {
    constexpr std::array names = {
#define OPTION(number, type, name) #name,
#include "fog/shaders/base/option_table.glsl"
#undef OPTION
    };
    std::string text;
    text.reserve(256);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (values[i] != 0) {
            text.append(text.empty() ? "" : " ")
                .append(names[i])
                .append("=")
                .append(std::to_string(values[i]));
        }
    }
    return text;
}

// The second fits 16 KiB, and costs only the reference method at high quality some reach.
std::uint32_t fog_map_steps(const brume_caps& caps) {
    return caps.max_shared_bytes >= 24 << 10 ? 240 : 172;
}

} // namespace brume::fog
