#include "scene/gltf/document.hpp"

#include "common/project_paths.hpp"
#include "scene/base/bytes.hpp"
#include "scene/base/files.hpp"
#include "scene/gltf/json.hpp"
#include "scene/shapes/geometry.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <numeric>

namespace brume::scene {
namespace {

enum ComponentType : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };
enum Mode : std::uint8_t { triangles = 4, strip, fan };

std::size_t size_or(const Value& object, std::string_view name, std::size_t fallback) {
    const Value* member = object.find(name);
    return member != nullptr ? member->as_integer(0, max_binary_file_bytes) : fallback;
}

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

// A primitive's attributes and indices, from accessors or from a Draco mesh.
class PrimitiveReader {
public:
    PrimitiveReader(GltfDocument& document, Loading& loading, const Value& primitive)
        : document_(document), primitive_(primitive),
          draco_(find_extension(primitive, "KHR_draco_mesh_compression")) {
        if (draco_ == nullptr) {
            return;
        }
        const std::string_view bytes = document.view(draco_->at("bufferView"));
        draco::DecoderBuffer buffer;
        buffer.Init(bytes.data(), bytes.size());
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) {
            draco_->fail("a Draco mesh is damaged: " + decoded.status().error_msg_string());
        }
        mesh_ = std::move(decoded).value();
        loading.reserve_bytes(
            geometry_bytes(mesh_->num_points(), std::size_t{3} * mesh_->num_faces()),
            draco_->location());
    }

    // Empty if the primitive has none. Missing components are 1.
    template <typename Vector>
    std::vector<Vector> attribute(const std::string& name) {
        const Value* index = primitive_.at("attributes").find(name);
        if (index == nullptr) {
            return {};
        }
        const Value& accessor = document_.entry("accessors", *index);
        const std::string_view type = accessor.at("type").as_text();
        const int components = type == "VEC3" && Vector::length() == 4 ? 3 : Vector::length();
        if (type != fmt::format("VEC{}", components)) {
            accessor.fail(
                fmt::format("{} must be a VEC{}, not {}", name, components, in_quotes(type)));
        }
        const Value* id = draco_ != nullptr ? draco_->at("attributes").find(name) : nullptr;
        const std::vector<float> numbers = id != nullptr
                                               ? decompress(*id, accessor, components)
                                               : document_.elements<float>(accessor, components);
        std::vector<Vector> vectors(numbers.size() / components, Vector(1));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const bool finite = std::isfinite(numbers[i]);
            // Exporters leave NaN in the normals of flat triangles, where it does no harm.
            if (!finite && name == "POSITION") {
                accessor.fail("a vertex's position is not finite");
            }
            vectors[i / components][static_cast<int>(i % components)] = finite ? numbers[i] : 0;
        }
        return vectors;
    }

    std::vector<std::uint32_t> indices(std::size_t vertex_count) {
        std::vector<std::uint32_t> indices;
        if (mesh_) {
            for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
                for (const draco::PointIndex& point : mesh_->face(face)) {
                    indices.push_back(point.value());
                }
            }
            return indices;
        }
        if (const Value* index = primitive_.find("indices")) {
            indices = document_.elements<std::uint32_t>(document_.entry("accessors", *index), 1);
        } else {
            indices.resize(vertex_count);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        return triangle_list(
            std::move(indices),
            static_cast<Topology>(primitive_.int_or("mode", triangles) - triangles));
    }

