// The C entry points of <brume/brume.h>. No exception passes them.
#include "backends/vulkan/view.hpp"
#include "common/refusal.hpp"

#include <mutex>

using namespace brume;
using namespace brume::vulkan;

struct brume_view {
    brume_context* owner;
    std::shared_ptr<View> view;
};

struct brume_context {
    explicit brume_context(const brume_context_desc& desc) : context(desc) {}

    // Null if the pack is not this context's.
    std::shared_ptr<const Pack> find(const brume_pack* planned) {
        const std::scoped_lock lock(packs_mutex);
        const auto found =
            std::ranges::find(packs, planned, [](const auto& pack) { return pack->planned.get(); });
        return found != packs.end() ? *found : nullptr;
    }

    Context context; // First, so that it outlives what was made from it.
    std::vector<std::unique_ptr<brume_view>> views;
    std::vector<std::shared_ptr<const Pack>> packs;
    std::mutex packs_mutex;
};

namespace {

// `desc` holds the log callback. It is read only after a failure, and may be null.
template <typename Work>
brume_result logged(const brume_context_desc* desc, brume_error* error, const Work& work) noexcept {
    brume_error failure;
    const brume_result result = guarded(&failure, [&] {
        try {
            work();
        } catch (const gpu::VulkanError& problem) {
            const bool is_memory = problem.result() == VK_ERROR_OUT_OF_HOST_MEMORY ||
                                   problem.result() == VK_ERROR_OUT_OF_DEVICE_MEMORY;
            refuse(is_memory ? BRUME_ERROR_OUT_OF_MEMORY : BRUME_ERROR_VULKAN, problem.what());
        }
    });
    if (result != BRUME_SUCCESS && error != nullptr) {
        *error = failure;
    }
    if (result != BRUME_SUCCESS && desc != nullptr && desc->log != nullptr) {
        desc->log(desc->log_user, &failure);
    }
    return result;
}

const brume_context_desc* desc_of(const brume_context* context) {
    return context != nullptr ? &context->context.desc() : nullptr;
}

const brume_context_desc* desc_of(const brume_view* view) {
    return view != nullptr ? desc_of(view->owner) : nullptr;
}

template <typename T>
T copy_of(const T* given, void (*initialise)(T*, std::size_t)) {
    return ArgumentChecker("").sized(given, initialise);
}

} // namespace

brume_result brume_create_context(const brume_context_desc* desc, brume_context** context,
                                  brume_error* error) {
    brume_context_desc copy{};
    return logged(&copy, error, [&] {
        required(context, "context") = nullptr;
        copy = copy_of(desc, brume_init_context_desc);
        *context = new brume_context(copy);
    });
}

void brume_destroy_context(brume_context* context) {
    delete context;
}

void brume_begin_frame(brume_context* context) {
    if (context != nullptr) {
        context->context.begin_frame();
    }
}

void brume_drop_frame(brume_context* context) {
    if (context != nullptr) {
        for (const std::unique_ptr<brume_view>& view : context->views) {
            view->view->drop_frame();
        }
        context->context.drop_frame();
    }
}

brume_result brume_set_scene(brume_context* context, const brume_scene* scene, brume_error* error) {
    return logged(desc_of(context), error, [&] {
        const brume_scene copy = copy_of(scene, brume_init_scene);
        std::shared_ptr<const Pack> pack = required(context, "context").find(copy.pack);
        ArgumentChecker("").require(copy.pack == nullptr || pack != nullptr, "pack",
                                    "belongs to another context");
        context->context.set_scene(copy, std::move(pack));
    });
}

const brume_error* brume_get_warning(const brume_context* context) {
    return context != nullptr ? brume_get_planner_warning(context->context.planner()) : nullptr;
}

brume_result brume_create_pack(brume_context* context, const brume_pack_desc* desc,
                               brume_pack** pack, brume_error* error) {
    return logged(desc_of(context), error, [&] {
        required(pack, "pack") = nullptr;
        auto made =
            required(context, "context").context.make_pack(copy_of(desc, brume_init_pack_desc));
        *brume_get_pack_user(made->planned.get()) = context;
        const std::scoped_lock lock(context->packs_mutex);
        *pack = context->packs.emplace_back(std::move(made))->planned.get();
    });
}

void brume_destroy_pack(brume_pack* pack) {
    if (pack != nullptr) {
        auto& owner = *static_cast<brume_context*>(*brume_get_pack_user(pack));
        const std::scoped_lock lock(owner.packs_mutex);
        std::erase_if(owner.packs, [&](const auto& own) { return own->planned.get() == pack; });
    }
}

brume_result brume_create_view(brume_context* context, const brume_view_desc* desc,
                               brume_view** view, brume_error* error) {
    return logged(desc_of(context), error, [&] {
        required(view, "view") = nullptr;
        auto made = std::make_shared<View>(required(context, "context").context,
                                           copy_of(desc, brume_init_view_desc), nullptr);
        *view =
            context->views
                .emplace_back(std::make_unique<brume_view>(brume_view{context, std::move(made)}))
                .get();
    });
}

