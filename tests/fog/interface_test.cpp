// Refusals, and structs of other versions.
#include "fog/host/courtyard.hpp"
#include "fog/host/packs.hpp"
#include "fog/host/spy.hpp"

#include <glm/matrix.hpp>
#include <gmock/gmock.h>

#include <cmath>
#include <cstddef>

namespace brume::fog_test {
namespace {

using Refusals = FogTest;
using Versions = FogTest;

// Checks that a call is refused while one value is wrong, and then puts the value back.
template <typename Call>
class Refuser {
public:
    explicit Refuser(Call call) : call_(call) {}

    template <typename T>
    void operator()(const std::string& field, T& value, std::type_identity_t<T> wrong,
                    brume_result expected = BRUME_ERROR_INVALID_ARGUMENT) const {
        std::swap(value, wrong);
        brume_error error{};
        EXPECT_EQ(call_(&error), expected) << field;
        std::swap(value, wrong);
        EXPECT_EQ(error.result, expected) << field;
        std::string named = error.field;
        if (error.index >= 0) {
            named.insert(std::min(named.find('.'), named.size()),
                         '[' + std::to_string(error.index) + ']');
        }
        EXPECT_EQ(named, field) << error.message;
        EXPECT_EQ(error.message, field + ' ' + error.reason);
    }

    // NaN and the infinities, and then any other wrong values.
    void number(const std::string& field, float& value, std::vector<float> wrong = {}) const {
        wrong.insert(wrong.end(), {NAN, INFINITY, -INFINITY});
        for (const float number : wrong) {
            (*this)(field, value, number);
        }
    }

private:
    Call call_;
};

// A context whose kernels are empty, for tests that draw nothing.
class IdleContext {
public:
    explicit IdleContext(const brume_context_desc& desc = context_desc()) {
        spy().empties_kernels = true;
        must(brume_create_context(&desc, &handle, &last_error()));
    }
    IdleContext(const IdleContext&) = delete;
    IdleContext& operator=(const IdleContext&) = delete;
    ~IdleContext() { brume_destroy_context(handle); }

    brume_context* handle = nullptr;
};

TEST_F(Refusals, NameEachFieldOfASceneAndKeepTheOldOne) {
    const Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, {18, 12});
    const Picture expected = render(courtyard(), shot);
    Scene scene = shadowed_courtyard();
    scene.fog.density *= 2;
    brume_scene described = scene.describe();
    const Refuser refuses(
        [&](brume_error* error) { return brume_set_scene(context(), &described, error); });

    refuses("struct_size", described.struct_size, 0);
    refuses("lights[0]", described.lights, nullptr);
    refuses("volumes[0]", described.volumes, nullptr);
    refuses("light_count", described.light_count, BRUME_MAX_LIGHTS + 1, BRUME_ERROR_LIMIT);
    refuses("volume_count", described.volume_count, BRUME_MAX_VOLUMES + 1, BRUME_ERROR_LIMIT);
    refuses("globals", described.global_count, 1);
    refuses("origin", described.origin[1], NAN);
    refuses.number("time", described.time);

    brume_fog& fog = scene.fog;
    refuses("fog.struct_size", fog.struct_size, sizeof fog - 1);
    refuses.number("fog.density", fog.density, {-1, 1e30F});
    refuses.number("fog.albedo", fog.albedo[0], {-1});
    refuses.number("fog.emission", fog.emission[1], {-1});
    refuses.number("fog.anisotropy", fog.anisotropy, {1, -1});
    refuses.number("fog.up", fog.up[1], {0});
    refuses.number("fog.height_base", fog.height_base);
    refuses.number("fog.height_falloff", fog.height_falloff);
    refuses.number("fog.ambient", fog.ambient[2], {-1});
    refuses.number("fog.start_distance", fog.start_distance, {-1});
    refuses.number("fog.max_distance", fog.max_distance, {-1});
    refuses.number("fog.extinction_scale", fog.extinction_scale, {-1});
    refuses.number("fog.sky_affect", fog.sky_affect, {-0.1F, 1.1F});
    // The shared context has none of the optional kinds of light.
    refuses("fog.self_shadow", fog.self_shadow, VK_TRUE);
    refuses.number("fog.sky_harmonics", fog.sky_harmonics[8][2], {1});

