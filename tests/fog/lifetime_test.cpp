// The host keeps its device, its frame and its memory.
#include "fog/host/courtyard.hpp"
#include "fog/host/packs.hpp"
#include "fog/host/spy.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <functional>

namespace brume::fog_test {
namespace {

using Lifetime = FogTest;

template <typename Function, typename... Arguments>
auto watched(Function function, Arguments... arguments) {
    const Watch watch;
    return function(arguments...);
}

// Cuts allocations from one mapped block, never at its start, as VMA would.
class Arena {
public:
    Arena() {
        const VkPhysicalDeviceMemoryProperties& memory = device().gpu().memory_properties;
        constexpr VkMemoryPropertyFlags mappable =
            VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        while ((memory.memoryTypes[type_].propertyFlags & mappable) != mappable) {
            ++type_;
        }
        block_ = stage::make(
            device().gpu(),
            VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, size, type_},
            vkAllocateMemory, vkFreeMemory);
        gpu::check(vkMapMemory(device().handle(), block_.get(), 0, size, 0, &mapped_), "mapping");
    }

    brume_memory_callbacks callbacks() { return {allocate, release, this}; }

    VkDeviceSize live_bytes = 0;
    bool is_full = false;

private:
    static constexpr VkDeviceSize size = 32 << 20;

    static VkResult allocate(void* user, const VkMemoryRequirements* needs,
                             VkMemoryPropertyFlags /*required*/,
                             VkMemoryPropertyFlags /*preferred*/, brume_allocation* allocation) {
        Arena& arena = *static_cast<Arena*>(user);
        const VkDeviceSize alignment =
            std::max(needs->alignment, device().gpu().properties.limits.bufferImageGranularity);
        const VkDeviceSize offset = (arena.used_ / alignment + 1) * alignment;
        if (arena.is_full || offset + needs->size > size) {
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        }
        *allocation = {arena.block_.get(), offset, static_cast<std::byte*>(arena.mapped_) + offset,
                       std::bit_cast<void*>(needs->size)};
        arena.used_ = offset + needs->size;
        arena.live_bytes += needs->size;
        return VK_SUCCESS;
    }

    static void release(void* user, const brume_allocation* allocation) {
        static_cast<Arena*>(user)->live_bytes -= std::bit_cast<VkDeviceSize>(allocation->handle);
    }

    std::uint32_t type_ = 0;
    gpu::Owned<VkDeviceMemory> block_;
    void* mapped_ = nullptr;
    VkDeviceSize used_ = 0;
};

// Three frames in flight, as the contexts were told.
class Frames {
public:
    void run(brume_context* owner, const std::function<void(VkCommandBuffer)>& record) {
        stage::Commands& commands = commands_[count_++ % commands_.size()];
        commands.begin();
        watched(brume_begin_frame, owner);
        record(commands.handle());
        commands.submit();
    }

    void wait_for_oldest() { commands_[count_ % commands_.size()].wait(); }

