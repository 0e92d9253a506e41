// The fog of one device. Frames are drawn by one planner while the background makes the next.
import type { Scene, ViewSettings } from "../generated/inputs.js";
import { BrumeError, type Brume, type BrumeOptions, type View } from "./api.js";
import { Images } from "./images.js";
import { buildAll } from "./kernels.js";
import { Marshal } from "./marshal.js";
import { Needs } from "./needs.js";
import { coreModule, shaderNames } from "./packs.js";
import { Planner, type Context } from "./planner.js";
import type { Recorder } from "./recorder.js";
import { Stock } from "./stock.js";
import { nextTask } from "./tasks.js";
import { CameraView, type Owner } from "./view.js";
import { Wasm, type Refusal } from "./wasm.js";

/** A planner that is not in use yet, with a recorder for each view that needs a new one. */
interface Draft {
  planner: Planner;
  recorders: Map<CameraView, Recorder>;
  errors: unknown[];
}

function packOf(scene: Scene) {
  const volumes = Array.isArray(scene?.volumes) ? (scene.volumes as Scene["volumes"])! : [];
  return volumes.find((volume) => volume?.shader && shaderNames.has(volume.shader.pack))?.shader!
    .pack;
}

class DeviceFog implements Brume, Owner {
  context?: Context;
  planner?: Planner;
  #options: BrumeOptions;
  #views = new Set<CameraView>();
  #scene: Scene = {};
  #packOfScene?: Uint8Array;
  /** The last that a scene has had. It stays loaded through scenes without shaders. */
  #pack?: Uint8Array;
  /** What refusals have asked for since the last build began. The scene may be another by now. */
  #asked: Needs[] = [];
  /** The refusals that have been acted on, so that what the device lacks is not tried for ever. */
  #heard = new Set<string>();
  #isStale = false;
  #work?: Promise<void>;
  #reported = new Set<string>();

  constructor(
    readonly device: GPUDevice,
    wasm: Wasm,
    options: BrumeOptions,
  ) {
    const images = new Images(device);
    const [sceneMarshal, marshal] = [new Marshal(wasm, images), new Marshal(wasm, images)];
    this.context = { device, wasm, images, stock: new Stock(device), sceneMarshal, marshal };
    this.#options = options;
  }

  get isDestroyed() {
    return !this.context;
  }

  setScene(scene: Scene): void {
    if (!this.context) {
      return;
    }
    this.#scene = scene;
    this.#packOfScene = packOf(scene);
    if (this.#packOfScene && this.#packOfScene !== this.#pack) {
      this.#pack = this.#packOfScene;
      this.prepare();
    }
    if (this.planner) {
      this.#applyScene(this.planner);
    }
  }

  #applyScene(planner: Planner) {
    try {
      // Later refusals count their indices in what is left of the scene.
      const [first, ...later] = planner.setScene(
        this.#scene,
        this.#packOfScene,
        planner.context.sceneMarshal,
      );
      if (first && !this.#growFor(first) && planner.pack === this.#pack && !planner.packError) {
        this.#report(first);
      }
      later.forEach((refusal) => this.#growFor(refusal));
    } catch (error) {
      this.#report(error);
    }
  }

  createView(settings: ViewSettings = {}): View {
    const view = new CameraView(this, settings);
    this.#views.add(view);
    return view;
  }

  remove(view: CameraView): void {
    this.#views.delete(view);
  }

  async ready(): Promise<void> {
    while (this.#work) {
      await this.#work;
    }
  }

  handle(error: unknown): void {
    if (!this.#growFor(error)) {
      this.#report(error);
    }
  }

