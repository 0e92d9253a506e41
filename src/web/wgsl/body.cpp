#include "web/wgsl/body.hpp"

#include "web/wgsl/forms.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>

namespace brume::wgsl {
namespace {

// WGSL's compilers limit how deeply brackets nest.
constexpr std::size_t longest_expression = 120;

// Replaces each $KEY with fill(KEY).
template <typename Fill>
std::string filled(std::string_view form, const Fill& fill) {
    std::string text;
    for (std::size_t i = 0; i < form.size(); ++i) {
        if (form[i] == '$') {
            text += fill(form[++i]);
        } else {
            text += form[i];
        }
    }
    return text;
}

} // namespace

void Body::give_name(Id id) {
    text += join({"let ", name_of(id), " = ", shader_[id].text, ";\n"});
    shader_[id].text = name_of(id);
}

void Body::statement(std::initializer_list<std::string_view> parts) {
    for (const Id id : waiting_) {
        give_name(id);
    }
    waiting_.clear();
    text += join(parts);
}

void Body::define(Instruction instruction, std::string expression) {
    Facts& result = shader_[instruction[2]];
    result.type = instruction[1];
    result.text = std::move(expression);
    if (result.mentions <= 2 && result.text.size() <= longest_expression) {
        waiting_.push_back(instruction[2]);
    } else {
        give_name(instruction[2]);
    }
}

void Body::define_now(Instruction instruction, std::string_view expression) {
    Facts& result = shader_[instruction[2]];
    result.type = instruction[1];
    result.text = name_of(instruction[2]);
    statement({"let ", result.text, " = ", expression, ";\n"});
}

void Body::note_input(Id id) {
    std::vector<Id>& inputs = shader_[function_].inputs;
    if (std::ranges::find(inputs, id) == inputs.end()) {
        inputs.push_back(id);
    }
}

std::string Body::take(Id id) {
    std::erase(waiting_, id);
    if (shader_[id].root == id && shader_.storage_of(id) == spv::StorageClassInput) {
        note_input(id);
    }
    return shader_[id].text;
}

std::string Body::take_named(Id id) {
    if (std::erase(waiting_, id) > 0) {
        give_name(id);
    }
    return shader_[id].text;
}

std::string Body::take_all(std::span<const Id> ids) {
    std::string list;
    for (const Id id : ids) {
        append_item(list, take(id));
    }
    return list;
}

void Body::write(Instruction instruction) {
    const spv::Op op = op_of(instruction);
    const auto rest = [&](std::size_t first) { return instruction.words().subspan(first); };
    switch (op) {
    case spv::OpLoad:
        write_load(instruction);
        break;
    case spv::OpStore:
        write_store(instruction[1], take(instruction[2]));
        break;
    case spv::OpAccessChain:
        write_access_chain(instruction);
        break;
    case spv::OpFunctionCall:
        write_call(instruction);
        break;
    case spv::OpExtInst:
        write_glsl(instruction);
        break;
    case spv::OpUndef:
    case spv::OpCompositeConstruct:
        shader_[instruction[2]].is_constant =
            std::ranges::all_of(rest(3), [&](Id id) { return shader_[id].is_constant; });
        define(instruction, join({shader_.type_name(instruction[1]), "(", take_all(rest(3)), ")"}));
        break;
    case spv::OpCompositeExtract:
        shader_[instruction[2]].is_constant = shader_[instruction[3]].is_constant;
        define(instruction,
               take(instruction[3]) + path_into(shader_[instruction[3]].type, rest(4)));
        break;
    case spv::OpCompositeInsert:
        write_form(
            instruction,
            join({"{ var v = $1; v", path_into(instruction[1], rest(5)), " = $0; return v; }"}),
            rest(3).first(2));
        break;
    case spv::OpVectorShuffle:
        write_shuffle(instruction);
        break;
    case spv::OpControlBarrier: {
        const std::uint32_t memory = shader_.declaration(instruction[3])[3];
        const bool has_buffers = (memory & spv::MemorySemanticsUniformMemoryMask) != 0;
        statement({has_buffers ? "storageBarrier();\n" : "", "workgroupBarrier();\n"});
        break;
    }
    default:
        if (op >= spv::OpSampledImage && op <= spv::OpImageQuerySamples) {
            write_image(instruction);
        } else if (op >= spv::OpAtomicExchange && op <= spv::OpAtomicXor) {
            write_atomic(instruction);
        } else if (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap) {
            write_subgroup(instruction);
        } else if (const std::string_view form = form_of(op); !form.empty()) {
            write_form(instruction, form, rest(3));
        } else {
            refuse_unknown("instruction", op);
        }
    }
}

// WGSL works out constant expressions as it compiles, and refuses one that overflows or is out of
// range, even in a branch that is never taken. Parameters are not constants.
void Body::write_form(Instruction instruction, std::string_view form,
                      std::span<const Id> operands) {
    const auto constants = static_cast<std::size_t>(
        std::ranges::count_if(operands, [&](Id id) { return shader_[id].is_constant; }));
    const bool is_touchy = form.starts_with('!');
    form.remove_prefix(is_touchy ? 1 : 0);
    const bool is_body = form.starts_with('{');
    const bool takes_helper =
        is_body || constants == operands.size() || (is_touchy && constants > 0);
    const Id first_type = shader_[operands[0]].type;
    const std::string expression = filled(form, [&](char key) -> std::string {
        constexpr std::array unsigned_types = {"u32", "vec2u", "vec3u", "vec4u"};
        switch (key) {
        case 'T':
            return shader_.type_name(instruction[1]);
        case 'N':
            return std::to_string(shader_.part_count(instruction[1]));
        case 'A':
            return shader_.type_name(first_type);
        case 'U':
            return unsigned_types.at(shader_.part_count(first_type) - 1);
        default:
            return takes_helper ? std::string{'p', key} : take(operands[key - '0']);
        }
    });
    if (!takes_helper) {
        define(instruction, expression);
        return;
    }
    std::string parameters;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        append_item(parameters, join({"p", std::to_string(i), ": ",
                                      shader_.type_name(shader_[operands[i]].type)}));
    }
    const std::string name =
        shader_.helper(join({"(", parameters, ") -> ", shader_.type_name(instruction[1]),
                             is_body ? " " : " { return ", expression, is_body ? "" : "; }"}));
    define(instruction, join({name, "(", take_all(operands), ")"}));
}

