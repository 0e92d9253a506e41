// A scratch folder to write scenes into, and measures of what was read from them.
#pragma once

#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"
#include "scene/load.hpp"

#include <glm/geometric.hpp>
#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace brume::scene {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class SceneFiles : public testing::Test {
protected:
    void SetUp() override {
        folder_ = testing::TempDir() + "brume scène XXXXXX";
        ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }

    std::string write(const std::string& name, std::string_view bytes) {
        std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
        write_file(path(name), bytes);
        return path(name);
    }

    Scene load(const std::string& name, std::string_view text,
               const std::vector<std::string>& overrides = {}) {
        return load_scene(write(name, text), overrides);
    }

    std::string refusal(const std::string& name, std::string_view text,
                        const std::vector<std::string>& overrides = {}) {
        return refusal_of([&] { load(name, text, overrides); });
    }

    template <typename Action>
    static std::string refusal_of(Action action) {
        try {
            action();
        } catch (const Error& error) {
            return error.what();
        }
        return "it was accepted";
    }

private:
    std::string folder_;
};

inline testing::AssertionResult is_near(const glm::dvec3& got, const glm::dvec3& wanted,
                                        double tolerance = 1e-4) {
    return testing::AssertionResult(glm::distance(got, wanted) <= tolerance)
           << "got " << got.x << ", " << got.y << ", " << got.z;
}

inline glm::vec4 texel(const Texture& texture, std::size_t x, std::size_t y = 0,
                       std::size_t z = 0) {
    const std::size_t index = x + (texture.width * (y + texture.height * z));
    glm::vec4 color;
    if (texture.format == TexelFormat::rgba32f) {
        std::memcpy(&color, &texture.texels.at(index * sizeof color), sizeof color);
        return color;
    }
    for (int channel = 0; channel < 4; ++channel) {
        color[channel] = static_cast<float>(texture.texels.at((4 * index) + channel)) / 255;
    }
    return color;
}

// By the divergence theorem: right only for a closed surface that faces outward.
inline double enclosed_volume(const Mesh& mesh) {
    double sum = 0;
    for (const Part& part : mesh.parts) {
        const auto corner = [&](std::size_t i) {
            const glm::dvec4 local(part.geometry->positions[part.geometry->indices[i]], 1);
            // Off the origin, so that a missing face changes the sum.
            return glm::dvec3(part.mesh_from_part * local) + glm::dvec3(1.3, 2.1, 0.7);
        };
        for (std::size_t i = 0; i < part.geometry->indices.size(); i += 3) {
            sum += glm::dot(corner(i), glm::cross(corner(i + 1), corner(i + 2))) / 6;
        }
    }
    return sum;
}

template <typename Number>
std::string raw_bytes(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

} // namespace brume::scene
