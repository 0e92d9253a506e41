// What users of the core see.
import type { FrameSettings, Scene, ViewSettings } from "../generated/inputs.js";

export interface BrumeOptions {
  /** Called once for each distinct problem. Default: console.error. */
  onError?: (error: BrumeError) => void;
  /**
   * Once the fog draws, also build smaller kernels in the background, for frames with no lamps or
   * no volumes in view. Default true, but for a fallback adapter.
   */
  leanKernels?: boolean;
}

export class BrumeError extends Error {
  override name = "BrumeError";

  /** `field` is the refused member without indices, such as "lights.range", or empty. */
  constructor(
    message: string,
    readonly field = "",
  ) {
    super(message);
  }
}

/**
 * The fog of one device. No method throws: a bad value goes to `onError`, and what holds it is
 * left out. Kernels are built in the background, as scenes and views come to need them.
 */
export interface Brume {
  readonly device: GPUDevice;
  /** Sets the scene, for all views. Call it in each frame in which it, or a texture, changes. */
  setScene(scene: Scene): void;
  /** Each camera needs its own. */
  createView(settings?: ViewSettings): View;
  /** Resolves when all that the scene and the views' last frames need is built, or has failed. */
  ready(): Promise<void>;
  /** Frees everything, the views too. A lost device does this by itself. */
  destroy(): void;
  readonly isDestroyed: boolean;
}

export interface Frame extends FrameSettings {
  /** The colour to blend the fog into: any blendable format and sample count. */
  target?: GPUTexture;
  /** Where a multisampled target is resolved to, once the fog is in it. */
  resolveTarget?: GPUTexture;
  /** Or an rgba16float or rgba32float storage texture, to fill with (light, transmittance). */
  fogImage?: GPUTexture;
}

export interface Timings {
  gpuMicroseconds: number;
  /** "compute", and then "draw" if the frame had one. */
  passes: { name: string; gpuMicroseconds: number }[];
}

export interface View {
  /** Replaces all of the settings. It costs little if they are the same. */
  configure(settings: ViewSettings): void;
  /**
   * Records one frame, outside any pass, and returns whether it did: it does not while kernels
   * are being built. Submit the encoder before this view's next frame. Sizes and formats are read
   * from the textures, so a resize needs no call.
   */
  render(encoder: GPUCommandEncoder, frame: Frame): boolean;
  /** Of the last frame that was recorded. It needs the setting `lookupTexture: "own"`. */
  readonly lookup: Lookup | undefined;
  /** Of a recent frame. It needs the `timings` setting, and a device with "timestamp-query". */
  readonly timings: Timings | undefined;
  destroy(): void;
}

/** What a transparent surface's shader passes to the functions of `lookupWgsl`. */
export interface Lookup {
  /** 3D, rgba16float. It is another texture after a resize or a change of settings. */
  readonly texture: GPUTexture;
  /** The bytes of WGSL's `BrumeLookup`, as rows of four floats. Each frame rewrites them. */
  readonly constants: Float32Array<ArrayBuffer>;
}