    brume_light& spot = scene.lights[1];
    set(spot.direction, {0, -1, 0});
    refuses("lights[1].struct_size", spot.struct_size, 0);
    refuses("lights[1].type", spot.type, static_cast<brume_light_type>(3));
    refuses.number("lights[1].position", spot.position[0]);
    refuses.number("lights[1].direction", spot.direction[1], {0});
    refuses.number("lights[1].color", spot.color[2], {-1});
    refuses.number("lights[1].intensity", spot.intensity);
    refuses.number("lights[1].range", spot.range, {0, -2});
    refuses.number("lights[1].radius", spot.radius, {0});
    refuses.number("lights[1].decay", spot.decay);
    refuses.number("lights[1].inner_angle", spot.inner_angle, {-1, 1});
    refuses.number("lights[1].outer_angle", spot.outer_angle, {-1, 45});
    refuses.number("lights[1].cone_falloff", spot.cone_falloff, {0});
    refuses.number("lights[1].shadow_strength", spot.shadow_strength, {-1, 2});
    refuses("lights[1].shadow_maps", spot.shadow_maps, nullptr);
    refuses("lights[1].shadow_map_count", spot.shadow_map_count, 9, BRUME_ERROR_LIMIT);
    refuses("lights[1].host_visibility", spot.host_visibility, VK_TRUE);
    refuses("lights[1].visibility_id", spot.visibility_id, UINT32_MAX);

