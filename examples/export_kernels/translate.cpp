#include "translate.hpp"

#include <spirv_cross_c.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>

namespace {

const char* table_of(const brume_slot& slot, Language language) {
    const bool is_hlsl = language == Language::hlsl;
    const char* view = slot.is_written != 0 ? "u" : "t";
    switch (slot.kind) {
    case BRUME_SLOT_CONSTANTS:
    case BRUME_SLOT_UNIFORM_BUFFER:
        return is_hlsl ? "b" : "buffer";
    case BRUME_SLOT_STORAGE_BUFFER:
        return is_hlsl ? view : "buffer";
    case BRUME_SLOT_SAMPLER:
    case BRUME_SLOT_COMPARE_SAMPLER:
        return is_hlsl ? "s" : "sampler";
    default:
        return is_hlsl ? view : "texture";
    }
}

// One shader of a kernel.
class Stage {
public:
    Stage(std::span<const std::uint32_t> spirv, Language language) : language_(language) {
        spvc_context context = nullptr;
        if (spvc_context_create(&context) != SPVC_SUCCESS) {
            throw std::bad_alloc();
        }
        context_.reset(context);
        spvc_parsed_ir parsed = nullptr;
        must(spvc_context_parse_spirv(context, spirv.data(), spirv.size(), &parsed));
        must(spvc_context_create_compiler(
            context, language == Language::hlsl ? SPVC_BACKEND_HLSL : SPVC_BACKEND_MSL, parsed,
            SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_));

        spvc_compiler_options options = nullptr;
        must(spvc_compiler_create_compiler_options(compiler_, &options));
        const auto set = [&](spvc_compiler_option option, unsigned value) {
            must(spvc_compiler_options_set_uint(options, option, value));
        };
        if (language == Language::hlsl) {
            set(SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, 60);
            // Not every device can load from a UAV of half floats.
            set(SPVC_COMPILER_OPTION_HLSL_NONWRITABLE_UAV_TEXTURE_AS_SRV, 1);
        } else {
            set(SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(2, 1, 0));
        }
        must(spvc_compiler_install_compiler_options(compiler_, options));
    }

    void bind(unsigned binding, unsigned index) {
        const SpvExecutionModel model = spvc_compiler_get_execution_model(compiler_);
        if (language_ == Language::hlsl) {
            const spvc_hlsl_resource_binding_mapping to{0, index};
            const spvc_hlsl_resource_binding mapping{model, 0, binding, to, to, to, to};
            must(spvc_compiler_hlsl_add_resource_binding(compiler_, &mapping));
        } else {
            const spvc_msl_resource_binding mapping{model, 0, binding, index, index, index};
            must(spvc_compiler_msl_add_resource_binding(compiler_, &mapping));
        }
    }

    // False if the shader does not ask for them.
    bool bind_group_counts(unsigned index) {
        constexpr unsigned unused_binding = 1000;
        const spvc_variable_id counts = spvc_compiler_hlsl_remap_num_workgroups_builtin(compiler_);
        if (counts != 0) {
            spvc_compiler_set_decoration(compiler_, counts, SpvDecorationDescriptorSet, 0);
            spvc_compiler_set_decoration(compiler_, counts, SpvDecorationBinding, unused_binding);
            bind(unused_binding, index);
        }
        return counts != 0;
    }

    unsigned group_side(unsigned axis) {
        return spvc_compiler_get_execution_mode_argument_by_index(compiler_,
                                                                  SpvExecutionModeLocalSize, axis);
    }

    std::string source(const brume_kernel& kernel, const std::vector<Register>& registers) {
        name_buffers(kernel);
        for (std::size_t i = 0; i < registers.size(); ++i) {
            bind(kernel.slots[i].binding, registers[i].index);
        }
        const char* text = nullptr;
        must(spvc_compiler_compile(compiler_, &text));
        return text;
    }

private:
    // They would otherwise be numbers, in a graphics debugger too.
    void name_buffers(const brume_kernel& kernel) {
        spvc_resources resources = nullptr;
        must(spvc_compiler_create_shader_resources(compiler_, &resources));
        for (const spvc_resource_type type :
             {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER}) {
            const spvc_reflected_resource* buffers = nullptr;
            std::size_t count = 0;
            must(spvc_resources_get_resource_list_for_type(resources, type, &buffers, &count));
            const std::span slots(kernel.slots, kernel.slot_count);
            for (const spvc_reflected_resource& buffer : std::span(buffers, count)) {
                const unsigned binding =
                    spvc_compiler_get_decoration(compiler_, buffer.id, SpvDecorationBinding);
                if (const auto slot = std::ranges::find(slots, binding, &brume_slot::binding);
                    slot != slots.end()) {
                    spvc_compiler_set_name(compiler_, buffer.id, slot->name);
                }
            }
        }
    }

    void must(spvc_result result) const {
        if (result != SPVC_SUCCESS) {
            throw std::runtime_error(spvc_context_get_last_error_string(context_.get()));
        }
    }

    Language language_;
    std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context_{nullptr, spvc_context_destroy};
    spvc_compiler compiler_ = nullptr;
};

} // namespace

Translation translate(const brume_kernel& kernel, Language language) {
    if (kernel.reads_host_set != 0) {
        throw std::runtime_error(
            "a pack with a visibility() has bindings that only its host knows");
    }
    Translation result;
    std::map<std::string, unsigned> counts;
    for (const brume_slot& slot : std::span(kernel.slots, kernel.slot_count)) {
        const char* table = table_of(slot, language);
        result.registers.push_back({table, counts[table]++});
    }
    Stage stage({kernel.spirv, kernel.spirv_word_count}, language);
    if (kernel.vertex_spirv != nullptr) {
        result.vertex_source =
            Stage({kernel.vertex_spirv, kernel.vertex_spirv_word_count}, language)
                .source(kernel, result.registers);
    } else {
        result.group_size = {stage.group_side(0), stage.group_side(1), stage.group_side(2)};
        if (language == Language::hlsl && stage.bind_group_counts(counts["b"])) {
            result.group_counts = Register{"b", counts["b"]};
        }
    }
    result.source = stage.source(kernel, result.registers);
    return result;
}