    void drain(brume_context* owner) {
        for (std::size_t i = 0; i < commands_.size(); ++i) {
            run(owner, [](VkCommandBuffer) {});
        }
        for (stage::Commands& commands : commands_) {
            commands.wait();
        }
    }

private:
    std::array<stage::Commands, 3> commands_{stage::Commands(device()), stage::Commands(device()),
                                             stage::Commands(device())};
    std::size_t count_ = 0;
};

TEST_F(Lifetime, AThousandFramesWithThreeInFlightAndResizesLeakNothing) {
    const Scene scene = courtyard();
    const brume_scene described = scene.describe();
    Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, {12, 10});
    shot.view.grid_slices = 4;
    shot.view.march_steps = 2;
    shot.view.march_scale = 1;
    const Picture expected = render(scene, shot);
    const Rig rig(shot);
    Frames frames;
    std::vector<std::pair<long, long>> held;
    for (int round = 0; round < 10; ++round) {
        brume_view* view = nullptr;
        must(watched(brume_create_view, context(), &shot.view, &view, &last_error()));
        for (std::uint32_t frame = 0; frame < 100; ++frame) {
            frames.run(context(), [&](VkCommandBuffer commands) {
                brume_view_desc desc = shot.view;
                if (const std::uint32_t step = frame / 4; step < 24) {
                    desc.max_extent = {9 + step % 4, 9 + step % 2};
                    desc.method = all_methods[step % 3 / 2];
                    desc.temporal = step % 5 == 0;
                }
                if (frame % 4 == 0) {
                    must(watched(brume_update_view, view, &desc, &last_error()));
                }
                must(watched(brume_set_scene, context(), &described, &last_error()));
                must(watched(brume_record, view, commands, &rig.shot.frame, &last_error()));
            });
        }
        watched(brume_destroy_view, view);
        frames.drain(context());
        held.emplace_back(spy().live_objects, spy().live_heap_blocks);
    }
    // The first round retires what other tests left, and lets the context's lists grow.
    EXPECT_THAT(held, testing::Each(held.front()));
    EXPECT_EQ(difference(rig.picture(), expected), 0);
}

TEST_F(Lifetime, APackCanBeSwappedAndDestroyedWhileFramesUseIt) {
    Scene scene;
    scene.volumes = {hard_box(courtyard_eye, dvec3(100), 0.1F)};
    scene.fog.max_distance = 10;
    Shot shot = open_shot(BRUME_METHOD_MARCH, {9, 6});
    shot.view.march_scale = 1;
    brume_context_desc desc = context_desc();
    desc.features = BRUME_FEATURE_MARCH | BRUME_FEATURE_VOLUMES;
    desc.image_slots = {};
    must(brume_create_context(&desc, &shot.context, &last_error()));
    {
        const std::array rigs = {Rig(shot), Rig(shot), Rig(shot), Rig(shot)};
        Frames frames;
        for (std::size_t i = 0; i < rigs.size(); ++i) {
            frames.run(shot.context, [&](VkCommandBuffer commands) {
                scene.rest.pack = i % 2 == 0 ? load(shot.context, glow_pack()) : nullptr;
                scene.volumes[0].shader = i % 2 == 0 ? 0 : BRUME_BUILT_IN_MATERIAL;
                const brume_scene described = scene.describe();
                must(brume_set_scene(shot.context, &described, &last_error()));
                brume_destroy_pack(scene.rest.pack);
                rigs[i].record(commands);
            });
        }
        frames.drain(shot.context);
        for (std::size_t i = 0; i < rigs.size(); ++i) {
            EXPECT_NEAR(rigs[i].picture().center().a, std::exp(i % 2 == 0 ? -10 : -1), 0.002) << i;
        }
    }
    brume_destroy_context(shot.context);
}

TEST_F(Lifetime, ASteadyFrameAllocatesNothingThoughItsViewportChanges) {
    const Scene scene = courtyard();
    const brume_scene described = scene.describe();
    for (const brume_method method : {BRUME_METHOD_FROXEL, BRUME_METHOD_MARCH}) {
        Shot shot = courtyard_shot(method, {30, 20});
        shot.view.timings = VK_TRUE;
        Rig rig(shot);
        Frames frames;
        for (std::uint32_t frame = 0; frame < 12; ++frame) {
            if (frame == 4) {
                spy().allocations = 0;
            } else if (frame > 4) {
                rig.shot.frame.viewport = {{}, {30 - frame, 20 - frame}};
            }
            frames.run(context(), [&](VkCommandBuffer commands) {
                brume_view_stats stats = brume_default_view_stats();
                watched(brume_get_view_stats, rig.view(), &stats);
                must(watched(brume_set_scene, context(), &described, &last_error()));
                must(watched(brume_record, rig.view(), commands, &rig.shot.frame, &last_error()));
            });
        }
        frames.drain(context());
        EXPECT_EQ(spy().allocations, 0) << method;
    }
}

