#pragma once

#include <brume/compiler.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace brume::test {

using FileTexts = std::map<std::string, std::string>;

// The result of one brume_compile.
class Compiled {
public:
    explicit Compiled(const brume_compile_desc& desc) {
        brume_compilation* made = nullptr;
        result = brume_compile(&desc, &made, &error);
        compilation_.reset(made, brume_destroy_compilation);
    }

    const brume_compilation* operator->() const { return compilation_.get(); }

    // All diagnostics as the command prints them.
    [[nodiscard]] std::string text() const {
        std::string text;
        for (std::uint32_t i = 0; i < compilation_->diagnostic_count; ++i) {
            text += compilation_->diagnostics[i]->text;
        }
        return text;
    }

    brume_result result;
    brume_error error{};

private:
    std::shared_ptr<brume_compilation> compilation_;
};

inline int read_from_map(void* user, const char* path, const char** text, std::size_t* size) {
    const auto& files = *static_cast<const FileTexts*>(user);
    const auto found = files.find(path);
    if (found == files.end()) {
        return 0;
    }
    *text = found->second.data();
    *size = found->second.size();
    return 1;
}

// Checks "fog/a.gdshader", in a project whose root is "." and whose other files are `files`.
inline Compiled check(const std::string& text, FileTexts files = {},
                      brume_godot_rules godot_rules = BRUME_GODOT_RULES_IGNORE) {
    files["fog/a.gdshader"] = text;
    brume_shader_source source = brume_default_shader_source();
    source.name = "fog/a.gdshader";
    source.project_root = ".";
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = &source;
    desc.shader_count = 1;
    desc.read_file = read_from_map;
    desc.read_file_user = &files;
    desc.check_only = 1;
    desc.godot_rules = godot_rules;
    return Compiled(desc);
}

// Compiles files from disk into a pack.
inline Compiled compile_files(const std::vector<std::string>& paths,
                              brume_compile_desc desc = brume_default_compile_desc()) {
    std::vector<brume_shader_source> sources(paths.size(), brume_default_shader_source());
    for (std::size_t i = 0; i < paths.size(); ++i) {
        sources[i].name = paths[i].c_str();
    }
    desc.shaders = sources.data();
    desc.shader_count = static_cast<std::uint32_t>(sources.size());
    return Compiled(desc);
}

} // namespace brume::test
