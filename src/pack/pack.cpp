// The file is little-endian: a magic word, the kernels' hash, the contents, then a checksum. Blocks
// follow from the uniforms, so they are not stored.
#include "pack/pack.hpp"

#include "pack/uniforms.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace brume::pack {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 8> magic = {'b', 'r', 'u', 'm', 'e', 'p', 'a', 'k'};
constexpr std::uint64_t kernel_hash =
#include "kernel_hash.inc"
    ;
constexpr std::uint32_t spirv_magic = 0x07230203;
constexpr std::size_t spirv_header_words = 5;

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

class Writer {
public:
    template <Plain T>
    void value(const T& value) {
        append(std::as_bytes(std::span(&value, 1)));
    }
    void flag(bool flag) { value(std::uint32_t{flag}); }
    void type(brume_uniform_type type) { value(static_cast<std::uint32_t>(type)); }
    template <typename Container>
    void values(const Container& values) {
        value(static_cast<std::uint32_t>(values.size()));
        append(std::as_bytes(std::span(values)));
    }
    template <typename T, typename Visit>
    void list(const std::vector<T>& items, Visit visit) {
        value(static_cast<std::uint32_t>(items.size()));
        std::ranges::for_each(items, visit);
    }
    template <Plain T>
    void optional(const std::optional<T>& item) {
        flag(item.has_value());
        if (item) {
            value(*item);
        }
    }

    std::vector<std::byte> bytes;

private:
    void append(std::span<const std::byte> more) {
        std::ranges::copy(more, std::back_inserter(bytes));
    }
};

void require(bool is_sound) {
    if (!is_sound) {
        throw BadPack("is damaged");
    }
}

class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    template <Plain T>
    void value(T& value) {
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
    }
    void flag(bool& flag) { flag = word() != 0; }
    void type(brume_uniform_type& type) {
        const std::uint32_t number = word();
        require(number <= BRUME_UNIFORM_SAMPLER_CUBE);
        type = static_cast<brume_uniform_type>(number);
    }
    template <typename Container>
    void values(Container& values) {
        const std::uint32_t count = word();
        const auto bytes = take(std::uint64_t{count} * sizeof values[0]);
        values.resize(count);
        std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
    }
    // Items are added as they are read, so that a false count allocates nothing.
    template <typename T, typename Visit>
    void list(std::vector<T>& items, Visit visit) {
        for (std::uint32_t left = word(); left > 0; --left) {
            visit(items.emplace_back());
        }
    }
    template <Plain T>
    void optional(std::optional<T>& item) {
        if (word() != 0) {
            value(item.emplace());
        }
    }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }

private:
    std::uint32_t word() {
        std::uint32_t word = 0;
        value(word);
        return word;
    }
    std::span<const std::byte> take(std::uint64_t size) {
        require(size <= rest_.size());
        const auto taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    std::span<const std::byte> rest_;
};

// The contents' layout, for a Writer and a const Pack or for a Reader and an empty one.
template <typename Stream, typename PackType>
void transfer(Stream& stream, PackType& pack) {
    stream.flag(pack.has_host_visibility);
    stream.list(pack.shaders, [&](auto& shader) {
        stream.values(shader.name);
        stream.list(shader.uniforms, [&](auto& uniform) {
            stream.values(uniform.name);
            stream.values(uniform.group);
            stream.type(uniform.type.base);
            stream.value(uniform.type.rows);
            stream.value(uniform.type.columns);
            stream.value(uniform.type.array_size);
            stream.flag(uniform.type.is_color);
            stream.flag(uniform.is_global);
            stream.values(uniform.default_values);
            stream.optional(uniform.range);
            stream.list(uniform.options, [&](auto& option) {
                stream.values(option.label);
                stream.value(option.value);
            });
        });
    });
    for (auto& kernel : pack.kernels) {
        stream.values(kernel);
    }
}

void check_uniforms(const Shader& shader) {
    std::uint32_t words = 0;
    for (const Uniform& uniform : shader.uniforms) {
        const UniformType& type = uniform.type;
        const std::uint32_t max_side = type.is_sampler() ? 1 : 4;
        require(type.rows >= 1 && type.rows <= max_side && type.columns >= 1 &&
                type.columns <= max_side && type.array_size <= max_shader_words);
        require(uniform.default_values.size() == (type.is_sampler() ? 0 : type.element_words()));
        for (const double number : uniform.default_values) {
            require(check_number(type.base, number) == ValueProblem::none);
        }
        words += type.words();
        require(words <= max_shader_words);
    }
}

} // namespace

BadPack::BadPack(const std::string& problem)
    : std::runtime_error(problem + ": recompile the pack with this version of `brume compile`") {}

// 64-bit FNV-1a.
std::uint64_t checksum(std::span<const std::byte> bytes) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const std::byte byte : bytes) {
        hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
    }
    return hash;
}

std::vector<std::byte> serialise(const Pack& pack) {
    Writer writer;
    writer.value(magic);
    writer.value(kernel_hash);
    transfer(writer, pack);
    writer.value(checksum(writer.bytes));
    return std::move(writer.bytes);
}

Pack parse(std::span<const std::byte> bytes) {
    if (bytes.size() < sizeof magic || std::memcmp(bytes.data(), magic.data(), sizeof magic) != 0) {
        throw BadPack("is not a brume pack");
    }
    std::uint64_t stored = 0;
    require(bytes.size() >= sizeof magic + sizeof stored);
    const auto guarded = bytes.first(bytes.size() - sizeof stored);
    Reader(bytes.last(sizeof stored)).value(stored);
    require(stored == checksum(guarded));

    Reader reader(guarded.subspan(sizeof magic));
    reader.value(stored);
    if (stored != kernel_hash) {
        throw BadPack("was made for other kernels");
    }
    Pack pack;
    transfer(reader, pack);
    require(reader.at_end() && pack.shaders.size() <= max_shaders);
    for (const auto& kernel : pack.kernels) {
        require(kernel.size() > spirv_header_words && kernel[0] == spirv_magic);
    }
    std::ranges::for_each(pack.shaders, check_uniforms);
    lay_out_blocks(pack);
    return pack;
}

} // namespace brume::pack
