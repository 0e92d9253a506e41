// The few parts of GDExtension's C interface that the add-on uses. Godot keeps them stable.
#pragma once

#include <cstdint>

namespace brume::godot {

struct Object; // Godot's.
struct MethodBind;

// Variant.Type.
enum class Type : std::int32_t {
    nil,
    boolean,
    integer,
    real,
    string,
    vector2,
    vector2i,
    rect2,
    rect2i,
    vector3,
    vector3i,
    transform2d,
    vector4,
    vector4i,
    plane,
    quaternion,
    aabb,
    basis,
    transform3d,
    projection,
    color,
    string_name,
    node_path,
    rid,
    object,
    callable,
    signal,
    dictionary,
    array,
    bytes,
    int32s,
    int64s,
    float32s,
    float64s,
    strings,
    vector2s,
    vector3s,
    colors,
    vector4s,
    count
};

struct CallError {
    std::int32_t error;
    std::int32_t argument;
    std::int32_t expected;
};

using Function = void (*)();
using GetFunction = Function (*)(const char* name);
using Converter = void (*)(void* to, const void* from);
using MethodCall = void (*)(void* method, void* instance, const void* const* arguments,
                            std::int64_t argument_count, void* result, CallError* error);

struct Initialization {
    std::int32_t least_level;
    void* user;
    void (*initialize)(void* user, std::int32_t level);
    void (*deinitialize)(void* user, std::int32_t level);
};

struct ClassInfo {
    bool is_virtual, is_abstract, is_exposed, is_runtime;
    const void* icon_path;
    Function property_and_lifetime_hooks[11];
    Object* (*create)(void* user, bool notifies);
    void (*free)(void* user, void* instance);
    Function virtual_hooks[4];
    void* user;
};

struct PropertyInfo {
    Type type;
    const void* name;
    const void* class_name;
    std::uint32_t hint;
    const void* hint_text;
    std::uint32_t usage;
};

struct MethodInfo {
    const void* name;
    void* user;
    MethodCall call;
    Function pointer_call;
    std::uint32_t flags;
    bool has_result;
    const PropertyInfo* result;
    std::int32_t result_metadata;
    std::uint32_t argument_count;
    const PropertyInfo* arguments;
    const std::int32_t* argument_metadata;
    std::uint32_t default_count;
    const void* defaults;
};

// clang-format off
#define BRUME_GODOT_FUNCTIONS(F) \
    F(void, variant_new_copy, void*, const void*) \
    F(void, variant_destroy, void*) \
    F(Type, variant_get_type, const void*) \
    F(void, variant_call, const void*, const void*, const void* const*, std::int64_t, void*, CallError*) \
    F(void, variant_construct, Type, void*, const void* const*, std::int32_t, CallError*) \
    F(void, variant_get_named, const void*, const void*, void*, bool*) \
    F(void, variant_set_named, const void*, const void*, const void*, bool*) \
    F(void, variant_get_indexed, const void*, std::int64_t, void*, bool*, bool*) \
    F(void, variant_stringify, const void*, void*) \
    F(Converter, get_variant_from_type_constructor, Type) \
    F(Converter, get_variant_to_type_constructor, Type) \
    F(Function, variant_get_ptr_internal_getter, Type) \
    F(Function, variant_get_ptr_destructor, Type) \
    F(void, string_name_new_with_latin1_chars, void*, const char*, bool) \
    F(std::int64_t, string_new_with_utf8_chars_and_len2, void*, const char*, std::int64_t) \
    F(std::int64_t, string_to_utf8_chars, const void*, char*, std::int64_t) \
    F(std::uint8_t*, packed_byte_array_operator_index, void*, std::int64_t) \
    F(const std::uint8_t*, packed_byte_array_operator_index_const, const void*, std::int64_t) \
    F(Object*, global_get_singleton, const void*) \
    F(Object*, object_get_instance_from_id, std::uint64_t) \
    F(Object*, object_cast_to, const Object*, const void*) \
    F(void, object_method_bind_ptrcall, const MethodBind*, Object*, const void* const*, void*) \
    F(void, object_set_instance, Object*, const void*, void*) \
    F(void, ref_set_object, void*, Object*) \
    F(const MethodBind*, classdb_get_method_bind, const void*, const void*, std::int64_t) \
    F(const void*, classdb_get_class_tag, const void*) \
    F(Object*, classdb_construct_object2, const void*) \
    F(void, classdb_register_extension_class5, void*, const void*, const void*, const ClassInfo*) \
    F(void, classdb_register_extension_class_method, void*, const void*, const MethodInfo*) \
    F(void, classdb_unregister_extension_class, void*, const void*)
// clang-format on

struct Interface {
#define BRUME_DECLARE(Result, name, ...) Result (*name)(__VA_ARGS__) = nullptr;
    BRUME_GODOT_FUNCTIONS(BRUME_DECLARE)
#undef BRUME_DECLARE

    // False if Godot lacks one.
    bool load(GetFunction get) {
        bool has_all = true;
#define BRUME_LOAD(Result, name, ...)                    \
    name = reinterpret_cast<decltype(name)>(get(#name)); \
    has_all = has_all && (name) != nullptr;
        BRUME_GODOT_FUNCTIONS(BRUME_LOAD)
#undef BRUME_LOAD
        return has_all;
    }
};

inline Interface engine;

} // namespace brume::godot
