// Any bytes as a pack must load and be safe to use, or be refused with BadPack.
#include "pack/shader_infos.hpp"
#include "pack/uniforms.hpp"

#include <algorithm>

namespace {

using namespace brume::pack;

std::vector<std::byte> small_pack() {
    Pack pack;
    pack.kernels.fill({0x07230203, 0, 0, 0, 0, 0});
    pack.shaders.push_back(
        {"a",
         {{"u", "g", {.rows = 2, .array_size = 2}, false, {1, 2}, Range{}, {{"option", 1}}},
          {.name = "t", .type = {BRUME_UNIFORM_SAMPLER_2D}, .is_global = true}}});
    return serialise(pack);
}

void use(const Block& block) {
    std::vector<std::uint32_t> words = block.default_words;
    for (const Field& field : block.fields) {
        const std::vector<double> numbers(field.type.words(), 1.0);
        const ValueProblem problem = write_numbers(block, field.name, numbers, words);
        static_cast<void>(describe(problem, block, field.name, numbers.size()));
    }
}

void load(std::span<const std::byte> bytes) {
    try {
        const Pack pack = parse(bytes);
        const ShaderInfos infos(pack.shaders);
        use(pack.globals);
        for (const Shader& shader : pack.shaders) {
            use(shader.block);
        }
    } catch (const BadPack&) {
        return;
    }
}

} // namespace

// The input is tried as it is, and as changes to a sound pack whose checksum is then mended:
// a fuzzer would never get past the kernels' hash and the checksum by itself.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto input = std::as_bytes(std::span(data, size));
    load(input);

    constexpr std::size_t header_size = 16;
    static const std::vector<std::byte> sound = small_pack();
    std::vector<std::byte> bytes(sound.begin(), sound.end() - sizeof(std::uint64_t));
    bytes.resize(std::max(bytes.size(), header_size + size));
    for (std::size_t i = 0; i < size; ++i) {
        bytes[header_size + i] ^= input[i];
    }
    const std::uint64_t sum = checksum(bytes);
    std::ranges::copy(std::as_bytes(std::span(&sum, 1)), std::back_inserter(bytes));
    load(bytes);
    return 0;
}
