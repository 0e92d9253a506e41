// One camera. It follows its settings, its textures' sizes and the device's planner as they change.
import type { ViewSettings } from "../generated/inputs.js";
import { enums, frame as frameLayout, viewDesc } from "../generated/layouts.js";
import type { Frame, View } from "./api.js";
import { formats, type Use } from "./images.js";
import type { Feature } from "./needs.js";
import type { Context, Planner } from "./planner.js";
import { Recorder, type Order, type Shape } from "./recorder.js";
import type { Destroyable } from "./resources.js";
import { Timer } from "./timer.js";
import { Refusal, type Pointer } from "./wasm.js";

/** What a view needs of the fog that it belongs to. */
export interface Owner {
  /** Undefined once it is destroyed. */
  readonly context?: Context;
  /** Has the background bring everything up to date. */
  prepare(): void;
  /** Reports the error, or has the planner grow if that is what it asks for. */
  handle(error: unknown): void;
  remove(view: CameraView): void;
}

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

const textureUses = { target: "attachment", resolveTarget: "attachment", fogImage: "storage" };

function require(holds: unknown, field: string, reason: string): asserts holds {
  if (!holds) {
    throw new Refusal(field, reason);
  }
}

function shapeOf({ target, resolveTarget, fogImage, depth, viewport }: Frame): Shape {
  require(!target || !fogImage, "fogImage", "must not be given together with a target");
  const whole = target ?? fogImage ?? depth?.texture;
  const area = viewport ?? (whole && { x: 0, y: 0, width: whole.width, height: whole.height });
  require(area, "target", "is required, unless there is a fogImage, a depth or a viewport");
  const { x, y, width, height } = area;
  require(width > 0 && height > 0, "viewport", "must not be empty");
  for (const texture of [target, fogImage, depth?.texture]) {
    const fits = !texture || (x + width <= texture.width && y + height <= texture.height);
    require(fits, "viewport", `reaches past a texture of ${texture?.width}x${texture?.height}`);
  }
  const resolves = (into: GPUTexture) =>
    target!.sampleCount > into.sampleCount &&
    (["width", "height", "format"] as const).every((key) => target![key] === into[key]);
  require(!resolveTarget ||
    (target &&
      resolves(
        resolveTarget,
      )), "resolveTarget", "needs a multisampled target of its own size and format");
  const depthSamples = depth?.texture?.sampleCount ?? 1;
  require(!target ||
    depthSamples === 1 ||
    depthSamples ===
      target.sampleCount, "depth.texture", "is multisampled, so the target must be too");
  return {
    width,
    height,
    depthSamples,
    attachment: target && { format: target.format, sampleCount: target.sampleCount },
    imageFormat: fogImage?.format,
  };
}

export class CameraView implements View {
  #owner?: Owner;
  #settings: ViewSettings = {};
  #shape?: Shape;
  #active?: Recorder;
  #timer?: Timer;
  /** The host may still name what this frame or the last has replaced. */
  #retired: Destroyable[][] = [[], []];

  constructor(owner: Owner, settings: ViewSettings) {
    this.#owner = owner;
    this.configure(settings);
  }

  get lookup() {
    return this.#active?.lookup;
  }

  get timings() {
    return this.#timer?.timings;
  }

  get method(): Feature {
    return this.#settings.method ?? "froxel";
  }

