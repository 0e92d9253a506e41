// Buffer views packed by EXT_meshopt_compression or KHR_meshopt_compression.
#pragma once

#include "scene/base/value.hpp"
#include "scene/data/loading.hpp"

namespace brume::scene {

// `packing` is the view's extension, and `packed` the bytes that it names. Gives nothing for a
// codec or a filter that is newer than the library, and throws Error for damage.
std::optional<std::string> decode_meshopt(Loading& loading, const Value& packing,
                                          std::string_view packed);

} // namespace brume::scene
