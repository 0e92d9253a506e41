// One fog shader, understood.
#pragma once

#include "language/godot_refusals.hpp"
#include "language/scopes.hpp"
#include "pack/pack.hpp"

namespace brume::language {

// What a sampler reads when no texture is bound.
enum class Unbound : std::uint8_t { white, black, transparent, normal };

// The bits of a sampler's mode, as in binding_table.glsl.
enum SamplerMode : std::uint8_t { sampler_linear = 1, sampler_mipmaps = 2, sampler_repeat = 4 };

struct UniformDeclaration {
    const Symbol* symbol = nullptr;
    pack::Uniform description;
    std::uint32_t sampler_mode = sampler_linear | sampler_mipmaps;
    Unbound unbound = Unbound::white;
};

// If one of these factors is 0, so is DENSITY, and fog() need not run.
struct Shortcut {
    std::vector<const Declarator*> locals; // Of fog(), in order. The factors may name them.
    std::vector<const Expression*> factors;
};

struct Program {
    explicit Program(std::uint32_t shader) : mangler(shader) {}

    std::vector<Statement> items;
    Mangler mangler;
    std::deque<Symbol> symbols;
    std::vector<UniformDeclaration> uniforms;
    const Statement* fog = nullptr; // Null if there is no fog().
    bool masks_itself = false;      // fog() names SDF.
    Shortcut shortcut;
    std::vector<Warning> warnings;
    GodotRefusals godot_refusals;
};

// The passes over a parsed shader, in order. Each throws SourceError.

// Fills in the symbols, the uniforms and fog.
void resolve_names(Program& program);

// Sets each statement's measures, and refuses a shader that is too much for a driver or a GPU.
void bound_loops(Program& program);

// Sets masks_itself, and warns of a DENSITY that is never set or that ignores SDF.
void inspect_density(Program& program);

// Fills in shortcut.
void find_shortcut(Program& program);

// Adds to godot_refusals, which the preprocessor and the parser have begun.
void find_godot_refusals(Program& program);

} // namespace brume::language
