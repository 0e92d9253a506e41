#include "apply/plate/calibration.hpp"

#include "scene/base/files.hpp"
#include "scene/gltf/json.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

namespace brume::apply {
namespace {

constexpr std::size_t max_calibration_bytes = 1 << 20;

double positive(const scene::Value& value) {
    if (value.as_finite() <= 0) {
        value.must_be("above 0");
    }
    return value.number;
}

Calibration from_json(const scene::Value& root) {
    const scene::Value& lens = root.at("intrinsic");
    Calibration calibration{{positive(lens.at("fx")), positive(lens.at("fy"))},
                            {lens.at("u0").as_finite(), lens.at("v0").as_finite()}};
    const scene::Value* rig = root.find("extrinsic");
    if (rig != nullptr && rig->find("baseline") != nullptr) {
        calibration.baseline = positive(rig->at("baseline"));
    }
    return calibration;
}

Calibration from_matrix(std::string_view text, const std::string& path) {
    const std::vector<double> k = parse_numbers(text).value_or(std::vector<double>());
    if (k.size() != 9 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
        throw scene::Error({path},
                           "a camera file must be Cityscapes' JSON, Middlebury's calib.txt, "
                           "or the nine numbers fx 0 cx 0 fy cy 0 0 1");
    }
    return {{k[0], k[4]}, {k[2], k[5]}};
}

// Lines such as "cam0=[3997.684 0 1176.728; 0 3997.684 1011.728; 0 0 1]" and "baseline=193.001".
Calibration from_middlebury(std::string text, const std::string& path) {
    std::ranges::replace_if(text, [](char c) { return c == '[' || c == ']' || c == ';'; }, ' ');
    std::map<std::string, std::string> entries;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::string key;
        std::istringstream(line.substr(0, line.find('='))) >> key;
        entries[key] = line.substr(line.find('=') + 1);
    }
    const auto number = [&](const std::string& key, bool is_positive) -> std::optional<double> {
        if (!entries.contains(key)) {
            return std::nullopt;
        }
        const std::optional<std::vector<double>> numbers = parse_numbers(entries[key]);
        if (!numbers || numbers->size() != 1 || (is_positive && numbers->front() <= 0)) {
            throw scene::Error({path},
                               key + " must be one number" + (is_positive ? " above 0" : ""));
        }
        return numbers->front();
    };
    Calibration calibration = from_matrix(entries["cam0"], path);
    if (const std::optional<double> millimetres = number("baseline", true)) {
        calibration.baseline = *millimetres / 1000;
    }
    calibration.disparity_offset = number("doffs", false).value_or(0);
    calibration.width = number("width", true);
    calibration.is_middlebury = true;
    return calibration;
}

Calibration parse_calibration(const std::string& text, const std::string& path) {
    if (text.find('{') != std::string::npos) {
        return from_json(scene::parse_json(text, path, true));
    }
    return text.find("cam0") != std::string::npos ? from_middlebury(text, path)
                                                  : from_matrix(text, path);
}

} // namespace

Calibration Calibration::for_width(double pixels) const {
    const double scale = pixels / width.value_or(pixels);
    Calibration scaled = *this;
    scaled.focal_length *= scale;
    scaled.principal_point = (principal_point + 0.5) * scale - 0.5;
    scaled.disparity_offset *= scale;
    scaled.width = pixels;
    return scaled;
}

bool Calibration::is_in_range() const {
    return std::min(focal_length.x, focal_length.y) >= 1 &&
           std::max({focal_length.x, focal_length.y, std::abs(principal_point.x),
                     std::abs(principal_point.y)}) <= 1e7;
}

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
    constexpr std::string_view separators = ", \t\r\n";
    std::vector<double> numbers;
    for (std::size_t at = text.find_first_not_of(separators); at < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
        const auto [last, error] =
            fast_float::from_chars(&text[at], text.data() + end, numbers.emplace_back());
        if (error != std::errc() || last != text.data() + end || !std::isfinite(numbers.back())) {
            return std::nullopt;
        }
        at = text.find_first_not_of(separators, end);
    }
    return numbers;
}

Calibration read_calibration(const std::string& path) {
    const Calibration calibration =
        parse_calibration(scene::read_text_file(path, max_calibration_bytes), path);
    if (!calibration.is_in_range()) {
        throw scene::Error(
            {path},
            "the focal lengths must be from 1 to 1e7 pixels, and the principal point within 1e7");
    }
    return calibration;
}

} // namespace brume::apply
