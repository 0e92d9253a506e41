// A Godot project to write scenes into, and the pieces of their text.
#pragma once

#include "scene/fixture.hpp"

#include <numbers>

namespace brume::scene {

using std::numbers::pi;

inline std::string node(const std::string& name, const std::string& type, const std::string& parent,
                        const std::string& properties = "") {
    return "[node name=\"" + name + "\" type=\"" + type + "\" parent=\"" + parent + "\"]\n" +
           properties + "\n";
}

inline std::string sub(const std::string& type, const std::string& id,
                       const std::string& properties = "") {
    return "[sub_resource type=\"" + type + "\" id=\"" + id + "\"]\n" + properties + "\n";
}

inline std::string at(const std::string& position) {
    return "transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, " + position + ")\n";
}

// The root is on line 2, after any resources.
inline std::string tscn(const std::string& resources, const std::string& nodes) {
    return "[gd_scene format=3]\n" + resources + "[node name=\"Root\" type=\"Node3D\"]\n" + nodes;
}

inline std::string instance(const std::string& name) {
    return "[node name=\"" + name + "\" parent=\".\" instance=ExtResource(\"1\")]\n";
}

inline std::string external(const std::string& path) {
    return R"([ext_resource id="1" path="res://)" + path + "\"]\n";
}

class Godot : public SceneFiles {
protected:
    void SetUp() override {
        SceneFiles::SetUp();
        write("project.godot", "[application]\nconfig/features=PackedStringArray(\"4.6\")");
    }

    // The tour is a project of its own, with one of nearly everything.
    static Scene tour() { return load_scene(BRUME_SOURCE_DIR "/tests/scene/godot_tour/tour.tscn"); }

    template <typename Item>
    static const Item& named(const std::vector<Item>& items, std::string_view name) {
        return items.at(std::find_if(items.begin(), items.end(),
                                     [&](const Item& item) { return item.name == name; }) -
                        items.begin());
    }
};

} // namespace brume::scene