  configure(settings: ViewSettings): void {
    const owner = this.#owner;
    try {
      if (!owner?.context || isSame(settings, this.#settings)) {
        return;
      }
      owner.context.marshal.write("view_desc", settings);
      this.#settings = structuredClone(settings);
      owner.prepare();
    } catch (error) {
      owner?.handle(error);
    }
  }

  /** For the last frame's shape. Undefined if there has been no frame, or if the active one will do. */
  recorderFor(planner: Planner): Recorder | undefined {
    const order = this.#shape && { settings: this.#settings, shape: this.#shape };
    const willDo = this.#active?.planner === planner && isSame(this.#active.order, order);
    return order && !willDo ? this.#makeRecorder(planner, order) : undefined;
  }

  #makeRecorder(planner: Planner, order: Order) {
    const { wasm, marshal } = planner.context;
    const { width, height, depthSamples, attachment, imageFormat } = order.shape;
    const desc = marshal.write("view_desc", order.settings);
    wasm.set(desc + viewDesc.maxExtent, width);
    wasm.set(desc + viewDesc.maxExtent + 4, height);
    wasm.set(desc + viewDesc.depthSamples, depthSamples);
    wasm.set(desc + viewDesc.output, enums.output[attachment ? "draw" : "fog-image"]);
    wasm.set(desc + viewDesc.targetFormat, formats[imageFormat ?? "rgba16float"]!);
    return new Recorder(planner, desc, order, (old) => this.#retire(old));
  }

  #retire(old: Destroyable) {
    if (this.#owner) {
      this.#retired[0].push(old);
    } else {
      old.destroy();
    }
  }

  /** Lets go of a recorder of any other planner, and takes this one if there is one. */
  adopt(planner: Planner | undefined, recorder?: Recorder): void {
    if (!this.#owner) {
      recorder?.destroy();
    } else if (recorder || this.#active?.planner !== planner) {
      this.#active?.destroy();
      this.#active = recorder;
    }
  }

  render(encoder: GPUCommandEncoder, frame: Frame): boolean {
    const owner = this.#owner;
    if (!owner?.context) {
      return false;
    }
    this.#retired.pop()!.forEach((old) => old.destroy());
    this.#retired.unshift([]);
    try {
      let at = this.#write(owner.context, frame);
      const shape = shapeOf(frame);
      if (!isSame(shape, this.#shape)) {
        this.#shape = shape;
        owner.prepare();
      }
      if (!this.#active?.isBuilt) {
        return false;
      }
      const { order } = this.#active;
      if (!isSame(shape, order.shape)) {
        if (!isSame(shape, { ...order.shape, width: shape.width, height: shape.height })) {
          return false;
        }
        this.#resize(this.#active.planner, { ...order, shape });
        at = this.#write(owner.context, frame); // That has written over it.
      }
      this.#active.record(
        encoder,
        at,
        this.#colorOf(owner.context, frame),
        this.#timerOf(owner.context),
      );
      return true;
    } catch (error) {
      owner.handle(error);
      return false;
    }
  }

  #write({ marshal, images }: Context, frame: Frame): Pointer {
    const at = marshal.write("frame", frame, Object.keys(textureUses));
    for (const [key, use] of Object.entries(textureUses)) {
      const texture = frame[key as keyof typeof textureUses];
      const image = texture && images.find(texture, use as Use, "2d");
      require(typeof image !== "string", key, image as string);
    }
    if (frame.fogImage) {
      marshal.writeImage(at + frameLayout.target, frame.fogImage, "storage", "2d");
    }
    return at;
  }

  /** At once, so that the fog does not blink as a window is dragged. Only small kernels can be new. */
  #resize(planner: Planner, order: Order) {
    const recorder = this.#makeRecorder(planner, order);
    this.adopt(planner, recorder);
    for (const [at, kernel] of recorder.kernels) {
      if (!kernel.pipeline) {
        kernel.buildNow(at);
      }
    }
  }

  #colorOf({ images }: Context, { target, resolveTarget }: Frame) {
    const viewOf = (texture?: GPUTexture) =>
      texture && (images.find(texture, "attachment", "2d") as { view: GPUTextureView }).view;
    const view = viewOf(target);
    return (
      view &&
      ({ view, resolveTarget: viewOf(resolveTarget), loadOp: "load", storeOp: "store" } as const)
    );
  }

  #timerOf({ device }: Context) {
    const isTimed = this.#settings.timings && device.features.has("timestamp-query");
    return isTimed ? (this.#timer ??= new Timer(device)) : undefined;
  }

  destroy(): void {
    this.adopt(undefined);
    this.#owner?.remove(this);
    this.#owner = undefined;
    this.#timer?.destroy();
    this.#retired.splice(0).forEach((list) => list.forEach((old) => old.destroy()));
  }
}
