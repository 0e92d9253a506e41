// Any bytes as a fog shader must be accepted, or refused with a diagnostic.
// A form feed parts the shader from the text of every file that it includes.
#include <brume/compiler.h>

#include <cstdlib>
#include <string_view>

namespace {

int read_include(void* user, const char* /*path*/, const char** text, std::size_t* size) {
    const auto& included = *static_cast<const std::string_view*>(user);
    *text = included.data();
    *size = included.size();
    return 1;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::string_view shader = input.substr(0, input.find('\f'));
    std::string_view included = input.substr(shader.size());

    brume_shader_source source = brume_default_shader_source();
    source.name = "input.gdshader";
    source.text = shader.data();
    source.text_size = shader.size();
    brume_compile_desc desc = brume_default_compile_desc();
    desc.shaders = &source;
    desc.shader_count = 1;
    desc.read_file = read_include;
    desc.read_file_user = &included;
    desc.check_only = 1;
    brume_compilation* compilation = nullptr;
    const brume_result result = brume_compile(&desc, &compilation, nullptr);
    if (result != BRUME_SUCCESS && result != BRUME_ERROR_SHADER) {
        std::abort();
    }
    brume_destroy_compilation(compilation);
    return 0;
}
