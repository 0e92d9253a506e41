// One planner of <brume/plan.h>, with its pack, its scene and the pipelines of its kernels.
import type { Scene } from "../generated/inputs.js";
import { kernel, scene as sceneLayout } from "../generated/layouts.js";
import type { Images } from "./images.js";
import { Kernel, type Attachment, type Kernels } from "./kernels.js";
import type { Marshal } from "./marshal.js";
import type { Needs } from "./needs.js";
import { shaderNames } from "./packs.js";
import type { Stock } from "./stock.js";
import { Refusal, type Pointer, type Wasm } from "./wasm.js";

/** What all that belongs to one device shares. */
export interface Context {
  readonly device: GPUDevice;
  readonly wasm: Wasm;
  readonly images: Images;
  readonly stock: Stock;
  /** The first holds the scene's textures for as long as the scene lasts. */
  readonly sceneMarshal: Marshal;
  readonly marshal: Marshal;
}

/** So many lights or volumes are left out one by one. After that, so are all that follow. */
const mostLeftOut = 8;

/** The scene without what was refused. */
function without(scene: Scene, { field, index }: Refusal, attempt: number): Scene {
  const [key, member] = field.replace(/Count$/, "s").split(".");
  const part = (scene as Record<string, unknown> | undefined)?.[key];
  let rest;
  if (Array.isArray(part) && index >= 0) {
    rest = attempt < mostLeftOut ? part.toSpliced(index, 1) : part.slice(0, index);
  } else if (member && (part as Record<string, unknown> | undefined)?.[member] != undefined) {
    rest = { ...(part as object), [member]: undefined };
  }
  return part === undefined ? {} : { ...scene, [key]: rest };
}

export class Planner {
  readonly pointer: Pointer;
  /** Its own and its pack's. */
  readonly kernels: Kernels = new Map();
  /** Why the pack is not loaded. */
  readonly packError: unknown;
  #loadedPack = 0;
  #byKey = new Map<string, Kernel>();

  /** It takes over whichever of an earlier planner's pipelines it lists too. */
  constructor(
    readonly context: Context,
    readonly needs: Needs,
    readonly pack: Uint8Array | undefined,
    private earlier?: Planner,
  ) {
    const { wasm, device, marshal } = context;
    marshal.arena.reset();
    this.pointer = wasm.create("brume_create_planner", needs.write(marshal.arena, device));
    this.#add(this.kernels, wasm.list("brume_get_planner_kernels", this.pointer), "");
    try {
      if (pack) {
        const bytes = marshal.arena.copy(pack);
        this.#loadedPack = wasm.create("brume_load_pack", this.pointer, bytes, pack.length);
        this.#add(this.kernels, wasm.list("brume_get_pack_kernels", this.#loadedPack), "pack");
      }
    } catch (error) {
      this.packError = error;
    }
  }

  #add(kernels: Kernels, list: Pointer[], group: string, attachment?: Attachment) {
    const { wasm, device } = this.context;
    const earlier = group !== "pack" || this.earlier?.pack === this.pack ? this.earlier : undefined;
    for (const at of list) {
      const key = `${group} ${wasm.textAt(at + kernel.name)} ${wasm.textAt(at + kernel.variant)}`;
      const one =
        this.#byKey.get(key) ??
        (earlier && earlier.#byKey.get(key)) ??
        new Kernel(device, wasm, at, attachment);
      this.#byKey.set(key, one);
      kernels.set(at, one);
    }
  }

  kernelsOfView(view: Pointer, attachment?: Attachment): Kernels {
    const { wasm } = this.context;
    const kernels: Kernels = new Map();
    this.#add(kernels, wasm.list("brume_get_view_kernels", view), "");
    const group = `${attachment?.format} ${attachment?.sampleCount}`;
    this.#add(kernels, wasm.list("brume_get_view_draw_kernels", view), group, attachment);
    return kernels;
  }

  /** Sets as much of the scene as it can, and returns the refusals of the rest. */
  setScene(whole: Scene, packOfScene: Uint8Array | undefined, marshal: Marshal): Refusal[] {
    const { wasm } = this.context;
    const names = this.#loadedPack ? shaderNames.get(this.pack!) : undefined;
    // While a new pack is being built, the old one stands in.
    marshal.findShader = ({ pack, name, index }) =>
      !names || pack !== packOfScene ? -1 : pack === this.pack ? index : names.indexOf(name);
    const refusals: Refusal[] = [];
    for (let scene = whole; ;) {
      try {
        const at = marshal.write("scene", scene);
        wasm.set(at + sceneLayout.pack, this.#loadedPack);
        wasm.ask("brume_set_planner_scene", this.pointer, at);
        const warning = wasm.call("brume_get_planner_warning", this.pointer);
        return warning ? [...refusals, wasm.refusalAt(warning)] : refusals;
      } catch (error) {
        if (!(error instanceof Refusal)) {
          throw error;
        }
        scene = without(scene, error, refusals.push(error));
      }
    }
  }

  /** Call it once this planner has taken the earlier one's place. */
  forgetEarlier(): void {
    this.earlier = undefined;
  }

  /** Its views must have gone. */
  destroy(): void {
    this.context.wasm.call("brume_unload_pack", this.#loadedPack);
    this.context.wasm.call("brume_destroy_planner", this.pointer);
  }
}
