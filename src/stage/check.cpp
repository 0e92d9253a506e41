#include "stage/check.hpp"

#include "stage/fog_scene.hpp"

namespace brume::stage {

void check_scene(const scene::Scene& scene, const ShaderPack& pack) {
    check_counts(scene, pack);
}

} // namespace brume::stage
