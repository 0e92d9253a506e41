#include "godot/binding/variant.hpp"

#include <cstring>
#include <stdexcept>

namespace brume::godot {
namespace {

struct String {
    String() = default;
    String(const String&) = delete;
    String& operator=(const String&) = delete;
    ~String() {
        reinterpret_cast<void (*)(void*)>(engine.variant_get_ptr_destructor(Type::string))(this);
    }
    void* data = nullptr;
};

void require_member(bool exists, const Name& name) {
    if (!exists) {
        throw std::runtime_error(std::string("this version of Godot has no fitting ") +
                                 name.text());
    }
}

} // namespace

glm::mat4 Transform::matrix() const {
    glm::mat4 result(glm::transpose(basis_rows));
    result[3] = glm::vec4(origin, 1);
    return result;
}

Variant::Variant(std::string_view text) {
    String string;
    if (!text.empty()) {
        engine.string_new_with_utf8_chars_and_len2(&string, text.data(), std::ssize(text));
    }
    make(Type::string, string);
}

Variant::Variant(std::span<const std::byte> bytes) : Variant(construct(Type::bytes)) {
    if (!bytes.empty()) {
        call("resize"_name, bytes.size());
        std::memcpy(engine.packed_byte_array_operator_index(const_cast<void*>(inside()), 0),
                    bytes.data(), bytes.size());
    }
}

Variant Variant::construct(Type type, const Variant* from) {
    Variant result;
    CallError error{};
    const void* const argument = from;
    engine.variant_construct(type, &result, &argument, from != nullptr ? 1 : 0, &error);
    return result;
}

Variant Variant::singleton(const Name& name) {
    return engine.global_get_singleton(name.pointer());
}

Variant Variant::instance_of(const Name& class_name) {
    return singleton("ClassDB"_name).call("instantiate"_name, class_name);
}

std::string Variant::text() const {
    String string;
    engine.variant_stringify(this, &string);
    std::string result(engine.string_to_utf8_chars(&string, nullptr, 0), '\0');
    engine.string_to_utf8_chars(&string, result.data(), std::ssize(result));
    return result;
}

std::span<const std::byte> Variant::bytes() const {
    const std::size_t count = type() == Type::bytes ? size() : 0;
    if (count == 0) {
        return {};
    }
    return std::as_bytes(
        std::span(engine.packed_byte_array_operator_index_const(inside(), 0), count));
}

const void* Variant::inside() const {
    return reinterpret_cast<const void* (*)(const void*)>(
        engine.variant_get_ptr_internal_getter(type()))(this);
}

Variant Variant::call_with(const Name& method, std::span<const Variant> arguments) const {
    std::array<const void*, 16> pointers{};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        pointers.at(i) = &arguments[i];
    }
    Variant result;
    CallError error{};
    engine.variant_call(this, method.pointer(), pointers.data(), std::ssize(arguments), &result,
                        &error);
    require_member(error.error == 0, method);
    return result;
}

Variant Variant::get(const Name& property) const {
    Variant result;
    bool exists = false;
    engine.variant_get_named(this, property.pointer(), &result, &exists);
    require_member(exists, property);
    return result;
}

const Variant& Variant::set(const Name& property, const Variant& value) const {
    bool exists = false;
    engine.variant_set_named(this, property.pointer(), &value, &exists);
    require_member(exists, property);
    return *this;
}

Variant Variant::operator[](std::size_t index) const {
    Variant result;
    bool is_valid = false;
    bool is_outside = false;
    engine.variant_get_indexed(this, static_cast<std::int64_t>(index), &result, &is_valid,
                               &is_outside);
    return result;
}

} // namespace brume::godot
