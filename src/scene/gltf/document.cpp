#include "scene/gltf/document.hpp"

#include "common/project_paths.hpp"
#include "common/utf8_paths.hpp"
#include "scene/base/bytes.hpp"
#include "scene/base/files.hpp"
#include "scene/gltf/json.hpp"
#include "scene/gltf/meshopt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace brume::scene {
namespace {

using namespace gltf_component;

std::size_t component_bytes(const Value& type) {
    switch (type.as_integer(int8, float32)) {
    case int8:
    case uint8:
        return 1;
    case int16:
    case uint16:
        return 2;
    default:
        return 4;
    }
}

template <typename Integer>
double integer_at(std::string_view bytes, std::size_t offset, bool normalized) {
    const double number = load<Integer>(bytes, offset);
    return normalized ? std::max(number / std::numeric_limits<Integer>::max(), -1.0) : number;
}

double component_at(std::string_view bytes, std::size_t offset, int type, bool normalized) {
    switch (type) {
    case int8:
        return integer_at<std::int8_t>(bytes, offset, normalized);
    case uint8:
        return integer_at<std::uint8_t>(bytes, offset, normalized);
    case int16:
        return integer_at<std::int16_t>(bytes, offset, normalized);
    case uint16:
        return integer_at<std::uint16_t>(bytes, offset, normalized);
    case float32:
        return load<float>(bytes, offset);
    default:
        return load<std::uint32_t>(bytes, offset);
    }
}

// Reads numbers from the view and at the offset that `holder` names.
template <typename Number>
std::vector<Number> unpack(GltfDocument& document, const Value& holder, const Value& type,
                           bool normalized, std::size_t count, std::size_t components) {
    const std::string_view bytes = document.view(holder.at("bufferView"));
    const std::size_t size = component_bytes(type);
    const std::size_t offset = size_or(holder, "byteOffset", 0);
    const std::size_t stride =
        std::max(size * components,
                 size_or(document.entry("bufferViews", holder.at("bufferView")), "byteStride", 0));
    if (count > 0 && offset + (stride * (count - 1)) + (size * components) > bytes.size()) {
        holder.fail(fmt::format("an accessor of {} elements runs past the {} bytes of its view",
                                count, bytes.size()));
    }
    const auto code = static_cast<int>(type.number);
    if (std::is_integral_v<Number> && code != uint8 && code != uint16 && code != uint32) {
        type.fail("indices must be unsigned integers");
    }
    std::vector<Number> numbers;
    numbers.reserve(count * components);
    for (std::size_t element = 0; element < count; ++element) {
        for (std::size_t i = 0; i < components; ++i) {
            numbers.push_back(static_cast<Number>(
                component_at(bytes, offset + (element * stride) + (i * size), code, normalized)));
        }
    }
    return numbers;
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        std::uint8_t code = 0;
        const bool escaped =
            uri[i] == '%' && i + 2 < uri.size() &&
            std::from_chars(&uri[i + 1], &uri[i + 1] + 2, code, 16).ptr == &uri[i + 1] + 2;
        text += escaped ? static_cast<char>(code) : uri[i];
        i += escaped ? 2 : 0;
    }
    std::replace(text.begin(), text.end(), '\\', '/');
    return text;
}

} // namespace

std::size_t size_or(const Value& object, std::string_view name, std::size_t fallback) {
    const Value* member = object.find(name);
    return member != nullptr ? member->as_integer(0, max_binary_file_bytes) : fallback;
}

std::vector<Value> index_list(const Value* list) {
    std::vector<Value> indices;
    for (const double number : list != nullptr ? list->as_numbers() : std::span<const double>()) {
        indices.push_back({.kind = Value::Kind::number,
                           .line = list->line,
                           .file = list->file,
                           .key = list->key,
                           .number = number});
    }
    return indices;
}

const Value* find_extension(const Value& object, std::string_view name) {
    const Value* extensions = object.find("extensions");
    return extensions != nullptr ? extensions->find(name) : nullptr;
}

GltfDocument::GltfDocument(Loading& loading, const std::string& path, const Location& named_at)
    : loading_(loading), path_(path), bytes_(loading.read(path, named_at)) {
    std::string_view json = bytes_;
    const bool is_binary = json.starts_with("glTF");
    if (json.starts_with("version https://git-lfs")) {
        throw Error({path}, "this is a Git LFS pointer, not the model; run `git lfs pull`");
    }
    if (is_binary) {
        constexpr std::size_t header_bytes = 12;
        if (json.size() >= header_bytes && load<std::uint32_t>(json, 4) != 2) {
            throw Error({path}, "only glTF 2 can be read");
        }
        std::string_view rest = json.substr(std::min(header_bytes, json.size()));
        const auto take_chunk = [&] {
            if (rest.size() < 8 || load<std::uint32_t>(rest, 0) > rest.size() - 8) {
                throw Error({path}, "the file is cut short");
            }
            const std::string_view chunk = rest.substr(8, load<std::uint32_t>(rest, 0));
            rest.remove_prefix(8 + chunk.size());
            return chunk;
        };
        json = take_chunk();
        binary_chunk_ = rest.size() >= 8 && rest.substr(4, 3) == "BIN" ? take_chunk() : "";
    }
    root_ = parse_json(json, path, !is_binary);
    const Value& version = root_.at("asset").at("version");
    if (!version.as_text().starts_with('2')) {
        version.fail("only glTF 2 can be read");
    }
}

