// The nodes that draw surfaces, and their materials.
#pragma once

#include "scene/godot/textures.hpp"
#include "scene/godot/viewpoint.hpp"
#include "scene/shapes/csg.hpp"

namespace brume::scene::godot {

class Meshes {
public:
    Meshes(Project& project, Textures& textures, const Viewpoint& viewpoint)
        : project_(project), textures_(textures), viewpoint_(viewpoint) {}

    // Call it for all nodes before reading any: it refuses too much geometry by an estimate.
    void foresee(const Node& node);

    // A MeshInstance3D, a MultiMeshInstance3D or the root of a CSG tree, not yet placed. It gives
    // no mesh if nothing of it is drawn, and two if only some of its surfaces cast shadows.
    std::vector<Mesh> read(const Node& node, const glm::dmat4& world_from_node);

private:
    struct Surface {
        GeometryPtr geometry; // Null if there is nothing to draw.
        const Value* material = nullptr;
    };
    // A material, and what it does to the geometry under it.
    struct Look {
        Material material;
        bool drawn = true;
        bool inside_out = false;
        bool triplanar = false;
        glm::vec3 uv_scale{1};
        glm::vec3 uv_offset{0};
    };

    bool is_in_range(const Node& node, const Mesh& mesh, const glm::dmat4& world_from_node);
    void read_instance(const Node& node, Mesh& mesh);
    void read_multimesh(const Node& node, Mesh& mesh);
    CsgShape read_csg(const Node& node, const glm::dmat4& root_from_node, const Value* forced);
    void add_parts(const Node& node, const Resource* mesh, const Value* forced,
                   std::vector<Part>& parts);
    void add_part(Part part, const Value* material, std::vector<Part>& parts);
    const std::vector<Surface>& surfaces(const Resource& mesh);
    GeometryPtr primitive(const Resource& mesh);
    GeometryPtr finish(Geometry geometry, const Location& location);
    const Look& look(const Resource* material);
    void read_standard_look(const Properties& from, Look& look);
    void read_shader_look(const Resource& material, Look& look);

    Project& project_;
    Textures& textures_;
    const Viewpoint& viewpoint_;
    std::map<const Resource*, std::vector<Surface>> surfaces_;
    std::map<std::string, GeometryPtr> primitives_; // By their settings.
    std::map<const Resource*, Look> looks_;
    std::map<std::pair<GeometryPtr, const Look*>, GeometryPtr> restyled_;
    std::set<const Resource*> foreseen_meshes_;
    std::set<std::string> foreseen_settings_;
    std::size_t foreseen_bytes_ = 0;
    std::size_t csg_steps_ = 0;
};

} // namespace brume::scene::godot
