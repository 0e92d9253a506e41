// Plans, read as a back end would read them.
#include "planner/planned.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <map>
#include <numeric>
#include <random>
#include <set>

namespace brume::planner_test {
namespace {

using testing::HasSubstr;

// Every read follows a write or an upload, with a wait between, and no step races with itself.
void expect_sound(const brume_plan& plan, const std::set<const brume_kernel*>& listed) {
    std::map<std::uint32_t, std::int64_t> written_in; // A resource's first step; -1 for an upload.
    for (std::uint32_t id = 0; id < plan.resources.count; ++id) {
        if (plan.resources.resources[id].kind == BRUME_RESOURCE_UPLOADED_BUFFER) {
            written_in[id] = -1;
        }
    }
    for (const brume_upload& upload : std::span(plan.uploads, plan.upload_count)) {
        EXPECT_EQ(written_in.at(upload.resource), -1);
        EXPECT_LE(upload.offset + upload.byte_count,
                  plan.resources.resources[upload.resource].byte_count);
    }
    std::map<std::uint32_t, bool> is_written_in_step;
    std::uint32_t step = 0;
    for (const brume_dispatch& dispatch : dispatches_of(plan)) {
        SCOPED_TRACE(dispatch.kernel->name);
        EXPECT_TRUE(listed.contains(dispatch.kernel));
        EXPECT_THAT(dispatch.groups, testing::Each(testing::Le(65535U)));
        ASSERT_GE(dispatch.step, step);
        if (std::exchange(step, dispatch.step) != dispatch.step) {
            is_written_in_step.clear();
        }
        if (dispatch.indirect_resource != BRUME_NO_RESOURCE) {
            EXPECT_LT(written_in.at(dispatch.indirect_resource), step);
        }
        for (const brume_binding& binding :
             std::span(dispatch.bindings, dispatch.kernel->slot_count)) {
            const brume_slot& slot = *binding.slot;
            SCOPED_TRACE(slot.name);
            if (binding.resource == BRUME_NO_RESOURCE) {
                EXPECT_NE(slot.kind, BRUME_SLOT_STORAGE_BUFFER);
                EXPECT_TRUE(slot.kind != BRUME_SLOT_STORAGE_IMAGE ||
                            binding.image == (slot.is_written ? target_image : source_image));
                continue;
            }
            const brume_resource& resource = plan.resources.resources[binding.resource];
            EXPECT_GT(resource.generation, 0U);
            EXPECT_TRUE(slot.kind != BRUME_SLOT_STORAGE_IMAGE || slot.format == resource.format);
            const auto [use, is_first_use] =
                is_written_in_step.try_emplace(binding.resource, slot.is_written);
            // Each kind of fog map is its own part of one image, or of the cells.
            const bool is_atlas =
                resource.image_type == BRUME_IMAGE_3D || resource.name == std::string("cells");
            EXPECT_TRUE(is_first_use || (is_atlas && use->second == (slot.is_written != 0)) ||
                        (!use->second && !slot.is_written));
            if (slot.is_written) {
                written_in.try_emplace(binding.resource, step);
            } else if (written_in.contains(binding.resource)) {
                EXPECT_LT(written_in.at(binding.resource), step);
            } else {
                // Kernels declare these for the frames, or the jobs, that have a use for them.
                EXPECT_THAT(std::string(resource.name),
                            testing::AnyOf("core pixels", "idle queue"));
            }
        }
    }
}

TEST(Plans, AreSoundForAnyMixOfSceneAndView) {
    std::mt19937 random(7);
    const auto coin = [&] { return random() % 2 == 0; };
    Planned planned(every_feature);
    for (int round = 0; round < 200; ++round) {
        SCOPED_TRACE(round);
        planned.lights.clear();
        planned.volumes.clear();
        planned.add_sun();
        for (auto lamps = random() % 3; lamps > 0; --lamps) {
            planned.add_lamp(coin() ? -8 : 30);
        }
        for (auto volumes = random() % 3; volumes > 0; --volumes) {
            planned.add_volume(coin() ? -6 : 6);
        }
        planned.fog.self_shadow = coin();
        planned.fog.multiple_scattering = random() % 4 == 0;
        brume_view_desc& view = planned.view_desc;
        view.max_extent = {static_cast<std::uint32_t>(1 + random() % 900),
                           static_cast<std::uint32_t>(1 + random() % 500)};
        view.method = static_cast<brume_method>(random() % 3);
        view.quality = static_cast<brume_quality>(random() % 2);
        view.output = coin() ? BRUME_OUTPUT_COMPOSITE : BRUME_OUTPUT_FOG_IMAGE;
        view.depth_samples = coin() ? 1 : 4;
        view.lookup = coin();
        view.temporal = coin();
        view.refine = coin();
        planned.frame.depth.view = coin() ? depth_image : 0;
        planned.frame.inspect = random() % 5 == 0 ? BRUME_INSPECT_DENSITY : BRUME_INSPECT_NONE;
        planned.make_view();
        std::set<const brume_kernel*> listed;
        for (const brume_kernel_list list : {brume_get_planner_kernels(planned.planner.get()),
                                             brume_get_view_kernels(planned.view.get())}) {
            listed.insert(list.kernels, list.kernels + list.count);
        }
        const brume_plan& plan = planned.plan();
        ASSERT_GT(plan.dispatch_count, plan.light_dispatch_count);
        expect_sound(plan, listed);
    }
}

TEST(Plans, TheLightsDispatchesReadNoneOfTheHostsImages) {
    Planned planned(every_feature);
    planned.add_sun();
    planned.add_lamp(-5);
    planned.add_volume(-6);
    planned.fog.self_shadow = 1;
    const brume_plan& plan = planned.plan();
    ASSERT_EQ(plan.light_dispatch_count, 2U);
    for (const brume_dispatch& dispatch : dispatches_of(plan).first(2)) {
        EXPECT_THAT(std::span(dispatch.bindings, dispatch.kernel->slot_count),
                    testing::Each(testing::Field(&brume_binding::image, 0U)));
    }
}

TEST(Plans, TakeTheSmallestKernelThatServesTheFrame) {
    Planned planned;
    planned.add_sun();
    planned.add_lamp(30); // Behind the camera.
    planned.add_volume(30);
    const auto grid_words = [&] { return planned.plan().dispatches[0].kernel->spirv_word_count; };
    const std::size_t sun_only = grid_words();
    planned.add_lamp(-8);
    const std::size_t with_lamps = grid_words();
    planned.add_volume(-8);
    EXPECT_LT(sun_only, with_lamps);
    EXPECT_LT(with_lamps, grid_words());
}

std::set<std::string> passes_of(const brume_plan& plan) {
    std::set<std::string> passes;
    for (const brume_dispatch& dispatch : dispatches_of(plan)) {
        passes.emplace(dispatch.pass);
    }
    return passes;
}

TEST(Plans, RefineOnlyWhenAskedToAndWhereThereCanBeDetail) {
    const std::set<std::string> plain{"grid", "composite"};
    const std::set<std::string> refined{"grid", "find detail", "refine", "composite"};
    for (const brume_quality quality :
         {BRUME_QUALITY_LOW, BRUME_QUALITY_MEDIUM, BRUME_QUALITY_HIGH}) {
        Planned planned;
        planned.view_desc.quality = quality;
        EXPECT_EQ(passes_of(planned.plan()), plain);
        planned.add_sun();
        EXPECT_EQ(passes_of(planned.plan()), refined);
        planned.view_desc.refine = 0;
        planned.make_view();
        EXPECT_EQ(passes_of(planned.plan()), plain);
    }
}

TEST(Plans, SettleOnlyWhileNothingChangesButTaasJitter) {
    Planned planned;
    planned.add_sun();
    planned.view_desc.temporal = 1;
    const auto settles = [&] { return passes_of(planned.plan()).contains("settle"); };
    EXPECT_FALSE(settles());
    EXPECT_TRUE(settles());
    planned.frame.camera.jitter_pixels[0] = 0.3F;
    ++planned.frame.sample_index;
    EXPECT_TRUE(settles());
    planned.frame.camera.view_from_world[12] = 0.001F;
    EXPECT_FALSE(settles());
    EXPECT_TRUE(settles());
    planned.frame.pre_exposure = 2;
    EXPECT_FALSE(settles());
}

TEST(Plans, KeepSettlingThroughAResizeOfAFewPixelsButNoMore) {
    Planned planned;
    planned.add_sun();
    planned.add_lamp(-5);
    planned.add_volume(-8);
    planned.view_desc.temporal = 1;
    const auto settles_at = [&](std::uint32_t width) {
        planned.frame.viewport.extent = {width, 360};
        planned.frame.camera.clip_from_view[0] = 600 / static_cast<float>(width);
        return passes_of(planned.plan()).contains("settle");
    };
    EXPECT_FALSE(settles_at(640));
    EXPECT_TRUE(settles_at(640));
    EXPECT_TRUE(settles_at(638));
    EXPECT_TRUE(settles_at(638));
    EXPECT_TRUE(settles_at(636));
    EXPECT_FALSE(settles_at(634)); // Too far from where the oldest pixels were traced.
    EXPECT_TRUE(settles_at(634));
    planned.lights[1].intensity = 2;
    EXPECT_FALSE(settles_at(636));
}

TEST(Plans, TurningTheCameraUnderASunGrowsNothing) {
    Planned planned;
    planned.add_sun();
    planned.add_volume(-8);
    planned.make_view();
    const auto generations = [&] {
        const brume_resource_list list = brume_get_view_resources(planned.view.get());
        return std::transform_reduce(list.resources, list.resources + list.count, 0U, std::plus{},
                                     std::mem_fn(&brume_resource::generation));
    };
    const std::uint32_t at_first = generations();
    for (int step = 0; step < 32; ++step) {
        const glm::mat4 turn =
            glm::rotate(glm::mat4(1), 0.2F * static_cast<float>(step), {0.3F, 1, 0});
        std::memcpy(planned.frame.camera.view_from_world, &turn, sizeof turn);
        planned.plan();
    }
    EXPECT_EQ(generations(), at_first);
}

TEST(Plans, ALampWhoseMapsFindNoSlotLosesItsShadowAndASunNeverDoes) {
    Planned planned; // It has four slots.
    const glm::mat4 lens = glm::perspectiveRH_ZO(1.5F, 1.0F, 0.1F, 10.0F);
    std::array<brume_shadow_map, 5> maps{};
    for (std::size_t i = 0; i < maps.size(); ++i) {
        maps[i] = brume_default_shadow_map();
        maps[i].view = 200 + i;
        maps[i].extent = {64, 64};
        std::memcpy(maps[i].clip_from_world, &lens, sizeof lens);
    }
    for (const std::span own : {std::span(maps).subspan(0, 2), std::span(maps).subspan(2, 2),
                                std::span(maps).subspan(4, 1)}) {
        planned.add_lamp(0);
        planned.lights.back().shadow_maps = own.data();
        planned.lights.back().shadow_map_count = static_cast<std::uint32_t>(own.size());
    }
    planned.add_sun();
    const brume_dispatch& grid = planned.plan().dispatches[0];
    std::set<brume_image> images;
    for (const brume_binding& binding : std::span(grid.bindings, grid.kernel->slot_count)) {
        if (binding.slot->kind == BRUME_SLOT_DEPTH_IMAGE && binding.image != 0) {
            images.insert(binding.image);
        }
    }
    EXPECT_THAT(images, testing::ElementsAre(shadow_image, 200, 201, 204));
    ASSERT_NE(brume_get_planner_warning(planned.planner.get()), nullptr);
    EXPECT_THAT(brume_get_planner_warning(planned.planner.get())->message,
                HasSubstr("lights[1].shadow_maps find no free slot"));
    planned.lights.erase(planned.lights.begin());
    planned.plan();
    EXPECT_EQ(brume_get_planner_warning(planned.planner.get()), nullptr);
}

TEST(Plans, ClearAirNeedsNoDispatchUnlessAPictureMustBeWritten) {
    brume_caps caps = brume_default_caps();
    caps.composites_in_place = 1;
    Planned planned(BRUME_FEATURE_FROXEL, &caps);
    planned.fog.density = 0;
    EXPECT_GT(planned.plan().dispatch_count, 0U);
    planned.frame.source = 0;
    EXPECT_EQ(planned.plan().dispatch_count, 0U);
}

TEST(Plans, AResourceKeepsItsGenerationUntilItMustGrow) {
    Planned planned;
    const auto generations = [&] {
        const brume_resource_list list = planned.plan().resources;
        std::map<std::string, std::uint32_t> found;
        for (const brume_resource& resource : std::span(list.resources, list.count)) {
            found[resource.name] = resource.generation;
        }
        return found;
    };
    auto expected = generations();
    planned.add_volume(-8);
    EXPECT_EQ(generations(), expected);
    planned.volumes.resize(300, planned.volumes[0]);
    ++expected.at("rows");
    EXPECT_EQ(generations().at("rows"), expected.at("rows"));
    EXPECT_EQ(generations().at("grid"), expected.at("grid"));
    planned.volumes.resize(1);
    EXPECT_EQ(generations().at("rows"), expected.at("rows"));
}

TEST(Plans, WhatTheDeviceCannotDoIsRefusedByName) {
    Planned planned;
    planned.frame.source = 0;
    EXPECT_THAT(refusal_of([&] { planned.plan(); }), HasSubstr("composites_in_place"));
    planned.view_desc.target_format = BRUME_FORMAT_RG11B10F;
    EXPECT_THAT(refusal_of([&] { planned.make_view(); }), HasSubstr("target_format cannot be"));

    brume_caps caps = brume_default_caps();
    caps.max_buffer_bytes = 1 << 16;
    EXPECT_THAT(refusal_of([&] { Planned(BRUME_FEATURE_FROXEL, &caps).make_view(); }),
                HasSubstr("caps.max_buffer_bytes is 65536"));

    caps = brume_default_caps();
    caps.max_loop_turns = 65535;
    Planned crowd(BRUME_FEATURE_REFERENCE | BRUME_FEATURE_VOLUMES, &caps);
    crowd.view_desc.method = BRUME_METHOD_REFERENCE;
    crowd.add_volume(-8);
    crowd.volumes.resize(20000, crowd.volumes[0]);
    EXPECT_THAT(refusal_of([&] { crowd.plan(); }), HasSubstr("caps.max_loop_turns"));
}

} // namespace
} // namespace brume::planner_test
