// The entry point, which hands a stage's inputs to the kernel's own main and returns its outputs.
#include "web/wgsl/wgsl.hpp"

#include "web/wgsl/function.hpp"

#include <algorithm>

namespace brume::wgsl {
namespace {

struct BuiltIn {
    std::uint32_t number;
    const char* name;
    const char* type;
};

constexpr BuiltIn built_ins[] = {
    {spv::BuiltInPosition, "position", "vec4f"},
    {spv::BuiltInFragCoord, "position", "vec4f"},
    {spv::BuiltInVertexIndex, "vertex_index", "u32"},
    {spv::BuiltInInstanceIndex, "instance_index", "u32"},
    {spv::BuiltInSampleId, "sample_index", "u32"},
    {spv::BuiltInSampleMask, "sample_mask", "u32"},
    {spv::BuiltInNumWorkgroups, "num_workgroups", "vec3u"},
    {spv::BuiltInWorkgroupId, "workgroup_id", "vec3u"},
    {spv::BuiltInLocalInvocationId, "local_invocation_id", "vec3u"},
    {spv::BuiltInGlobalInvocationId, "global_invocation_id", "vec3u"},
    {spv::BuiltInLocalInvocationIndex, "local_invocation_index", "u32"},
    {spv::BuiltInNumSubgroups, "num_subgroups", "u32"},
    {spv::BuiltInSubgroupId, "subgroup_id", "u32"},
    {spv::BuiltInSubgroupLocalInvocationId, "subgroup_invocation_id", "u32"},
};

// An input or an output, as the stage declares it.
struct Port {
    Port(Shader& shader, Id variable) {
        const Id own_type = shader.pointee(shader[variable].type);
        std::optional<std::uint32_t> number = shader.decoration(variable, spv::DecorationBuiltIn);
        if (!number) { // Of gl_PerVertex, only the position counts.
            number = shader.decoration(own_type, 0, spv::DecorationBuiltIn);
            path = number ? ".m0" : "";
        } else if (number == spv::BuiltInSampleMask) {
            path = "[0]";
        }
        std::string attributes;
        if (number) {
            const auto* found = std::ranges::find(built_ins, *number, &BuiltIn::number);
            if (found == std::end(built_ins)) {
                refuse_unknown("built-in", *number);
            }
            attributes = join({"@builtin(", found->name, ")"});
            type = found->type;
        } else {
            const std::uint32_t location =
                shader.decoration(variable, spv::DecorationLocation).value_or(0);
            attributes = join(
                {"@location(", std::to_string(location), ")",
                 shader.decoration(variable, spv::DecorationFlat) ? " @interpolate(flat)" : ""});
            type = shader.type_name(own_type);
        }
        declaration = join({attributes, " ", name_of(variable), ": ", type});
    }

    std::string declaration;
    std::string type;
    std::string path; // From the kernel's variable to the value.
};

std::string stage_of(const Shader& shader, Instruction entry_point) {
    for (const Instruction mode : shader.module().globals()) {
        if (op_of(mode) == spv::OpExecutionMode && mode[2] == spv::ExecutionModeLocalSize) {
            return join({"@compute @workgroup_size(", std::to_string(mode[3]), ", ",
                         std::to_string(mode[4]), ", ", std::to_string(mode[5]), ")"});
        }
    }
    return entry_point[1] == spv::ExecutionModelVertex ? "@vertex" : "@fragment";
}

} // namespace

std::string translate(std::span<const std::uint32_t> spirv, std::span<const brume_slot> slots) {
    Shader shader(spirv, slots);
    const auto globals = shader.module().globals();
    const Instruction entry_point = *std::ranges::find(globals, spv::OpEntryPoint, op_of);
    write_function(shader, entry_point[2]);

    std::string parameters;
    std::string arguments;
    for (const Id input : shader[entry_point[2]].inputs) {
        const Port port(shader, input);
        append_item(parameters, port.declaration);
        append_item(arguments,
                    join({shader.type_name(shader[input].type), port.path.empty() ? "(" : "(i32(",
                          name_of(input), port.path.empty() ? ")" : "))"}));
    }
    std::string members;
    std::string results;
    for (const Instruction variable : globals) {
        if (op_of(variable) == spv::OpVariable && variable[3] == spv::StorageClassOutput) {
            const Port port(shader, variable[2]);
            append_item(members, port.declaration);
            append_item(results, join({port.type, "(", name_of(variable[2]), port.path, ")"}));
        }
    }
    const bool returns = !members.empty();
    return join({shader.directives, shader.declarations,
                 returns ? join({"struct Outputs { ", members, " }\n"}) : "",
                 stage_of(shader, entry_point), " fn main(", parameters,
                 returns ? ") -> Outputs" : ")", " {\n", name_of(entry_point[2]), "(", arguments,
                 ");\n", returns ? join({"return Outputs(", results, ");\n"}) : "", "}\n"});
}

} // namespace brume::wgsl
