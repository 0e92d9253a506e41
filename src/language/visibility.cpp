#include "language/visibility.hpp"

#include "language/glslang.hpp"
#include "language/limits.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace brume::language {
namespace {

constexpr std::string_view host_prefix = "of_host_";
constexpr int host_version = 460; // glslang has ray queries only from this.

// glslang knows each file by its index, since its messages cannot hold every path.
class HostFiles {
public:
    HostFiles(Sources& sources, Files& files) : sources_(sources), files_(files) {}

    GlslInclude open(const std::string& spelt, const std::string& includer, std::size_t depth) {
        constexpr std::size_t most_includes = 4096;
        if (includer == "main") {
            opened_ = 0;
            return {name_of(0), sources_[0].text + "\n"};
        }
        std::string path = spelt;
        try {
            if (depth > limits::include_depth || ++opened_ > most_includes) {
                throw FileError("includes are nested too deeply, or there are too many");
            }
            path = files_.resolve_include(spelt, sources_[index_of(includer)].path, "");
            std::uint32_t file = 0;
            while (file < sources_.size() && sources_[file].path != path) {
                ++file;
            }
            if (file == sources_.size()) {
                sources_.add(path, files_.read(path, FileKind::glsl));
            }
            return {name_of(file), sources_[file].text + "\n"};
        } catch (const FileError& error) {
            return {"", "cannot read " + path + ": " + error.what()};
        }
    }

    [[nodiscard]] SourceError blame(const GlslError& error) const {
        if (error.file.starts_with(folder)) {
            return {{index_of(error.file), error.line}, error.what()};
        }
        return {{},
                std::string("it must define 'float visibility(uint light, vec3 position)': ") +
                    error.what()};
    }

private:
    static constexpr std::string_view folder = "host/";

    static std::string name_of(std::uint32_t file) {
        return std::string(folder) + std::to_string(file);
    }
    // A #line directive can give any name.
    [[nodiscard]] std::uint32_t index_of(std::string_view name) const {
        std::uint32_t file = 0;
        while (file < sources_.size() && name_of(file) != name) {
            ++file;
        }
        return file < sources_.size() ? file : 0;
    }

    Sources& sources_;
    Files& files_;
    std::size_t opened_ = 0;
};

// glslang keeps even the descriptors that go unused.
void require_set_2(std::span<const std::uint32_t> spirv) {
    constexpr std::uint32_t op_variable = 59;
    constexpr std::uint32_t op_decorate = 71;
    constexpr std::uint32_t push_constant = 9;
    constexpr std::uint32_t descriptor_set = 34;
    constexpr std::size_t header_words = 5;
    for (std::size_t at = header_words; at < spirv.size(); at += spirv[at] >> 16) {
        const std::uint32_t op = spirv[at] & 0xFFFF;
        if (op == op_decorate && spirv[at + 2] == descriptor_set && spirv[at + 3] != 2) {
            throw SourceError(
                {}, "it has a descriptor in set " + std::to_string(spirv[at + 3]) +
                        "; give each one 'set = 2', which is the set that brume binds for it");
        }
        if (op == op_variable && spirv[at + 3] == push_constant) {
            throw SourceError({}, "it has push constants; put their values in a buffer of set 2");
        }
    }
}

bool is_in_word(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool is_name(std::string_view token) {
    return !token.empty() && is_in_word(token[0]) && token[0] > '9';
}

// Words and single marks, and whole lines for the directives that are left. #line and #version go.
std::vector<std::string_view> tokens_of(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        const bool is_number = text[0] >= '0' && text[0] <= '9'; // The E of 1.E5 is no name.
        const auto goes_on = [&](char c) {
            return text[0] == '#' ? c != '\n' : is_in_word(c) || (is_number && c == '.');
        };
        const auto size =
            std::max<std::size_t>(std::ranges::find_if_not(text, goes_on) - text.begin(), 1);
        if (text[0] > ' ' && !text.starts_with("#line") && !text.starts_with("#version")) {
            tokens.push_back(text.substr(0, size));
        }
        text.remove_prefix(size);
    }
    return tokens;
}

// Walks valid GLSL, whose global names all follow a type, a body or a comma.
class Declarations {
public:
    explicit Declarations(std::span<const std::string_view> tokens) : tokens_(tokens) {
        read(0, tokens.size());
    }

