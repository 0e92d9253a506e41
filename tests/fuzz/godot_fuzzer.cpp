// Any bytes as a .tscn must load, move and convert, or be refused with a scene::Error.
// A form feed parts it from the text of project.godot and of an .import file.
#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"
#include "scene/gltf/writer.hpp"
#include "scene/images/image.hpp"
#include "scene/load.hpp"
#include "scene/toml/writer.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>

namespace {

using namespace brume::scene;

// A project of its own, with one of each kind of file for the input to name.
class ScratchProject {
public:
    ScratchProject() {
        if (mkdtemp(folder_.data()) == nullptr) {
            std::abort();
        }
        std::filesystem::copy(BRUME_SOURCE_DIR "/tests/cases/godot/parts", fresh("parts"));
        write_image(fresh("image.png"), make_image(8, 8, 3, SampleType::uint8));
        write_file(fresh("box.toml"), "[[mesh]]");
        const Scene box = load_scene(folder_ + "/box.toml");
        write_file(fresh("model.glb"), encode_glb(std::array{box.meshes.data()}));
    }
    ScratchProject(const ScratchProject&) = delete;
    ScratchProject& operator=(const ScratchProject&) = delete;
    ~ScratchProject() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    // Removing the old file first spares the wait for the disk that replacing it takes.
    [[nodiscard]] std::string fresh(const std::string& name) const {
        std::filesystem::remove(folder_ + "/" + name);
        return folder_ + "/" + name;
    }

private:
    std::string folder_ = std::filesystem::temp_directory_path() / "brume-fuzz-XXXXXX";
};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const ScratchProject project;
    const std::string_view all(reinterpret_cast<const char*>(data), size);
    const std::string_view text = all.substr(0, all.find('\f'));
    const std::string input = project.fresh("input.tscn");
    write_file(input, text);
    for (const char* settings : {"project.godot", "image.png.import"}) {
        write_file(project.fresh(settings), all.substr(std::min(text.size() + 1, size)));
    }
    try {
        const Scene scene = load_scene(input);
        pose_at(scene, 1.5);
        static_cast<void>(project.fresh("output.meshes.glb"));
        load_scene(write_scene(scene, project.fresh("output.toml"), Existing::replace).back());
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
