#include "language/glslang.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <charconv>
#include <list>
#include <optional>
#include <string_view>

namespace brume::language {
namespace {

struct EmbeddedFile {
    std::string_view path;
    std::string_view text;
};

constexpr EmbeddedFile kernel_files[] = {
#include "kernel_text.inc"
};

std::optional<std::string_view> find_file(const GeneratedFiles& files, const std::string& path) {
    if (const auto found = files.find(path); found != files.end()) {
        return found->second;
    }
    for (const EmbeddedFile& file : kernel_files) {
        if (file.path == path) {
            return file.text;
        }
    }
    return std::nullopt;
}

std::string_view parent_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(const GlslJob& job) : job_(job) {}

    IncludeResult* includeSystem(const char* name, const char* includer,
                                 std::size_t depth) override {
        return job_.open_include ? ask_job(name, includer, depth)
                                 : open("include/" + std::string(name));
    }

    IncludeResult* includeLocal(const char* name, const char* includer,
                                std::size_t depth) override {
        if (job_.open_include) {
            return ask_job(name, includer, depth);
        }
        std::string_view folder = parent_of(includer);
        std::string_view rest = name;
        for (; rest.starts_with("../"); rest.remove_prefix(3)) {
            folder = parent_of(folder);
        }
        return open(std::string(folder).append(folder.empty() ? "" : "/").append(rest));
    }

    void releaseInclude(IncludeResult* result) override { delete result; }

private:
    [[nodiscard]] IncludeResult* open(const std::string& path) const {
        const std::optional<std::string_view> text = find_file(job_.files, path);
        return text ? new IncludeResult(path, text->data(), text->size(), nullptr) : nullptr;
    }

    IncludeResult* ask_job(const char* name, const char* includer, std::size_t depth) {
        const GlslInclude& found = opened_.emplace_back(job_.open_include(name, includer, depth));
        return new IncludeResult(found.name, found.text.data(), found.text.size(), nullptr);
    }

    const GlslJob& job_;
    std::list<GlslInclude> opened_;
};

// Reads "ERROR: file:line: message". Link errors have no place, and may go on over indented lines.
GlslError first_error(std::string_view log) {
    constexpr std::string_view mark = "ERROR: ";
    if (const std::size_t start = log.find(mark); start != std::string_view::npos) {
        log.remove_prefix(start + mark.size());
    }
    std::size_t end = log.find('\n');
    while (end != std::string_view::npos && log.substr(end).starts_with("\n ")) {
        end = log.find('\n', end + 1);
    }
    log = log.substr(0, end);
    const std::size_t colon = log.find(':');
    std::uint32_t line = 0;
    const char* after = std::from_chars(log.data() + colon + 1, log.data() + log.size(), line).ptr;
    if (line == 0) {
        return {{}, 0, std::string(log)};
    }
    const std::string_view message =
        log.substr(std::min<std::size_t>(after + 2 - log.data(), log.size()));
    return {std::string(log.substr(0, colon)), line, std::string(message)};
}

// glslang keeps its tables of built-in functions for as long as this lives. They are slow to make.
struct Process {
    Process() { glslang::InitializeProcess(); }
    ~Process() { glslang::FinalizeProcess(); }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
};

void start_glslang() {
    static const Process process;
}

constexpr auto vulkan_rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

// Returns work(shader, includer).
template <typename Work>
auto with_shader(const GlslJob& job, const Work& work) {
    start_glslang();
    const std::optional<std::string_view> source = find_file(job.files, job.path);
    if (!source) {
        throw GlslError({}, 0, job.path + " is not built into this compiler");
    }
    const char* text = source->data();
    const auto length = static_cast<int>(source->size());
    const char* name = job.path.c_str();
    glslang::TShader shader(EShLangCompute);
    shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
    shader.setPreamble("#extension GL_GOOGLE_include_directive : enable\n");
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    // WGSL's translators stop at SPIR-V 1.3. Ray queries need 1.4, and a device with Vulkan 1.2.
    const bool is_portable = !job.has_extensions;
    shader.setEnvClient(glslang::EShClientVulkan,
                        is_portable ? glslang::EShTargetVulkan_1_1 : glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv,
                        is_portable ? glslang::EShTargetSpv_1_3 : glslang::EShTargetSpv_1_5);

    Includer includer(job);
    return work(shader, includer);
}

std::vector<std::uint32_t> compile_shader(const GlslJob& job, glslang::TShader& shader,
                                          Includer& includer) {
    if (!shader.parse(GetDefaultResources(), job.version, ECoreProfile, true, false, vulkan_rules,
                      includer)) {
        throw first_error(shader.getInfoLog());
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(vulkan_rules)) {
        throw first_error(program.getInfoLog());
    }
    std::vector<std::uint32_t> spirv;
    if (!job.check_only) {
        glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), spirv);
    }
    return spirv;
}

} // namespace

std::vector<std::uint32_t> compile_glsl(const GlslJob& job) {
    return with_shader(job, [&](glslang::TShader& shader, Includer& includer) {
        return compile_shader(job, shader, includer);
    });
}

std::string preprocess_glsl(const GlslJob& job) {
    return with_shader(job, [&](glslang::TShader& shader, Includer& includer) {
        std::string text;
        if (!shader.preprocess(GetDefaultResources(), job.version, ECoreProfile, true, false,
                               vulkan_rules, &text, includer)) {
            throw first_error(shader.getInfoLog());
        }
        return text;
    });
}

} // namespace brume::language
