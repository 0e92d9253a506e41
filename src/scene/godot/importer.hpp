// What Godot's importer makes of a glTF model, by its nodes' names and its .import file.
#pragma once

#include "scene/gltf/model.hpp"
#include "scene/godot/project.hpp"

namespace brume::scene::godot {

struct ImportedModel {
    Model nodes;
    std::vector<Value> properties; // For each node, those that the import settings give it.
};

ImportedModel import_model(Project& project, const Resource& file);

} // namespace brume::scene::godot
