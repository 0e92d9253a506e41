// brume's own scene file.
#pragma once

#include "scene/base/value.hpp"
#include "scene/data/loading.hpp"

namespace brume::scene {

// Lays the document over the scene: its lights, volumes and meshes change those already there, in
// order, and the rest are added.
void read_document(Loading& loading, const Value& document);

// A document that changes nothing, but lists the scene's items so that --set can pick one.
Value outline_of(const Scene& scene);

} // namespace brume::scene
