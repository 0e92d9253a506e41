// A Godot project: its settings, its files, and the resources that they name.
#pragma once

#include "scene/data/loading.hpp"
#include "scene/godot/text.hpp"

#include <map>
#include <unordered_map>

namespace brume::scene::godot {

inline constexpr std::size_t max_nodes = 300'000;
inline constexpr std::size_t max_project_files = 200'000; // Searched for a uid.

// The properties of a node or a resource. An instance's lie over those of its scene.
class Properties {
public:
    Properties() = default;
    explicit Properties(const Value& table) : layers_{&table} {}

    void overlay(const Value& table) { layers_.push_back(&table); }
    [[nodiscard]] const std::vector<const Value*>& layers() const { return layers_; }

    // Null if it is unset or null.
    [[nodiscard]] const Value* find(std::string_view name) const { return holder(name).find(name); }

    [[nodiscard]] bool flag(std::string_view name, bool fallback) const;
    [[nodiscard]] float real(std::string_view name, float fallback) const {
        return holder(name).float_or(name, fallback);
    }
    [[nodiscard]] int integer(std::string_view name, int fallback) const {
        return holder(name).int_or(name, fallback);
    }
    template <typename Vector>
    [[nodiscard]] Vector vector(std::string_view name, const Vector& fallback) const {
        return holder(name).vector_or(name, fallback);
    }
    // Linear, from a Color or the sRGB fallback. Godot multiplies some by an `energy` first.
    [[nodiscard]] glm::vec4 color(std::string_view name, const glm::vec3& fallback,
                                  float energy = 1) const;

    // One of `options`, by the property's number.
    template <typename Option>
    [[nodiscard]] Option pick(std::string_view name, int fallback,
                              std::initializer_list<Option> options) const {
        const Value* value = find(name);
        return options
            .begin()[value != nullptr ? value->as_integer(0, std::ssize(options) - 1) : fallback];
    }

    // Records where each of brume's keys came from: pairs of the key and the property's name.
    void trace(Source& source,
               std::initializer_list<std::pair<std::string_view, std::string_view>> keys) const;

private:
    [[nodiscard]] const Value& holder(std::string_view name) const;

    std::vector<const Value*> layers_;
};

glm::vec4 linear_color(const glm::vec4& srgb);

// From the 12 numbers of a Transform3D, or the 9 of a Basis.
glm::dmat4 matrix_from_rows(std::span<const double> numbers);

// The one argument of NodePath("a"), or plain text.
std::string_view text_of(const Value& value);

struct Resource {
    std::string type; // Empty for a file that is not Godot's own text: an image, a shader, a model.
    std::string path; // Of the file that it is, or is in.
    Properties properties;
    Location location; // Where it is defined, or for a plain file first named.
};

// A .tscn or .tres file.
struct Document {
    std::vector<Section> sections;
    std::vector<const Section*> nodes;
    std::unordered_map<std::string, const Section*> external;
    std::unordered_map<std::string, const Section*> internal;
};

class Project {
public:
    explicit Project(Loading& loading);

    [[nodiscard]] Loading& loading() const { return loading_; }
    [[nodiscard]] const std::string& root() const { return root_; }
    [[nodiscard]] bool has_settings() const { return has_settings_; }

    // A section of project.godot.
    [[nodiscard]] Properties settings(std::string_view section) const;

    // A section of the .import file beside `path`.
    Properties import_settings(const std::string& path, std::string_view section);

    const Document& document(const std::string& path, const Location& named_at);

    // What ExtResource(..), SubResource(..) or a path names. Null for null, and, with a note, for a
    // file that is missing or in a binary format. Equal references give the same pointer.
    const Resource* resource(const Value* reference);

private:
    using UidIndex = std::map<std::string, std::string, std::less<>>; // To paths.

    const std::vector<Section>& settings_file(const std::string& path);
    const Resource* file_resource(std::string_view uid, std::string_view path, const Value& at);
    std::string find_file(std::string_view uid, std::string_view path, const Value& at);
    const UidIndex& uid_index();

    Loading& loading_;
    std::string root_;
    bool has_settings_ = false;
    const std::vector<Section>* settings_ = nullptr;
    std::size_t value_count_ = 0;
    std::size_t text_bytes_ = 0;
    std::map<std::string, std::vector<Section>> settings_files_;
    std::map<std::string, Document> documents_;
    std::unordered_map<const std::string*, const Document*> document_of_file_;
    std::unordered_map<const Section*, const Resource*> resolved_;
    std::unordered_map<const Section*, Resource> inner_resources_;
    std::map<std::string, Resource> file_resources_;
    std::optional<UidIndex> uid_index_;
};

} // namespace brume::scene::godot
