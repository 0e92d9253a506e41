// Godot's Variant, and calls by name through it. These are for builds with 32-bit vectors.
#pragma once

#include "godot/binding/interface.hpp"

#include <glm/mat4x4.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace brume::godot {

// A StringName that lives as long as Godot. Write "get_rid"_name.
class Name {
public:
    explicit Name(const char* text) : text_(text) {
        engine.string_name_new_with_latin1_chars(&data_, text, true);
    }
    [[nodiscard]] const void* pointer() const { return &data_; }
    [[nodiscard]] const char* text() const { return text_; }

private:
    void* data_ = nullptr;
    const char* text_;
};

template <std::size_t size>
struct Literal {
    constexpr Literal(const char (&given)[size]) { std::copy_n(given, size, text); }
    char text[size]{};
};

template <Literal literal>
const Name& operator""_name() {
    static const Name name(literal.text);
    return name;
}

enum class Rid : std::uint64_t { none };

struct Transform {
    glm::mat3 basis_rows{1};
    glm::vec3 origin{};

    [[nodiscard]] glm::mat4 matrix() const;
};

template <typename T>
inline constexpr Type type_of = Type::nil;
template <>
inline constexpr Type type_of<Rid> = Type::rid;
template <>
inline constexpr Type type_of<Object*> = Type::object;
template <>
inline constexpr Type type_of<glm::vec2> = Type::vector2;
template <>
inline constexpr Type type_of<glm::ivec2> = Type::vector2i;
template <>
inline constexpr Type type_of<glm::vec3> = Type::vector3;
template <>
inline constexpr Type type_of<glm::vec4> = Type::color;
template <>
inline constexpr Type type_of<glm::mat4> = Type::projection;
template <>
inline constexpr Type type_of<Transform> = Type::transform3d;

class Variant {
public:
    Variant() = default;
    Variant(const Variant& other) { engine.variant_new_copy(this, &other); }
    Variant(Variant&& other) noexcept : data_(std::exchange(other.data_, {})) {}
    Variant& operator=(Variant other) noexcept {
        std::swap(data_, other.data_);
        return *this;
    }
    ~Variant() { engine.variant_destroy(this); }

    template <typename T>
        requires(std::is_arithmetic_v<T> || std::is_enum_v<T> || type_of<T> != Type::nil)
    Variant(const T& value) {
        if constexpr (type_of<T> != Type::nil) {
            make(type_of<T>, value);
        } else if constexpr (std::is_same_v<T, bool>) {
            make(Type::boolean, value);
        } else if constexpr (std::is_floating_point_v<T>) {
            make(Type::real, static_cast<double>(value));
        } else {
            make(Type::integer, static_cast<std::int64_t>(value));
        }
    }
    Variant(const Name& name) { make(Type::string_name, name); }
    Variant(std::string_view text);
    Variant(const char* text) : Variant(std::string_view(text)) {}
    Variant(const std::string& text) : Variant(std::string_view(text)) {}
    Variant(std::span<const std::byte> bytes); // A PackedByteArray.

    // As a constructor's call in GDScript, with no argument or with one.
    static Variant construct(Type type, const Variant* from = nullptr);
    static Variant singleton(const Name& name);
    static Variant instance_of(const Name& class_name);
    template <typename... Items>
    static Variant array_of(const Items&... items) {
        Variant array = construct(Type::array);
        (array.append(items), ...);
        return array;
    }

    [[nodiscard]] Type type() const { return engine.variant_get_type(this); }
    [[nodiscard]] bool is_null() const { return as<Object*>() == nullptr; }

    // A value of another type reads as 0.
    template <typename T>
    [[nodiscard]] T as() const {
        if constexpr (type_of<T> != Type::nil) {
            return exactly<T>(type_of<T>);
        } else if constexpr (std::is_floating_point_v<T>) {
            return type() == Type::real ? static_cast<T>(exactly<double>(Type::real))
                                        : static_cast<T>(as<std::int64_t>());
        } else {
            return type() == Type::boolean ? static_cast<T>(exactly<bool>(Type::boolean))
                                           : static_cast<T>(exactly<std::int64_t>(Type::integer));
        }
    }
    // The bytes of a value that owns no memory.
    template <typename T>
    [[nodiscard]] T exactly(Type wanted) const {
        T value{};
        if (type() == wanted) {
            engine.get_variant_to_type_constructor(wanted)(&value, this);
        }
        return value;
    }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::span<const std::byte> bytes() const; // Of a PackedByteArray.
    [[nodiscard]] const void* inside() const;               // The value, for a Getter.

    // These throw if there is no such member.
    template <typename... Arguments>
    Variant call(const Name& method, const Arguments&... arguments) const {
        const std::array<Variant, sizeof...(Arguments)> values{Variant(arguments)...};
        return call_with(method, values);
    }
    [[nodiscard]] Variant get(const Name& property) const;
    const Variant& set(const Name& property, const Variant& value) const;

    // Of any array.
    [[nodiscard]] std::size_t size() const { return call("size"_name).as<std::size_t>(); }
    Variant operator[](std::size_t index) const;
    void append(const Variant& item) const { call("append"_name, item); }

private:
    template <typename T>
    void make(Type type, const T& value) {
        engine.get_variant_from_type_constructor(type)(this, &value);
    }
    [[nodiscard]] Variant call_with(const Name& method, std::span<const Variant> arguments) const;

    std::array<std::uint64_t, 3> data_{};
};

} // namespace brume::godot
