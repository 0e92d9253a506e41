#include "web/wgsl/shader.hpp"

#include "common/refusal.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>

namespace brume::wgsl {
namespace {

const char* format_name(std::uint32_t format) {
    switch (format) {
    case spv::ImageFormatRgba32f:
        return "rgba32float";
    case spv::ImageFormatRgba16f:
        return "rgba16float";
    case spv::ImageFormatR32f:
        return "r32float";
    case spv::ImageFormatRg32f:
        return "rg32float";
    default:
        refuse_unknown("image format", format);
    }
}

} // namespace

std::string join(std::initializer_list<std::string_view> parts) {
    std::string text;
    for (const std::string_view part : parts) {
        text += part;
    }
    return text;
}

void append_item(std::string& list, std::string_view item) {
    list.append(list.empty() ? "" : ", ").append(item);
}

std::string name_of(Id id) {
    return "v" + std::to_string(id);
}

void refuse_unknown(std::string_view what, std::uint32_t number) {
    refuse(BRUME_ERROR_BAD_PACK, join({"a kernel holds SPIR-V ", what, " ", std::to_string(number),
                                       ", which has no WGSL"}));
}

Shader::Shader(std::span<const std::uint32_t> spirv, std::span<const brume_slot> slots)
    : module_(spirv), facts_(module_.id_count()) {
    for (const Instruction instruction : module_.functions()) {
        survey(instruction);
    }
    for (const Instruction instruction : module_.globals()) {
        const spv::Op op = op_of(instruction);
        if (op == spv::OpDecorate || op == spv::OpMemberDecorate) {
            decorations_.push_back(instruction);
        } else if (op == spv::OpCapability && instruction[1] == spv::CapabilityGroupNonUniform) {
            directives = "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n";
        } else if (op == spv::OpVariable) {
            declare_variable(instruction, slots);
        } else if (op == spv::OpUndef || (op >= spv::OpConstantTrue && op < spv::OpFunction)) {
            Facts& constant = (*this)[instruction[2]];
            constant.text = constant_text(instruction);
            constant.type = instruction[1];
            constant.is_constant = true;
        }
    }
}

void Shader::survey(Instruction instruction) {
    for (std::uint32_t i = 1; i < instruction.size(); ++i) {
        if (instruction.is_id(i) && instruction[i] < facts_.size()) {
            ++facts_[instruction[i]].mentions;
        }
    }
    const auto root_of = [&](Id id) { return (*this)[id].root != 0 ? (*this)[id].root : id; };
    const spv::Op op = op_of(instruction);
    if (op == spv::OpVariable || op == spv::OpFunctionParameter) {
        (*this)[instruction[2]].root = instruction[2];
    } else if (op == spv::OpAccessChain) {
        (*this)[instruction[2]].root = root_of(instruction[3]);
    } else if (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) {
        (*this)[root_of(instruction[op == spv::OpAtomicStore ? 1 : 3])].is_atomic = true;
    }
}

std::optional<std::uint32_t> Shader::decoration(Id id, spv::Decoration which) const {
    for (const Instruction one : decorations_) {
        if (one[1] == id && op_of(one) == spv::OpDecorate && one.has(2, which)) {
            return one.size() > 3 ? one[3] : 0;
        }
    }
    return std::nullopt;
}

std::optional<std::uint32_t> Shader::decoration(Id type, std::uint32_t member,
                                                spv::Decoration which) const {
    for (const Instruction one : decorations_) {
        if (one[1] == type && op_of(one) == spv::OpMemberDecorate && one[2] == member &&
            one.has(3, which)) {
            return one.size() > 4 ? one[4] : 0;
        }
    }
    return std::nullopt;
}

Id Shader::part_type(Id composite_type, std::uint32_t index) const {
    const Instruction type = declaration(composite_type);
    return type[op_of(type) == spv::OpTypeStruct ? 2 + index : 2];
}

std::uint32_t Shader::part_count(Id type) const {
    const spv::Op op = op_of(declaration(type));
    return op == spv::OpTypeVector || op == spv::OpTypeMatrix ? declaration(type)[3] : 1;
}

spv::StorageClass Shader::storage_of(Id root) const {
    return module_.declares(root) ? static_cast<spv::StorageClass>(declaration(root)[3])
                                  : spv::StorageClassFunction;
}

std::string Shader::helper(const std::string& rest) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(helpers_, rest) - helpers_.begin());
    std::string name = "h" + std::to_string(index);
    if (index == helpers_.size()) {
        helpers_.push_back(rest);
        declarations += join({"fn ", name, rest, "\n"});
    }
    return name;
}

std::string Shader::type_name(Id id, bool is_atomic) {
    const Instruction type = declaration(id);
    switch (op_of(type)) {
    case spv::OpTypeBool:
        return "bool";
    case spv::OpTypeInt:
        return join(
            {is_atomic ? "atomic<" : "", type[3] != 0 ? "i32" : "u32", is_atomic ? ">" : ""});
    case spv::OpTypeFloat:
        return "f32";
    case spv::OpTypeVector:
        return join({"vec", std::to_string(type[3]), "<", type_name(type[2]), ">"});
    case spv::OpTypeMatrix:
        return join(
            {"mat", std::to_string(type[3]), "x", std::to_string(part_count(type[2])), "f"});
    case spv::OpTypeArray:
        return join({"array<", type_name(type[2], is_atomic), ", ",
                     std::to_string(declaration(type[3])[3]), ">"});
    case spv::OpTypeRuntimeArray:
        return join({"array<", type_name(type[2], is_atomic), ">"});
    case spv::OpTypeStruct:
        return struct_name(type, is_atomic);
    case spv::OpTypeImage:
        return image_name(type, 0);
    case spv::OpTypeSampler:
        return "sampler";
    case spv::OpTypePointer:
        return type[2] == spv::StorageClassFunction
                   ? join({"ptr<function, ", type_name(type[3]), ">"})
                   : type_name(type[3]);
    default:
        refuse_unknown("type", op_of(type));
    }
}