TEST_F(Lifetime, EachAllocationMadeToFailGivesAnErrorAndLeaksNothing) {
    spy().empties_kernels = true;
    const brume_pack_desc pack_desc = describe(glow_pack());
    const brume_context_desc desc = context_desc();
    Scene scene = shadowed_courtyard();
    scene.volumes[0].shader = 0;
    Shot shot = courtyard_shot(BRUME_METHOD_MARCH, {12, 10});
    shot.view.lookup = VK_TRUE;
    shot.view.timings = VK_TRUE;
    const Image target = make_target(shot.view.target_format, shot.image_size, {});
    shot.frame.target = target->view();

    long allowed = 0;
    for (bool has_failed = true; has_failed; ++allowed) {
        has_failed = false;
        spy().allocations = 0;
        spy().allocations_allowed = allowed;
        // Memory comes back after the failure, and then the same call must work.
        const auto attempt = [&](auto function, auto... arguments) {
            const long commands_before = spy().commands;
            if (const brume_result result = watched(function, arguments..., &last_error())) {
                EXPECT_EQ(result, BRUME_ERROR_OUT_OF_MEMORY) << last_error().message;
                EXPECT_EQ(spy().commands, commands_before);
                has_failed = true;
                spy().allocations_allowed = -1;
                must(watched(function, arguments..., &last_error()));
            }
        };
        brume_context* owner = nullptr;
        brume_view* view = nullptr;
        attempt(brume_create_context, &desc, &owner);
        attempt(brume_create_pack, owner, &pack_desc, &scene.rest.pack);
        attempt(brume_create_view, owner, &shot.view, &view);
        attempt(brume_update_view, view, &shot.view);
        const brume_scene described = scene.describe();
        attempt(brume_set_scene, owner, &described);
        watched(brume_begin_frame, owner);
        device().run(
            [&](VkCommandBuffer commands) { attempt(brume_record, view, commands, &shot.frame); });
        watched(brume_destroy_context, owner);
        ASSERT_EQ(spy().live_objects, 0) << "after allocation " << allowed;
        ASSERT_EQ(spy().live_heap_blocks, 0) << "after allocation " << allowed;
    }
    EXPECT_GT(allowed, 100);
}

TEST_F(Lifetime, TheHostsAllocatorHoldsAllDeviceMemory) {
    Arena arena;
    Scene scene = courtyard();
    scene.lights.resize(1);
    scene.volumes.clear();
    Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, {30, 20});
    const Picture expected = render(scene, shot);
    brume_context_desc desc = context_desc();
    desc.features = BRUME_FEATURE_FROXEL;
    desc.image_slots = {};
    desc.frames_in_flight = 1;
    desc.memory = arena.callbacks();
    must(brume_create_context(&desc, &shot.context, &last_error()));
    {
        const VkDeviceSize context_bytes = arena.live_bytes;
        const Rig rig(shot);
        arena.is_full = true;
        brume_view_desc larger = shot.view;
        larger.max_extent = {300, 200};
        EXPECT_EQ(brume_update_view(rig.view(), &larger, nullptr), BRUME_ERROR_OUT_OF_MEMORY);
        arena.is_full = false;
        rig.run(scene);
        EXPECT_LT(difference(rig.picture(), expected), 0.001);
        brume_view_stats stats = brume_default_view_stats();
        brume_get_view_stats(rig.view(), &stats);
        EXPECT_EQ(stats.memory_bytes, arena.live_bytes - context_bytes);
    }
    brume_destroy_context(shot.context);
    EXPECT_EQ(arena.live_bytes, 0);
}

TEST_F(Lifetime, BarriersNameOnlyStagesThatAComputeQueueHas) {
    EXPECT_EQ(brume_default_requirements().queue_flags, VK_QUEUE_COMPUTE_BIT);
    for (const brume_method method : all_methods) {
        render(courtyard(), courtyard_shot(method, {9, 6}));
    }
    constexpr VkPipelineStageFlags allowed =
        VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT |
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT |
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    EXPECT_NE(spy().barrier_stages, 0);
    EXPECT_EQ(spy().barrier_stages & ~allowed, 0);
}

