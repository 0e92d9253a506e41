// Any bytes as a pack must load and be safe to use, or be refused with BadPack.
#include "pack/shader_infos.hpp"
#include "pack/uniforms.hpp"

#include <cstring>

namespace {

using namespace brume::pack;

std::vector<std::byte> small_pack() {
    Pack pack;
    pack.kernels.fill({0x07230203, 0, 0, 0, 0, 0});
    pack.shaders.push_back(
        {"a",
         {{"u", "g", {.rows = 2, .array_size = 2}, false, {1, 2}, Range{}, {{"option", 1}}},
          {.name = "t", .type = {BRUME_UNIFORM_SAMPLER_2D}, .is_global = true}}});
    pack.shaders.push_back({"b",
                            {{"t", "", {BRUME_UNIFORM_INT}, true, {3}},
                             {"m", "", {.rows = 2, .columns = 2}, false, {1, 0, 0, 1}}}});
    return serialise(pack);
}

void use(const Block& block) {
    std::vector<std::uint32_t> words = block.default_words;
    for (const Field& field : block.fields) {
        // The name's length varies the count, so that some values are refused.
        const std::vector<double> numbers(field.type.words() + field.name.size() / 4, 1.0);
        const ValueProblem problem = write_numbers(block, field.name, numbers, words);
        static_cast<void>(describe(problem, block, field.name, numbers.size()));
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

// Starts from a sound pack, and mends the checksum after most changes: a fuzzer would never get
// past that and the kernels' hash by itself.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    static const std::vector<std::byte> sound = small_pack();
    if (seed % 256 == 0 && room >= sound.size()) {
        size = sound.size();
        std::memcpy(data, sound.data(), size);
    }
    size = LLVMFuzzerMutate(data, size, room);
    if (seed % 16 != 1 && size > sizeof(std::uint64_t)) {
        const auto guarded = std::as_bytes(std::span(data, size - sizeof(std::uint64_t)));
        const std::uint64_t sum = checksum(guarded);
        std::memcpy(data + guarded.size(), &sum, sizeof sum);
    }
    return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const Pack pack = parse(std::as_bytes(std::span(data, size)));
        const ShaderInfos infos(pack.shaders);
        use(pack.globals);
        for (const Shader& shader : pack.shaders) {
            use(shader.block);
        }
    } catch (const BadPack&) {
        return 0;
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
