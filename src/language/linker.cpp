#include "language/linker.hpp"

#include "language/limits.hpp"
#include "language/visibility.hpp"

#include <future>

namespace brume::language {
namespace {

constexpr std::string_view kernel_folder = "src/fog/shaders/";
#ifdef __EMSCRIPTEN__ // It has no threads, and libc++ waits for ever for one that did not start.
constexpr std::launch launch_policy = std::launch::deferred;
#else
constexpr std::launch launch_policy = std::launch::async | std::launch::deferred;
#endif

std::string kernel_path(std::string_view name) {
    return std::string(kernel_folder).append(name);
}

std::string material_path(std::string_view name) {
    return kernel_path("materials/").append(name);
}

std::string shader_file(std::size_t index) {
    return "shader_" + std::to_string(index) + ".glsl";
}

// For shader_support.glsl: the sampler types that the shaders use, each with the modes that they
// use.
std::string define_sampler_modes(std::span<const LinkedShader> shaders) {
    constexpr std::array names = {"2D", "3D", "2D_ARRAY", "CUBE"};
    std::string glsl;
    for (std::size_t type = 0; type < names.size(); ++type) {
        std::optional<std::uint32_t> modes;
        for (const LinkedShader& shader : shaders) {
            if (const auto own = shader.translation->sampler_modes.at(type)) {
                modes = modes.value_or(0) | *own;
            }
        }
        if (!modes) {
            continue;
        }
        glsl += std::string("#define GD_MODES_") + names.at(type) + "(each)";
        for (std::uint32_t mode = 0; mode < 8; ++mode) {
            glsl += (*modes >> mode & 1U) != 0 ? " each(" + std::to_string(mode) + ")" : "";
        }
        glsl += '\n';
    }
    return glsl;
}

void add_shaders(std::span<const LinkedShader> shaders, GeneratedFiles& files) {
    std::string includes;
    std::string masks;
    std::string calls;
    for (std::size_t index = 0; index < shaders.size(); ++index) {
        const Translation& translation = *shaders[index].translation;
        const std::string number = std::to_string(index);
        const std::string file = shader_file(index);
        files[material_path(file)] = translation.glsl;
        includes += "#include \"" + file + "\"\n";
        masks += shaders[index].masks_itself ? " || shader == " + number + "u" : "";
        const std::string call = translation.entry.empty() ? "" : translation.entry + "(); ";
        calls += "case " + number + "u: " + call + "break;\n";
    }
    files[material_path("linked_shaders.glsl")] = define_sampler_modes(shaders) +
                                                  "#include \"shader_support.glsl\"\n" + includes +
                                                  "const bool HAS_FOG_SHADERS = true;\n"
                                                  "bool masks_itself(uint shader) { return false" +
                                                  masks +
                                                  "; }\n"
                                                  "void call_fog_shader(uint shader) {\n"
                                                  "gd_loop_budget = " +
                                                  std::to_string(limits::loop_budget) +
                                                  ";\n"
                                                  "switch (shader) {\n" +
                                                  calls + "} }\n";
}

// Its own #include needs one, which leaves no trace in SPIR-V.
bool asks_for_extensions(std::string_view glsl) {
    constexpr std::string_view directive = "#extension ";
    for (std::size_t at = 0; (at = glsl.find(directive, at)) != std::string_view::npos;) {
        at += directive.size();
        if (!glsl.substr(at).starts_with("GL_GOOGLE_")) {
            return true;
        }
    }
    return false;
}

void add_visibility(const std::string& glsl, GeneratedFiles& files) {
    files[material_path("linked_visibility.glsl")] =
        glsl +
        "\nconst bool HAS_HOST_VISIBILITY = true;\n"
        "float host_visibility(uint light, vec3 position) { return " +
        std::string(visibility_function) + "(light, position); }\n";
}

} // namespace

// glslang has ray queries only from GLSL 4.60.
Linker::Linker(std::span<const LinkedShader> shaders, const std::string* visibility)
    : version_(visibility != nullptr ? 460 : 450),
      has_extensions_(visibility != nullptr && asks_for_extensions(*visibility)) {
    files_[kernel_path("check.comp")] = "#version 450\n"
                                        "#extension GL_EXT_shader_integer_mix : enable\n"
                                        "#include \"base/kernel.glsl\"\n"
                                        "#include \"materials/materials.glsl\"\n"
                                        "void main() {}\n";
    if (!shaders.empty()) {
        add_shaders(shaders, files_);
    }
    if (visibility != nullptr) {
        add_visibility(*visibility, files_);
    }
}

// glslang starts up twice as fast for GLSL 4.40, where all that a fog shader lacks is integer
// mix().
void Linker::check() const {
    const int version = version_ == 450 ? 440 : version_;
    static_cast<void>(
        compile_glsl({kernel_path("check.comp"), files_, version, has_extensions_, true}));
}

decltype(pack::Pack::kernels) Linker::compile_kernels() const {
    std::vector<std::future<std::vector<std::uint32_t>>> jobs;
    jobs.reserve(pack::kernel_names.size());
    for (const char* name : pack::kernel_names) {
        jobs.push_back(
            std::async(launch_policy, compile_glsl,
                       GlslJob{kernel_path(name) + ".comp", files_, version_, has_extensions_}));
    }
    decltype(pack::Pack::kernels) kernels;
    for (std::size_t kernel = 0; kernel < kernels.size(); ++kernel) {
        kernels.at(kernel) = jobs[kernel].get();
    }
    return kernels;
}

bool Linker::is_in_first_shader(const GlslError& error) {
    return error.file == material_path(shader_file(0));
}

} // namespace brume::language
