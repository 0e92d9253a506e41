// What is known of a module's ids, and the declarations that have been written for them.
#pragma once

#include "fog/spirv/module.hpp"

#include <brume/plan.h>

#include <spirv/unified1/spirv.hpp>

#include <optional>
#include <string>

namespace brume::wgsl {

using Id = std::uint32_t;
using fog::spirv::Instruction;

inline spv::Op op_of(Instruction instruction) {
    return static_cast<spv::Op>(instruction.op());
}

std::string join(std::initializer_list<std::string_view> parts);
// Adds to a list with commas.
void append_item(std::string& list, std::string_view item);
std::string name_of(Id id);
[[noreturn]] void refuse_unknown(std::string_view what, std::uint32_t number);

struct Facts {
    std::string text; // An expression; for a pointer, one that can be assigned to.
    Id type = 0;
    Id root = 0;    // The variable or parameter that a pointer leads into.
    Id sampler = 0; // Of a sampled image.
    // Among the functions, and counting the instruction that defines it.
    std::uint32_t mentions = 0;
    bool is_constant = false;
    bool is_atomic = false; // Of a root. Its integers are then all atomic.
    bool is_depth = false;  // Of an image.
    std::vector<Id> inputs; // Of a function: those that it or its callees read.
};

class Shader {
public:
    Shader(std::span<const std::uint32_t> spirv, std::span<const brume_slot> slots);

    [[nodiscard]] const fog::spirv::Module& module() const { return module_; }
    [[nodiscard]] Instruction declaration(Id id) const { return module_.declaration(id); }
    Facts& operator[](Id id) { return facts_.at(id); }

    // Its first value; or 0, for one that has none.
    [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration which) const;
    [[nodiscard]] std::optional<std::uint32_t> decoration(Id type, std::uint32_t member,
                                                          spv::Decoration which) const;
    [[nodiscard]] Id pointee(Id pointer_type) const { return declaration(pointer_type)[3]; }
    [[nodiscard]] Id part_type(Id composite_type, std::uint32_t index) const;
    // Of a vector or a matrix; otherwise 1.
    [[nodiscard]] std::uint32_t part_count(Id type) const;
    // The storage class of a variable, or Function for a parameter.
    [[nodiscard]] spv::StorageClass storage_of(Id root) const;

    std::string type_name(Id type, bool is_atomic = false);
    // Declares a function that differs from others only by `rest`, and returns its name.
    std::string helper(const std::string& rest);

    std::string directives;
    std::string declarations;

private:
    void survey(Instruction instruction);
    std::string constant_text(Instruction constant);
    std::string number_text(Id type, std::uint32_t bits);
    std::string struct_name(Instruction type, bool is_atomic);
    std::string image_name(Instruction type, Id variable);
    void declare_variable(Instruction variable, std::span<const brume_slot> slots);

    fog::spirv::Module module_;
    std::vector<Facts> facts_;
    std::vector<Instruction> decorations_;
    std::vector<std::string> helpers_;
};

} // namespace brume::wgsl
