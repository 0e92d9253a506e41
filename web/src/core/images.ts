// The host's textures, as the numbers that the planner knows them by.
//
// A texture that WebGPU refuses would make it drop the host's whole command buffer, so all that can
// be checked is checked here first.
import { constants } from "../generated/layouts.js";

/** What a texture is read or written as. */
export type Use = "filtered" | "shadow map" | "depth" | "storage" | "attachment";

export const imageTypes: Partial<Record<GPUTextureViewDimension, number>> = {
  "2d": constants.IMAGE_2D,
  "2d-array": constants.IMAGE_2D_ARRAY,
  "3d": constants.IMAGE_3D,
  cube: constants.IMAGE_CUBE,
};

export const formats: Partial<Record<GPUTextureFormat, number>> = {
  rgba16float: constants.FORMAT_RGBA16F,
  rgba32float: constants.FORMAT_RGBA32F,
  r32float: constants.FORMAT_R32F,
};

export const isDepth = (format: GPUTextureFormat) => format.startsWith("depth");

/** The planner only asks whether a shadow map's format is one of depth. */
export const shadowFormat = ({ format }: GPUTexture) =>
  isDepth(format) ? constants.FORMAT_D32F : constants.FORMAT_R32F;

export function dimensionOf(texture: GPUTexture): GPUTextureViewDimension {
  return texture.dimension === "2d" && texture.depthOrArrayLayers > 1
    ? "2d-array"
    : texture.dimension;
}

export const isTexture = (value: unknown): value is GPUTexture =>
  typeof (value as GPUTexture | undefined)?.createView === "function";

export interface Image {
  id: number;
  view: GPUTextureView;
}

export class Images {
  #device: GPUDevice;
  #known = new WeakMap<GPUTexture, Record<string, Image>>();
  #lastId = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Returns what is wrong with a texture that cannot serve. */
  find(texture: unknown, use: Use, dimension?: GPUTextureViewDimension): Image | string {
    if (!isTexture(texture)) {
      return "must be a GPUTexture";
    }
    const key = `${use} ${dimension}`;
    const known = this.#known.get(texture) ?? {};
    if (known[key]) {
      return known[key];
    }
    dimension ??= dimensionOf(texture);
    const fault = this.#faultOf(texture, use, dimension);
    if (fault) {
      return fault;
    }
    this.#known.set(texture, known);
    const view = texture.createView({
      dimension,
      aspect: isDepth(texture.format) ? "depth-only" : "all",
      mipLevelCount: use === "filtered" ? undefined : 1,
    });
    return (known[key] = { id: ++this.#lastId, view });
  }

  #faultOf(texture: GPUTexture, use: Use, dimension: GPUTextureViewDimension) {
    const { format, sampleCount, width, height, depthOrArrayLayers } = texture;
    const usage =
      ({ storage: "STORAGE_BINDING", attachment: "RENDER_ATTACHMENT" } as const)[
        use as "storage"
      ] ?? "TEXTURE_BINDING";
    const isFlat = texture.dimension === "2d";
    const fitsDimension =
      dimension === "cube"
        ? isFlat && depthOrArrayLayers === 6 && width === height
        : dimension === "2d-array"
          ? isFlat && (use === "filtered" || use === "shadow map")
          : dimension !== "1d" && dimension === texture.dimension;
    if (!(texture.usage & GPUTextureUsage[usage])) {
      return `needs the usage ${usage}`;
    }
    if (!fitsDimension) {
      return `cannot be used here as a ${dimension} texture`;
    }
    if (sampleCount > 1 && use !== "depth" && use !== "attachment") {
      return "must not be multisampled";
    }
    if (
      /int$|^stencil/.test(format) ||
      (isDepth(format) && use !== "shadow map" && use !== "depth")
    ) {
      return `must not have the format ${format}`;
    }
    if (use === "storage" && !/^rgba(16|32)float$/.test(format)) {
      return `must be rgba16float or rgba32float, not ${format}`;
    }
    const feature = ({ filtered: "filterable", attachment: "blendable" } as const)[
      use as "filtered"
    ];
    if (feature && format.endsWith("32float") && !this.#device.features.has(`float32-${feature}`)) {
      return `is ${format}, which needs the device's feature float32-${feature}`;
    }
  }
}
