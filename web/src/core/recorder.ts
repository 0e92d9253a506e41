// Carries out the plans of one of the planner's views.
import type { ViewSettings } from "../generated/inputs.js";
import { binding, dispatch, draw, lookupConstants, plan } from "../generated/layouts.js";
import type { Lookup } from "./api.js";
import type { Attachment, Kernel, Kernels } from "./kernels.js";
import type { Planner } from "./planner.js";
import { Resources, type Destroyable } from "./resources.js";
import type { Timer } from "./timer.js";
import type { Pointer } from "./wasm.js";

const noResource = 0xffffffff;
/** No device needs uniforms farther apart. */
const constantsStride = 256;
/** A host's textures may take turns, so bind groups are kept; but not for ever. */
const mostBindGroups = 64;

/** The part of a view that a frame's textures decide. */
export interface Shape {
  width: number;
  height: number;
  depthSamples: number;
  attachment?: Attachment;
  imageFormat?: GPUTextureFormat;
}

/** What a recorder is made for. */
export interface Order {
  settings: ViewSettings;
  shape: Shape;
}

export class Recorder {
  readonly kernels: Kernels;
  lookup?: Lookup;
  #pointer: Pointer;
  #resources: Resources;
  #bindGroups = new Map<string, GPUBindGroup>();
  #constants?: { buffer: GPUBuffer; bytes: Uint8Array<ArrayBuffer> };
  #constantsUsed = 0;