TEST_F(Lifetime, BarriersNameOnlyComputeAndTheStagesThatRead) {
    constexpr VkPipelineStageFlags own =
        VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, {9, 6});
    const auto stages_of_a_steady_frame = [&] {
        const Rig rig(shot);
        rig.run(courtyard());
        spy().barrier_stages = 0;
        rig.run(courtyard());
        return spy().barrier_stages & ~own;
    };
    EXPECT_EQ(stages_of_a_steady_frame(), 0);
    shot.view.output = BRUME_OUTPUT_DRAW;
    for (const VkPipelineStageFlags readers :
         {VkPipelineStageFlags{VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT}, 0U}) {
        shot.frame.reader_stages = readers;
        EXPECT_EQ(stages_of_a_steady_frame(), readers);
    }
}

// The first frame is the one that gives every image its layout.
TEST_F(Lifetime, AFrameThatIsDroppedLeavesNoTrace) {
    const Scene scene = courtyard();
    const brume_scene described = scene.describe();
    Shot shot = courtyard_shot(BRUME_METHOD_MARCH, {18, 12});
    shot.view.timings = VK_TRUE;
    const Picture expected = render(scene, shot);
    const brume_context_desc desc = context_desc();
    must(brume_create_context(&desc, &shot.context, &last_error()));
    must(brume_set_scene(shot.context, &described, &last_error()));
    {
        const Rig rig(shot);
        Frames frames;
        stage::Commands abandoned(device());
        for (int frame = 0; frame < 6; ++frame) {
            frames.wait_for_oldest();
            abandoned.begin();
            brume_begin_frame(shot.context);
            rig.record(abandoned.handle());
            brume_drop_frame(shot.context);
            EXPECT_EQ(brume_record(rig.view(), abandoned.handle(), &rig.shot.frame, nullptr),
                      BRUME_ERROR_INVALID_ARGUMENT);
            frames.run(shot.context, [&](VkCommandBuffer commands) { rig.record(commands); });
        }
        frames.drain(shot.context);
        EXPECT_EQ(difference(rig.picture(), expected), 0);
    }
    brume_destroy_context(shot.context);
}

TEST_F(Lifetime, KernelsIndexNoImages) {
    spy().empties_kernels = true;
    spy().reads_kernels = true;
    const brume_context_desc desc = context_desc();
    Shot shot = open_shot(BRUME_METHOD_FROXEL, {9, 6});
    must(brume_create_context(&desc, &shot.context, &last_error()));
    load(shot.context, glow_pack());
    for (const brume_method method : all_methods) {
        shot.view.method = method;
        const Rig rig(shot);
    }
    brume_destroy_context(shot.context);
    EXPECT_GT(spy().images_declared, 0);
    EXPECT_EQ(spy().images_indexed, 0);
}

TEST_F(Lifetime, PassesAreLabelledAndTimedOnceTheirFrameRetires) {
    Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, {9, 6});
    shot.view.timings = VK_TRUE;
    const Rig rig(shot);
    rig.run(courtyard());
    EXPECT_THAT(spy().labels, testing::IsSupersetOf({"brume", "grid", "composite"}));
    EXPECT_EQ(spy().open_labels, 0);
    for (std::uint32_t later = 1; later <= 4; ++later) {
        brume_begin_frame(context());
        brume_view_stats stats = brume_default_view_stats();
        brume_get_view_stats(rig.view(), &stats);
        std::vector<std::string> names = {"brume"};
        float sum_us = 0;
        for (const brume_pass_time& pass : std::span(stats.passes, stats.pass_count)) {
            names.emplace_back(pass.name);
            sum_us += pass.gpu_us;
        }
        EXPECT_EQ(names, later == 3 ? spy().labels : std::vector<std::string>{"brume"});
        EXPECT_FLOAT_EQ(stats.gpu_us, sum_us);
        EXPECT_EQ(stats.gpu_us > 0, later == 3);
    }
}

} // namespace
} // namespace brume::fog_test
