// The two mistakes that compile, and then draw nothing or a box.
#include "language/program.hpp"

#include <unordered_set>

namespace brume::language {
namespace {

// What may affect what in fog(), ignoring order. Functions keep no state, so a call's outputs
// depend on its arguments alone.
class Influences {
public:
    Influences(const Statement& fog, const Symbol* density) : density_(density) {
        add(fog, nullptr);
    }

    [[nodiscard]] bool density_depends_on(const Symbol* symbol) {
        std::unordered_set<Node> reached = {density_};
        std::vector<Node> pending = {density_};
        while (!pending.empty()) {
            const Node node = pending.back();
            pending.pop_back();
            for (const Node cause : causes_[node]) {
                if (reached.insert(cause).second) {
                    pending.push_back(cause);
                }
            }
        }
        return reached.contains(symbol);
    }

private:
    using Node = const void*; // A symbol or a statement.

    void add(const Statement& statement, Node parent) {
        causes_[&statement].push_back(parent);
        for_each_own_expression(statement, [&](const Expression& own) {
            for_each_part(own, [&](const Expression& part) {
                if (part.symbol == nullptr) {
                    return;
                }
                causes_[&statement].push_back(part.symbol);
                if (part.is_written) {
                    causes_[part.symbol].push_back(&statement);
                }
            });
        });
        for (const Declarator& declarator : statement.declarators) {
            if (declarator.symbol != nullptr) {
                causes_[declarator.symbol].push_back(&statement);
            }
        }
        if (statement.kind == Statement::Kind::jump) { // It may skip a write.
            causes_[density_].push_back(&statement);
        }
        for (const Statement& child : statement.children) {
            add(child, &statement);
        }
    }

    const Symbol* density_;
    std::unordered_map<Node, std::vector<Node>> causes_;
};

} // namespace

void inspect_density(Program& program) {
    if (program.fog == nullptr) {
        program.warnings.push_back(
            {{}, "there is no fog(), so DENSITY is never set and nothing shows"});
        return;
    }
    const Symbol* density = nullptr;
    const Expression* sdf = nullptr;
    for_each_part(*program.fog, [&](const Expression& part) {
        if (part.symbol == nullptr) {
            return;
        }
        if (part.symbol->kind == Symbol::Kind::output && part.token.is("DENSITY") &&
            part.is_written) {
            density = part.symbol;
        }
        if (part.symbol->kind == Symbol::Kind::input && part.token.is("SDF") && sdf == nullptr) {
            sdf = &part;
        }
    });
    program.masks_itself = sdf != nullptr;
    if (density == nullptr) {
        program.warnings.push_back(
            {program.fog->token.location, "DENSITY is never set, so it stays 0 and nothing shows"});
    } else if (sdf != nullptr &&
               !Influences(*program.fog, density).density_depends_on(sdf->symbol)) {
        program.warnings.push_back({sdf->token.location,
                                    "naming SDF turns the shape's mask off, but DENSITY does not "
                                    "depend on it, so the fog fills the volume's whole box"});
    }
}

} // namespace brume::language
