#include "web/wgsl/function.hpp"

#include "web/wgsl/body.hpp"
#include "web/wgsl/forms.hpp"

#include <algorithm>

namespace brume::wgsl {
namespace {

using Block = std::span<const Instruction>;

// The labels that mean something other than "go on there".
struct Exits {
    Id merge = 0; // Of the innermost `if`.
    Id break_to = 0;
    Id continue_to = 0;
    Id header = 0; // Within a continuing statement.
};

class FunctionWriter {
public:
    FunctionWriter(Shader& shader, Id function)
        : shader_(shader), module_(shader.module()), all_(module_.function(function)),
          body_(shader, function) {}

    void write() {
        const Id function = all_.front()[2];
        std::string parameters;
        std::vector<Instruction> variables;
        for (const Instruction instruction : all_) {
            const spv::Op op = op_of(instruction);
            if (op == spv::OpFunctionCall) {
                write_function(shader_, instruction[3]);
            } else if (op == spv::OpFunctionParameter) {
                append_item(parameters, add_parameter(instruction));
            } else if (op == spv::OpVariable || op == spv::OpPhi) {
                shader_[instruction[2]].text = name_of(instruction[2]);
                shader_[instruction[2]].type = instruction[1];
                variables.push_back(instruction);
            }
        }
        write_from((*std::ranges::find(all_, spv::OpLabel, op_of))[1], {});
        for (const Id input : shader_[function].inputs) {
            append_item(parameters,
                        join({name_of(input), ": ", shader_.type_name(shader_[input].type)}));
        }
        std::string head =
            join({"fn ", name_of(function), "(", parameters, ")",
                  returns() ? " -> " + shader_.type_name(all_.front()[1]) : "", " {\n"});
        for (const Instruction variable : variables) {
            head += declaration_of(variable);
        }
        shader_.declarations += join({head, body_.text, "}\n"});
    }

private:
    [[nodiscard]] bool returns() const {
        return op_of(shader_.declaration(all_.front()[1])) != spv::OpTypeVoid;
    }

    static bool holds(const std::vector<Id>& ids, Id id) {
        return std::ranges::find(ids, id) != ids.end();
    }

    std::string add_parameter(Instruction parameter) {
        const std::string name = name_of(parameter[2]);
        const std::string type = shader_.type_name(parameter[1]);
        shader_[parameter[2]].text = type.starts_with("ptr") ? join({"(*", name, ")"}) : name;
        shader_[parameter[2]].type = parameter[1];
        return join({name, ": ", type});
    }

    std::string declaration_of(Instruction variable) {
        if (holds(counters_, variable[2])) {
            return {};
        }
        const bool is_phi = op_of(variable) == spv::OpPhi;
        return join({"var ", name_of(variable[2]), ": ",
                     shader_.type_name(is_phi ? variable[1] : shader_.pointee(variable[1])),
                     !is_phi && variable.size() > 4 ? " = " + shader_[variable[4]].text : "",
                     ";\n"});
    }

    static Instruction before_exit(Block block) { return block[block.size() - 2]; }

    // Writes blocks until control leaves by one of the exits.
    void write_from(Id label, const Exits& exits) {
        while (label != 0) {
            const Block block = module_.block(label);
            if (op_of(before_exit(block)) == spv::OpLoopMerge) {
                label = write_loop(block, nullptr, exits);
            } else if (opens_counted_loop(block)) {
                write_instructions(block.first(block.size() - 2));
                label = write_loop(module_.block(block.back()[1]), &block[block.size() - 2], exits);
            } else {
                write_instructions(block);
                label = write_exit(block, exits);
            }
        }
    }

    void write_instructions(Block block) {
        for (const Instruction instruction : block) {
            const spv::Op op = op_of(instruction);
            const bool is_flow = op >= spv::OpPhi && op <= spv::OpUnreachable;
            if (!is_flow && op != spv::OpVariable &&
                !holds(hoisted_, result_if_pure(instruction))) {
                body_.write(instruction);
            }
        }
    }

