// A subcommand as plain data, so that only main.cpp pays for compiling the argument parser.
// To add one: write a function that returns its Command, declare it below, and list it in main.cpp.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace brume::cli {

// A wrong call, which exits with 2. Any other exception is bad input or a fault, and exits with 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Option {
    std::string names; // "-o,--output", or "SCENE" for a positional argument.
    // A bool is a flag. A vector takes one value each time it is named, or all that are left if it
    // is positional. Numbers must be finite.
    std::variant<bool*, std::string*, std::vector<std::string>*, double*, std::optional<double>*>
        target;
    std::string value_name; // In the help: "FILE".
    std::string help;
    bool required = false;
    std::vector<std::string> choices; // If any, the value must be one of them.
};

struct Command {
    std::string name;
    std::string summary;
    std::vector<Option> options;
    // Returns the exit status. It owns what the options point to.
    std::function<int()> run;
};

Command render_command();
Command apply_command();
Command bake_command();
Command bench_command();
Command convert_command();
Command devices_command();
Command check_command();
Command compile_command();
Command init_command();
Command view_command();

} // namespace brume::cli
