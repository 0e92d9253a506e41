// brume-vdb FILE DENSITY_GRID EMISSION_GRID MAX_SIDE MAX_TEXELS, which only brume runs.
//
// It is a program of its own for two reasons. Loading OpenVDB takes three times as long as starting
// brume, and OpenVDB trusts a file's counts and offsets, so that a damaged one can crash it.
#include "common/utf8_paths.hpp"
#include "scene/vdb/protocol.hpp"
#include "system/system.hpp"

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/LevelSetUtil.h>

#include <algorithm>
#include <fstream>

namespace brume::scene {
namespace {

using openvdb::Coord;
using openvdb::CoordBBox;
using openvdb::FloatGrid;
using openvdb::Vec3d;

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// As a stream that throws: OpenVDB's File reads on past the end of one that is cut short.
openvdb::GridPtrVec read_grids(const std::string& path) {
    std::ifstream file(to_path(path), std::ios::binary);
    std::string magic(4, '\0');
    if (!file.read(magic.data(), 4) || magic != " BDV") {
        throw Refusal("this is not an OpenVDB file");
    }
    file.seekg(0).exceptions(std::ios::failbit | std::ios::badbit);
    try {
        return *openvdb::io::Stream(file, false).getGrids();
    } catch (const std::ios::failure&) {
        throw Refusal("the file is cut short, or damaged");
    }
}

std::string names_of(const openvdb::GridPtrVec& grids) {
    std::string names;
    for (const auto& grid : grids) {
        names += (names.empty() ? "\"" : ", \"") + grid->getName() + '"';
    }
    return names.empty() ? "none" : names;
}

bool holds_numbers(const openvdb::GridBase::Ptr& grid) {
    return grid->isType<FloatGrid>() || grid->isType<openvdb::DoubleGrid>();
}

// The grid of that name. With no name, the first of the usual ones that the file has, or null.
openvdb::GridBase::Ptr find_grid(const openvdb::GridPtrVec& grids, const std::string& name,
                                 std::initializer_list<const char*> usual) {
    if (name.empty()) {
        for (const char* candidate : usual) {
            if (const auto grid = openvdb::findGridByName(grids, candidate);
                grid && holds_numbers(grid)) {
                return grid;
            }
        }
        return nullptr;
    }
    const auto grid = openvdb::findGridByName(grids, name);
    if (!grid) {
        throw Refusal("there is no grid \"" + name + "\"; the file has " + names_of(grids));
    }
    if (!holds_numbers(grid)) {
        throw Refusal("the grid \"" + name + "\" holds " + grid->valueType() + ", not floats");
    }
    return grid;
}

FloatGrid::Ptr as_fog(const openvdb::GridBase::Ptr& grid) {
    if (!grid) {
        return nullptr;
    }
    FloatGrid::Ptr floats = openvdb::gridPtrCast<FloatGrid>(grid);
    if (!floats) {
        floats = std::make_shared<FloatGrid>(*openvdb::gridPtrCast<openvdb::DoubleGrid>(grid));
    }
    if (floats->getGridClass() == openvdb::GRID_LEVEL_SET) {
        openvdb::tools::sdfToFogVolume(*floats);
    }
    return floats;
}

// Simulations overshoot below 0, and now and then leave a NaN.
float amount(float value) {
    return value > 0 ? std::min(value, 65504.0F) : 0;
}

// The texels, in the index space of `transform`. A ring of empty ones lets the fog fade over its
// last voxel, as it does in the grid.
struct Lattice {
    openvdb::math::Transform::ConstPtr transform;
    std::array<std::int64_t, 3> first{};       // The voxel at the first texel's corner.
    std::array<std::int64_t, 3> step{1, 1, 1}; // Voxels to a texel.
    VoxelHeader header;