brume_result brume_update_view(brume_view* view, const brume_view_desc* desc, brume_error* error) {
    return logged(desc_of(view), error, [&] {
        Context& context = required(view, "view").owner->context;
        view->view =
            std::make_shared<View>(context, copy_of(desc, brume_init_view_desc), view->view.get());
    });
}

void brume_destroy_view(brume_view* view) {
    if (view != nullptr) {
        std::erase_if(view->owner->views, [&](const auto& own) { return own.get() == view; });
    }
}

brume_result brume_record(brume_view* view, VkCommandBuffer commands, const brume_frame* frame,
                          brume_error* error) {
    return logged(desc_of(view), error, [&] {
        required(commands, "commands");
        View& own = *required(view, "view").view;
        own.prepare(copy_of(frame, brume_init_frame));
        own.record_light(commands);
        own.record_fog(commands, false);
    });
}

brume_result brume_record_views(brume_view* const* views, const brume_frame* frames, uint32_t count,
                                VkCommandBuffer commands, brume_error* error) {
    return logged(views != nullptr && count > 0 ? desc_of(views[0]) : nullptr, error, [&] {
        std::array<View*, BRUME_MAX_VIEWS_AT_ONCE> all{};
        required(commands, "commands");
        required(views, "views");
        ArgumentChecker("").within("count", count, 1, BRUME_MAX_VIEWS_AT_ONCE);
        for (std::uint32_t i = 0; i < count; ++i) {
            const auto index = static_cast<std::int32_t>(i);
            ArgumentChecker("views", index)
                .require(views[i] != nullptr && views[i]->owner == views[0]->owner &&
                             std::find(views, views + i, views[i]) == views + i,
                         "", "must be another view of the same context");
            all[i] = views[i]->view.get();
            all[i]->prepare(ArgumentChecker("frames", index).sized(frames, brume_init_frame, i));
        }
        View::record_together(commands, std::span(all).first(count));
    });
}

brume_result brume_record_light(brume_view* view, VkCommandBuffer commands,
                                const brume_frame* frame, brume_error* error) {
    return logged(desc_of(view), error, [&] {
        required(commands, "commands");
        required(view, "view").view->prepare(copy_of(frame, brume_init_frame));
        view->view->record_light(commands);
    });
}

brume_result brume_record_fog(brume_view* view, VkCommandBuffer commands, brume_error* error) {
    return logged(desc_of(view), error, [&] {
        required(commands, "commands");
        required(view, "view").view->record_fog(commands, true);
    });
}

brume_result brume_set_draw_pass(brume_view* view, const brume_draw_pass* pass,
                                 brume_error* error) {
    return logged(desc_of(view), error, [&] {
        required(view, "view").view->set_draw_pass(copy_of(pass, brume_init_draw_pass));
    });
}

brume_result brume_record_draw(const brume_view* view, VkCommandBuffer commands,
                               brume_error* error) {
    return logged(desc_of(view), error, [&] {
        required(commands, "commands");
        required(view, "view").view->record_draws(commands);
    });
}

VkImageView brume_get_lookup_texture(const brume_view* view) {
    return view != nullptr ? view->view->lookup_texture() : VK_NULL_HANDLE;
}

VkSampler brume_get_lookup_sampler(const brume_context* context) {
    return context != nullptr ? context->context.stock().sampler(BRUME_SAMPLER_LINEAR)
                              : VK_NULL_HANDLE;
}

brume_lookup_constants brume_get_lookup_constants(const brume_view* view) {
    return view != nullptr ? view->view->lookup_constants() : brume_lookup_constants{};
}

VkDescriptorSetLayout brume_get_lookup_layout(const brume_context* context) {
    return context != nullptr ? context->context.lookup_layout().handle.get() : VK_NULL_HANDLE;
}

VkDescriptorSet brume_get_lookup_set(const brume_view* view) {
    return view != nullptr ? view->view->lookup_set() : VK_NULL_HANDLE;
}

void brume_get_view_stats(const brume_view* view, brume_view_stats* stats) {
    if (view != nullptr && stats != nullptr) {
        fill_sized(stats, stats->struct_size, view->view->stats());
    }
}

void brume_init_requirements(brume_requirements* requirements, size_t size) {
    fill_sized(requirements, size,
               {.api_version = VK_API_VERSION_1_1, .queue_flags = VK_QUEUE_COMPUTE_BIT});
}

void brume_init_context_desc(brume_context_desc* desc, size_t size) {
    fill_sized(desc, size,
               {.frames_in_flight = 2,
                .features = brume_default_planner_desc().features,
                .image_slots = {.shadow_2d = 8,
                                .shadow_2d_array = 2,
                                .texture_2d = 4,
                                .texture_3d = 4,
                                .texture_2d_array = 1,
                                .texture_cube = 1}});
}

void brume_init_pack_desc(brume_pack_desc* desc, size_t size) {
    fill_sized(desc, size, {});
}

void brume_init_draw_pass(brume_draw_pass* pass, size_t size) {
    fill_sized(pass, size, {.color_count = 1});
}

void brume_init_view_stats(brume_view_stats* stats, size_t size) {
    fill_sized(stats, size, {});
}
