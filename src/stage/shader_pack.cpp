#include "stage/shader_pack.hpp"

#include "scene/base/files.hpp"
#include "scene/load.hpp"
#include "stage/cache.hpp"
#include "stage/check.hpp"
#include "stage/fog_scene.hpp"

#include <algorithm>

namespace brume::stage {
namespace {

using Compilation = std::shared_ptr<const brume_compilation>;

std::string text_of(const brume_compilation& compilation) {
    std::string text;
    for (const brume_diagnostic* diagnostic :
         std::span(compilation.diagnostics, compilation.diagnostic_count)) {
        text += diagnostic->text;
    }
    return text;
}

void throw_first_error(const scene::Scene& scene, const brume_compilation& compilation) {
    for (const brume_diagnostic* diagnostic :
         std::span(compilation.diagnostics, compilation.diagnostic_count)) {
        if (diagnostic->severity != BRUME_SEVERITY_ERROR) {
            continue;
        }
        const std::string message = std::string("error: ") + diagnostic->message;
        if (diagnostic->line == 0 && diagnostic->shader < scene.shaders.size()) {
            throw scene::Error(scene.shaders[diagnostic->shader].named_at,
                               diagnostic->file + (": " + message));
        }
        throw scene::Error({diagnostic->file, diagnostic->line},
                           message + '\n' + diagnostic->source_line);
    }
}

Compilation compile(scene::Scene& scene, bool check_only) {
    std::vector<std::string> inline_code(scene.shaders.size());
    std::vector<brume_shader_source> sources(scene.shaders.size(), brume_default_shader_source());
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const scene::Shader& shader = scene.shaders[i];
        sources[i].name = shader.path.c_str();
        sources[i].project_root = scene.project_root.empty() ? nullptr : scene.project_root.c_str();
        if (shader.code) {
            // Blank lines first, so that diagnostics count lines as the holding file does.
            inline_code[i] = std::string(shader.first_line - 1, '\n') + *shader.code;
            sources[i].text = inline_code[i].data();
            sources[i].text_size = inline_code[i].size();
        }
    }
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = sources.data();
    desc.shader_count = static_cast<std::uint32_t>(sources.size());
    desc.check_only = check_only ? 1 : 0;
    brume_compilation* made = nullptr;
    brume_error error{};
    const brume_result result = brume_compile(&desc, &made, &error);
    Compilation compilation(made, brume_destroy_compilation);
    if (made != nullptr) {
        scene.files.insert(scene.files.end(), made->files, made->files + made->file_count);
        throw_first_error(scene, *made);
    }
    if (result != BRUME_SUCCESS && std::string_view(error.field) == "shader_count") {
        throw scene::Error(scene.shaders.at(BRUME_MAX_SHADERS).named_at,
                           std::string("the number of different shaders ") + error.reason);
    }
    if (result != BRUME_SUCCESS) {
        throw scene::Error({scene.path}, error.message);
    }
    return compilation;
}

void add_numbers(std::vector<brume_uniform_numbers>& list,
                 const std::vector<scene::Uniform>& uniforms) {
    for (const scene::Uniform& uniform : uniforms) {
        list.push_back({uniform.name.c_str(), uniform.numbers.data(),
                        static_cast<std::uint32_t>(uniform.numbers.size())});
    }
}

// A name that is given twice may have either value.
void add_keyframes(std::vector<brume_uniform_numbers>& list, const scene::Motion& motion,
                   std::string_view prefix) {
    for (const scene::ValueTrack& track : motion.value_tracks) {
        for (const scene::ValueKeyframe& keyframe : track.keyframes) {
            if (track.key.starts_with(prefix)) {
                list.push_back({track.key.c_str() + prefix.size(), keyframe.numbers.data(),
                                static_cast<std::uint32_t>(keyframe.numbers.size())});
            }
        }
    }
}

// The compiler has only seen the defaults.
void check_loops(const scene::Scene& scene, ShaderPack& pack) {
    std::vector<bool> is_cut(scene.shaders.size());
    for (const scene::Volume& volume : scene.volumes) {
        if (!volume.shader || !volume.visible || is_cut[*volume.shader]) {
            continue;
        }
        std::vector<brume_uniform_numbers> values;
        add_numbers(values, scene.globals);
        add_numbers(values, volume.uniforms);
        add_keyframes(values, scene.fog.motion, "globals.");
        add_keyframes(values, volume.motion, "uniforms.");
        std::uint32_t iterations = 0;
        brume_error error{};
        is_cut[*volume.shader] =
            brume_check_loops(pack.compilation.get(), *volume.shader, values.data(),
                              static_cast<std::uint32_t>(values.size()), &iterations,
                              &error) != BRUME_SUCCESS;
        if (!is_cut[*volume.shader]) {
            pack.most_iterations = std::max(pack.most_iterations, iterations);
        } else if (pack.warnings.find(error.message) == std::string::npos) {
            pack.warnings += scene::Error(volume.source.of("uniforms"),
                                          std::string("with these uniforms, ") + error.message)
                                 .what() +
                             std::string("\n");
        }
    }
}

// Everything that the pack depends on.
std::string cache_key(const scene::Scene& scene, const brume_compilation& compilation) {
    std::string key = std::string("pack by ") + brume_compiler_build_id();
    const auto add = [&](const std::string& text) {
        key += '\n' + std::to_string(text.size()) + ' ' + text;
    };
    for (const brume_shader_info* info : std::span(compilation.shaders, compilation.shader_count)) {
        add(info->name);
    }
    for (const scene::Shader& shader : scene.shaders) {
        add(shader.path);
        add(shader.code.value_or(""));
    }
    for (const char* path : std::span(compilation.files, compilation.file_count)) {
        add(path);
        try {
            add(scene::read_file(path, scene::max_text_file_bytes));
        } catch (const scene::Error& error) {
            add(error.message()); // It was only looked for.
        }
    }
    return key;
}

void compile_pack(scene::Scene& scene, ShaderPack& pack) {
    const std::string key = cache_key(scene, *pack.compilation);
    pack.bytes = read_cache(key).value_or("");
    if (pack.bytes.empty()) {
        pack.compilation = compile(scene, false);
        pack.bytes.assign(static_cast<const char*>(pack.compilation->pack_bytes),
                          pack.compilation->pack_byte_count);
        if (cache_key(scene, *pack.compilation) == key) { // No file was saved meanwhile.
            write_cache(key, pack.bytes);
        }
    }
}

} // namespace

ShaderPack check_shaders(scene::Scene& scene) {
    ShaderPack pack;
    if (!scene.shaders.empty()) {
        pack.compilation = compile(scene, true);
        pack.warnings = text_of(*pack.compilation);
    }
    scene::conform_to_shaders(scene, pack.shaders());
    check_loops(scene, pack);
    return pack;
}

ShaderPack compile_shaders(scene::Scene& scene) {
    // Checking is quick, and tells the shaders' uniforms and which files they include.
    ShaderPack pack = check_shaders(scene);
    check_counts(scene, pack);
    if (pack.compilation) {
        compile_pack(scene, pack);
    }
    pack.warnings += check_scene_opens(scene, pack);
    return pack;
}

} // namespace brume::stage
