// A glTF file's JSON and buffers. Every index and range is checked as it is followed.
#pragma once

#include "scene/base/value.hpp"
#include "scene/data/loading.hpp"

#include <map>

namespace brume::scene {

class GltfDocument {
public:
    GltfDocument(Loading& loading, const std::string& path, const Location& named_at);

    [[nodiscard]] const Value& root() const { return root_; }

    // The entry of a top-level list, such as "accessors", that the number `index` names.
    [[nodiscard]] const Value& entry(std::string_view list, const Value& index) const;

    // The bytes of the buffer view that `index` names.
    std::string_view view(const Value& index);

    // The bytes behind a data URI or a relative path.
    std::string fetch(const Value& uri);

    // An accessor's `components` numbers for each element, scaled if it is normalised.
    template <typename Number>
    std::vector<Number> elements(const Value& accessor, std::size_t components);

    // A primitive's triangles, with the texture coordinates of set `uv_set`.
    Geometry geometry(const Value& primitive, int uv_set);
    // What geometry() will reserve for it, or a little less.
    [[nodiscard]] std::size_t least_geometry_bytes(const Value& primitive) const;

private:
    Loading& loading_;
    std::string path_;
    std::string bytes_;
    std::string_view binary_chunk_;
    Value root_;
    std::map<const Value*, std::string> buffers_;
};

// The object under "extensions" that has this name, or null.
const Value* find_extension(const Value& object, std::string_view name);

} // namespace brume::scene
