// What fills the slots that take nothing of a view's or the host's.
import { constants } from "../generated/layouts.js";
import type { Slot } from "./kernels.js";

export class Stock {
  #device: GPUDevice;
  #made = new Map<string, GPUSampler | GPUTextureView>();
  #textures: GPUTexture[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  resourceFor(slot: Slot): GPUSampler | GPUTextureView {
    const key = `${slot.kind} ${slot.samplerMode} ${slot.dimension}`;
    if (!this.#made.has(key)) {
      this.#made.set(key, slot.kind.endsWith("sampler") ? this.#sampler(slot) : this.#blank(slot));
    }
    return this.#made.get(key)!;
  }

  #sampler({ kind, samplerMode }: Slot) {
    const compares = kind === "compare-sampler";
    const filter = compares || samplerMode & constants.SAMPLER_LINEAR ? "linear" : "nearest";
    const hasMipmaps = samplerMode & constants.SAMPLER_MIPMAPS;
    const address = samplerMode & constants.SAMPLER_REPEAT ? "repeat" : "clamp-to-edge";
    return this.#device.createSampler({
      magFilter: filter,
      minFilter: filter,
      mipmapFilter: hasMipmaps ? "linear" : "nearest",
      lodMaxClamp: hasMipmaps ? 32 : 0,
      addressModeU: address,
      addressModeV: address,
      addressModeW: address,
      compare: compares ? "less-equal" : undefined,
    });
  }

  #blank({ kind, dimension, format }: Slot) {
    const isMultisampled = kind === "multisampled-image";
    const texture = this.#device.createTexture({
      label: "brume blank",
      size: [1, 1, dimension === "cube" ? 6 : 1],
      dimension: dimension === "3d" ? "3d" : "2d",
      format: format ?? (kind === "depth-image" ? "depth16unorm" : "rgba8unorm"),
      sampleCount: isMultisampled ? 4 : 1,
      usage:
        (format ? GPUTextureUsage.STORAGE_BINDING : GPUTextureUsage.TEXTURE_BINDING) |
        (isMultisampled ? GPUTextureUsage.RENDER_ATTACHMENT : 0),
    });
    this.#textures.push(texture);
    return texture.createView({ dimension });
  }

  destroy(): void {
    this.#textures.forEach((texture) => texture.destroy());
  }
}
