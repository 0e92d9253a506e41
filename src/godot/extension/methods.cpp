#include "godot/extension/methods.hpp"

#include "godot/extension/shader_compiler.hpp"
#include "godot/reading/transparency.hpp"

namespace brume::godot {
namespace {

std::uint64_t id_in(const Variant* value) {
    return value->as<std::uint64_t>();
}

std::vector<std::string> texts_in(const Variant& array) {
    std::vector<std::string> texts(array.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
        texts[i] = array[i].text();
    }
    return texts;
}

Variant open(Native& native, Arguments /*arguments*/) {
    const auto setting = [](const char* path) {
        return Variant::singleton("ProjectSettings"_name)
            .call("get_setting_with_override"_name, path);
    };
    native.fog = std::make_unique<Fog>(Project{
        Variant::singleton("Engine"_name).call("is_editor_hint"_name).as<bool>(),
        setting("rendering/lights_and_shadows/use_physical_light_units").as<bool>(),
        Variant::singleton("ProjectSettings"_name)
            .call("get_setting"_name, "rendering/environment/fog/use_legacy_blending", false)
            .as<bool>(),
        setting("rendering/environment/volumetric_fog/volume_size").as<int>(),
        setting("rendering/environment/volumetric_fog/volume_depth").as<int>()});
    return {};
}

Variant close(Native& native, Arguments /*arguments*/) {
    native.fog.reset();
    return {};
}

Variant take_problem(Native& native, Arguments /*arguments*/) {
    return std::exchange(native.problem, {});
}

Variant add_node(Native& native, Arguments arguments) {
    native.fog->nodes().add(arguments[0]->as<Object*>(), id_in(arguments[1]));
    return {};
}

Variant remove_node(Native& native, Arguments arguments) {
    native.fog->nodes().remove(arguments[0]->as<Object*>());
    return {};
}

Variant set_pack(Native& native, Arguments arguments) {
    native.fog->set_pack(std::make_shared<Pack>(arguments[0]->bytes(), texts_in(*arguments[1])));
    const Variant globals = Variant::array_of();
    for (const brume_uniform_info* info : globals_of(*native.fog->pack())) {
        globals.append(Variant::array_of(info->name, info->type, info->rows, info->columns));
    }
    return globals;
}

Variant read_scene(Native& native, Arguments arguments) {
    Fog& fog = *native.fog;
    fog.start_frame(arguments[0]->as<float>());
    const Variant& cameras = *arguments[1];
    for (std::size_t i = 0, count = cameras.size(); i < count; ++i) {
        const Variant camera = cameras[i];
        fog.read_camera(camera.get("id"_name).as<std::uint64_t>(), camera);
    }
    const Variant& viewports_and_worlds = *arguments[2];
    for (std::size_t i = 0, count = viewports_and_worlds.size(); i + 1 < count; i += 2) {
        fog.nodes().join(viewports_and_worlds[i].as<std::uint64_t>(),
                         viewports_and_worlds[i + 1].as<std::uint64_t>());
    }
    const Variant shaders = Variant::array_of();
    for (Object* shader : fog.read_nodes()) {
        shaders.append(shader);
    }
    return shaders;
}

Variant finish_frame(Native& native, Arguments arguments) {
    return native.fog->finish_frame(texts_in(*arguments[0]), *arguments[1]);
}

Variant set_light_buffers(Native& native, Arguments arguments) {
    native.fog->set_light_buffers(*arguments[0]);
    return {};
}

Variant shadow_kinds_of(Native& native, Arguments arguments) {
    return native.fog->shadow_kinds_of(id_in(arguments[0]));
}

Variant draw(Native& native, Arguments arguments) {
    const Variant& viewport = *arguments[1];
    native.fog->draw(
        id_in(arguments[0]), viewport.get("id"_name).as<std::uint64_t>(), *arguments[2],
        {viewport.get("sun_atlas"_name).as<Rid>(), viewport.get("lamp_atlas"_name).as<Rid>(),
         viewport.get("lamp_atlas_size"_name).as<int>() > 0, viewport.get("fog_map"_name).as<Rid>(),
         viewport.get("resolves"_name).as<bool>()},
        arguments[3]->as<bool>());
    return {};
}

Variant forget_viewport(Native& native, Arguments arguments) {
    native.fog->forget_viewport(id_in(arguments[0]));
    return {};
}

Variant collect(Native& native, Arguments /*arguments*/) {
    native.fog->collect();
    return {};
}

constexpr Method all_methods[] = {
    {"open", 0, open, Method::lock},
    {"close", 0, close, Method::lock},
    {"take_problem", 0, take_problem, Method::lock},
    {"add_node", 2, add_node},
    {"remove_node", 1, remove_node},
    {"set_pack", 2, set_pack},
    {"read_scene", 3, read_scene},
    {"finish_frame", 2, finish_frame},
    {"set_light_buffers", 1, set_light_buffers},
    {"shadow_kinds", 1, shadow_kinds_of},
    {"draw", 4, draw},
    {"forget_viewport", 1, forget_viewport},
    {"collect", 0, collect},
    {"count_opaque_surfaces", 1,
     [](Native&, Arguments arguments) -> Variant { return count_opaque_surfaces(*arguments[0]); },
     Method::nothing},
    {"compiler_id", 0, [](Native&, Arguments) -> Variant { return compiler_id(); },
     Method::nothing},
    {"compile", 3,
     [](Native&, Arguments arguments) {
         return compile_shaders(*arguments[0], *arguments[1], *arguments[2]);
     },
     Method::nothing},
};

} // namespace

std::span<const Method> methods() {
    return all_methods;
}

} // namespace brume::godot
