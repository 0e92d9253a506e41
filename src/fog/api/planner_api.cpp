// The C entry points of <brume/plan.h>. No exception passes them.
#include "fog/plan/view.hpp"

using namespace brume;
using namespace brume::fog;

struct brume_planner : Planner {
    using Planner::Planner;
};

struct brume_planner_view : PlannerView {
    using PlannerView::PlannerView;
};

struct brume_pack {
    const brume_planner* owner;
    std::shared_ptr<const PackKernels> kernels;
    void* user = nullptr;
};

namespace {

brume_kernel_list list_of(const std::vector<brume_kernel*>& kernels) {
    return {kernels.data(), static_cast<std::uint32_t>(kernels.size())};
}

pack::Pack parse_pack(const void* bytes, std::size_t byte_count) {
    Checker("").require(bytes != nullptr, "bytes", "must not be null");
    try {
        return pack::parse({static_cast<const std::byte*>(bytes), byte_count});
    } catch (const pack::BadPack& problem) {
        refuse(BRUME_ERROR_BAD_PACK, problem.what());
    }
}

} // namespace

brume_result brume_create_planner(const brume_planner_desc* desc, brume_planner** planner,
                                  brume_error* error) {
    return guarded(error, [&] {
        required(planner, "planner") = nullptr;
        *planner = new brume_planner(Checker("").sized(desc, brume_init_planner_desc));
    });
}

void brume_destroy_planner(brume_planner* planner) {
    delete planner;
}

brume_result brume_set_planner_scene(brume_planner* planner, const brume_scene* scene,
                                     brume_error* error) {
    return guarded(error, [&] {
        const brume_scene copy = Checker("").sized(scene, brume_init_scene);
        Checker("").require(copy.pack == nullptr || copy.pack->owner == planner, "pack",
                            "belongs to another planner");
        required(planner, "planner")
            .set_scene(copy, copy.pack != nullptr ? copy.pack->kernels : nullptr);
    });
}

const brume_error* brume_get_planner_warning(const brume_planner* planner) {
    return planner != nullptr && planner->scene().warning ? &*planner->scene().warning : nullptr;
}

brume_result brume_load_pack(const brume_planner* planner, const void* bytes, size_t byte_count,
                             brume_pack** pack, brume_error* error) {
    return guarded(error, [&] {
        required(pack, "pack") = nullptr;
        const Abilities& abilities = required(planner, "planner").abilities();
        *pack = new brume_pack{
            planner, std::make_shared<const PackKernels>(abilities, parse_pack(bytes, byte_count))};
    });
}

void brume_unload_pack(brume_pack* pack) {
    delete pack;
}

const brume_shader_info* brume_get_shader(const brume_pack* pack, uint32_t index) {
    return pack != nullptr ? pack->kernels->shader_info(index) : nullptr;
}

brume_bool brume_pack_has_visibility(const brume_pack* pack) {
    return pack != nullptr && pack->kernels->pack().has_host_visibility;
}

void** brume_get_pack_user(brume_pack* pack) {
    return pack != nullptr ? &pack->user : nullptr;
}

brume_result brume_create_planner_view(brume_planner* planner, const brume_view_desc* desc,
                                       brume_planner_view** view, brume_error* error) {
    return guarded(error, [&] {
        required(view, "view") = nullptr;
        *view = new brume_planner_view(required(planner, "planner"),
                                       Checker("").sized(desc, brume_init_view_desc));
    });
}

void brume_destroy_planner_view(brume_planner_view* view) {
    delete view;
}

brume_kernel_list brume_get_planner_kernels(const brume_planner* planner) {
    return planner != nullptr ? list_of(planner->built_in().list()) : brume_kernel_list{};
}

brume_kernel_list brume_get_pack_kernels(const brume_pack* pack) {
    return pack != nullptr ? list_of(pack->kernels->list()) : brume_kernel_list{};
}

brume_kernel_list brume_get_view_kernels(const brume_planner_view* view) {
    return view != nullptr ? list_of(view->kernels().list) : brume_kernel_list{};
}

brume_kernel_list brume_get_view_draw_kernels(const brume_planner_view* view) {
    return view != nullptr ? list_of(view->kernels().draw_list) : brume_kernel_list{};
}

brume_slot_list brume_get_lookup_slots(const brume_planner* planner) {
    const auto slots = planner != nullptr ? planner->lookup() : std::span<const brume_slot>();
    return {slots.data(), static_cast<std::uint32_t>(slots.size())};
}

brume_resource_list brume_get_view_resources(const brume_planner_view* view) {
    return view != nullptr ? view->resources().list() : brume_resource_list{};
}

uint32_t brume_get_view_lookup_texture(const brume_planner_view* view) {
    return view != nullptr ? view->resources().id_of(Resource::lookup_texture) : BRUME_NO_RESOURCE;
}

brume_result brume_plan_frame(brume_planner_view* view, const brume_frame* frame,
                              const brume_plan** plan, brume_error* error) {
    return guarded(error, [&] {
        required(plan, "plan") = nullptr;
        *plan = &required(view, "view").plan(Checker("").sized(frame, brume_init_frame));
    });
}
