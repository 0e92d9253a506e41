#include "fog/plan/view_kernels.hpp"

namespace brume::fog {

ViewKernels::ViewKernels(Planner& planner, const Settings& settings) {
    const brume_view_desc& desc = settings.desc;
    const Abilities& abilities = planner.abilities();
    const auto listed = [&](FixedKernel kernel, const Options& options) {
        Kernel* made = &planner.fixed_kernel(kernel, options);
        list.push_back(made);
        return made;
    };
    const Options whole = Options::of(abilities);
    Options finishing; // What the last step of each pixel's fog needs.
    finishing[Option::HAS_TINT] = whole[Option::HAS_TINT];
    if (abilities.has(BRUME_FEATURE_DISTANCE)) {
        finishing[Option::HAS_DISTANCE] = 1;
        finishing[Option::COOKIE_SLOTS] = whole[Option::COOKIE_SLOTS]; // For the sky's texture.
    }
    Options output = finishing;
    output[Option::TARGET_FORMAT] = static_cast<std::uint32_t>(
        std::ranges::find(target_formats, desc.target_format) - target_formats.begin());
    output[Option::WRITES_FOG_IMAGE] = desc.output != BRUME_OUTPUT_COMPOSITE;
    const Options strips = output.with(Option::STRIP_STEPS, settings.strip_rows() / 2);

    if (desc.method == BRUME_METHOD_MARCH) {
        upsample = listed(FixedKernel::upsample, strips);
    } else if (desc.method == BRUME_METHOD_FROXEL) {
        composite =
            listed(FixedKernel::composite,
                   strips.with(Option::HAS_QUAD_OPERATIONS, abilities.caps.quad_operations != 0)
                       .with(Option::HAS_LAMPS, whole[Option::HAS_LAMPS]));
        // Without volumes they need not wait for the grid, so that variant is always worth having.
        for (std::uint32_t volumes = 0;
             abilities.has(BRUME_FEATURE_LAMPS) && volumes <= whole[Option::HAS_VOLUMES];
             ++volumes) {
            cores.add(*listed(FixedKernel::cores, whole.with(Option::HAS_VOLUMES, volumes)));
        }
    }
    if (desc.method == BRUME_METHOD_REFERENCE || abilities.has(BRUME_FEATURE_INSPECT)) {
        apply_band = listed(FixedKernel::apply_band, output);
    }
    const Options samples = Options().with(Option::DRAWS_SAMPLES, settings.draws_samples());
    if (abilities.has(BRUME_FEATURE_MULTIPLE_SCATTERING) && settings.diffuses_light()) {
        light_cells = listed(FixedKernel::light_cells, whole);
        diffuse = listed(FixedKernel::diffuse, {});
        view_cells = listed(FixedKernel::view_cells,
                            finishing.with(Option::STORES_RG16F, abilities.caps.stores_rg16f != 0));
    }
    if (desc.depth_samples != 1) {
        resolve_depth = listed(FixedKernel::resolve_depth,
                               samples.with(Option::HAS_DISTANCE, whole[Option::HAS_DISTANCE]));
    }
    const auto list_grid_readers = [&](FixedKernel kernel) {
        Kernel* lean =
            listed(kernel, finishing.with(Option::HIDES_FRAME, whole[Option::HIDES_FRAME]));
        return std::array{lean, abilities.has(BRUME_FEATURE_LAMPS) ? listed(kernel, whole) : lean};
    };
    if (settings.draws_samples()) {
        edges = list_grid_readers(FixedKernel::edges);
    }
    if (desc.lookup_texture != BRUME_LOOKUP_TEXTURE_NONE) {
        lookup_texture = list_grid_readers(FixedKernel::lookup_texture);
    }
    if (settings.lattice_count() > 0) {
        find_detail = listed(FixedKernel::find_detail, {});
    }
    static_assert(BLEND_MULTIPLY == BRUME_BLEND_MULTIPLY);
    for (const brume_blend blend : {BRUME_BLEND_FOG, BRUME_BLEND_MULTIPLY, BRUME_BLEND_ADD}) {
        if (settings.draws() && (blend == BRUME_BLEND_FOG || abilities.has(BRUME_FEATURE_TINT))) {
            draws[blend] = &planner.fixed_kernel(
                FixedKernel::draw, samples.with(Option::IS_MULTIVIEW, desc.view_mask != 0)
                                       .with(Option::BLEND, blend)
                                       .with(Option::HAS_TINT, blend == BRUME_BLEND_MULTIPLY));
            draw_list.push_back(draws[blend]);
        }
    }
}

} // namespace brume::fog
