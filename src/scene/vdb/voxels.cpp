#include "scene/vdb/voxels.hpp"

#include "common/utf8_paths.hpp"
#include "scene/base/files.hpp"
#include "scene/vdb/protocol.hpp"
#include "system/system.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cstring>

namespace brume::scene {
namespace {

std::string run_reader(const std::string& path, const VdbGrids& grids) {
    read_file_start(path, 1); // What cannot be read at all is refused as any other file is.
    const std::filesystem::path program = system::program_beside_this("brume-vdb");
    system::Finished finished =
        system::run(program, {path, grids.density, grids.emission, std::to_string(grids.max_side),
                              std::to_string(max_vdb_texels)});
    if (finished.start_error) {
        throw Error({path}, fmt::format("cannot start {}, which reads .vdb files: {}",
                                        to_utf8(program), finished.start_error.message()));
    }
    if (finished.status == vdb_refusal_status) {
        constexpr std::size_t longest_reason = 400; // OpenVDB may quote the damage.
        throw Error({path}, printable(finished.output.substr(0, longest_reason)));
    }
    if (finished.status != 0 || finished.output.size() < sizeof(VoxelHeader)) {
        throw Error({path}, "the file is damaged, or too large for this machine's memory");
    }
    return std::move(finished.output);
}

} // namespace

Voxels read_voxels(const std::string& path, const VdbGrids& grids) {
    const std::string output = run_reader(path, grids);
    VoxelHeader header;
    std::memcpy(&header, output.data(), sizeof header);
    const auto texels = std::as_bytes(std::span(output)).subspan(sizeof header);
    const auto [width, height, depth] = header.size;
    if (std::max({width, height, depth}) > grids.max_side ||
        texels.size() != 4 * width * height * depth) {
        throw Error({path}, "the file is damaged");
    }
    Voxels voxels{
        .texture = std::make_shared<Texture>(Texture{.kind = TextureKind::volume,
                                                     .format = TexelFormat::rg16f,
                                                     .width = static_cast<std::uint32_t>(width),
                                                     .height = static_cast<std::uint32_t>(height),
                                                     .depth = static_cast<std::uint32_t>(depth),
                                                     .texels = {texels.begin(), texels.end()},
                                                     .location = {path}}),
        .has_emission = header.has_emission != 0};
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 edge = glm::make_vec3(header.edges[axis].data());
        voxels.box_size[axis] = static_cast<float>(glm::length(edge));
        voxels.file_from_box[axis] = glm::dvec4(glm::normalize(edge), 0);
    }
    voxels.file_from_box[3] = glm::dvec4(glm::make_vec3(header.middle.data()), 1);
    if (header.size != header.whole_size) {
        voxels.resampling = fmt::format("from {} to {}", fmt::join(header.whole_size, "x"),
                                        fmt::join(header.size, "x"));
    }
    return voxels;
}

} // namespace brume::scene