private:
    [[nodiscard]] std::vector<float> decompress(const Value& id, const Value& accessor,
                                                int components) const {
        const draco::PointAttribute* source =
            mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.as_integer(0, INT32_MAX)));
        if (source == nullptr) {
            id.fail(fmt::format("the Draco mesh has no attribute {}", id.number));
        }
        // Draco scales only what it was itself told is normalised.
        const bool scales = accessor.bool_or("normalized", false) && !source->normalized() &&
                            source->data_type() != draco::DT_FLOAT32;
        const auto code = accessor.at("componentType").as_integer(int8, float32);
        constexpr std::array<float, 4> largest{127, 255, 32767, 65535};
        const float divisor = scales && code <= uint16 ? largest.at(code - int8) : 1;

        std::vector<float> numbers(std::size_t{mesh_->num_points()} * components);
        for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
            if (!source->ConvertValue(source->mapped_index(point),
                                      static_cast<std::int8_t>(components),
                                      &numbers[std::size_t{point.value()} * components])) {
                id.fail("a Draco attribute is damaged");
            }
        }
        for (float& number : numbers) {
            number /= divisor;
        }
        return numbers;
    }

    GltfDocument& document_;
    const Value& primitive_;
    const Value* draco_;
    std::unique_ptr<draco::Mesh> mesh_;
};

} // namespace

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
    if (file.starts_with('/') || file.find("://") != std::string::npos) {
        uri.fail(fmt::format("a model may name only relative paths, not {}", in_quotes(text)));
    }
    // Any bytes make vertices, so a model could otherwise carry off a private file in its meshes.
    const std::string path = path_beside(path_, file);
    constexpr std::array endings{".bin", ".glbin", ".glbuf", ".png", ".jpg", ".jpeg", ".webp"};
    if (!is_within(path, path_beside(path_, ".")) &&
        std::ranges::find(endings, file_ending(real_path(path))) == endings.end()) {
        uri.fail(fmt::format("{} is outside the model's folder, and is no .bin file or image",
                             in_quotes(text)));
    }
    return loading_.read(path, uri.location());
}

std::string_view GltfDocument::view(const Value& index) {
    const Value& view = entry("bufferViews", index);
    const Value& buffer = entry("buffers", view.at("buffer"));
    std::string_view bytes = binary_chunk_;
    if (const Value* uri = buffer.find("uri")) {
        const auto [cached, added] = buffers_.try_emplace(&buffer);
        if (added) {
            cached->second = fetch(*uri);
            loading_.reserve_bytes(cached->second.size(), uri->location());
        }
        bytes = cached->second;
    }
    const std::size_t offset = size_or(view, "byteOffset", 0);
    const std::size_t length = size_or(view, "byteLength", 0);
    if (offset + length > bytes.size()) {
        view.fail(fmt::format("bufferViews[{}] runs past the {} bytes of its buffer", index.number,
                              bytes.size()));
    }
    return bytes.substr(offset, length);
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

std::size_t GltfDocument::least_geometry_bytes(const Value& primitive) const {
    const int mode = primitive.int_or("mode", triangles);
    if (mode < triangles || mode > fan) {
        return 0;
    }
    const auto count = [&](const Value* index) {
        return index != nullptr ? size_or(entry("accessors", *index), "count", 0) : 0;
    };
    const auto count_of = [&](std::string_view name) {
        return count(primitive.at("attributes").find(name));
    };
    const std::size_t vertices = count_of("POSITION");
    const std::size_t indices = count(primitive.find("indices"));
    const std::size_t words = (3 * (vertices + count_of("NORMAL") + count_of("COLOR_0"))) +
                              (2 * count_of("TEXCOORD_0")) + indices;
    const std::size_t flat_vertices = indices > 0 ? indices : vertices;
    return (4 * words) + (count_of("NORMAL") == 0 ? geometry_bytes(flat_vertices, 0) : 0);
}

Geometry GltfDocument::geometry(const Value& primitive, int uv_set) {
    const int mode = primitive.int_or("mode", triangles);
    if (mode < triangles || mode > fan) {
        loading_.note("points and lines are not drawn", path_);
        return {};
    }
    PrimitiveReader reader(*this, loading_, primitive);
    Geometry geometry{.positions = reader.attribute<glm::vec3>("POSITION"),
                      .normals = reader.attribute<glm::vec3>("NORMAL"),
                      .uvs = reader.attribute<glm::vec2>(fmt::format("TEXCOORD_{}", uv_set)),
                      .colors = reader.attribute<glm::vec4>("COLOR_0")};
    const std::size_t count = geometry.positions.size();
    if (count == 0) {
        return {};
    }
    for (const std::size_t other :
         {geometry.normals.size(), geometry.uvs.size(), geometry.colors.size()}) {
        if (other != 0 && other != count) {
            primitive.fail(fmt::format("a primitive has {} positions but {} of another attribute",
                                       count, other));
        }
    }
    geometry.indices = reader.indices(count);
    for (const std::uint32_t index : geometry.indices) {
        if (index >= count) {
            primitive.fail(fmt::format("a triangle uses vertex {} of only {}", index, count));
        }
    }
    if (geometry.normals.empty()) { // Flat shading gives each corner a vertex of its own.
        loading_.reserve_bytes(geometry_bytes(geometry.indices.size(), 0), primitive.location());
    }
    return geometry;
}

} // namespace brume::scene