void Body::write_glsl(Instruction instruction) {
    const std::span<const Id> operands = instruction.words().subspan(5);
    if (instruction[4] == GLSLstd450Modf) {
        const std::string whole = take_named(operands[0]);
        write_store(operands[1], join({"trunc(", whole, ")"}));
        define(instruction, join({"modf(", whole, ").fract"}));
        return;
    }
    const std::string_view form =
        form_of_glsl(instruction[4], shader_.part_count(shader_[operands[0]].type));
    if (form.empty()) {
        refuse_unknown("GLSL function", instruction[4]);
    }
    write_form(instruction, form, operands);
}

bool Body::is_atomic(Id pointer) {
    return shader_[shader_[pointer].root].is_atomic &&
           op_of(shader_.declaration(shader_.pointee(shader_[pointer].type))) == spv::OpTypeInt;
}

void Body::write_load(Instruction load) {
    const spv::Op type = op_of(shader_.declaration(load[1]));
    const std::string place = take(load[3]);
    if (type == spv::OpTypeImage || type == spv::OpTypeSampler) {
        shader_[load[2]] = {.text = place, .type = load[1], .is_depth = shader_[load[3]].is_depth};
    } else {
        define(load, is_atomic(load[3]) ? join({"atomicLoad(&", place, ")"}) : place);
    }
}

void Body::write_store(Id pointer, const std::string& value) {
    if (is_atomic(pointer)) {
        statement({"atomicStore(&", take(pointer), ", ", value, ");\n"});
    } else {
        statement({take(pointer), " = ", value, ";\n"});
    }
}