    [[nodiscard]] Vec3d world_at(const Vec3d& texels) const {
        Vec3d index;
        for (int axis = 0; axis < 3; ++axis) {
            index[axis] = static_cast<double>(first[axis]) - 0.5 +
                          texels[axis] * static_cast<double>(step[axis]);
        }
        return transform->indexToWorld(index);
    }
    [[nodiscard]] std::size_t offset(std::size_t x, std::size_t y, std::size_t z) const {
        return (z * header.size[1] + y) * header.size[0] + x;
    }
};

openvdb::BBoxd bounds_in(const FloatGrid& grid, const openvdb::math::Transform& transform) {
    const CoordBBox active = grid.evalActiveVoxelBoundingBox();
    const openvdb::BBoxd own(active.min().asVec3d(), active.max().asVec3d());
    return grid.transform() == transform ? own
                                         : transform.worldToIndex(grid.transform().indexToWorld(
                                               openvdb::BBoxd(own.min() - 0.5, own.max() + 0.5)));
}

// That of the first grid, and large enough for all. None is empty.
Lattice lattice_for(const std::vector<FloatGrid::Ptr>& grids, std::uint64_t max_side,
                    std::uint64_t max_texels) {
    Lattice lattice{grids.front()->constTransformPtr()};
    if (!lattice.transform->isLinear()) { // A camera's frustum.
        const Vec3d voxel =
            lattice.transform->voxelSize(grids.front()->evalActiveVoxelBoundingBox().getCenter());
        lattice.transform = openvdb::math::Transform::createLinearTransform(
            std::cbrt(voxel.x() * voxel.y() * voxel.z()));
    }
    openvdb::BBoxd bounds;
    for (const FloatGrid::Ptr& grid : grids) {
        bounds.expand(bounds_in(*grid, *lattice.transform));
    }
    auto& size = lattice.header.size;
    std::array<std::int64_t, 3> voxels{};
    const auto set_step = [&](std::size_t axis, std::int64_t step) {
        lattice.step[axis] = step;
        lattice.first[axis] = std::llround(std::floor(bounds.min()[static_cast<int>(axis)])) - step;
        size[axis] = (voxels[axis] + step - 1) / step + 2;
    };
    for (int axis = 0; axis < 3; ++axis) {
        const double low = std::floor(bounds.min()[axis]);
        const double high = std::ceil(bounds.max()[axis]);
        if (!(low >= -1e10 && low <= high && high <= 1e10)) {
            throw Refusal("a grid's transform is damaged");
        }
        voxels[axis] = std::llround(high - low) + 1;
        lattice.header.whole_size[axis] = voxels[axis] + 2;
        const auto room = static_cast<std::int64_t>(max_side) - 2;
        set_step(axis, (voxels[axis] + room - 1) / room);
    }
    while (size[0] * size[1] * size[2] > max_texels) {
        const auto longest =
            static_cast<std::size_t>(std::ranges::max_element(size) - size.begin());
        set_step(longest, lattice.step[longest] + 1 + lattice.step[longest] / 16);
    }
    return lattice;
}

// Each texel is the mean of its voxels, so resampling keeps the amount of fog.
void add_voxels(const FloatGrid& grid, const Lattice& lattice, std::vector<float>& texels) {
    for (auto value = grid.cbeginValueOn(); value; ++value) {
        CoordBBox box; // One voxel, or a tile of equal ones.
        value.getBoundingBox(box);
        // Calls visit(texel, the share of it that the box covers) along one axis.
        const auto along = [&](int axis, const auto& visit) {
            const std::int64_t step = lattice.step[axis];
            const std::int64_t begin = box.min()[axis] - lattice.first[axis];
            const std::int64_t end = box.max()[axis] - lattice.first[axis] + 1;
            for (std::int64_t texel = begin / step; texel * step < end; ++texel) {
                const auto covered =
                    std::min(end, texel * step + step) - std::max(begin, texel * step);
                visit(texel, static_cast<float>(covered) / static_cast<float>(step));
            }
        };
        const float whole = amount(*value);
        along(2, [&](std::int64_t z, float z_share) {
            along(1, [&](std::int64_t y, float y_share) {
                along(0, [&](std::int64_t x, float x_share) {
                    texels.at(lattice.offset(x, y, z)) += whole * x_share * y_share * z_share;
                });
            });
        });
    }
}

// For a grid whose voxels do not line up with the texels. Each takes eight samples.
void sample_voxels(const FloatGrid& grid, const Lattice& lattice, std::vector<float>& texels) {
    const FloatGrid::ConstAccessor voxels = grid.getConstAccessor();
    const auto corner = [](int number) { return Coord(number & 1, number >> 1 & 1, number >> 2); };
    const auto [width, height, depth] = lattice.header.size;
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const Vec3d texel(
            openvdb::math::Vec3<std::size_t>(i % width, i / width % height, i / width / height));
        for (int sample = 0; sample < 8; ++sample) {
            const Vec3d index =
                grid.worldToIndex(lattice.world_at(texel + 0.25 + 0.5 * corner(sample).asVec3d()));
            float value = 0;
            if (index.lengthSqr() < 1e18 && voxels.probeValue(Coord::round(index), value)) {
                texels[i] += amount(value) / 8;
            }
        }
    }
}

void place(Lattice& lattice) {
    VoxelHeader& header = lattice.header;
    const Vec3d size(openvdb::math::Vec3<std::uint64_t>(header.size.data()));
    std::copy_n(lattice.world_at(size / 2).asPointer(), 3, header.middle.begin());
    for (int axis = 0; axis < 3; ++axis) {
        Vec3d end(0.0);
        end[axis] = size[axis];
        const Vec3d edge = lattice.world_at(end) - lattice.world_at(Vec3d(0.0));
        if (!(edge.length() > 1e-9 && edge.length() + lattice.world_at(end).length() < 1e11)) {
            throw Refusal("a grid's transform is damaged");
        }
        std::copy_n(edge.asPointer(), 3, header.edges[axis].begin());
    }
}

void convert(char** arguments) {
    openvdb::initialize();
    const openvdb::GridPtrVec grids = read_grids(arguments[0]);
    const auto emission =
        find_grid(grids, arguments[2], {"flame", "flames", "flame_noise", "emission"});
    auto density = find_grid(grids, arguments[1], {"density", "density_noise"});
    if (!density && !emission && !grids.empty()) {
        if (std::ranges::count_if(grids, holds_numbers) != 1) {
            throw Refusal("no grid of floats is called \"density\"; choose among " +
                          names_of(grids) + " with vdb = { file = ..., density = NAME }");
        }
        density = *std::ranges::find_if(grids, holds_numbers);
    }
    const std::array channels{as_fog(density), as_fog(emission)};
    const auto has_voxels = [](const FloatGrid::Ptr& grid) {
        return grid && grid->cbeginValueOn().test();
    };
    std::vector<FloatGrid::Ptr> filled;
    std::ranges::copy_if(channels, std::back_inserter(filled), has_voxels);

    Lattice lattice{.transform = openvdb::math::Transform::createLinearTransform(),
                    .header = {.size = {1, 1, 1}, .whole_size = {1, 1, 1}}};
    if (!filled.empty()) {
        lattice = lattice_for(filled, std::stoull(arguments[3]), std::stoull(arguments[4]));
    }
    place(lattice);
    lattice.header.has_emission = emission != nullptr;

    const std::size_t count = lattice.offset(0, 0, lattice.header.size[2]);
    std::vector<std::uint16_t> halves(2 * count);
    for (std::size_t channel = 0; channel < 2; ++channel) {
        if (const FloatGrid::Ptr& grid = channels[channel]; has_voxels(grid)) {
            std::vector<float> texels(count);
            (grid->transform() == *lattice.transform ? add_voxels : sample_voxels)(*grid, lattice,
                                                                                   texels);
            for (std::size_t i = 0; i < count; ++i) {
                halves[2 * i + channel] = openvdb::math::half(amount(texels[i])).bits();
            }
        }
    }
    system::write_output({reinterpret_cast<const char*>(&lattice.header), sizeof lattice.header});
    system::write_output({reinterpret_cast<const char*>(halves.data()), 2 * halves.size()});
}

} // namespace
} // namespace brume::scene

int main(int argc, char** argv) {
    using namespace brume;
    try {
        if (argc != 6) {
            throw scene::Refusal("brume runs this program to read .vdb files\n");
        }
        scene::convert(argv + 1);
        return 0;
    } catch (const scene::Refusal& refusal) {
        system::write_output(refusal.what());
    } catch (const std::bad_alloc&) {
        system::write_output("the file is damaged, or too large for this machine's memory");
    } catch (const std::exception& error) {
        system::write_output(std::string("the file is damaged: ") + error.what());
    }
    return scene::vdb_refusal_status;
}
