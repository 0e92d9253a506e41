#include "godot/reading/uniforms.hpp"

namespace brume::godot {
namespace {

struct Element {
    std::size_t size = 0; // In numbers.
    bool is_color = false;
};

template <typename Number, std::size_t count>
Element append_plain(const Variant& value, std::vector<double>& numbers) {
    const auto parts = value.exactly<std::array<Number, count>>(value.type());
    numbers.insert(numbers.end(), parts.begin(), parts.end());
    return {count, value.type() == Type::color};
}

template <int size>
Element append_matrix(const glm::mat<size, size, float>& matrix, std::vector<double>& numbers) {
    for (int i = 0; i < size * size; ++i) {
        numbers.push_back(matrix[i / size][i % size]);
    }
    return {size * size};
}

bool is_array(const Variant& value) {
    return value.type() >= Type::array;
}

// Matrices column by column.
Element append_numbers(const Variant& value, std::vector<double>& numbers) {
    switch (value.type()) {
    case Type::boolean:
    case Type::integer:
    case Type::real:
        numbers.push_back(value.as<double>());
        return {1};
    case Type::vector2:
        return append_plain<float, 2>(value, numbers);
    case Type::vector2i:
        return append_plain<std::int32_t, 2>(value, numbers);
    case Type::vector3:
        return append_plain<float, 3>(value, numbers);
    case Type::vector3i:
        return append_plain<std::int32_t, 3>(value, numbers);
    case Type::vector4:
    case Type::rect2:
    case Type::plane:
    case Type::quaternion:
    case Type::color:
        return append_plain<float, 4>(value, numbers);
    case Type::vector4i:
    case Type::rect2i:
        return append_plain<std::int32_t, 4>(value, numbers);
    case Type::transform2d:
        return append_plain<float, 6>(value, numbers);
    case Type::basis:
        return append_matrix(glm::transpose(value.exactly<glm::mat3>(Type::basis)), numbers);
    case Type::transform3d:
        return append_matrix(value.as<Transform>().matrix(), numbers);
    case Type::projection:
        return append_matrix(value.as<glm::mat4>(), numbers);
    default:
        return {};
    }
}

Rid texture_in(const Variant& value) {
    auto* const object = value.as<Object*>();
    return is_a<"Texture">(object) ? rid_of(object) : value.as<Rid>();
}

} // namespace

void UniformValues::declare(const brume_uniform_info& info, std::string_view code) {
    const Variant text(info.name);
    uniforms_.push_back(
        {&info, Variant::construct(Type::string_name, &text),
         info.is_global == 0 && (info.is_color != 0 || !mapping::may_keep_srgb(code, info.name))});
    uniforms_.back().textures.resize(
        info.type >= BRUME_UNIFORM_SAMPLER_2D ? std::max(info.array_size, 1U) : 0);
}

void UniformValues::take(Uniform& uniform, const Variant& value, Textures& textures,
                         bool resolves) {
    const brume_uniform_info& info = *uniform.info;
    const std::size_t count = is_array(value) ? value.size() : 1;
    if (!uniform.textures.empty()) {
        for (std::size_t i = 0; i < uniform.textures.size(); ++i) {
            uniform.textures[i] = {};
            const Rid rid = i < count ? texture_in(is_array(value) ? value[i] : value) : Rid::none;
            if (rid != Rid::none) {
                textures.add(rid, info.type, info.is_color != 0,
                             resolves ? &uniform.textures[i] : nullptr);
            }
        }
        given_.push_back({.name = info.name,
                          .textures = uniform.textures.data(),
                          .texture_count = static_cast<std::uint32_t>(uniform.textures.size())});
        return;
    }

    scratch_.clear();
    Element element = append_numbers(value, scratch_);
    for (std::size_t i = 0; is_array(value) && i < count; ++i) {
        element = append_numbers(value[i], scratch_);
    }
    if (element.size == 0) {
        return;
    }
    if (scratch_ != uniform.raw) {
        uniform.raw = scratch_;
        for (std::size_t i = 0;
             element.is_color && uniform.decodes_colors && i + 3 < scratch_.size(); i += 4) {
            const glm::vec3 color =
                linear_color({scratch_[i], scratch_[i + 1], scratch_[i + 2], 1});
            std::copy_n(&color.x, 3, &scratch_[i]);
        }
        uniform.numbers = mapping::reads_as_zero(scratch_.size(), info)
                              ? std::vector<double>(info.rows)
                              : mapping::fitted_numbers(scratch_, element.size, info);
    }
    if (!uniform.numbers.empty()) {
        given_.push_back({.name = info.name,
                          .numbers = uniform.numbers.data(),
                          .number_count = static_cast<std::uint32_t>(uniform.numbers.size())});
    }
}

} // namespace brume::godot
