// Constant folding, as far as deciding branches and the sizes of arrays needs it.
#include "fog/spirv/specialise.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace brume::fog::spirv {
namespace {

using Value = std::optional<std::uint32_t>; // Of a bool or a 32-bit integer, where it is known.

class Folder {
public:
    explicit Folder(Module& module) : module_(module), facts_(module.id_count()) {}

    void fold_globals(std::span<const std::uint32_t> options) {
        for (const Instruction instruction : module_.globals()) {
            if (instruction.op() == Op::decorate && instruction.has(2, Decoration::spec_id)) {
                if (instruction[3] < options.size()) {
                    facts_[instruction[1]].value = options[instruction[3]];
                }
                instruction.remove();
            } else if (instruction.op() >= Op::constant_true &&
                       instruction.op() <= Op::spec_constant_op) {
                fold_constant(instruction);
            }
        }
    }

    // glslang puts each block after those that lead to it, so one pass finds all that are reached.
    // Returns what the function returns, if that is known.
    Value fold_function(std::uint32_t id) {
        if (facts_[id].is_reached) {
            return facts_[id].value;
        }
        facts_[id].is_reached = true;
        Agreement returned;
        bool is_first = true;
        for (const Instruction start : module_.function(id)) {
            if (start.op() == Op::label) {
                facts_[start[1]].is_reached |= std::exchange(is_first, false);
                if (facts_[start[1]].is_reached) {
                    fold_block(start[1], returned);
                } else {
                    remove_block(start[1]);
                }
            }
        }
        return facts_[id].value = returned.value;
    }

private:
    struct Facts {
        Value value;
        bool is_reached = false;
        bool is_merge = false;         // A label that a reached block names as its merge,
        std::uint32_t loop_header = 0; // or as its continue target.
        bool is_loop_header = false;
    };

    // The value that all of several have.
    struct Agreement {
        Value value;
        bool is_empty = true;

        void add(Value other) {
            value = std::exchange(is_empty, false) || value == other ? other : Value();
        }
    };

    [[nodiscard]] Value value_of(std::uint32_t id) const { return facts_[id].value; }

    [[nodiscard]] Value evaluate(Op op, std::span<const std::uint32_t> operands) const {
        const bool is_logical = op >= Op::logical_or && op <= Op::select;
        if (!is_logical && (op < Op::i_add || op > Op::s_less_than || operands.size() != 2)) {
            return {};
        }
        const Value left = value_of(operands.front());
        const Value right = value_of(operands.back());
        if (op == Op::select) {
            return left ? value_of(operands[*left != 0 ? 1 : 2]) : Value();
        }
        if (op == Op::logical_and && (left == 0U || right == 0U)) {
            return 0;
        }
        if (op == Op::logical_or && (left == 1U || right == 1U)) {
            return 1;
        }
        return left && right ? apply(op, *left, *right) : Value();
    }

    static Value apply(Op op, std::uint32_t a, std::uint32_t b) {
        switch (op) {
        case Op::i_add:
            return a + b;
        case Op::i_sub:
            return a - b;
        case Op::i_mul:
            return a * b;
        case Op::u_div:
            return b != 0 ? Value(a / b) : Value();
        case Op::logical_or:
            return a | b;
        case Op::logical_and:
            return a & b;
        case Op::logical_not:
            return a == 0;
        case Op::i_equal:
            return a == b;
        case Op::i_not_equal:
            return a != b;
        case Op::s_greater_than:
            return static_cast<std::int32_t>(a) > static_cast<std::int32_t>(b);
        case Op::s_less_than:
            return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
        default:
            return {};
        }
    }

    // What cannot be worked out stays a constant expression, which only a host's code holds.
    void fold_constant(Instruction constant) {
        const Instruction type = module_.declaration(constant[1]);
        const bool is_bool = type.op() == Op::type_bool;
        if (!is_bool && !(type.op() == Op::type_int && type[2] == 32)) {
            return;
        }
        Value& value = facts_[constant[2]].value;
        if (constant.op() == Op::spec_constant_op) {
            value = evaluate(static_cast<Op>(constant[3]), constant.words().subspan(4));
        } else if (!value && constant.op() != Op::constant_null) {
            value = is_bool ? constant.op() == Op::constant_true ||
                                  constant.op() == Op::spec_constant_true
                            : constant[3];
        }
        if (value && is_bool) {
            constant.become(*value != 0 ? Op::constant_true : Op::constant_false, 3);
        } else if (value) {
            constant.become(Op::constant, 4);
            constant[3] = *value;
        }
    }

