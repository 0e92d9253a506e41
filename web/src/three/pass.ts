import * as THREE from "three/webgpu";
import { type AdapterOptions, NEEDS_WEBGPU, Session } from "../engines/session.js";
import type { Timings, ViewSettings } from "../index.js";
import { Divider } from "./divider.js";
import { gather, type Source } from "./gather.js";
import { backendOf, canInterrupt, interrupt, TESTED_REVISIONS } from "./internals.js";
import { Transparents } from "./transparents.js";
import type { FogSettings, FogUniforms } from "./values.js";

export type FogPassOptions = THREE.RenderTargetOptions & AdapterOptions;

/**
 * Renders a scene as three.js's PassNode does, with volumetric fog drawn between its opaque and its
 * transparent objects. Where brume cannot run, it is a plain pass.
 */
export class FogPassNode extends THREE.PassNode implements Source {
  /** The fog that fills the world. `ambient` defaults to that of the scene's ambient lights. */
  fog: FogSettings;
  /** The method and its quality. */
  rendering: ViewSettings;
  /** The values of the fog shaders' global uniforms. */
  globals: FogUniforms = {};
  /** The fog shaders' TIME, in seconds. It advances with each frame. */
  time = 0;
  enabled = true;

  private readonly session: Session;
  private readonly divider = new Divider();
  private transparents?: Transparents;

  constructor(
    scene: THREE.Scene,
    camera: THREE.Camera,
    fog: FogSettings = {},
    { rendering = {}, onMessage, leanKernels, ...options }: FogPassOptions = {},
  ) {
    super(THREE.PassNode.COLOR, scene, camera, options);
    this.fog = { density: 0.02, ...fog };
    this.rendering = rendering;
    this.session = new Session({ onMessage, leanKernels });
  }

  /** Whether the last frame has fog. The first few have none, while brume's kernels are built. */
  get isDrawing(): boolean {
    return this.session.drew;
  }

  /** Of a recent frame. It needs `rendering.timings`, and a device with timestamp queries. */
  get timings(): Timings | undefined {
    return this.session.timings;
  }

  /** Resolves when brume is loaded, and has built all that the frames so far have needed. */
  ready(): Promise<void> {
    return this.session.ready();
  }

  override updateBefore(frame: THREE.NodeFrame): boolean | undefined {
    const renderer = frame.renderer as THREE.Renderer;
    this.session.drew = false;
    if (!this.enabled || !this.canRunOn(renderer)) return super.updateBefore(frame);

    const { divider, session } = this;
    const scene = this.scene as THREE.Scene;
    this.time += frame.deltaTime;
    session.use(backendOf(renderer).device);
    if (this.transparents?.renderer !== renderer) this.leaveRenderer();
    const transparents = (this.transparents ??= Transparents.join(renderer));
    divider.mesh.onAfterRender = (_renderer, _scene, camera) => {
      // Mirrors and probes draw the same scene from within the pass.
      if (camera !== this.camera || renderer.getRenderTarget() !== this.renderTarget) return;
      interrupt(renderer, (encoder) =>
        session.draw(encoder, (redraws) => gather(this, renderer, redraws)),
      );
      transparents.show(session.lookup, camera);
    };

    const { fogNode } = scene;
    const clearAlpha = renderer.getClearAlpha();
    // The output pass would drop the light of fog that lies over a clear background.
    if (this.fog.skyAffect !== 0) renderer.setClearAlpha(1);
    scene.fogNode = transparents.over(scene);
    scene.children.push(divider);
    try {
      return super.updateBefore(frame);
    } finally {
      scene.children.splice(scene.children.lastIndexOf(divider), 1);
      scene.fogNode = fogNode;
      renderer.setClearAlpha(clearAlpha);
      transparents.show(undefined, this.camera);
    }
  }

  override dispose(): void {
    this.session.destroy();
    this.divider.dispose();
    this.leaveRenderer();
    super.dispose();
  }

  private leaveRenderer(): void {
    this.transparents?.leave();
    this.transparents = undefined;
  }

  private canRunOn(renderer: THREE.Renderer): boolean {
    const { first, last } = TESTED_REVISIONS;
    const revision = parseInt(THREE.REVISION);
    const untested = `three.js r${revision} is untested; use r${first} to r${last}`;
    const { isWebGPUBackend } = backendOf(renderer);
    if (!isWebGPUBackend || revision < first || !canInterrupt(renderer)) {
      this.session.report(`${isWebGPUBackend ? untested : NEEDS_WEBGPU}. No fog is drawn.`);
      return false;
    }
    if (revision > last) this.session.report(`${untested}.`);
    return true;
  }
}

/** In place of three.js's `pass(scene, camera, options)`. */
export const fogPass = (...parameters: ConstructorParameters<typeof FogPassNode>): FogPassNode =>
  new FogPassNode(...parameters);
