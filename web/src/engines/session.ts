// One camera's fog in an engine: what both adapters do alike once they have gathered a frame.
import { createBrume } from "../index.js";
import type {
  Brume,
  BrumeOptions,
  Frame,
  Lookup,
  Scene,
  Timings,
  View,
  ViewSettings,
} from "../index.js";
import { Redraws } from "./redraws.js";

export interface AdapterOptions extends Pick<BrumeOptions, "leanKernels"> {
  /** The method and its quality. */
  rendering?: ViewSettings;
  /** Gets each distinct problem once. Default: console.warn. */
  onMessage?: (message: string) => void;
}

/** What an adapter finds in its engine for one frame. */
export interface Gathered {
  scene: Scene;
  frame: Frame;
  settings: ViewSettings;
  /** A surface may be drawn after the fog, and look it up. */
  hasTransparents: boolean;
}

export const NEEDS_WEBGPU = "the renderer is on WebGL, which has no compute shaders";

/** Past this many, a value that is bad in a new way in each frame is no longer reported. */
const MOST_MESSAGES = 64;

export class Session {
  /** Whether the last frame has fog. */
  drew = false;

  private device?: GPUDevice;
  private parts?: { brume: Brume; view: View; redraws: Redraws };
  private loading?: Promise<void>;
  private needsLookup = false;
  private readonly said = new Set<string>();

  constructor(private readonly options: AdapterOptions) {}

  /** Passes each distinct message on once. */
  readonly report = (message: string): void => {
    if (this.said.has(message) || this.said.size >= MOST_MESSAGES) return;
    this.said.add(message);
    (this.options.onMessage ?? console.warn)(
      message.startsWith("brume") ? message : `brume: ${message}`,
    );
  };

  /** Starts to load for a device. An engine that has recovered from a loss gives a new one. */
  use(device: GPUDevice): void {
    if (device === this.device) return;
    this.destroy();
    this.device = device;
    const loading = createBrume(device, {
      leanKernels: this.options.leanKernels,
      onError: (error) => this.report(error.message),
    }).then(
      (brume) => {
        if (this.loading !== loading) return brume.destroy();
        this.parts = { brume, view: brume.createView(), redraws: new Redraws(device) };
      },
      (error) => this.report(`cannot start: ${messageOf(error)}`),
    );
    this.loading = loading;
  }

  /** Records the fog, if it is loaded. Nothing that `gather` throws reaches the engine. */
  draw(encoder: GPUCommandEncoder, gather: (redraws: Redraws) => Gathered): void {
    this.drew = false;
    if (!this.parts || this.parts.brume.isDestroyed) return;
    const { brume, view, redraws } = this.parts;
    try {
      redraws.beginFrame(encoder);
      const { scene, frame, settings, hasTransparents } = gather(redraws);
      // It stays on, as turning it off and on would make the view's resources again.
      this.needsLookup ||= hasTransparents;
      view.configure({ lookupTexture: this.needsLookup ? "own" : "none", ...settings });
      brume.setScene(scene);
      this.drew = view.render(encoder, frame);
    } catch (error) {
      this.report(`no fog is drawn: ${messageOf(error)}`);
    }
  }

  get lookup(): Lookup | undefined {
    return this.drew ? this.parts?.view.lookup : undefined;
  }

  get timings(): Timings | undefined {
    return this.drew ? this.parts?.view.timings : undefined;
  }

  async ready(): Promise<void> {
    await this.loading;
    await this.parts?.brume.ready();
  }

  destroy(): void {
    this.parts?.brume.destroy();
    this.parts?.redraws.destroy();
    this.parts = this.loading = this.device = undefined;
    this.drew = false;
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
