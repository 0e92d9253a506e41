// Most shaders multiply costly noise by a cheap fade that is 0 in much of the volume. Where DENSITY
// is 0 nothing else counts, so such factors are worked out first.
#include "language/program.hpp"

#include <algorithm>
#include <unordered_set>

namespace brume::language {
namespace {

using Symbols = std::unordered_set<const Symbol*>;

bool is_density(const Expression& name) {
    return name.symbol != nullptr && name.symbol->kind == Symbol::Kind::output &&
           name.token.is("DENSITY");
}

template <typename Part>
int density_writes(const Part& part) {
    int count = 0;
    for_each_part(part, [&](const Expression& inner) {
        count += inner.is_written && is_density(inner) ? 1 : 0;
    });
    return count;
}

bool can_return(const Statement& statement) {
    return (statement.kind == Statement::Kind::jump && statement.token.is("return")) ||
           std::ranges::any_of(statement.children, can_return);
}

// 0 over anything is 0 or NaN, and a density of NaN counts as none.
void add_factors(const Expression& whole, std::vector<const Expression*>& factors) {
    const Expression& product = without_groups(whole);
    if (product.kind == Expression::Kind::binary && product.token.is("*")) {
        add_factors(product.operands[0], factors);
        add_factors(product.operands[1], factors);
    } else if (product.kind == Expression::Kind::binary && product.token.is("/")) {
        add_factors(product.operands[0], factors);
    } else {
        factors.push_back(&product);
    }
}

// Those of the last `DENSITY =`, and of each `DENSITY *=` after it.
std::vector<const Expression*> density_factors(std::span<const Statement> body) {
    std::vector<const Expression*> factors;
    for (std::size_t i = body.size(); i-- > 0;) {
        const Statement& statement = body[i];
        const int writes = density_writes(statement);
        if (writes == 0) {
            continue;
        }
        const Expression* write = statement.value.get();
        if (writes > 1 || statement.kind != Statement::Kind::expression ||
            write->kind != Expression::Kind::assignment || !is_density(write->operands[0]) ||
            !(write->token.is("=") || write->token.is("*="))) {
            break;
        }
        add_factors(write->operands[1], factors);
        if (write->token.is("=")) {
            break;
        }
    }
    return factors;
}

// It is the same wherever in fog() it stands, and needs no texture or function of the shader's.
bool is_cheap(const Expression& expression, const Symbols& unknown) {
    bool is_so = true;
    for_each_part(expression, [&](const Expression& part) {
        const Symbol* symbol = part.symbol;
        is_so = is_so && part.callees.empty() && !(part.type && part.type->structure != nullptr) &&
                (symbol == nullptr || (symbol->kind != Symbol::Kind::output &&
                                       !symbol->type.is_sampler() && !unknown.contains(symbol)));
    });
    return is_so;
}

} // namespace

void find_shortcut(Program& program) {
    if (program.fog == nullptr || can_return(*program.fog)) {
        return;
    }
    Symbols unknown;
    for_each_part(*program.fog, [&](const Expression& part) {
        if (part.is_written) {
            unknown.insert(part.symbol);
        }
    });
    const std::vector<Statement>& body = program.fog->children.back().children;
    Shortcut shortcut;
    for (const Statement& statement : body) {
        for (const Declarator& local : statement.declarators) {
            if (local.initialiser && !unknown.contains(local.symbol) &&
                is_cheap(*local.initialiser, unknown)) {
                shortcut.locals.push_back(&local);
            } else {
                unknown.insert(local.symbol);
            }
        }
    }
    shortcut.factors = density_factors(body);
    const auto costly = std::erase_if(
        shortcut.factors, [&](const Expression* factor) { return !is_cheap(*factor, unknown); });
    if (costly > 0) {
        program.shortcut = std::move(shortcut);
    }
}

} // namespace brume::language
