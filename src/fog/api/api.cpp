// The C entry points. No exception passes them.
#include "fog/api/refusal.hpp"
#include "fog/context/context.hpp"
#include "fog/view/view.hpp"

#include <mutex>

using namespace brume;
using namespace brume::fog;

struct brume_pack {
    brume_context* owner;
    std::shared_ptr<const Kernels> kernels;
};

struct brume_view {
    brume_context* owner;
    std::shared_ptr<View> view;
};

struct brume_context {
    explicit brume_context(const brume_context_desc& desc) : context(desc) {}

    Context context; // First, so that it outlives what was made from it.
    std::vector<std::unique_ptr<brume_view>> views;
    std::vector<std::unique_ptr<brume_pack>> packs;
    std::mutex packs_mutex;
};

namespace {

brume_error current_error() noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return refusal.error();
    } catch (const gpu::VulkanError& error) {
        const bool is_memory = error.result() == VK_ERROR_OUT_OF_HOST_MEMORY ||
                               error.result() == VK_ERROR_OUT_OF_DEVICE_MEMORY;
        return make_error(is_memory ? BRUME_ERROR_OUT_OF_MEMORY : BRUME_ERROR_VULKAN, "", -1,
                          error.what());
    } catch (const pack::BadPack& error) {
        return make_error(BRUME_ERROR_BAD_PACK, "", -1, error.what());
    } catch (...) { // Only allocation is left to throw.
        return make_error(BRUME_ERROR_OUT_OF_MEMORY, "", -1, "out of memory");
    }
}

// `desc` holds the log callback. It is read only after a failure, and may be null.
template <typename Work>
brume_result guarded(const brume_context_desc* desc, brume_error* error,
                     const Work& work) noexcept {
    try {
        work();
        return BRUME_SUCCESS;
    } catch (...) {
        const brume_error failure = current_error();
        if (error != nullptr) {
            *error = failure;
        }
        if (desc != nullptr && desc->log != nullptr) {
            desc->log(desc->log_user, &failure);
        }
        return failure.result;
    }
}

const brume_context_desc* desc_of(const brume_context* context) {
    return context != nullptr ? &context->context.desc() : nullptr;
}

const brume_context_desc* desc_of(const brume_view* view) {
    return view != nullptr ? desc_of(view->owner) : nullptr;
}

template <typename T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) {
        Checker(name).refuse("", "must not be null");
    }
    return *pointer;
}

template <typename T>
void destroy_owned(std::vector<std::unique_ptr<T>>& owners, const T* object) {
    std::erase_if(owners, [&](const std::unique_ptr<T>& owner) { return owner.get() == object; });
}

} // namespace

brume_result brume_create_context(const brume_context_desc* desc, brume_context** context,
                                  brume_error* error) {
    brume_context_desc copy{};
    return guarded(&copy, error, [&] {
        required(context, "context") = nullptr;
        copy = Checker("").sized(desc, brume_init_context_desc);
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

brume_result brume_set_scene(brume_context* context, const brume_scene* scene, brume_error* error) {
    return guarded(desc_of(context), error, [&] {
        const brume_scene copy = Checker("").sized(scene, brume_init_scene);
        Checker("").require(copy.pack == nullptr || copy.pack->owner == context, "pack",
                            "belongs to another context");
        required(context, "context")
            .context.set_scene(copy, copy.pack != nullptr ? copy.pack->kernels : nullptr);
    });
}

brume_result brume_create_pack(brume_context* context, const brume_pack_desc* desc,
                               brume_pack** pack, brume_error* error) {
    return guarded(desc_of(context), error, [&] {
        required(pack, "pack") = nullptr;
        auto kernels = std::make_shared<const Kernels>(
            required(context, "context").context, Checker("").sized(desc, brume_init_pack_desc));
        const std::scoped_lock lock(context->packs_mutex);
        *pack =
            context->packs
                .emplace_back(std::make_unique<brume_pack>(brume_pack{context, std::move(kernels)}))
                .get();
    });
}

void brume_destroy_pack(brume_pack* pack) {
    if (pack != nullptr) {
        const std::scoped_lock lock(pack->owner->packs_mutex);
        destroy_owned(pack->owner->packs, pack);
    }
}

const brume_shader_info* brume_get_shader(const brume_pack* pack, uint32_t index) {
    return pack != nullptr ? pack->kernels->shader_info(index) : nullptr;
}

brume_result brume_create_view(brume_context* context, const brume_view_desc* desc,
                               brume_view** view, brume_error* error) {
    return guarded(desc_of(context), error, [&] {
        required(view, "view") = nullptr;
        auto made = std::make_shared<View>(required(context, "context").context,
                                           Checker("").sized(desc, brume_init_view_desc));
        *view =
            context->views
                .emplace_back(std::make_unique<brume_view>(brume_view{context, std::move(made)}))
                .get();
    });
}

brume_result brume_update_view(brume_view* view, const brume_view_desc* desc, brume_error* error) {
    return guarded(desc_of(view), error, [&] {
        Context& context = required(view, "view").owner->context;
        view->view = std::make_shared<View>(context, Checker("").sized(desc, brume_init_view_desc));
    });
}

void brume_destroy_view(brume_view* view) {
    if (view != nullptr) {
        destroy_owned(view->owner->views, view);
    }
}

brume_result brume_record(brume_view* view, VkCommandBuffer commands, const brume_frame* frame,
                          brume_error* error) {
    return guarded(desc_of(view), error, [&] {
        required(commands, "commands");
        View& own = *required(view, "view").view;
        own.record_light(commands, Checker("").sized(frame, brume_init_frame));
        own.record_fog(commands, false);
    });
}

brume_result brume_record_light(brume_view* view, VkCommandBuffer commands,
                                const brume_frame* frame, brume_error* error) {
    return guarded(desc_of(view), error, [&] {
        required(commands, "commands");
        required(view, "view")
            .view->record_light(commands, Checker("").sized(frame, brume_init_frame));
    });
}

brume_result brume_record_fog(brume_view* view, VkCommandBuffer commands, brume_error* error) {
    return guarded(desc_of(view), error, [&] {
        required(commands, "commands");
        required(view, "view").view->record_fog(commands, true);
    });
}

VkDescriptorSetLayout brume_get_lookup_layout(const brume_context* context) {
    return context != nullptr ? context->context.bindings().lookup_layout.get() : VK_NULL_HANDLE;
}

VkDescriptorSet brume_get_lookup_set(const brume_view* view) {
    return view != nullptr ? view->view->lookup_set() : VK_NULL_HANDLE;
}

void brume_get_view_stats(const brume_view* view, brume_view_stats* stats) {
    if (view != nullptr && stats != nullptr) {
        brume_view_stats result = view->view->stats();
        result.struct_size = stats->struct_size;
        std::memcpy(stats, &result, std::min<std::size_t>(stats->struct_size, sizeof result));
    }
}
