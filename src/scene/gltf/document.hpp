// A glTF file's JSON and buffers. Every index and range is checked as it is followed.
#pragma once

#include "scene/base/value.hpp"
#include "scene/data/loading.hpp"

#include <map>

namespace brume::scene {

namespace gltf_component {
enum Type : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };
} // namespace gltf_component

class GltfDocument {
public:
    GltfDocument(Loading& loading, const std::string& path, const Location& named_at);

    [[nodiscard]] const Value& root() const { return root_; }

    // The entry of a top-level list, such as "accessors", that the number `index` names.
    [[nodiscard]] const Value& entry(std::string_view list, const Value& index) const;

    // The bytes of the buffer view that `index` names, decompressed.
    std::string_view view(const Value& index);

    // The bytes behind a data URI or a relative path.
    std::string fetch(const Value& uri);

    // An accessor's `components` numbers for each element, scaled if it is normalised.
    template <typename Number>
    std::vector<Number> elements(const Value& accessor, std::size_t components);

private:
    // The bytes of a buffer that `range` names, as they are in the file.
    std::string_view stored_bytes(const Value& range, const Value& view_index);

    Loading& loading_;
    std::string path_;
    std::string bytes_;
    std::string_view binary_chunk_;
    Value root_;
    std::map<const Value*, std::string> buffers_;
    std::map<const Value*, std::optional<std::string>> unpacked_views_;
};

std::size_t size_or(const Value& object, std::string_view name, std::size_t fallback);

// Each number of a list as an index for GltfDocument::entry. None for null.
std::vector<Value> index_list(const Value* list);

// The object under "extensions" that has this name, or null.
const Value* find_extension(const Value& object, std::string_view name);

} // namespace brume::scene
