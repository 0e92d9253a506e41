#include "scene/gltf/meshopt.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

namespace brume::scene {

// The library asserts what the extension demands of sizes, so they are checked first.
std::optional<std::string> decode_meshopt(Loading& loading, const Value& packing,
                                          std::string_view packed) {
    const auto count = static_cast<std::size_t>(packing.at("count").as_integer(1, INT32_MAX));
    const auto stride = static_cast<std::size_t>(packing.at("byteStride").as_integer(2, 256));
    const std::string_view mode = packing.at("mode").as_text();
    const std::string_view filter = packing.text_or("filter", "NONE");

    const bool holds_indices = (stride == 2 || stride == 4) && filter == "NONE";
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = nullptr;
    if (mode == "ATTRIBUTES" && stride % 4 == 0) {
        decode = meshopt_decodeVertexBuffer;
    } else if (mode == "TRIANGLES" && holds_indices && count % 3 == 0) {
        decode = meshopt_decodeIndexBuffer;
    } else if (mode == "INDICES" && holds_indices) {
        decode = meshopt_decodeIndexSequence;
    }
    if (decode == nullptr || (filter == "OCTAHEDRAL" && stride > 8) ||
        (filter == "QUATERNION" && stride != 8)) {
        packing.fail(fmt::format("{} has no mode {} with filter {} for {} elements of {} bytes",
                                 packing.key, in_quotes(mode), in_quotes(filter), count, stride));
    }
    const auto apply_filter = filter == "OCTAHEDRAL"    ? meshopt_decodeFilterOct
                              : filter == "QUATERNION"  ? meshopt_decodeFilterQuat
                              : filter == "EXPONENTIAL" ? meshopt_decodeFilterExp
                                                        : nullptr;
    if (apply_filter == nullptr && filter != "NONE") {
        return std::nullopt;
    }

    loading.reserve_bytes(count * stride, packing.location());
    std::string bytes(count * stride, '\0');
    const int status = decode(bytes.data(), count, stride,
                              reinterpret_cast<const unsigned char*>(packed.data()), packed.size());
    if (status != 0 && mode == "ATTRIBUTES" && packed.starts_with('\xA1')) { // Version 1's header.
        return std::nullopt;
    }
    if (status != 0) {
        packing.fail(fmt::format("the data of {} is damaged", packing.key));
    }
    if (apply_filter != nullptr) {
        apply_filter(bytes.data(), count, stride);
    }
    return bytes;
}

} // namespace brume::scene
