// The buffers and textures that one view's plans name.
import { enums, plan, resource, resourceList, upload } from "../generated/layouts.js";
import { formats, imageTypes } from "./images.js";
import type { Context } from "./planner.js";
import { nameIn, type Pointer } from "./wasm.js";

export interface Destroyable {
  destroy(): void;
}

interface Made {
  generation: number;
  object: GPUBuffer | GPUTexture;
  binding: GPUBindingResource;
}

export class Resources {
  /** By id. */
  readonly made: (Made | undefined)[] = [];

  constructor(
    private context: Context,
    private retire: (old: Destroyable) => void,
  ) {}

  /** Makes what has a new generation, and uploads. Returns whether it made anything. */
  update(at: Pointer): boolean {
    const { wasm, device } = this.context;
    const list = at + plan.resources;
    let isChanged = false;
    wasm
      .each(
        wasm.get(list + resourceList.resources),
        wasm.get(list + resourceList.count),
        resource.sizeOf,
      )
      .forEach((wanted, id) => {
        const old = this.made[id];
        if (wasm.get(wanted + resource.generation) !== (old?.generation ?? 0)) {
          this.made[id] = this.#make(wanted);
          isChanged = true;
          if (old) {
            this.retire(old.object);
          }
        }
      });
    for (const one of wasm.each(
      wasm.get(at + plan.uploads),
      wasm.get(at + plan.uploadCount),
      upload.sizeOf,
    )) {
      device.queue.writeBuffer(
        this.made[wasm.get(one + upload.resource)]!.object as GPUBuffer,
        wasm.get(one + upload.offset),
        wasm.bytes,
        wasm.get(one + upload.bytes),
        wasm.get(one + upload.byteCount),
      );
    }
    return isChanged;
  }

  #make(at: Pointer): Made {
    const { wasm, device } = this.context;
    const generation = wasm.get(at + resource.generation);
    const label = `brume ${wasm.textAt(at + resource.name)}`;
    const kind = wasm.get(at + resource.kind);
    if (kind === enums.resource_kind.image) {
      const dimension = nameIn(imageTypes, wasm.get(at + resource.imageType));
      const object = device.createTexture({
        label,
        size: wasm.each(at + resource.size, 3, 4).map((side) => wasm.get(side)),
        dimension: dimension === "3d" ? "3d" : "2d",
        format: nameIn(formats, wasm.get(at + resource.format)),
        usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING,
      });
      return { generation, object, binding: object.createView({ dimension }) };
    }
    const { STORAGE, INDIRECT, UNIFORM, COPY_DST } = GPUBufferUsage;
    const buffer = device.createBuffer({
      label,
      size: Math.ceil(wasm.get(at + resource.byteCount) / 16) * 16,
      usage: STORAGE | (kind === enums.resource_kind.buffer ? INDIRECT : UNIFORM | COPY_DST),
    });
    return { generation, object: buffer, binding: { buffer } };
  }

  destroy(): void {
    this.made.forEach((made) => made && this.retire(made.object));
  }
}