    [[nodiscard]] const std::set<std::string_view>& names() const { return names_; }

private:
    [[nodiscard]] std::string_view token(std::size_t index) const {
        return index < tokens_.size() ? tokens_[index] : "";
    }

    static int depth_change(std::string_view mark) {
        return int{mark == "(" || mark == "[" || mark == "{"} -
               int{mark == ")" || mark == "]" || mark == "}"};
    }

    // Past the token at `index`, or past all that it encloses.
    [[nodiscard]] std::size_t skip(std::size_t index) const {
        int depth = 0;
        do {
            depth += depth_change(token(index++));
        } while (depth > 0 && index < tokens_.size());
        return index;
    }

    [[nodiscard]] bool declares(std::size_t index) const {
        std::size_t next = index + 1;
        while (token(next) == "[") {
            next = skip(next);
        }
        const std::string_view before = token(index - 1);
        return is_name(token(index)) && token(index) != "layout" &&
               token(index - 2) != "precision" &&
               (is_name(before) || before == "]" || before == "}" || before == ",") &&
               token(next).find_first_of("(;=,{") == 0;
    }

    void read(std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; index = skip(index)) {
            if (declares(index)) {
                names_.insert(token(index));
            }
            // The members of a block with no instance name are global too.
            if (token(index) == "{" && is_name(token(index - 1)) && token(index - 2) != "struct" &&
                token(skip(index)) == ";") {
                read(index + 1, skip(index) - 1);
            }
        }
    }

    std::span<const std::string_view> tokens_;
    std::set<std::string_view> names_;
};

// No kernel has such a global, and after a dot it may be GLSL's own.
bool may_follow_a_vector(std::string_view name) {
    constexpr std::array<std::string_view, 3> swizzles = {"xyzw", "rgba", "stpq"};
    return name == "length" ||
           (name.size() <= 4 && std::ranges::any_of(swizzles, [&](std::string_view letters) {
                return name.find_first_not_of(letters) == std::string_view::npos;
            }));
}

// Even a local name can meet one of the kernels' macros, which are in capitals.
bool looks_like_a_macro(std::string_view name) {
    return is_name(name) && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::string with_names_apart(std::string_view text) {
    const std::vector<std::string_view> tokens = tokens_of(text);
    const Declarations globals(tokens);
    std::string result;
    bool is_in_layout = false;
    std::string_view before;
    for (const std::string_view token : tokens) {
        const bool is_qualifier = is_in_layout && (before == "(" || before == ",");
        const bool touches_last = !before.empty() && before.data() + before.size() == token.data();
        result += touches_last                                                  ? ""
                  : token[0] == '#' || before.starts_with('#') || before == ";" ? "\n"
                                                                                : " ";
        if ((globals.names().contains(token) || looks_like_a_macro(token)) && !is_qualifier &&
            !may_follow_a_vector(token)) {
            result += host_prefix;
        }
        result += token;
        is_in_layout = token == "layout" || (is_in_layout && token != ")");
        before = token;
    }
    return result;
}

} // namespace

std::string isolate_visibility(Sources& sources, Files& files) {
    HostFiles host(sources, files);
    // The kernels have these two extensions on.
    GeneratedFiles own = {{"main", "#version 460\n"
                                   "#extension GL_EXT_control_flow_attributes : enable\n"
                                   "#extension GL_EXT_samplerless_texture_functions : enable\n"
                                   "#include \"host\"\n"
                                   "void main() { float lit = visibility(0u, vec3(0.0)); }\n"}};
    GlslJob job{"main", own, host_version, true};
    job.open_include = [&](auto&&... arguments) { return host.open(arguments...); };
    try {
        require_set_2(compile_glsl(job));
        own["main"] = "#version 460\n#include \"host\"\n";
        return with_names_apart(preprocess_glsl(job));
    } catch (const GlslError& error) {
        throw host.blame(error);
    }
}

} // namespace brume::language
