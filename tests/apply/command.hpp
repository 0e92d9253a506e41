// Runs `brume apply` as its users do.
#pragma once

#include "apply/pictures.hpp"

#include <sys/wait.h>

#include <cmath>
#include <numbers>

namespace brume::apply {

using testing::Not;

// Worked out apart from the product's, in doubles.
inline double decode_srgb(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}
inline double encode_srgb(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

class Apply : public Pictures {
protected:
    // Runs in the scratch folder, and leaves all that was printed in `printed_`.
    int brume(const std::string& arguments) {
        const std::string line = "cd '" + path("") + "' && BRUME_VALIDATE=1 '" BRUME_COMMAND "' " +
                                 arguments + " >log 2>&1";
        const int status = std::system(line.c_str());
        printed_ = scene::read_file(path("log"));
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    void run(const std::string& arguments) {
        EXPECT_EQ(brume("apply " + arguments), 0) << arguments << '\n' << printed_;
    }
    // To the folder `in`.
    void copy_inputs() const {
        std::filesystem::copy(BRUME_SOURCE_DIR "/tests/apply/inputs", path("in"));
    }
    // The first channel.
    [[nodiscard]] float at(const std::string& name, std::size_t x, std::size_t y) const {
        const Image image = open(name);
        return image.sample((y * image.width + x) * image.channels);
    }
    [[nodiscard]] Image open(const std::string& name) const {
        return scene::read_image(path(name));
    }

    std::string printed_;
};

} // namespace brume::apply
