#include "language/compile.hpp"

#include "language/glsl_messages.hpp"
#include "language/linker.hpp"
#include "language/loop_trace.hpp"
#include "language/parser.hpp"
#include "language/preprocessor.hpp"
#include "language/visibility.hpp"
#include "pack/uniforms.hpp"

#include <algorithm>

namespace brume::language {
namespace {

// One shader on its way through the compiler.
struct Unit {
    explicit Unit(std::uint32_t index) : program(index) {}

    // Runs a step unless an earlier one failed, and keeps its error.
    template <typename Step>
    void attempt(Step step) {
        try {
            if (!error) {
                step();
            }
        } catch (const SourceError& failure) {
            error = failure;
        }
    }

    [[nodiscard]] LinkedShader linked() const { return {&translation, program.masks_itself}; }

    Sources sources;
    std::string project_root;
    Program program;
    Translation translation;
    std::optional<SourceError> error;
};

void analyse(const ShaderSource& source, Files& files, Unit& unit) {
    try {
        unit.sources.add(source.name, source.text ? *source.text : files.read(source.name));
    } catch (const FileError& error) {
        unit.sources.add(source.name, "");
        throw SourceError({}, std::string("cannot read the shader: ") + error.what());
    }
    unit.project_root =
        source.project_root ? *source.project_root : files.default_project_root(source.name);
    GodotRefusals& refusals = unit.program.godot_refusals;
    unit.program.items =
        parse_shader(preprocess(unit.sources, files, unit.project_root, refusals), refusals);
    resolve_names(unit.program);
    bound_loops(unit.program);
    inspect_density(unit.program);
    find_shortcut(unit.program);
    find_godot_refusals(unit.program);
}

void check_types(const Unit& unit) {
    try {
        Linker(std::array{unit.linked()}, nullptr).check();
    } catch (const GlslError& error) {
        throw explain(error, unit.program, unit.translation);
    }
}

// It relies on the types being right.
void warn_of_cut_loop(Program& program) {
    if (const std::optional<Warning> cut = trace_loops(program).cut) {
        program.warnings.push_back(*cut);
    }
}

void report(const Unit& unit, std::uint32_t index, brume_godot_rules godot_rules,
            std::vector<Diagnostic>& diagnostics) {
    const auto add = [&](Location location, std::string_view message, bool is_error) {
        Diagnostic& diagnostic = diagnostics.emplace_back(unit.sources.diagnose(location, message));
        diagnostic.is_error = is_error;
        diagnostic.shader = index;
    };
    if (unit.error) {
        add(unit.error->location, unit.error->what(), true);
        return;
    }
    constexpr std::size_t most_warnings = 100;
    const std::span warnings = unit.program.warnings;
    for (const Warning& warning : warnings.first(std::min(warnings.size(), most_warnings))) {
        add(warning.location, warning.message, false);
    }
    if (godot_rules != BRUME_GODOT_RULES_IGNORE) {
        for (const Warning& refusal : unit.program.godot_refusals.list()) {
            add(refusal.location, refusal.message, godot_rules == BRUME_GODOT_RULES_ENFORCE);
        }
    }
}

class Compiler {
public:
    Compiler(const Request& request, Files& files) : request_(request) {
        for (const ShaderSource& source : request.shaders) {
            Unit& unit = units_.emplace_back(static_cast<std::uint32_t>(units_.size()));
            unit.attempt([&] { analyse(source, files, unit); });
            pack::Shader& shader = pack_.shaders.emplace_back(
                pack::Shader{.name = files.name_in_project(source.name, unit.project_root)});
            for (const UniformDeclaration& uniform : unit.program.uniforms) {
                shader.uniforms.push_back(uniform.description);
            }
        }
        if (request.visibility) {
            read_visibility(*request.visibility, files);
        }
        pack_.has_host_visibility = request.visibility.has_value();
        pack::lay_out_blocks(pack_);
        for (std::size_t index = 0; index < units_.size(); ++index) {
            Unit& unit = units_[index];
            unit.attempt([&] {
                unit.translation =
                    write_glsl(unit.program, pack_.shaders[index].block, pack_.globals);
            });
        }
    }

    Outcome run() {
        // Compiling the kernels checks all types. Only if that fails need the parts be told apart.
        const bool wants_kernels = !request_.check_only && !any_unit_failed() && !visibility_error_;
        std::optional<GlslError> link_error = wants_kernels ? compile_kernels() : std::nullopt;
        if (!wants_kernels || link_error) {
            for (Unit& unit : units_) {
                unit.attempt([&] { check_types(unit); });
            }
            if (any_unit_failed()) {
                link_error.reset();
            }
        }
        Outcome outcome;
        for (std::uint32_t index = 0; index < units_.size(); ++index) {
            units_[index].attempt([&] { warn_of_cut_loop(units_[index].program); });
            report(units_[index], index, request_.godot_rules, outcome.diagnostics);
        }
        if (link_error && request_.visibility) {
            blame_visibility({}, std::string("it does not fit into brume's kernels: ") +
                                     link_error->what());
        }
        if (visibility_error_) {
            outcome.diagnostics.push_back(*visibility_error_);
        } else if (link_error) {
            outcome.diagnostics.push_back(
                {.file = link_error->file,
                 .line = link_error->line,
                 .message = std::string("brume's kernels do not compile: ") + link_error->what()});
        } else if (std::ranges::none_of(outcome.diagnostics, &Diagnostic::is_error)) {
            outcome.pack = std::move(pack_);
            outcome.check_loops =
                [units = shared_units_](std::uint32_t shader,
                                        const std::map<std::string, Range>& uniforms) {
                    const Unit& unit = units->at(shader);
                    const LoopTrace trace = trace_loops(unit.program, uniforms);
                    LoopCheck check{trace.iterations};
                    if (trace.cut) {
                        check.cut = unit.sources.diagnose(trace.cut->location, trace.cut->message);
                        check.cut->is_error = false;
                    }
                    return check;
                };
        }
        return outcome;
    }

private:
    [[nodiscard]] bool any_unit_failed() const {
        return std::ranges::any_of(units_, [](const Unit& unit) { return unit.error.has_value(); });
    }

    void blame_visibility(Location location, std::string_view message) {
        visibility_error_ = visibility_sources_.diagnose(location, message);
        visibility_error_->shader = UINT32_MAX;
    }

    void read_visibility(const SourceFile& file, Files& files) {
        visibility_sources_.add(file.path, file.text);
        try {
            visibility_ = isolate_visibility(visibility_sources_, files);
        } catch (const SourceError& error) {
            blame_visibility(error.location, error.what());
        }
    }

    std::optional<GlslError> compile_kernels() {
        std::vector<LinkedShader> shaders;
        std::ranges::transform(units_, std::back_inserter(shaders), &Unit::linked);
        try {
            pack_.kernels =
                Linker(shaders, request_.visibility ? &visibility_ : nullptr).compile_kernels();
        } catch (const GlslError& error) {
            return error;
        }
        return std::nullopt;
    }

    const Request& request_;
    std::shared_ptr<std::deque<Unit>> shared_units_ = std::make_shared<std::deque<Unit>>();
    std::deque<Unit>& units_ = *shared_units_;
    Sources visibility_sources_;
    std::string visibility_;
    std::optional<Diagnostic> visibility_error_;
    pack::Pack pack_;
};

} // namespace

Outcome compile(const Request& request, Files& files) {
    return Compiler(request, files).run();
}

} // namespace brume::language