    void fold_block(std::uint32_t label, Agreement& returned) {
        const std::span<const Instruction> block = module_.block(label);
        for (const Instruction instruction : block) {
            if (instruction.op() == Op::phi) {
                fold_phi(instruction, label);
            } else if (instruction.op() == Op::function_call) {
                facts_[instruction[2]].value = fold_function(instruction[3]);
            } else if (instruction.op() == Op::return_value) {
                returned.add(value_of(instruction[1]));
            } else if (instruction.op() == Op::loop_merge) {
                facts_[label].is_loop_header = true;
                facts_[instruction[1]].is_merge = true;
                facts_[instruction[2]].loop_header = label;
            } else if (instruction.op() >= Op::i_add && instruction.op() <= Op::s_less_than) {
                facts_[instruction[2]].value =
                    evaluate(instruction.op(), instruction.words().subspan(3));
            }
        }
        const Instruction exit = block.back();
        const Instruction before = block[block.size() - 2];
        // A loop must keep the branch that closes it.
        if (exit.op() == Op::branch_conditional && value_of(exit[1]) &&
            !facts_[exit[2]].is_loop_header) {
            exit[1] = exit[value_of(exit[1]) == 1U ? 2 : 3];
            exit.become(Op::branch, 2);
            if (before.op() == Op::selection_merge) {
                before.remove();
            }
        }
        if (before.op() == Op::selection_merge) {
            facts_[before[1]].is_merge = true;
        }
        for_each_target(exit, [&](std::uint32_t target) { facts_[target].is_reached = true; });
    }

    template <typename Visit>
    static void for_each_target(Instruction exit, const Visit& visit) {
        if (exit.op() >= Op::branch && exit.op() <= Op::branch_switch) {
            for (std::uint32_t i = exit.op() == Op::branch ? 1 : 2; i < exit.size(); ++i) {
                if (exit.is_id(i)) {
                    visit(exit[i]);
                }
            }
        }
    }

    // Keeps the values of the blocks that still lead here.
    void fold_phi(Instruction phi, std::uint32_t label) {
        Agreement merged;
        std::uint32_t size = 3;
        for (std::uint32_t i = 3; i < phi.size(); i += 2) {
            bool leads_here = false;
            if (facts_[phi[i + 1]].is_reached) {
                for_each_target(module_.block(phi[i + 1]).back(),
                                [&](std::uint32_t target) { leads_here |= target == label; });
            }
            if (leads_here) {
                merged.add(value_of(phi[i]));
                phi[size++] = phi[i];
                phi[size++] = phi[i + 1];
            }
        }
        phi.become(Op::phi, size);
        facts_[phi[2]].value = merged.value;
    }

    // A block that a construct still names stays, as the least that the specification allows. The
    // labels of the others mark where blocks end until all are folded.
    void remove_block(std::uint32_t label) {
        const std::span<const Instruction> block = module_.block(label);
        std::ranges::for_each(block.subspan(1), &Instruction::remove);
        if (const std::uint32_t header = facts_[label].loop_header) {
            block.back().become(Op::branch, 2);
            block.back()[1] = header;
        } else if (facts_[label].is_merge) {
            block.back().become(Op::unreachable, 1);
        }
    }

    Module& module_;
    std::vector<Facts> facts_; // By id.
};

} // namespace

void fix_constants(Module& module, std::span<const std::uint32_t> values) {
    Folder folder(module);
    folder.fold_globals(values);
    for (const Instruction instruction : module.globals()) {
        if (instruction.op() == Op::entry_point) {
            folder.fold_function(instruction[2]);
        }
    }
    for (const Instruction start : module.functions()) {
        if (start.op() == Op::label && module.block(start[1]).back().op() == Op::nop) {
            start.remove();
        }
    }
}

} // namespace brume::fog::spirv