    // Takes the edge between two blocks. Returns the block to write next, or 0.
    Id go(Id from, Id to, const Exits& exits) {
        for (const Instruction phi : module_.block(to)) {
            for (std::uint32_t i = 3; op_of(phi) == spv::OpPhi && i < phi.size(); i += 2) {
                if (phi[i + 1] == from) {
                    body_.statement({name_of(phi[2]), " = ", body_.take(phi[i]), ";\n"});
                }
            }
        }
        reached_.push_back(to);
        if (to == exits.break_to || to == exits.continue_to) {
            body_.statement({to == exits.break_to ? "break;\n" : "continue;\n"});
            return 0;
        }
        return to == exits.merge || to == exits.header ? 0 : to;
    }

    // Browsers warn of code that cannot be reached.
    [[nodiscard]] Id if_reached(Id label) const { return holds(reached_, label) ? label : 0; }

    Id write_exit(Block block, const Exits& exits) {
        const Instruction exit = block.back();
        switch (op_of(exit)) {
        case spv::OpBranch:
            return go(block.front()[1], exit[1], exits);
        case spv::OpBranchConditional:
            return write_condition(block, exits);
        case spv::OpSwitch:
            return write_switch(block, exits);
        case spv::OpReturnValue:
            body_.statement({"return ", body_.take(exit[1]), ";\n"});
            return 0;
        default:
            body_.statement({op_of(exit) == spv::OpKill ? "discard;\n" : "", "return ",
                             returns() ? shader_.type_name(all_.front()[1]) + "()" : "", ";\n"});
            return 0;
        }
    }

    Id write_condition(Block block, const Exits& exits) {
        const Id label = block.front()[1];
        const Instruction exit = block.back();
        const std::string condition = body_.take(exit[1]);
        if (op_of(before_exit(block)) != spv::OpSelectionMerge) { // It is a loop's test.
            reached_.push_back(exit[3]);
            if (exit[2] == exits.header) {
                body_.statement({"break if !", condition, ";\n"});
                return 0;
            }
            body_.statement({"if ", condition, " {} else { break; }\n"});
            return go(label, exit[2], exits);
        }
        Exits inner = exits;
        inner.merge = before_exit(block)[1];
        body_.statement({"if ", condition, " {\n"});
        write_from(go(label, exit[2], inner), inner);
        constexpr std::string_view otherwise = "} else {\n";
        body_.statement({otherwise});
        const std::size_t start = body_.text.size();
        write_from(go(label, exit[3], inner), inner);
        if (body_.text.size() == start) {
            body_.text.resize(start - otherwise.size());
        }
        body_.statement({"}\n"});
        return if_reached(inner.merge);
    }

    // A case that falls through gets a copy of the next.
    Id write_switch(Block block, const Exits& exits) {
        const Instruction exit = block.back();
        const Exits inner{.break_to = before_exit(block)[1], .continue_to = exits.continue_to};
        const bool is_signed = shader_.declaration(shader_[exit[1]].type)[3] != 0;
        body_.statement({"switch ", body_.take(exit[1]), " {\n"});
        std::vector<Id> written;
        for (std::uint32_t target = 2; target < exit.size(); target += 2) {
            if (holds(written, exit[target])) {
                continue;
            }
            written.push_back(exit[target]);
            std::string selectors = target == 2 ? "default" : "";
            for (std::uint32_t i = 3; i < exit.size(); i += 2) {
                if (exit[i + 1] == exit[target]) {
                    append_item(selectors, is_signed
                                               ? std::to_string(static_cast<std::int32_t>(exit[i]))
                                               : std::to_string(exit[i]));
                }
            }
            const std::size_t start = body_.text.size();
            body_.statement({"case ", selectors, " {\n"});
            write_from(go(block.front()[1], exit[target], inner), inner);
            body_.statement({"}\n"});
            // Most slots of a table are not in use.
            if (target > 2 && exit[2] == inner.break_to &&
                body_.text.substr(start) == join({"case ", selectors, " {\nbreak;\n}\n"})) {
                body_.text.resize(start);
            }
        }
        body_.statement({"}\n"});
        return if_reached(inner.break_to);
    }