  /** `desc` is the order as a brume_view_desc. */
  constructor(
    readonly planner: Planner,
    desc: Pointer,
    readonly order: Order,
    private retire: (old: Destroyable) => void,
  ) {
    this.#pointer = planner.context.wasm.create("brume_create_planner_view", planner.pointer, desc);
    this.#resources = new Resources(planner.context, retire);
    this.kernels = planner.kernelsOfView(this.#pointer, order.shape.attachment);
  }

  get isBuilt(): boolean {
    return [...this.kernels.values(), ...this.planner.kernels.values()].every(
      (one) => one.pipeline,
    );
  }

  /** `frame` is a brume_frame. If the planner refuses it, nothing is recorded. */
  record(
    encoder: GPUCommandEncoder,
    frame: Pointer,
    color: GPURenderPassColorAttachment | undefined,
    timer: Timer | undefined,
  ): void {
    const { wasm, device } = this.planner.context;
    const at = wasm.create("brume_plan_frame", this.#pointer, frame);
    if (this.#resources.update(at) || this.#bindGroups.size > mostBindGroups) {
      this.#bindGroups.clear();
    }
    const dispatches = wasm.each(
      wasm.get(at + plan.dispatches),
      wasm.get(at + plan.dispatchCount),
      dispatch.sizeOf,
    );
    const draws = wasm.each(wasm.get(at + plan.draws), wasm.get(at + plan.drawCount), draw.sizeOf);
    const { buffer, bytes } = this.#makeRoom(dispatches.length + draws.length);
    const clock = timer?.begin() ? timer : undefined;
    this.#dispatch(encoder, dispatches, clock);
    if (color && (draws.length > 0 || color.resolveTarget)) {
      const pass = encoder.beginRenderPass({
        label: "brume",
        colorAttachments: [color],
        timestampWrites: clock?.writesFor("draw"),
      });
      draws.forEach((one) => this.#draw(pass, one));
      pass.end();
    }
    clock?.end(encoder);
    device.queue.writeBuffer(buffer, 0, bytes, 0, this.#constantsUsed);
    this.#readLookup(at);
  }

  #makeRoom(count: number) {
    const size = Math.max(count, 16) * constantsStride;
    this.#constantsUsed = 0;
    if (!this.#constants || this.#constants.bytes.length < size) {
      if (this.#constants) {
        this.retire(this.#constants.buffer);
      }
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      const buffer = this.planner.context.device.createBuffer({
        label: "brume constants",
        size,
        usage,
      });
      this.#constants = { buffer, bytes: new Uint8Array(size) };
      this.#bindGroups.clear();
    }
    return this.#constants;
  }

  // WebGPU puts in the barriers. It times only whole passes, and to part this one would slow it.
  #dispatch(encoder: GPUCommandEncoder, dispatches: Pointer[], clock: Timer | undefined) {
    const { wasm } = this.planner.context;
    const timestampWrites = clock?.writesFor("compute");
    const pass = encoder.beginComputePass({ label: "brume", timestampWrites });
    for (const at of dispatches) {
      pass.setPipeline(this.#bind(pass, at, dispatch) as GPUComputePipeline);
      const indirect = this.#resources.made[wasm.get(at + dispatch.indirectResource)];
      const groups = at + dispatch.groups;
      if (indirect) {
        pass.dispatchWorkgroupsIndirect(indirect.object as GPUBuffer, 0);
      } else {
        pass.dispatchWorkgroups(wasm.get(groups), wasm.get(groups + 4), wasm.get(groups + 8));
      }
    }
    pass.end();
  }

  #draw(pass: GPURenderPassEncoder, at: Pointer) {
    const { wasm } = this.planner.context;
    const [x, y, width, height] = wasm.each(at + draw.rect, 4, 4).map((side) => wasm.get(side));
    pass.setPipeline(this.#bind(pass, at, draw) as GPURenderPipeline);
    pass.setViewport(x, y, width, height, 0, 1);
    pass.setScissorRect(x, y, width, height);
    pass.draw(wasm.get(at + draw.vertexCount));
  }

  /** Returns the pipeline of a dispatch or a draw. */
  #bind(
    pass: GPUComputePassEncoder | GPURenderPassEncoder,
    at: Pointer,
    layout: typeof dispatch | typeof draw,
  ) {
    const { wasm } = this.planner.context;
    const kernelAt = wasm.get(at + layout.kernel);
    const kernel = (this.kernels.get(kernelAt) ?? this.planner.kernels.get(kernelAt))!;
    const bindings = wasm.each(wasm.get(at + layout.bindings), kernel.slots.length, binding.sizeOf);
    let key = String(kernelAt);
    for (const one of bindings) {
      key += ` ${wasm.get(one + binding.resource) | 0},${wasm.get(one + binding.image)}`;
    }
    if (!this.#bindGroups.has(key)) {
      this.#bindGroups.set(key, this.#makeBindGroup(kernel, bindings));
    }
    const offsets = [];
    if (kernel.slots.some(({ kind }) => kind === "constants")) {
      const first = wasm.get(at + layout.constants);
      const bytes = wasm.bytes.subarray(first, first + kernel.constantBytes);
      this.#constants!.bytes.set(bytes, this.#constantsUsed);
      offsets.push(this.#constantsUsed);
      this.#constantsUsed += constantsStride;
    }
    pass.setBindGroup(0, this.#bindGroups.get(key), offsets);
    return kernel.pipeline;
  }

  #makeBindGroup(kernel: Kernel, bindings: Pointer[]) {
    const { wasm, device, stock, marshal, sceneMarshal } = this.planner.context;
    const entries = kernel.slots.map((slot, i) => {
      const image = wasm.get(bindings[i] + binding.image);
      const resource =
        slot.kind === "constants"
          ? { buffer: this.#constants!.buffer, size: kernel.constantBytes }
          : (this.#resources.made[wasm.get(bindings[i] + binding.resource)]?.binding ??
            marshal.views.get(image) ??
            sceneMarshal.views.get(image) ??
            stock.resourceFor(slot));
      return { binding: slot.binding, resource };
    });
    return device.createBindGroup({ layout: kernel.layout, entries });
  }

  #readLookup(at: Pointer) {
    const { wasm } = this.planner.context;
    const id = wasm.get(at + plan.lookupTexture);
    if (id !== noResource) {
      const count = lookupConstants.sizeOf / 4;
      const texture = this.#resources.made[id]!.object as GPUTexture;
      this.lookup ??= { texture, constants: new Float32Array(count) };
      this.lookup.constants.set(
        new Float32Array(wasm.bytes.buffer, at + plan.lookupConstants, count),
      );
    }
  }

  destroy(): void {
    this.#resources.destroy();
    if (this.#constants) {
      this.retire(this.#constants.buffer);
    }
    this.planner.context.wasm.call("brume_destroy_planner_view", this.#pointer);
  }
}
