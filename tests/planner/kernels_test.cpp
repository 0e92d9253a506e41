// Each kernel declares only what it uses.
#include "planner/planned.hpp"

namespace brume::planner_test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

const brume_kernel& first_kernel(const Planned& planned) {
    return *brume_get_planner_kernels(planned.planner.get()).kernels[0];
}

// The names of a module's functions and variables are in it as text.
bool mentions(const brume_kernel& kernel, std::string_view name) {
    return std::string_view(reinterpret_cast<const char*>(kernel.spirv),
                            4 * kernel.spirv_word_count)
               .find(name) != std::string_view::npos;
}

TEST(Kernels, AFeatureThatIsOffLeavesNoCodeAndNoBinding) {
    struct Trace {
        std::uint32_t features;
        const char* function;
        const char* slot;
    };
    const Planned bare(BRUME_FEATURE_FROXEL);
    for (const Trace& trace :
         {Trace{BRUME_FEATURE_LAMPS, "brume_integrate_lamp", "brume_words"},
          Trace{BRUME_FEATURE_VOLUMES, "add_volume", "brume_texture_3d_0"},
          Trace{BRUME_FEATURE_COLOR_SHADOW_MAPS, "brume_lit_in_color_map", "brume_color_2d_0"},
          Trace{BRUME_FEATURE_COOKIES, "brume_cookie_color", "brume_cookie_0"},
          Trace{BRUME_FEATURE_SHAPED_AMBIENT, "sample_3d_texture", "brume_texture_3d_1"},
          Trace{BRUME_FEATURE_MULTIPLE_SCATTERING, "bounced_light", "brume_fog_map_atlas"},
          Trace{BRUME_FEATURE_DISTANCE, "brume_with_sky_behind", "brume_cookie_0"},
          Trace{BRUME_FEATURE_AREA_LIGHTS, "brume_rectangle_light", "brume_words"},
          Trace{BRUME_FEATURE_SELF_SHADOW | BRUME_FEATURE_VOLUMES, "brume_read_fog_map",
                "brume_fog_map_atlas"}}) {
        const Planned with(BRUME_FEATURE_FROXEL | trace.features);
        EXPECT_TRUE(mentions(first_kernel(with), trace.function)) << trace.function;
        EXPECT_THAT(slot_names(first_kernel(with)), Contains(trace.slot));
        EXPECT_FALSE(mentions(first_kernel(bare), trace.function)) << trace.function;
        EXPECT_THAT(slot_names(first_kernel(bare)), Not(Contains(trace.slot)));
    }
}

TEST(Kernels, HaveJustTheSlotsAskedForInTheOrderOfTheirBindings) {
    const Planned planned(every_feature);
    EXPECT_THAT(slot_names(first_kernel(planned)), Contains("brume_depth_2d_3"));
    for (const brume_kernel* kernel : items(brume_get_planner_kernels(planned.planner.get()))) {
        EXPECT_THAT(slot_names(*kernel), Not(Contains("brume_depth_2d_4")));
        EXPECT_TRUE(std::ranges::is_sorted(std::span(kernel->slots, kernel->slot_count), {},
                                           &brume_slot::binding));
    }
    const brume_slot_list lookup = brume_get_lookup_slots(planned.planner.get());
    EXPECT_LE(std::ranges::count_if(std::span(lookup.slots, lookup.count),
                                    [](const brume_slot& slot) { return slot.image_type != 0; }),
              16);
}

TEST(Kernels, UsePushConstantsAndQuadsOnlyWhereTheDeviceHasThem) {
    for (const brume_bool has : {0U, 1U}) {
        brume_caps caps = brume_default_caps();
        caps.push_constants = has;
        caps.quad_operations = has;
        Planned planned(BRUME_FEATURE_FROXEL, &caps);
        const brume_kernel& composite = *dispatches_of(planned.plan()).back().kernel;
        EXPECT_EQ(std::ranges::count(slot_names(composite), "constants"), 1 - has);
        EXPECT_EQ(mentions(composite, "gl_Subgroup"), has);
    }
}

TEST(Kernels, ThatTheDeviceCannotRunAreRefusedByTheLimitsName) {
    using Limit = std::pair<std::uint32_t brume_caps::*, const char*>;
    for (const auto& [member, name] :
         {Limit{&brume_caps::max_group_threads, "caps.max_group_threads is 1"},
          Limit{&brume_caps::max_shared_bytes, "caps.max_shared_bytes is 1"},
          Limit{&brume_caps::max_storage_buffers, "caps.max_storage_buffers is 1"},
          Limit{&brume_caps::max_sampled_images, "caps.max_sampled_images is 1"},
          Limit{&brume_caps::max_storage_images, "caps.max_storage_images is 1"},
          Limit{&brume_caps::max_samplers, "caps.max_samplers is 1"}}) {
        brume_caps caps = brume_default_caps();
        caps.*member = 1;
        EXPECT_THAT(refusal_of([&] { Planned(every_feature, &caps); }), HasSubstr(name));
    }
}

} // namespace
} // namespace brume::planner_test