  /** Returns whether the error only asks for more of the planner. */
  #growFor(error: unknown) {
    const grown = this.planner?.needs.grownBy(error);
    const key = `${grown?.key} ${(error as Refusal).index}`;
    if (grown && !this.#heard.has(key)) {
      this.#heard.add(key);
      this.#asked.push(grown);
      this.prepare();
    }
    return grown !== undefined;
  }

  // A value that is animated gives a new number in each frame.
  #report(error: unknown) {
    const problem = error instanceof BrumeError ? error : new BrumeError(String(error));
    const key = problem.message.replace(/-?[\d.]+(e[+-]\d+)?/g, "");
    if (this.context && !this.#reported.has(key)) {
      this.#reported.add(key);
      (this.#options.onError ?? (({ message }) => console.error(`brume: ${message}`)))(problem);
    }
  }

  prepare(): void {
    this.#isStale = true;
    this.#work ??= this.#catchUp();
  }

  async #catchUp() {
    while (this.#isStale) {
      await nextTask();
      this.#isStale = false;
      try {
        if (this.context && this.#views.size > 0) {
          await this.#install(await this.#fit(this.context));
          await this.#addLeanKernels();
        }
      } catch (error) {
        this.#report(error);
      }
    }
    this.#work = undefined;
  }

  /** They come second, so that what is new in a scene shows sooner. */
  async #addLeanKernels() {
    const needs = this.planner?.needs;
    const isWanted = this.#options.leanKernels ?? !this.device.adapterInfo?.isFallbackAdapter;
    if (this.context && needs && isWanted && !this.#isStale && !needs.has("lean-kernels")) {
      await this.#install(this.#draft(this.context, needs.with("lean-kernels")));
    }
  }

  /** A draft that serves as much of the scene and the views as the device can. */
  async #fit(context: Context): Promise<Draft> {
    let least = new Needs();
    for (const view of this.#views) {
      least = least.with(view.method);
    }
    const old = this.planner?.needs ?? least;
    let keeping = old.joinedWith(least);
    if (keeping.key !== old.key || this.planner?.pack !== this.#pack) {
      keeping = keeping.without("lean-kernels");
    }
    const tried = await this.#grow(context, keeping, this.#asked.splice(0));
    if (!tried.failure) {
      return tried.draft;
    }
    // Tables only grow, so they may hold slots that only earlier scenes needed.
    this.#discard(tried.draft);
    const { draft, failure } = await this.#grow(context, least, []);
    if (failure) {
      const reason = (failure as Error).message;
      this.#report(new BrumeError(`the device cannot serve all of the scene: ${reason}`));
    }
    return draft;
  }

  async #grow(context: Context, start: Needs, asked: Needs[]) {
    let failure: unknown;
    const refused = new Set<string>();
    let draft = this.#draft(context, start);
    for (;;) {
      const { needs } = draft.planner;
      const grown = [
        ...draft.errors.flatMap((error) => needs.grownBy(error) ?? []),
        ...asked.map((more) => needs.joinedWith(more)),
      ].find(({ key }) => key !== needs.key && !refused.has(key));
      if (!grown) {
        return { draft, failure };
      }
      await nextTask();
      try {
        const next = this.#draft(context, grown.without("lean-kernels"));
        this.#discard(draft);
        draft = next;
      } catch (error) {
        refused.add(grown.key);
        failure = error;
      }
    }
  }

  #draft(context: Context, needs: Needs): Draft {
    const old = this.planner;
    const isSame =
      old?.needs.features === needs.features &&
      old.needs.key === needs.key &&
      old.pack === this.#pack;
    const planner = isSame ? old : new Planner(context, needs, this.#pack, old);
    const marshal = isSame ? context.sceneMarshal : context.marshal;
    const errors: unknown[] = planner.setScene(this.#scene, this.#packOfScene, marshal);
    const recorders = new Map<CameraView, Recorder>();
    for (const view of this.#views) {
      try {
        const recorder = view.recorderFor(planner);
        if (recorder) {
          recorders.set(view, recorder);
        }
      } catch (error) {
        if (needs.grownBy(error)) {
          errors.push(error);
        } else {
          this.#report(error);
        }
      }
    }
    return { planner, recorders, errors };
  }

  #discard({ planner, recorders }: Draft) {
    recorders.forEach((recorder) => recorder.destroy());
    if (planner !== this.planner) {
      planner.destroy();
    }
  }

  async #install(draft: Draft) {
    const { planner, recorders } = draft;
    if (!this.context) {
      return;
    }
    const lists = [planner, ...recorders.values()].flatMap(({ kernels }) => [...kernels]);
    await buildAll(new Map(lists)).catch((error: unknown) => this.#report(error));
    if (!this.context) {
      return;
    }
    for (const view of new Set([...this.#views, ...recorders.keys()])) {
      view.adopt(planner, recorders.get(view));
    }
    if (planner !== this.planner) {
      if (planner.needs.key !== this.planner?.needs.key) {
        this.#heard.clear();
      }
      this.planner?.destroy();
      this.planner = planner;
      planner.forgetEarlier();
      this.#applyScene(planner);
    }
    if (planner.packError) {
      this.#report(new BrumeError(`cannot load the pack: ${(planner.packError as Error).message}`));
    }
  }

  destroy(): void {
    this.#views.forEach((view) => view.destroy());
    this.context?.stock.destroy();
    this.context = this.planner = this.#pack = this.#packOfScene = undefined;
    this.#scene = {};
  }
}

/** Downloads brume's WebAssembly. Kernels are built later, once there is a view. */
export async function createBrume(device: GPUDevice, options: BrumeOptions = {}): Promise<Brume> {
  if (typeof device?.createComputePipelineAsync !== "function") {
    throw new BrumeError("brume needs a GPUDevice: it runs on WebGPU only");
  }
  const fog = new DeviceFog(device, await Wasm.start(await coreModule()), options);
  const weak = new WeakRef(fog);
  void device.lost.then(destroyer(weak));
  return fog;
}

// Made apart, so that the device's promise holds nothing else of the fog.
const destroyer = (fog: WeakRef<Brume>) => () => fog.deref()?.destroy();