std::string Body::path_into(Id type, std::span<const std::uint32_t> indices) {
    std::string path;
    for (const std::uint32_t index : indices) {
        const spv::Op op = op_of(shader_.declaration(type));
        if (op == spv::OpTypeVector) {
            path += {'.', std::string_view("xyzw").at(index)};
        } else {
            path += op == spv::OpTypeStruct ? ".m" + std::to_string(index)
                                            : "[" + std::to_string(index) + "]";
        }
        type = shader_.part_type(type, index);
    }
    return path;
}

void Body::write_access_chain(Instruction chain) {
    std::string place = take(chain[3]);
    Id type = shader_.pointee(shader_[chain[3]].type);
    for (const Id index : chain.words().subspan(4)) {
        const bool is_known = shader_.module().declares(index);
        const std::uint32_t number = is_known ? shader_.declaration(index)[3] : 0;
        place += is_known ? path_into(type, {&number, 1}) : join({"[", take_named(index), "]"});
        type = shader_.part_type(type, number);
    }
    shader_[chain[2]].text = place;
    shader_[chain[2]].type = chain[1];
}

void Body::write_call(Instruction call) {
    std::string arguments;
    for (const Id id : call.words().subspan(4)) {
        const Instruction type = shader_.declaration(shader_[id].type);
        const bool is_pointer =
            op_of(type) == spv::OpTypePointer && type[2] == spv::StorageClassFunction;
        append_item(arguments, (is_pointer ? "&" : "") + take(id));
    }
    for (const Id input : shader_[call[3]].inputs) {
        append_item(arguments, take(input));
    }
    const std::string expression = join({name_of(call[3]), "(", arguments, ")"});
    if (op_of(shader_.declaration(call[1])) == spv::OpTypeVoid) {
        statement({expression, ";\n"});
    } else {
        define_now(call, expression);
    }
}

void Body::write_shuffle(Instruction shuffle) {
    const std::uint32_t first_count = shader_.part_count(shader_[shuffle[3]].type);
    const std::array sides = {take_named(shuffle[3]), take_named(shuffle[4])};
    std::string parts;
    for (const std::uint32_t index : shuffle.words().subspan(5)) {
        const std::uint32_t side = index < first_count ? 0 : 1;
        const std::uint32_t part = index - side * first_count;
        append_item(parts, sides.at(side) + path_into(shader_[shuffle[3 + side]].type, {&part, 1}));
    }
    shader_[shuffle[2]].is_constant =
        shader_[shuffle[3]].is_constant || shader_[shuffle[4]].is_constant;
    define(shuffle, join({shader_.type_name(shuffle[1]), "(", parts, ")"}));
}

void Body::write_atomic(Instruction atomic) {
    constexpr std::array from_add = {"Add", "Sub", "Min", "Min", "Max", "Max", "And", "Or", "Xor"};
    const spv::Op op = op_of(atomic);
    if (op != spv::OpAtomicExchange && op < spv::OpAtomicIAdd) {
        refuse_unknown("instruction", op);
    }
    const char* name =
        op == spv::OpAtomicExchange ? "Exchange" : from_add.at(op - spv::OpAtomicIAdd);
    define_now(atomic, join({"atomic", name, "(&", take(atomic[3]), ", ", take(atomic[6]), ")"}));
}

void Body::write_subgroup(Instruction instruction) {
    constexpr std::array swaps = {"quadSwapX", "quadSwapY", "quadSwapDiagonal"};
    const char* name = nullptr;
    switch (op_of(instruction)) {
    case spv::OpGroupNonUniformAll:
        name = "subgroupAll";
        break;
    case spv::OpGroupNonUniformAny:
        name = "subgroupAny";
        break;
    case spv::OpGroupNonUniformQuadSwap:
        name = swaps.at(shader_.declaration(instruction[5])[3]);
        break;
    default:
        refuse_unknown("instruction", op_of(instruction));
    }
    define_now(instruction, join({name, "(", take(instruction[4]), ")"}));
}

} // namespace brume::wgsl
