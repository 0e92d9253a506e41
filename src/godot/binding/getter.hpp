// Calls that skip the Variant, for what is read from every node in every frame.
#pragma once

#include "godot/binding/variant.hpp"

#include <stdexcept>

namespace brume::godot {

// A counted reference to a resource.
class Ref {
public:
    Ref() = default;
    explicit Ref(Object* object) { engine.ref_set_object(this, object); }
    Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Ref& operator=(Ref&& other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Ref() {
        if (object_ != nullptr) {
            engine.ref_set_object(this, nullptr);
        }
    }
    [[nodiscard]] Object* get() const { return object_; }

private:
    Object* object_ = nullptr;
};

// `hash` is the signature's, from `godot --dump-extension-api`. The caller vouches for the object's
// class. An integer or an enum is std::int64_t, and a float is double.
template <typename Result, Literal class_name, Literal method, std::int64_t hash>
struct Getter {
    Result operator()(Object* object, const void* argument = nullptr) const {
        static const MethodBind* const bind = engine.classdb_get_method_bind(
            operator""_name < class_name>().pointer(), operator""_name < method>().pointer(),
                                              hash);
        if (bind == nullptr) {
            throw std::runtime_error(std::string("this version of Godot has no ") + method.text);
        }
        Result result{};
        engine.object_method_bind_ptrcall(bind, object, &argument, &result);
        return result;
    }
    Result operator()(Object* object, std::int64_t argument) const {
        return (*this)(object, &argument);
    }
};

template <Literal class_name, Literal method>
using BoolGetter = Getter<bool, class_name, method, 36873697>;
template <Literal class_name, Literal method>
using IntGetter = Getter<std::int64_t, class_name, method, 3905245786>;
template <Literal class_name, Literal method>
using RealGetter = Getter<double, class_name, method, 1740695150>;
template <Literal class_name, Literal method>
using ColorGetter = Getter<glm::vec4, class_name, method, 3444240500>;
template <Literal class_name, Literal method>
using MaterialGetter = Getter<Ref, class_name, method, 5934680>;

// False for null, and for a class that this Godot lacks.
template <Literal class_name>
bool is_a(const Object* object) {
    static const void* const tag =
        engine.classdb_get_class_tag(operator""_name < class_name>().pointer());
    return object != nullptr && tag != nullptr && engine.object_cast_to(object, tag) != nullptr;
}

} // namespace brume::godot
