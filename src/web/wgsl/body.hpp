// The statements of one function, written an instruction at a time.
#pragma once

#include "web/wgsl/shader.hpp"

namespace brume::wgsl {

class Body {
public:
    Body(Shader& shader, Id function) : shader_(shader), function_(function) {}

    // Any instruction but those of control flow. A callee must have been written.
    void write(Instruction instruction);
    // The id's expression. Unless it is a plain name, it must be written just once, and next.
    std::string take(Id id);
    // Whatever might change memory or the scope goes through here.
    void statement(std::initializer_list<std::string_view> parts);

    std::string text;

private:
    // A value that is used once waits to be written in its place, until the next statement.
    void define(Instruction instruction, std::string expression);
    void define_now(Instruction instruction, std::string_view expression);
    void give_name(Id id);
    // An expression that may be repeated, and that no statement changes.
    std::string take_named(Id id);
    std::string take_all(std::span<const Id> ids);
    void note_input(Id id);

    void write_form(Instruction instruction, std::string_view form, std::span<const Id> operands);
    void write_glsl(Instruction instruction);
    void write_load(Instruction load);
    void write_store(Id pointer, const std::string& value);
    void write_access_chain(Instruction chain);
    void write_call(Instruction call);
    void write_shuffle(Instruction shuffle);
    void write_atomic(Instruction atomic);
    void write_subgroup(Instruction instruction);
    std::string path_into(Id type, std::span<const std::uint32_t> indices);
    bool is_atomic(Id pointer);

    // In images.cpp.
    void write_image(Instruction instruction);
    void write_sample(Instruction instruction);
    Instruction image_type(Id image);
    std::string take_place(Id image, Id coordinates, bool is_sampled);

    Shader& shader_;
    Id function_;
    std::vector<Id> waiting_;
};

} // namespace brume::wgsl
