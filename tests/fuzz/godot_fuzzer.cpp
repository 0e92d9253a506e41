// Any bytes as a .tscn must load, move and convert, or be refused with a scene::Error.
#include "scene/files.hpp"
#include "scene/load.hpp"
#include "scene/pose.hpp"
#include "scene/toml/writer.hpp"

#include <cstdlib>
#include <filesystem>

namespace {

// A project of its own, so that paths in the input reach nothing else.
class ScratchProject {
public:
    ScratchProject() {
        if (mkdtemp(folder_.data()) == nullptr) {
            std::abort();
        }
        brume::scene::write_file(folder_ + "/project.godot", "");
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
    using namespace brume::scene;
    static const ScratchProject project;
    const std::string input = project.fresh("input.tscn");
    write_file(input, {reinterpret_cast<const char*>(data), size});
    try {
        const Scene scene = load_scene(input);
        pose_at(scene, 1.5);
        static_cast<void>(project.fresh("output.meshes.glb"));
        load_scene(write_scene(scene, project.fresh("output.toml")).back());
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
