// The planner's kernels, as WebGPU's pipelines.
import { constants, enums, kernel, slot } from "../generated/layouts.js";
import { BrumeError } from "./api.js";
import { formats, imageTypes } from "./images.js";
import { nextTask } from "./tasks.js";
import { nameIn, type Pointer, type Wasm } from "./wasm.js";

export interface Slot {
  binding: number;
  kind: keyof typeof enums.slot_kind;
  dimension?: GPUTextureViewDimension;
  format?: GPUTextureFormat;
  samplerMode: number;
  isWritten: boolean;
}

/** What a draw blends into. */
export interface Attachment {
  format: GPUTextureFormat;
  sampleCount: number;
}

const blends: Record<string, GPUBlendComponent> = {
  fog: { srcFactor: "one", dstFactor: "src-alpha" },
  multiply: { srcFactor: "zero", dstFactor: "src" },
  add: { srcFactor: "one", dstFactor: "one" },
};

function readSlot(wasm: Wasm, at: Pointer): Slot {
  return {
    binding: wasm.get(at + slot.binding),
    kind: nameIn(enums.slot_kind, wasm.get(at + slot.kind)),
    dimension: nameIn(imageTypes, wasm.get(at + slot.imageType)),
    format: nameIn(formats, wasm.get(at + slot.format)),
    samplerMode: wasm.get(at + slot.samplerMode),
    isWritten: wasm.get(at + slot.isWritten) !== 0,
  };
}

function layoutOf(slot: Slot): Partial<GPUBindGroupLayoutEntry> {
  const viewDimension = slot.dimension;
  switch (slot.kind) {
    case "constants":
    case "uniform-buffer":
      return { buffer: { type: "uniform", hasDynamicOffset: slot.kind === "constants" } };
    case "storage-buffer":
      return { buffer: { type: slot.isWritten ? "storage" : "read-only-storage" } };
    case "sampler": {
      const filters = slot.samplerMode & (constants.SAMPLER_LINEAR | constants.SAMPLER_MIPMAPS);
      return { sampler: { type: filters ? "filtering" : "non-filtering" } };
    }
    case "compare-sampler":
      return { sampler: { type: "comparison" } };
    case "depth-image":
    case "filtered-image":
      return {
        texture: { sampleType: slot.kind === "depth-image" ? "depth" : "float", viewDimension },
      };
    case "unfiltered-image":
    case "multisampled-image": {
      const multisampled = slot.kind === "multisampled-image";
      return { texture: { sampleType: "unfilterable-float", viewDimension, multisampled } };
    }
    case "storage-image": {
      const access = slot.isWritten ? "write-only" : "read-only";
      return { storageTexture: { access, format: slot.format!, viewDimension } };
    }
  }
}

/** One kernel's pipeline. It outlives the planner that listed it, if the next lists it too. */
export class Kernel {
  readonly slots: Slot[];
  readonly constantBytes: number;
  readonly layout: GPUBindGroupLayout;
  pipeline?: GPUComputePipeline | GPURenderPipeline;
  #device: GPUDevice;
  #wasm: Wasm;
  #attachment?: Attachment;
  #built?: Promise<void>;

  constructor(device: GPUDevice, wasm: Wasm, at: Pointer, attachment?: Attachment) {
    this.#device = device;
    this.#wasm = wasm;
    this.#attachment = attachment;
    this.slots = wasm
      .each(wasm.get(at + kernel.slots), wasm.get(at + kernel.slotCount), slot.sizeOf)
      .map((place) => readSlot(wasm, place));
    this.constantBytes = wasm.get(at + kernel.constantBytes);
    const { COMPUTE, VERTEX, FRAGMENT } = GPUShaderStage;
    const visibility = attachment ? VERTEX | FRAGMENT : COMPUTE;
    this.layout = device.createBindGroupLayout({
      entries: this.slots.map((one) => ({ binding: one.binding, visibility, ...layoutOf(one) })),
    });
  }

  get isStarted(): boolean {
    return this.#built !== undefined;
  }

  /** `at` is the planner's kernel. Only the first call does anything. */
  build(at: Pointer): Promise<void> {
    return (this.#built ??= this.#buildAsync(at));
  }

  async #buildAsync(at: Pointer) {
    const desc = this.#describe(at);
    try {
      this.pipeline = await ("compute" in desc
        ? this.#device.createComputePipelineAsync(desc)
        : this.#device.createRenderPipelineAsync(desc));
    } catch (error) {
      throw new BrumeError(`could not build ${desc.label}: ${(error as Error).message}`);
    }
  }

  /** The page does not wait for this either, but the GPU does, at the pipeline's first use. */
  buildNow(at: Pointer): void {
    const desc = this.#describe(at);
    this.#built = Promise.resolve();
    this.pipeline =
      "compute" in desc
        ? this.#device.createComputePipeline(desc)
        : this.#device.createRenderPipeline(desc);
  }

  #describe(at: Pointer): GPUComputePipelineDescriptor | GPURenderPipelineDescriptor {
    const wasm = this.#wasm;
    const label = `brume ${wasm.textAt(at + kernel.name)}`;
    const stage = (code: number, wordCount: number) => {
      const text = wasm.ask("brume_web_wgsl", at, wasm.get(at + code), wasm.get(at + wordCount));
      return { module: this.#device.createShaderModule({ label, code: wasm.text(text) }) };
    };
    const layout = this.#device.createPipelineLayout({ bindGroupLayouts: [this.layout] });
    const main = stage(kernel.spirv, kernel.spirvWordCount);
    if (!this.#attachment) {
      return { label, layout, compute: main };
    }
    const blend: GPUBlendState = {
      color: blends[nameIn(enums.blend, wasm.get(at + kernel.blend))],
      alpha: { srcFactor: "zero", dstFactor: "one" },
    };
    return {
      label,
      layout,
      vertex: stage(kernel.vertexSpirv, kernel.vertexSpirvWordCount),
      fragment: { ...main, targets: [{ format: this.#attachment.format, blend }] },
      multisample: { count: this.#attachment.sampleCount },
    };
  }
}

/** By the address of the planner's kernel. */
export type Kernels = Map<Pointer, Kernel>;

/** Gives the page a turn between kernels. It waits for them all, and then throws any failure. */
export async function buildAll(kernels: Kernels): Promise<void> {
  const failures: unknown[] = [];
  const builds = [];
  for (const [at, one] of kernels) {
    if (!one.isStarted) {
      await nextTask();
    }
    builds.push(one.build(at).catch((error: unknown) => failures.push(error)));
  }
  await Promise.all(builds);
  if (failures.length > 0) {
    throw failures[0];
  }
}