// A member reaches to the next one's offset, and the last to the stride of any array of these.
std::string Shader::struct_name(Instruction type, bool is_atomic) {
    std::string name = (is_atomic ? "A" : "S") + std::to_string(type[1]);
    std::string& declared = (*this)[type[1]].text;
    if (declared.find(name) != std::string::npos) {
        return name;
    }
    declared += name;
    std::optional<std::uint32_t> stride;
    for (const Instruction one : decorations_) {
        if (op_of(one) == spv::OpDecorate && one[2] == spv::DecorationArrayStride &&
            declaration(one[1])[2] == type[1]) {
            stride = one[3];
        }
    }
    std::string members;
    for (std::uint32_t i = 0; i + 2 < type.size(); ++i) {
        const auto offset = decoration(type[1], i, spv::DecorationOffset);
        const auto end =
            i + 3 < type.size() ? decoration(type[1], i + 1, spv::DecorationOffset) : stride;
        append_item(members,
                    join({offset && end ? "@size(" + std::to_string(*end - *offset) + ") " : "",
                          "m", std::to_string(i), ": ", type_name(type[2 + i], is_atomic)}));
    }
    declarations += join({"struct ", name, " { ", members, " }\n"});
    return name;
}

std::string Shader::image_name(Instruction type, Id variable) {
    constexpr std::array dimensions = {"1d", "2d", "3d", "cube"};
    const std::string shape = join({dimensions.at(type[3]), type[5] != 0 ? "_array" : ""});
    if (type[7] == 2) {
        return join({"texture_storage_", shape, "<", format_name(type[8]), ", ",
                     decoration(variable, spv::DecorationNonWritable) ? "read>" : "write>"});
    }
    return (*this)[variable].is_depth ? "texture_depth_" + shape
                                      : join({type[6] != 0 ? "texture_multisampled_" : "texture_",
                                              shape, "<", type_name(type[2]), ">"});
}

std::string Shader::number_text(Id id, std::uint32_t bits) {
    const Instruction type = declaration(id);
    const auto real = std::bit_cast<float>(bits);
    std::array<char, 32> text{};
    if (op_of(type) == spv::OpTypeInt && type[3] == 0) {
        return std::to_string(bits) + "u";
    }
    if (op_of(type) == spv::OpTypeInt) {
        const auto whole = static_cast<std::int32_t>(bits);
        std::snprintf(text.data(), text.size(), whole < 0 ? "i32(%d)" : "%di", whole);
    } else if (std::isfinite(real)) {
        std::snprintf(text.data(), text.size(), std::signbit(real) ? "(%.9gf)" : "%.9gf", real);
    } else { // WGSL refuses one in a constant expression.
        return join({helper("(bits: u32) -> f32 { return bitcast<f32>(bits); }"), "(",
                     std::to_string(bits), "u)"});
    }
    return text.data();
}

std::string Shader::constant_text(Instruction constant) {
    std::string parts;
    switch (op_of(constant)) {
    case spv::OpConstantTrue:
        return "true";
    case spv::OpConstantFalse:
        return "false";
    case spv::OpConstant:
        return number_text(constant[1], constant[3]);
    case spv::OpConstantComposite:
    case spv::OpConstantNull:
    case spv::OpUndef:
        for (const Id part : constant.words().subspan(3)) {
            append_item(parts, (*this)[part].text);
        }
        return join({type_name(constant[1]), "(", parts, ")"});
    default:
        refuse_unknown("instruction", op_of(constant));
    }
}

void Shader::declare_variable(Instruction variable, std::span<const brume_slot> slots) {
    const Id id = variable[2];
    Facts& facts = (*this)[id];
    facts.text = name_of(id);
    facts.type = variable[1];
    facts.root = id;
    const auto binding = decoration(id, spv::DecorationBinding);
    const auto slot = std::ranges::find(slots, binding, &brume_slot::binding);
    const bool has_slot = slot != slots.end();
    facts.is_depth = has_slot && slot->kind == BRUME_SLOT_DEPTH_IMAGE;

    const char* space = "";
    switch (variable[3]) {
    case spv::StorageClassInput:
        return;
    case spv::StorageClassOutput:
    case spv::StorageClassPrivate:
        space = "<private>";
        break;
    case spv::StorageClassWorkgroup:
        space = "<workgroup>";
        break;
    case spv::StorageClassUniform:
        space = "<uniform>";
        break;
    case spv::StorageClassStorageBuffer:
        space = has_slot && slot->is_written != 0 ? "<storage, read_write>" : "<storage>";
        break;
    case spv::StorageClassUniformConstant:
        break;
    default:
        refuse_unknown("storage class", variable[3]);
    }
    const Instruction type = declaration(pointee(variable[1]));
    std::string type_text = "sampler_comparison";
    if (op_of(type) == spv::OpTypeImage) {
        type_text = image_name(type, id);
    } else if (!has_slot || slot->kind != BRUME_SLOT_COMPARE_SAMPLER) {
        type_text = type_name(type[1], facts.is_atomic);
    }
    declarations += join({binding ? "@group(0) @binding(" + std::to_string(*binding) + ") " : "",
                          "var", space, " ", facts.text, ": ", type_text,
                          variable.size() > 4 ? " = " + (*this)[variable[4]].text : "", ";\n"});
}

} // namespace brume::wgsl