    // Unless tint can tell that a loop ends, it counts the turns in two more registers, and drivers
    // then unroll nothing. It can tell of a `for` that steps its own variable to a fixed bound.
    bool opens_counted_loop(Block block) {
        const Instruction start = before_exit(block);
        if (op_of(start) != spv::OpStore || op_of(block.back()) != spv::OpBranch) {
            return false;
        }
        const Instruction loop = before_exit(module_.block(block.back()[1]));
        const Id counter = start[1];
        if (op_of(loop) != spv::OpLoopMerge || !module_.declares(counter) ||
            shader_.storage_of(counter) != spv::StorageClassFunction) {
            return false;
        }
        const Block step = module_.block(loop[2]);
        if (step.size() != 5 || op_of(step[1]) != spv::OpLoad || step[1][3] != counter ||
            (op_of(step[2]) != spv::OpIAdd && op_of(step[2]) != spv::OpISub) ||
            step[2][3] != step[1][2] || !module_.declares(step[2][4]) ||
            op_of(step[3]) != spv::OpStore || step[3][1] != counter ||
            op_of(step[4]) != spv::OpBranch) {
            return false;
        }
        std::uint32_t mentions = 2; // Its declaration, and the start.
        for (const Instruction instruction : inside(module_.block(block.back()[1]))) {
            for (std::uint32_t i = 1; i < instruction.size(); ++i) {
                mentions += instruction.is_id(i) && instruction[i] == counter ? 1 : 0;
            }
        }
        return mentions == shader_[counter].mentions;
    }

    [[nodiscard]] Block inside(Block header) const {
        return {header.data(), module_.from(before_exit(header)[1]).data()};
    }

    static Id result_if_pure(Instruction instruction) {
        const spv::Op op = op_of(instruction);
        const bool is_pure = op == spv::OpLoad || op == spv::OpAccessChain ||
                             op == spv::OpCompositeExtract || !form_of(op).empty();
        return is_pure ? instruction[2] : 0;
    }

    bool can_change(Id root, Block loop) {
        const spv::StorageClass storage = shader_.storage_of(root);
        if (storage != spv::StorageClassFunction) {
            return storage != spv::StorageClassUniform && storage != spv::StorageClassInput;
        }
        return std::ranges::any_of(loop, [&](Instruction instruction) {
            const spv::Op op = op_of(instruction);
            return (op == spv::OpStore || op == spv::OpFunctionCall || op == spv::OpExtInst) &&
                   std::ranges::any_of(instruction.words().subspan(1), [&](Id id) {
                       return id < module_.id_count() && shader_[id].root == root;
                   });
        });
    }

    // Writes ahead of the loop whatever its test works out alike in every turn.
    void hoist_bound(Block header) {
        std::vector<Id> varying;
        for (const Instruction instruction : module_.block(header.back()[1]).subspan(1)) {
            const Id result = result_if_pure(instruction);
            if (result == 0) {
                return;
            }
            if (std::ranges::any_of(instruction.words().subspan(3),
                                    [&](Id id) { return holds(varying, id); }) ||
                (op_of(instruction) == spv::OpLoad &&
                 can_change(shader_[instruction[3]].root, inside(header)))) {
                varying.push_back(result);
            } else {
                body_.write(instruction);
                hoisted_.push_back(result);
            }
        }
    }

    // `start` is the store to a counted loop's variable, or null.
    Id write_loop(Block header, const Instruction* start, const Exits& exits) {
        const Instruction loop = before_exit(header);
        const Exits inner{.break_to = loop[1], .continue_to = loop[2]};
        if (start != nullptr) {
            const Instruction step = module_.block(loop[2])[2];
            const std::string counter = name_of((*start)[1]);
            counters_.push_back((*start)[1]);
            hoist_bound(header);
            body_.statement({"for (var ", counter, " = ", body_.take((*start)[2]), "; ; ", counter,
                             op_of(step) == spv::OpIAdd ? " += " : " -= ",
                             shader_.type_name(step[1]), "(", body_.take(step[4]), ")) {\n"});
        } else {
            body_.statement({"loop {\n"});
        }
        write_from(write_exit(header, inner), inner);
        if (start == nullptr && if_reached(loop[2]) != 0) {
            body_.statement({"continuing {\n"});
            write_from(loop[2], {.header = header.front()[1]});
            body_.statement({"}\n"});
        }
        body_.statement({"}\n"});
        return if_reached(loop[1]) != 0 ? go(0, loop[1], exits) : 0;
    }

    Shader& shader_;
    const fog::spirv::Module& module_;
    Block all_;
    Body body_;
    std::vector<Id> reached_;
    std::vector<Id> counters_;
    std::vector<Id> hoisted_;
};

} // namespace

void write_function(Shader& shader, Id function) {
    if (shader[function].text.empty()) {
        shader[function].text = name_of(function);
        FunctionWriter(shader, function).write();
    }
}

} // namespace brume::wgsl
