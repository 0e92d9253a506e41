// Finds the colour and the depth among an EXR's channels, by the names that renderers give them.
#include "apply/plate/formats.hpp"
#include "scene/base/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace brume::apply {
namespace {

// The channels that share a name up to its last dot, such as "ViewLayer.Combined".
struct Layer {
    std::string name;
    int part = 0;
    std::map<std::string, std::string> channels; // Their names in the file, by upper-case ending.

    [[nodiscard]] bool has(const std::string& ending) const { return channels.contains(ending); }
};

std::string upper_case(std::string text) {
    for (char& letter : text) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return text;
}

// Whether `word`, in upper case, stands between the dots of the layer's name.
bool mentions(const Layer& layer, const std::string& word) {
    return ('.' + upper_case(layer.name) + '.').find('.' + word + '.') != std::string::npos;
}

bool lies_in(const Layer& layer, const std::string& outer) {
    return (layer.name + '.').starts_with(outer + '.');
}

// "ViewLayer" for "ViewLayer.Depth".
std::string view_layer_of(const Layer& layer) {
    const std::size_t dot = layer.name.rfind('.');
    return layer.name.substr(0, dot == std::string::npos ? 0 : dot);
}

std::vector<Layer> layers_of(const scene::ExrFile& file) {
    std::map<std::pair<int, std::string>, Layer> by_name;
    for (const auto& [part, part_name, name] : file.channels()) {
        const std::size_t dot = name.rfind('.');
        const std::string prefix = dot == std::string::npos ? part_name : name.substr(0, dot);
        Layer& layer = by_name.try_emplace({part, prefix}, Layer{prefix, part}).first->second;
        layer.channels[upper_case(name.substr(dot + 1))] = name;
    }
    std::vector<Layer> layers;
    layers.reserve(by_name.size());
    for (auto& entry : by_name) {
        layers.push_back(std::move(entry.second));
    }
    return layers;
}

// Null if the layer has none. Positions and normals have a Z too.
const std::string* depth_channel(const Layer& layer) {
    if (layer.has("Z") && !layer.has("X")) {
        return &layer.channels.at("Z");
    }
    if (layer.has("DEPTH")) {
        return &layer.channels.at("DEPTH");
    }
    if (!mentions(layer, "DEPTH")) {
        return nullptr;
    }
    return layer.has("R") ? &layer.channels.at("R") : &layer.channels.begin()->second;
}

// Keeps those that pass, unless none does.
template <typename Test>
bool prefer(std::vector<Layer>& layers, const Test& passes) {
    const bool any = std::ranges::any_of(layers, passes);
    std::erase_if(layers, [&](const Layer& layer) { return any && !passes(layer); });
    return any;
}

std::string list_names(const std::vector<Layer>& layers) {
    constexpr std::size_t most = 16;
    std::string names;
    for (std::size_t i = 0; i < std::min(layers.size(), most); ++i) {
        names += (i == 0 ? "" : ", ") + scene::in_quotes(layers[i].name);
    }
    return layers.size() > most ? names + " and more" : names;
}

} // namespace

scene::Image read_color_layer(scene::ExrFile& file, const std::string& wanted) {
    std::vector<Layer> layers = layers_of(file);
    std::erase_if(layers, [](const Layer& layer) {
        return !(layer.has("R") && layer.has("G") && layer.has("B"));
    });
    if (layers.empty()) {
        return file.read_picture();
    }
    const bool is_plain = layers.size() == 1 && layers[0].name.empty();
    if (!wanted.empty() && !is_plain &&
        !prefer(layers, [&](const Layer& layer) { return lies_in(layer, wanted); })) {
        throw std::runtime_error(fmt::format("it has no colour layer {}; it has {}",
                                             scene::in_quotes(wanted), list_names(layers)));
    }
    prefer(layers, [&](const Layer& layer) { return layer.name == wanted; });
    for (const char* word : {"COMBINED", "RGBA", "RGB", "BEAUTY", "IMAGE"}) {
        prefer(layers, [&](const Layer& layer) { return mentions(layer, word); });
    }
    if (layers.size() > 1) {
        throw std::runtime_error("it has several colour layers; choose with --layer from " +
                                 list_names(layers));
    }
    std::vector<std::string> names;
    for (const char* ending : {"R", "G", "B", "A"}) {
        if (layers[0].has(ending)) {
            names.push_back(layers[0].channels.at(ending));
        }
    }
    return file.read(layers[0].part, names, 0);
}

std::optional<scene::Image> read_depth_layer(scene::ExrFile& file, const std::string& wanted) {
    std::vector<Layer> layers = layers_of(file);
    std::erase_if(layers, [](const Layer& layer) { return depth_channel(layer) == nullptr; });
    if (layers.empty()) {
        return std::nullopt;
    }
    // "ViewLayer" and "ViewLayer.Combined" both go with "ViewLayer.Depth". So does "Composite", if
    // there is no other depth.
    prefer(layers, [&](const Layer& layer) { return !wanted.empty() && lies_in(layer, wanted); });
    prefer(layers,
           [&](const Layer& layer) { return wanted.starts_with(view_layer_of(layer) + '.'); });
    prefer(layers, [](const Layer& layer) { return layer.name.empty(); });
    prefer(layers, [](const Layer& layer) { return mentions(layer, "DEPTH"); });
    if (layers.size() > 1) {
        throw std::runtime_error("it has several depth layers; choose with --layer from " +
                                 list_names(layers));
    }
    return file.read(layers[0].part, {*depth_channel(layers[0])}, sky_depth);
}

} // namespace brume::apply
