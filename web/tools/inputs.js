// The structs that users fill in, and how they differ from C's.
import { camel } from "./headers.js";

// `hidden` members are Vulkan's alone, or are worked out from the textures.
export const inputs = {
  fog: { name: "Fog" },
  shadow_map: {
    name: "ShadowMap",
    hidden: ["view_type", "format", "extent"],
    required: ["texture", "clipFromWorld"],
  },
  light: { name: "Light", hidden: ["host_visibility", "visibility_id"] },
  volume: { name: "Volume" },
  scene: { name: "Scene", hidden: ["pack", "visibility_set", "visibility_offsets"] },
  view_desc: {
    name: "ViewSettings",
    hidden: ["max_extent", "output", "target_format", "depth_samples", "lookup", "view_mask"],
  },
  camera: { name: "Camera", required: ["viewFromWorld", "clipFromView"] },
  depth: { name: "Depth", required: ["texture"] },
  frame: {
    name: "FrameSettings",
    hidden: ["target", "source", "lookup_target", "reader_stages"],
    required: ["camera"],
  },
};

const docs = {
  image: "With TEXTURE_BINDING usage.",
  shader: "Default none: the built-in material.",
};

function kindOf({ name, kind, type }, next) {
  if (kind === "pointer" && next?.name.endsWith("_count")) {
    return type === "uniform_value" ? "uniforms" : "list";
  }
  if (kind === "struct" && (type === "rect" || type === "texture")) {
    return type;
  }
  return name === "shader" ? name : kind;
}

/** A struct's members as users see them, each with its `key`. A list's count follows its pointer. */
export function membersForUsers(struct, structs) {
  const { members } = structs[struct];
  const hidden = ["struct_size", "layout", ...(inputs[struct].hidden ?? [])];
  return members.flatMap((member, i) => {
    const isCount = members[i - 1]?.kind === "pointer" && member.name.endsWith("_count");
    if (isCount || hidden.includes(member.name) || /^(reserved|padding)/.test(member.name)) {
      return [];
    }
    const kind = kindOf(member, members[i + 1]);
    const key = member.name === "view" ? "texture" : camel(member.name);
    return [{ ...member, key, kind, doc: docs[kind] ?? member.doc }];
  });
}