const Value& GltfDocument::entry(std::string_view list, const Value& index) const {
    const std::span<const Value> entries = root_.list_or_none(list);
    const auto number = static_cast<std::size_t>(index.as_integer(0, INT32_MAX));
    if (number >= entries.size()) {
        index.fail(
            fmt::format("there is no {}[{}]: the file has {}", list, number, entries.size()));
    }
    return entries[number];
}

std::string GltfDocument::fetch(const Value& uri) {
    const std::string_view text = uri.as_text();
    if (text.starts_with("data:")) {
        std::optional<std::string> bytes = decode_base64(text.substr(text.find(',') + 1));
        if (!bytes) {
            uri.fail("a data URI is not valid base64");
        }
        return std::move(*bytes);
    }
    const std::string file = percent_decoded(text);
    if (to_path(file).has_root_path() || file.find("://") != std::string::npos) {
        uri.fail(fmt::format("a model may name only relative paths, not {}", in_quotes(text)));
    }
    // Any bytes make vertices, so a model could otherwise carry off a private file in its meshes.
    const std::string path = path_beside(path_, file);
    constexpr std::array endings{".bin", ".glbin", ".glbuf", ".png", ".jpg", ".jpeg", ".webp"};
    if (!is_within(to_path(path), to_path(path_).parent_path()) &&
        std::ranges::find(endings, file_ending(real_path(path))) == endings.end()) {
        uri.fail(fmt::format("{} is outside the model's folder, and is no .bin file or image",
                             in_quotes(text)));
    }
    return loading_.read(path, uri.location());
}

std::string_view GltfDocument::stored_bytes(const Value& range, const Value& view_index) {
    const Value& buffer = entry("buffers", range.at("buffer"));
    std::string_view bytes = range.at("buffer").number == 0 ? binary_chunk_ : "";
    if (const Value* uri = buffer.find("uri")) {
        const auto [cached, added] = buffers_.try_emplace(&buffer);
        if (added) {
            cached->second = fetch(*uri);
            loading_.reserve_bytes(cached->second.size(), uri->location());
        }
        bytes = cached->second;
    }
    const std::size_t offset = size_or(range, "byteOffset", 0);
    const std::size_t length = size_or(range, "byteLength", 0);
    if (offset + length > bytes.size()) {
        range.fail(fmt::format("bufferViews[{}] runs past the {} bytes of its buffer",
                               view_index.number, bytes.size()));
    }
    return bytes.substr(offset, length);
}

std::string_view GltfDocument::view(const Value& index) {
    const Value& view = entry("bufferViews", index);
    const Value* packing = find_extension(view, "KHR_meshopt_compression");
    packing = packing != nullptr ? packing : find_extension(view, "EXT_meshopt_compression");
    if (packing == nullptr) {
        return stored_bytes(view, index);
    }
    const auto [cached, added] = unpacked_views_.try_emplace(&view);
    if (added) {
        cached->second = decode_meshopt(loading_, *packing, stored_bytes(*packing, index));
    }
    if (cached->second) {
        return *cached->second;
    }
    if (entry("buffers", view.at("buffer")).find("uri") == nullptr) { // It has no plain copy.
        packing->fail(fmt::format("this {} is newer than brume's meshoptimizer library; export "
                                  "with EXT_meshopt_compression or Draco",
                                  packing->key));
    }
    return stored_bytes(view, index);
}

template <typename Number>
std::vector<Number> GltfDocument::elements(const Value& accessor, std::size_t components) {
    const std::size_t count = size_or(accessor, "count", 0);
    loading_.reserve_bytes(count * components * sizeof(Number), accessor.location());
    const Value& type = accessor.at("componentType");
    const bool normalized = accessor.bool_or("normalized", false);
    std::vector<Number> numbers =
        accessor.find("bufferView") != nullptr
            ? unpack<Number>(*this, accessor, type, normalized, count, components)
            : std::vector<Number>(count * components);

    if (const Value* sparse = accessor.find("sparse")) {
        const auto changes = static_cast<std::size_t>(
            sparse->at("count").as_integer(0, static_cast<std::int64_t>(count)));
        const Value& where = sparse->at("indices");
        const auto targets =
            unpack<std::uint32_t>(*this, where, where.at("componentType"), false, changes, 1);
        const auto values =
            unpack<Number>(*this, sparse->at("values"), type, normalized, changes, components);
        for (std::size_t i = 0; i < changes; ++i) {
            if (targets[i] >= count) {
                where.fail(
                    fmt::format("a sparse accessor changes element {} of {}", targets[i], count));
            }
            std::copy_n(&values[i * components], components, &numbers[targets[i] * components]);
        }
    }
    return numbers;
}

template std::vector<float> GltfDocument::elements(const Value&, std::size_t);
template std::vector<std::uint32_t> GltfDocument::elements(const Value&, std::size_t);

} // namespace brume::scene
