#include "cli/common.hpp"
#include "scene/base/files.hpp"
#include "stage/shot.hpp"

#include <cstdio>
#include <set>

namespace brume::cli {
namespace {

using stage::show_names;

struct RenderArguments {
    SceneArguments scene;
    std::string output;
    std::optional<double> time;
    bool play = false;
    bool post = false;
    std::vector<std::string> probes;
    std::string show = show_names[0];
    double slice = 10;
    std::string frames;
    double fps = 24;
};

struct Picture {
    double time;
    std::string path; // Empty if it is only probed.
};

// The last run of # in the file's name becomes the number, padded with zeros to that length.
std::string numbered(std::string pattern, int number) {
    const std::size_t last = pattern.rfind('#');
    if (last == std::string::npos ||
        scene::with_slashes(pattern).find('/', last) != std::string::npos) {
        throw UsageError("--frames needs # in the output's name, as in -o shot_####.exr");
    }
    const std::size_t first = pattern.find_last_not_of('#', last) + 1;
    const std::size_t width = last + 1 - first;
    std::string digits = std::to_string(number);
    digits.insert(0, width - std::min(width, digits.size()), '0');
    return pattern.replace(first, width, digits);
}

std::vector<Picture> list_pictures(const RenderArguments& arguments) {
    if (arguments.frames.empty()) {
        return {{arguments.time.value_or(0), arguments.output}};
    }
    constexpr int max_frame = 999'999;
    const auto [first, last] = parse_pair(arguments.frames, ':').value_or(std::array{-1, -1});
    if (first < 0 || last < first || last > max_frame) {
        throw UsageError("--frames must be FIRST:LAST, from 0 to " + std::to_string(max_frame) +
                         " and in order, not '" + arguments.frames + "'");
    }
    if (arguments.time) {
        throw UsageError("--frames and --time cannot both say when to draw");
    }
    if (arguments.fps <= 0) {
        throw UsageError("--fps must be above 0");
    }
    std::vector<Picture> pictures;
    for (int number = first; number <= last; ++number) {
        pictures.push_back({number / arguments.fps, numbered(arguments.output, number)});
    }
    return pictures;
}

std::vector<std::array<int, 2>> list_probes(const RenderArguments& arguments, VkExtent2D extent) {
    std::vector<std::array<int, 2>> probes;
    for (const std::string& text : arguments.probes) {
        const auto [x, y] = probes.emplace_back(parse_pair(text, ',').value_or(std::array{-1, -1}));
        if (x < 0 || y < 0 || std::cmp_greater_equal(x, extent.width) ||
            std::cmp_greater_equal(y, extent.height)) {
            throw UsageError("--probe must be X,Y within " + arguments.scene.size + ", not '" +
                             text + "'");
        }
    }
    return probes;
}

std::vector<std::uint32_t> rows_of(const std::vector<std::array<int, 2>>& probes) {
    std::set<std::uint32_t> rows;
    for (const auto& [x, y] : probes) {
        rows.insert(y);
    }
    return {rows.begin(), rows.end()};
}

void print_probes(const scene::Image& image, const std::vector<std::array<int, 2>>& probes) {
    for (const auto& [x, y] : probes) {
        const std::size_t first = (std::size_t{image.width} * y + x) * image.channels;
        std::printf("%.7g %.7g %.7g\n", image.sample(first), image.sample(first + 1),
                    image.sample(first + 2));
    }
}

int render(const RenderArguments& arguments) {
    if (arguments.output.empty() && arguments.probes.empty()) {
        throw UsageError("render needs -o FILE, or --probe X,Y");
    }
    if (arguments.slice < 0) {
        throw UsageError("--slice must be 0 or more");
    }
    const VkExtent2D extent = parse_size(arguments.scene.size);
    const std::vector<Picture> pictures = list_pictures(arguments);
    const std::vector<std::array<int, 2>> probes = list_probes(arguments, extent);
    const bool is_png =
        !arguments.output.empty() && output_format(arguments.output) == scene::ImageFormat::png;
    const bool is_only_probed = arguments.output.empty() && !arguments.post;
    const bool is_difference = arguments.show == show_names.back();

    const OpenScene open(arguments.scene.path, arguments.scene.all_overrides());
    if (!arguments.output.empty()) {
        check_output(pictures.front().path, open.scene);
    }
    const std::unique_ptr<stage::GpuDevice> device = open_device(arguments.scene.device);
    warn_of_driver_loop_limit(*device, open.pack);
    std::optional<stage::Renderer> renderer;
    if (!is_difference) {
        renderer.emplace(
            *device, open.scene, open.pack,
            stage::RenderOptions{.extent = extent,
                                 .show = named<stage::Show>(show_names, arguments.show),
                                 .slice_distance = static_cast<float>(arguments.slice),
                                 .only_rows = is_only_probed ? rows_of(probes)
                                                             : std::vector<std::uint32_t>()});
    }

    ProgressLine line("rendering");
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const stage::Progress progress = stage::step_of(std::ref(line), i, pictures.size());
        const bool taa = open.scene.post.taa && (arguments.post || (is_png && !is_difference));
        const stage::Shot shot{pictures[i].time, arguments.play, taa};
        scene::Image image = renderer ? stage::shoot(*renderer, open.scene, shot, progress)
                                      : stage::difference_from_reference(
                                            *device, open.scene, open.pack, extent, shot, progress);
        if (renderer && arguments.post) {
            image = renderer->read(open.scene.post, stage::Encoding::graded);
        }
        if (!probes.empty()) {
            line.clear();
            print_probes(image, probes);
        }
        if (is_png) {
            image = renderer ? renderer->read(open.scene.post, stage::Encoding::display)
                             : stage::display_difference(image);
        }
        if (!pictures[i].path.empty()) {
            write_output(pictures[i].path, image, open.scene);
        }
    }
    return 0;
}

} // namespace

Command render_command() {
    const auto arguments = std::make_shared<RenderArguments>();
    return {
        "render", "Draw a scene to an image file",
        arguments->scene.options({
            {"-o,--output", &arguments->output, "FILE",
             ".png is tone-mapped; .exr and .pfm are linear"},
            {"--time", &arguments->time, "SECONDS", "When to draw the scene (default: 0)"},
            {"--play", &arguments->play, "",
             "Play up to that time, and keep the frame a player sees"},
            {"--probe", &arguments->probes, "X,Y", "Print a pixel's linear red, green and blue"},
            {"--post", &arguments->post, "",
             "Give .exr, .pfm and probes TAA, bloom and tone mapping too"},
            {"--show",
             &arguments->show,
             "",
             "Draw a part of the fog, or view depth, in place of the picture",
             false,
             {show_names.begin(), show_names.end()}},
            {"--slice", &arguments->slice, "METRES",
             "How far away --show density looks (default: 10)"},
            {"--frames", &arguments->frames, "FIRST:LAST", "Draw a sequence; -o needs ####"},
            {"--fps", &arguments->fps, "N", "Frames a second in a sequence (default: 24)"},
        }),
        [arguments] { return render(*arguments); }};
}

} // namespace brume::cli
