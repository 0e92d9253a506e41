#include "cli/command.hpp"
#include "scene/base/error.hpp"
#include "system/system.hpp"

#ifdef BRUME_HAS_RENDERER
#include "stage/gpu_device.hpp"
#endif

#include <CLI/CLI.hpp>

#include <cmath>
#include <cstdio>

namespace brume::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

std::vector<Command> all_commands() {
#ifdef BRUME_HAS_RENDERER
    return {
        render_command(),
#ifdef BRUME_HAS_VIEWER
        view_command(),
#endif
        init_command(),    apply_command(),   bench_command(), check_command(),
        compile_command(), convert_command(), bake_command(),  devices_command(),
    };
#else
    return {check_command(), compile_command()};
#endif
}

template <typename Target>
CLI::Option* add_option(CLI::App& app, const Option& option, Target& target) {
    if constexpr (std::is_same_v<Target, bool>) {
        return app.add_flag(option.names, target, option.help);
    } else if constexpr (std::is_assignable_v<Target&, double> &&
                         !std::is_same_v<Target, std::string>) {
        const auto set = [&](const double& value) {
            if (!std::isfinite(value)) {
                throw CLI::ValidationError(option.names, "must be a finite number");
            }
            target = value;
        };
        return app.add_option_function<double>(option.names, set, option.help);
    } else {
        CLI::Option* added = app.add_option(option.names, target, option.help);
        return added->get_positional() ? added : added->allow_extra_args(false);
    }
}

void add_command(CLI::App& parent, const Command& command) {
    CLI::App& app = *parent.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) {
        CLI::Option* added = std::visit(
            [&](auto* target) { return add_option(app, option, *target); }, option.target);
        added->type_name(option.value_name)->required(option.required);
        if (!option.choices.empty()) {
            added->check(CLI::IsMember(option.choices));
        }
    }
}

int run(int argc, char** argv) {
    const std::vector<Command> commands = all_commands();
    CLI::App app("Real-time volumetric fog.", "brume");
    app.set_version_flag("--version", "brume " BRUME_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    for (const Command& command : commands) {
        add_command(app, command);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_usage;
    }
    for (const Command& command : commands) {
        if (app.got_subcommand(command.name)) {
            return command.run();
        }
    }
    std::fputs(app.help().c_str(), stderr);
    return exit_usage;
}

int fail(int status, const char* prefix, const char* message) {
    std::fprintf(stderr, "%s%s\n", prefix, message);
    return status;
}

} // namespace
} // namespace brume::cli

int main(int argc, char** argv) {
    using namespace brume::cli;
    brume::system::prepare_process();
    try {
        const int status = run(argc, argv);
        if (std::fflush(stdout) != 0) {
            return fail(exit_failure, "brume: ", "cannot write to standard output");
        }
#ifdef BRUME_HAS_RENDERER
        if (brume::stage::validation_message_count() > 0) {
            return fail(exit_failure, "brume: ", "the validation layer found faults");
        }
#endif
        return status;
    } catch (const UsageError& error) {
        return fail(exit_usage, "brume: ", error.what());
    } catch (const brume::scene::Error& error) {
        return fail(exit_failure, "", error.what());
    } catch (const std::bad_alloc&) {
        return fail(exit_failure, "brume: ", "out of memory");
    } catch (const std::exception& error) {
        return fail(exit_failure, "brume: ", error.what());
    }
}