    brume_shadow_map& map = scene.shadow_maps[the_spot]->front();
    brume_shadow_map& cascade = scene.shadow_maps[the_sun]->front();
    const std::string in_map = "lights[1].shadow_maps.";
    refuses(in_map + "struct_size", map.struct_size, 0);
    refuses(in_map + "view", map.view, VK_NULL_HANDLE);
    refuses(in_map + "view_type", map.view_type, VK_IMAGE_VIEW_TYPE_CUBE);
    refuses(in_map + "layout", map.layout, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    refuses(in_map + "format", map.format, VK_FORMAT_UNDEFINED);
    refuses(in_map + "extent", map.extent.width, 0);
    refuses(in_map + "rect", map.rect, {{100, 0}, {100, 100}});
    refuses(in_map + "layer", map.layer, 1);
    refuses.number(in_map + "clip_from_world", map.clip_from_world[5]);
    refuses(in_map + "clip_from_world", map, cascade);
    refuses(in_map + "encoding", map.encoding, static_cast<brume_depth_encoding>(3));
    refuses.number(in_map + "depth_scale", map.depth_scale, {0});
    refuses.number(in_map + "depth_offset", map.depth_offset);
    refuses(in_map + "empty_value", map.empty_value, 0);
    refuses(in_map + "empty_value", map.empty_value, NAN);
    refuses.number(in_map + "bias", map.bias);
    refuses(in_map + "max_view_depth", map.max_view_depth, NAN);
    refuses("lights[0].shadow_maps.encoding", cascade.encoding, BRUME_DEPTH_RADIAL);
    refuses("lights[1].cookie", spot.cookie,
            {.view = map.view, .view_type = VK_IMAGE_VIEW_TYPE_2D});
    refuses("fog.ambient_texture", fog.ambient_texture,
            {.view = map.view, .view_type = VK_IMAGE_VIEW_TYPE_3D});

    brume_volume& volume = scene.volumes[0];
    refuses("volumes[0].shape", volume.shape, static_cast<brume_shape>(5));
    refuses.number("volumes[0].world_from_local", volume.world_from_local[3], {1});
    refuses.number("volumes[0].size", volume.size[1], {-1});
    refuses.number("volumes[0].density", volume.density);
    refuses.number("volumes[0].albedo", volume.albedo[0], {-1});
    refuses.number("volumes[0].emission", volume.emission[0], {-1});
    refuses.number("volumes[0].height_falloff", volume.height_falloff);
    refuses.number("volumes[0].edge_fade", volume.edge_fade, {-1});
    refuses("volumes[0].density_texture", volume.density_texture, {.view = map.view});
    refuses("volumes[0].shader", volume.shader, 0);
    refuses("volumes[0].uniforms", volume.uniform_count, 1);

    const std::vector suns(BRUME_MAX_DIRECTIONAL_LIGHTS + 1, brume_default_light());
    described.light_count = static_cast<std::uint32_t>(suns.size());
    refuses("lights[8].type", described.lights, suns.data(), BRUME_ERROR_LIMIT);

    const Rig rig(shot);
    brume_begin_frame(context());
    device().run([&](VkCommandBuffer commands) { rig.record(commands); });
    EXPECT_EQ(difference(rig.picture(), expected), 0);
}

TEST_F(Refusals, NameEachFieldOfAViewAndAFrameAndRecordNothing) {
    const Scene scene = courtyard();
    const Shot shot = courtyard_shot(BRUME_METHOD_MARCH, {18, 12});
    const Picture expected = render(scene, shot);
    Rig rig(shot);
    brume_view_desc view = shot.view;
    const Refuser refuses_view(
        [&](brume_error* error) { return brume_update_view(rig.view(), &view, error); });
    refuses_view("struct_size", view.struct_size, 1 << 20);
    refuses_view("max_extent", view.max_extent.width, 0);
    refuses_view("max_extent", view.max_extent.height, 16385, BRUME_ERROR_LIMIT);
    refuses_view("method", view.method, static_cast<brume_method>(3));
    refuses_view("quality", view.quality, static_cast<brume_quality>(9));
    refuses_view("grid_rows", view.grid_rows, 3);
    refuses_view("grid_slices", view.grid_slices, 1000);
    refuses_view.number("march_scale", view.march_scale, {-1, 2});
    refuses_view("march_steps", view.march_steps, 1);
    refuses_view("output", view.output, static_cast<brume_output>(3));
    refuses_view("lookup_texture", view.lookup_texture, static_cast<brume_lookup_texture>(3));
    view.lookup_texture = BRUME_LOOKUP_TEXTURE_OWN;
    refuses_view("lookup_size", view.lookup_size[1], 64);
    refuses_view("target_format", view.target_format, VK_FORMAT_R8G8B8A8_SRGB);
    refuses_view("target_format", view.target_format, VK_FORMAT_B10G11R11_UFLOAT_PACK32);
    refuses_view("depth_samples", view.depth_samples, static_cast<VkSampleCountFlagBits>(0));

    brume_begin_frame(context());
    device().run([&](VkCommandBuffer commands) {
        brume_frame& frame = rig.shot.frame;
        brume_camera& camera = frame.camera;
        const Refuser refuses([&](brume_error* error) {
            const Watch watch;
            return brume_record(rig.view(), commands, &frame, error);
        });
        refuses("commands", commands, VK_NULL_HANDLE);
        refuses("struct_size", frame.struct_size, 0);
        refuses.number("camera.view_from_world", camera.view_from_world[0], {2});
        refuses.number("camera.clip_from_view", camera.clip_from_view[0], {0});
        refuses.number("camera.jitter_pixels", camera.jitter_pixels[1]);
        refuses("camera.depth_order", camera.depth_order, static_cast<brume_depth_order>(3));
        brume_camera other = camera;
        set(other.clip_from_view, orthographic(9, 6, -50, 50));
        refuses("camera.depth_order", camera, other);
        set(other.view_from_world, glm::transpose(matrix_of(camera.view_from_world)));
        refuses("camera.view_from_world", camera, other);
        refuses("viewport", frame.viewport, {{-1, 0}, {5, 5}});
        refuses("viewport", frame.viewport, {{0, 0}, {19, 12}});
        refuses("viewport", frame.viewport, {{0, 0}, {18, 0}});
        refuses("depth.encoding", frame.depth.encoding, BRUME_DEPTH_RADIAL);
        refuses("depth.layout", frame.depth.layout, VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL);
        frame.depth.encoding = BRUME_DEPTH_LINEAR;
        refuses.number("depth.metres_per_unit", frame.depth.metres_per_unit, {0});
        frame.depth.encoding = BRUME_DEPTH_PROJECTED;
        refuses("target", frame.target, VK_NULL_HANDLE);
        refuses("lookup_target.view", frame.lookup_target.view, frame.target);
        refuses.number("pre_exposure", frame.pre_exposure, {0, -1});
        refuses("first_row", frame.first_row, 12);
        refuses("row_count", frame.row_count, 13);
        refuses("inspect", frame.inspect, static_cast<brume_inspect>(99));
        refuses.number("inspect_distance", frame.inspect_distance, {-1});
        rig.record(commands);
        refuses("view", frame.cut, VK_TRUE); // A second time in one frame.
    });
    EXPECT_EQ(spy().commands, 0);
    EXPECT_EQ(difference(rig.picture(), expected), 0);
}

TEST_F(Refusals, NameEachFieldOfAContextAndReachTheLog) {
    spy().empties_kernels = true;
    std::vector<std::string> log;
    brume_context_desc desc = context_desc();
    desc.log = [](void* user, const brume_error* error) {
        static_cast<std::vector<std::string>*>(user)->emplace_back(error->message);
    };
    desc.log_user = &log;
    const Refuser refuses([&](brume_error* error) {
        auto* made = reinterpret_cast<brume_context*>(&desc);
        const brume_result result = brume_create_context(&desc, &made, error);
        EXPECT_EQ(made, nullptr);
        EXPECT_THAT(std::exchange(log, {}), testing::ElementsAre(error->message));
        return result;
    });
    refuses("get_instance_proc_addr", desc.get_instance_proc_addr, nullptr);
    refuses("instance", desc.instance, VK_NULL_HANDLE);
    refuses("physical_device", desc.physical_device, VK_NULL_HANDLE);
    refuses("device", desc.device, VK_NULL_HANDLE);
    refuses("instance", spy().is_first_vulkan, true, BRUME_ERROR_LIMIT);
    desc.image_slots.shadow_2d = 8;
    refuses("physical_device.maxPerStageDescriptorSampledImages", spy().is_small_device, true,
            BRUME_ERROR_LIMIT);
    refuses("queue_families", desc.queue_family_count, 2);
    refuses("frames_in_flight", desc.frames_in_flight, 0);
    refuses("frames_in_flight", desc.frames_in_flight, 9);
    refuses("features", desc.features, BRUME_FEATURE_LAMPS);
    refuses("memory", desc.memory.free, [](void*, const brume_allocation*) {});
    brume_image_slots& slots = desc.image_slots;
    refuses("image_slots.shadow_2d", slots.shadow_2d, 99, BRUME_ERROR_LIMIT);
    refuses("image_slots.shadow_2d_array", slots.shadow_2d_array, 99, BRUME_ERROR_LIMIT);
    refuses("image_slots.texture_2d", slots.texture_2d, 99, BRUME_ERROR_LIMIT);
    refuses("image_slots.texture_3d", slots.texture_3d, 99, BRUME_ERROR_LIMIT);
    refuses("image_slots.texture_2d_array", slots.texture_2d_array, 99, BRUME_ERROR_LIMIT);
    refuses("image_slots.texture_cube", slots.texture_cube, 99, BRUME_ERROR_LIMIT);

    const IdleContext logging(desc);
    EXPECT_EQ(brume_set_scene(logging.handle, nullptr, nullptr), BRUME_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(log.size(), 1);
}

TEST_F(Refusals, ALampThatLosesItsShadowIsLoggedOnceAndTheSceneIsTaken) {
    int heard = 0;
    brume_context_desc desc = context_desc();
    desc.image_slots.shadow_2d = 0;
    desc.log = [](void* count, const brume_error*) { ++*static_cast<int*>(count); };
    desc.log_user = &heard;
    const IdleContext crowded(desc);
    const Scene scene = shadowed_courtyard();
    const brume_scene described = scene.describe();
    for (int frame = 0; frame < 2; ++frame) {
        must(brume_set_scene(crowded.handle, &described, &last_error()));
        ASSERT_NE(brume_get_warning(crowded.handle), nullptr);
        EXPECT_EQ(brume_get_warning(crowded.handle)->index, the_spot);
    }
    EXPECT_EQ(heard, 1);

    desc.image_slots.shadow_2d_array = 0; // A sun's shadow is too much to lose.
    EXPECT_EQ(brume_set_scene(IdleContext(desc).handle, &described, &last_error()),
              BRUME_ERROR_LIMIT);
    EXPECT_THAT(last_error().message,
                testing::StartsWith("lights[0].shadow_maps.view is one image too many"));
}

TEST_F(Refusals, WhatTheContextLeftOutIsNamed) {
    brume_context_desc desc = context_desc();
    desc.features = BRUME_FEATURE_MARCH;
    const IdleContext bare(desc);
    Shot shot = open_shot(BRUME_METHOD_MARCH, {9, 6});
    const Refuser refuses_view([&](brume_error* error) {
        brume_view* view = nullptr;
        return brume_create_view(bare.handle, &shot.view, &view, error);
    });
    refuses_view("method", shot.view.method, BRUME_METHOD_FROXEL);
    refuses_view("lookup", shot.view.lookup, VK_TRUE);

    Scene scene = shadowed_courtyard();
    brume_scene described = scene.describe();
    described.light_count = 1;
    described.volume_count = 0;
    const Refuser refuses(
        [&](brume_error* error) { return brume_set_scene(bare.handle, &described, error); });
    refuses("lights[1].type", described.light_count, 2);
    refuses("volume_count", described.volume_count, 1);
    refuses("lights[0].shadow_maps.format", scene.shadow_maps[0]->front().format,
            VK_FORMAT_R32_SFLOAT);
}

TEST_F(Refusals, NameWhatIsWrongWithAPackOrAUniform) {
    const IdleContext owner;
    const IdleContext stranger;
    brume_pack_desc desc = describe(glow_pack());
    const Refuser refuses_pack([&](brume_error* error) {
        brume_pack* pack = nullptr;
        return brume_create_pack(owner.handle, &desc, &pack, error);
    });
    refuses_pack("bytes", desc.bytes, nullptr);
    refuses_pack("visibility_set_layout", desc.visibility_set_layout,
                 brume_get_lookup_layout(owner.handle));
    desc.byte_count -= 4;
    brume_pack* cut_short = nullptr;
    EXPECT_EQ(brume_create_pack(owner.handle, &desc, &cut_short, &last_error()),
              BRUME_ERROR_BAD_PACK);
    EXPECT_THAT(last_error().message, testing::HasSubstr("compile"));

    Scene scene = courtyard();
    scene.rest.pack = load(owner.handle, glow_pack());
    EXPECT_STREQ(brume_get_shader(scene.rest.pack, 0)->uniforms[0]->name, "thickness");
    EXPECT_EQ(brume_get_shader(scene.rest.pack, 1), nullptr);
    std::array<double, 3> numbers{};
    brume_uniform_value uniform{"thickness", numbers.data(), 1};
    brume_uniform_value global{"glow", numbers.data(), 3};
    scene.volumes[0].shader = 0;
    scene.volumes[0].uniforms = &uniform;
    scene.volumes[0].uniform_count = 1;
    brume_scene described = scene.describe();
    described.globals = &global;
    described.global_count = 1;
    const Refuser refuses(
        [&](brume_error* error) { return brume_set_scene(owner.handle, &described, error); });
    refuses("pack", described.pack, load(stranger.handle, glow_pack()));
    refuses("volumes[0].shader", scene.volumes[0].shader, 1);
    refuses("volumes[0].uniforms.name", uniform.name, nullptr);
    refuses("volumes[0].uniforms.thinness", uniform.name, "thinness");
    refuses("volumes[0].uniforms.thickness", uniform.number_count, 2);
    refuses("volumes[0].uniforms.thickness", uniform.numbers, nullptr);
    refuses("volumes[0].uniforms.thickness", uniform.texture_count, 1);
    refuses("globals.glow", numbers[2], NAN);
}

TEST_F(Refusals, NullHandlesAreRefusedOrIgnored) {
    const brume_scene scene = brume_default_scene();
    const brume_view_desc desc = brume_default_view_desc();
    brume_context* made = nullptr;
    brume_view* view = nullptr;
    constexpr brume_result refused = BRUME_ERROR_INVALID_ARGUMENT;
    EXPECT_EQ(brume_create_context(nullptr, &made, nullptr), refused);
    EXPECT_EQ(brume_set_scene(nullptr, &scene, nullptr), refused);
    EXPECT_EQ(brume_create_view(nullptr, &desc, &view, nullptr), refused);
    EXPECT_EQ(brume_update_view(nullptr, &desc, nullptr), refused);
    EXPECT_EQ(brume_create_pack(nullptr, nullptr, nullptr, nullptr), refused);
    EXPECT_EQ(brume_record(nullptr, VK_NULL_HANDLE, nullptr, nullptr), refused);
    EXPECT_EQ(brume_get_lookup_set(nullptr), VK_NULL_HANDLE);
    brume_begin_frame(nullptr);
    brume_destroy_pack(nullptr);
    brume_destroy_view(nullptr);
    brume_destroy_context(nullptr);
}

// The items as a host would lay them out if its struct were `size` bytes long.
template <typename T>
std::vector<std::byte> resized(const std::vector<T>& items, std::uint32_t size) {
    std::vector bytes(items.size() * size, std::byte{0xA5});
    for (std::size_t i = 0; i < items.size(); ++i) {
        std::memcpy(&bytes[i * size], &items[i], std::min<std::size_t>(size, sizeof(T)));
        std::memcpy(&bytes[i * size], &size, sizeof size);
    }
    return bytes;
}

TEST_F(Refusals, TheSecondHalfOfAFrameNeedsTheFirstWithTheSameScene) {
    const Scene scene = courtyard();
    const brume_scene described = scene.describe();
    const Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, {18, 12});
    const Picture expected = render(scene, shot);
    const Rig rig(shot);
    for (const bool changes_scene : {true, false}) {
        brume_begin_frame(context());
        device().run([&](VkCommandBuffer commands) {
            EXPECT_EQ(brume_record_fog(rig.view(), commands, nullptr),
                      BRUME_ERROR_INVALID_ARGUMENT);
            must(brume_record_light(rig.view(), commands, &rig.shot.frame, &last_error()));
            if (changes_scene) {
                must(brume_set_scene(context(), &described, &last_error()));
            }
            EXPECT_EQ(brume_record_fog(rig.view(), commands, nullptr),
                      changes_scene ? BRUME_ERROR_INVALID_ARGUMENT : BRUME_SUCCESS);
        });
    }
    EXPECT_EQ(difference(rig.picture(), expected), 0);
}

TEST_F(Versions, ShorterAndLongerStructsDrawTheSameAndAreCopied) {
    const Scene scene = courtyard();
    const Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, {18, 12});
    const Picture expected = render(scene, shot);
    for (const bool is_older : {true, false}) {
        // What the older host lacks has defaults other than 0.
        auto fog = resized(std::vector{scene.fog}, is_older ? offsetof(brume_fog, extinction_scale)
                                                            : sizeof(brume_fog) + 8);
        auto lights = resized(scene.lights,
                              is_older ? offsetof(brume_light, radius) : sizeof(brume_light) + 24);
        auto volumes = resized(scene.volumes, is_older ? offsetof(brume_volume, density_texture)
                                                       : sizeof(brume_volume) + 8);
        brume_scene described = scene.describe();
        described.fog = reinterpret_cast<const brume_fog*>(fog.data());
        described.lights = reinterpret_cast<const brume_light*>(lights.data());
        described.volumes = reinterpret_cast<const brume_volume*>(volumes.data());
        must(brume_set_scene(context(), &described, &last_error()));
        for (std::vector<std::byte>* bytes : {&fog, &lights, &volumes}) {
            std::ranges::fill(*bytes, std::byte{0xFF});
        }
        const Rig rig(shot);
        const auto frame =
            resized(std::vector{rig.shot.frame},
                    is_older ? offsetof(brume_frame, pre_exposure) : sizeof(brume_frame) + 8);
        brume_begin_frame(context());
        device().run([&](VkCommandBuffer commands) {
            must(brume_record(rig.view(), commands,
                              reinterpret_cast<const brume_frame*>(frame.data()), &last_error()));
        });
        EXPECT_EQ(difference(rig.picture(), expected), 0) << is_older;
    }
}

TEST_F(Versions, TheLibraryWritesNoMoreThanTheHostsSize) {
    brume_fog fog{.sky_affect = 7};
    brume_init_fog(&fog, offsetof(brume_fog, sky_affect));
    EXPECT_EQ(fog.struct_size, offsetof(brume_fog, sky_affect));
    EXPECT_EQ(fog.extinction_scale, 1);
    EXPECT_EQ(fog.sky_affect, 7);

    struct {
        brume_fog fog;
        float later = 7;
    } longer;
    brume_init_fog(&longer.fog, sizeof longer);
    EXPECT_EQ(longer.later, 0);

    const Rig rig(open_shot(BRUME_METHOD_FROXEL, {9, 6}));
    brume_view_stats stats{.struct_size = offsetof(brume_view_stats, gpu_us), .gpu_us = 7};
    brume_get_view_stats(rig.view(), &stats);
    EXPECT_GT(stats.memory_bytes, 0);
    EXPECT_EQ(stats.gpu_us, 7);
}

} // namespace
} // namespace brume::fog_test
