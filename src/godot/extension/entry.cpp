// Registers the class BrumeNative with Godot.
#include "godot/extension/methods.hpp"

#ifdef _WIN32
#define BRUME_GODOT_EXPORT __declspec(dllexport)
#else
#define BRUME_GODOT_EXPORT __attribute__((visibility("default")))
#endif

namespace brume::godot {
namespace {

constexpr std::int32_t scene_level = 2;

Object* create_instance(void* /*user*/, bool /*notifies*/) {
    Object* const object = engine.classdb_construct_object2("RefCounted"_name.pointer());
    engine.object_set_instance(object, "BrumeNative"_name.pointer(), new Native);
    return object;
}

void free_instance(void* /*user*/, void* instance) {
    delete static_cast<Native*>(instance);
}

// No exception reaches Godot. The scripts ask for the problem, and go back to Godot's fog.
void call_method(void* user, void* instance, const void* const* arguments, std::int64_t count,
                 void* result, CallError* /*error*/) {
    const Method& method = *static_cast<const Method*>(user);
    Native& native = *static_cast<Native*>(instance);
    std::unique_lock lock(native.mutex, std::defer_lock);
    if (method.needs != Method::nothing) {
        lock.lock();
    }
    try {
        if (std::cmp_equal(count, method.argument_count) &&
            (method.needs != Method::fog || native.fog != nullptr)) {
            *static_cast<Variant*>(result) =
                method.run(native, {reinterpret_cast<const Variant* const*>(arguments),
                                    method.argument_count});
        }
    } catch (const std::exception& failure) {
        if (!lock) {
            lock.lock();
        }
        native.problem = native.problem.empty() ? failure.what() : native.problem;
    }
}

void initialize(void* library, std::int32_t level) {
    if (level != scene_level) {
        return;
    }
    const ClassInfo info{.is_exposed = true, .create = create_instance, .free = free_instance};
    const void* const class_name = "BrumeNative"_name.pointer();
    engine.classdb_register_extension_class5(library, class_name, "RefCounted"_name.pointer(),
                                             &info);

    constexpr std::uint32_t any_arguments = 1 | 16; // METHOD_FLAG_NORMAL and METHOD_FLAG_VARARG.
    constexpr std::uint32_t any_result = 1U << 17;  // PROPERTY_USAGE_NIL_IS_VARIANT.
    const void* const empty = nullptr;              // As a String and as a StringName.
    const PropertyInfo result{Type::nil, &empty, &empty, 0, &empty, any_result};
    for (const Method& method : methods()) {
        const Name name(method.name);
        const MethodInfo described{.name = name.pointer(),
                                   .user = const_cast<Method*>(&method),
                                   .call = call_method,
                                   .flags = any_arguments,
                                   .has_result = true,
                                   .result = &result};
        engine.classdb_register_extension_class_method(library, class_name, &described);
    }
}

void deinitialize(void* library, std::int32_t level) {
    if (level == scene_level) {
        engine.classdb_unregister_extension_class(library, "BrumeNative"_name.pointer());
    }
}

} // namespace
} // namespace brume::godot

extern "C" BRUME_GODOT_EXPORT bool brume_godot_entry(brume::godot::GetFunction get_function,
                                                     void* library,
                                                     brume::godot::Initialization* initialization) {
    using namespace brume::godot;
    *initialization = {scene_level, library, initialize, deinitialize};
    return engine.load(get_function);
}
