import * as pc from "playcanvas";
import type { Redraws } from "../engines/redraws.js";
import { type AdapterOptions, type Gathered, NEEDS_WEBGPU, Session } from "../engines/session.js";
import { plain, rgb } from "../engines/values.js";
import type { Fog, Timings, ViewSettings } from "../index.js";
import { describeCamera, pixelsOf } from "./cameras.js";
import { type Device, passesOf, TESTED_VERSION } from "./internals.js";
import { gatherLights, layersOf } from "./lights.js";
import { SceneTarget } from "./target.js";
import { Transparents } from "./transparents.js";
import { convert, type FogSettings, type FogUniforms } from "./values.js";
import { gatherVolumes } from "./volumes.js";

export interface BrumeFogOptions extends AdapterOptions {
  fog?: FogSettings;
}

// Older engines have no effects. The module must still load there, to say so.
const Effect = pc.CameraFrameEffect ?? Object;

/**
 * Draws a CameraFrame's volumetric fog in place of PlayCanvas's own, with the settings in
 * `cameraFrame.volumetricFog`. Where brume cannot run, or is disabled, PlayCanvas's is drawn.
 */
export class BrumeFog extends Effect {
  /** What PlayCanvas has no setting for. These win over `cameraFrame.volumetricFog`. */
  fog: FogSettings;
  /** The method and its quality. */
  rendering: ViewSettings;
  /** The values of the fog shaders' global uniforms. */
  globals: FogUniforms = {};
  /** The fog shaders' TIME, in seconds. It advances with the app. */
  time = 0;

  private readonly session: Session;
  private readonly target = new SceneTarget();
  private transparents?: Transparents;
  private frameCount = 0;

  constructor(
    readonly host: pc.CameraFrame,
    options: BrumeFogOptions = {},
  ) {
    super(host.app.graphicsDevice, "brume");
    this.fog = options.fog ?? {};
    this.rendering = options.rendering ?? {};
    this.session = new Session(options);
    const { graphicsDevice } = host.app;
    const own = host.volumetricFog as pc.VolumetricFogEffect | undefined;
    if (own) own.enabled = true;

    const untested = `PlayCanvas ${pc.version} is untested; use ${TESTED_VERSION}`;
    if (!graphicsDevice.isWebGPU || !("addEffect" in host) || !own) {
      const reason = graphicsDevice.isWebGPU ? untested : NEEDS_WEBGPU;
      this.session.report(`${reason}. PlayCanvas's own fog stands in.`);
    } else {
      if (!pc.version.startsWith(`${TESTED_VERSION}.`)) this.session.report(`${untested}.`);
      this.session.use((graphicsDevice as Device).wgpu);
      this.transparents = new Transparents(host.cameraComponent);
      Object.defineProperty(own, "active", {
        configurable: true,
        get: () => !this.active && Reflect.get(pc.VolumetricFogEffect.prototype, "active", own),
      });
      host.addEffect(this);
    }
    host.update();
  }

  override get active(): boolean {
    return this.enabled && this.host.volumetricFog.enabled;
  }

  /** Whether the last frame has brume's fog. The first few have none, while its kernels are built. */
  get isDrawing(): boolean {
    return this.active && this.session.drew;
  }

  /** Of a recent frame. It needs `rendering.timings`, and a device with timestamp queries. */
  get timings(): Timings | undefined {
    return this.active ? this.session.timings : undefined;
  }

  /** Resolves when brume is loaded, and has built all that the frames so far have needed. */
  ready(): Promise<void> {
    return this.session.ready();
  }

  override createPasses(_: unknown, passes: pc.CameraFrameEffectPasses): void {
    const pass = (name: string, execute: () => void) =>
      Object.assign(new pc.FramePass(this.device), { name, execute });
    passes.postOpaque.push(pass("Brume", () => this.draw()));
    passes.postScene.push(pass("BrumeEnd", () => this.transparents?.end()));
  }

  override frameUpdate({ dt }: pc.CameraFrameEffectContext): void {
    this.time += dt;
    this.frameCount++;
    // The frame graph cannot see that brume reads these.
    const { scenePass } = passesOf(this.host);
    scenePass.colorOps.store = scenePass.depthStencilOps.storeDepth = true;
  }

  /** Frees all of brume's memory, and gives the fog back to PlayCanvas. */
  override destroy(): void {
    if (!this.transparents) return;
    const isAttached = this.cameraFrame !== null;
    this.session.destroy();
    this.target.destroy();
    this.transparents.destroy();
    this.transparents = undefined;
    Reflect.deleteProperty(this.host.volumetricFog, "active");
    super.destroy();
    if (isAttached) this.host.update();
  }

  /** CameraFrame.destroy() only detaches the effects that were added to it. @ignore */
  override _detach(): void {
    super._detach();
    this.destroy();
  }

  private draw(): void {
    const device = this.device as Device;
    this.session.use(device.wgpu);
    // An upload of a texture submits the engine's encoder, so brume cannot record into that one.
    const encoder = device.wgpu.createCommandEncoder({ label: "brume" });
    this.session.draw(encoder, (redraws) => this.gather(encoder, redraws));
    device.endCommandEncoder();
    device.addCommandBuffer(encoder.finish());
    this.transparents?.begin(this.session.lookup, passesOf(this.host).rt);
  }

  private gather(encoder: GPUCommandEncoder, redraws: Redraws): Gathered {
    const { cameraComponent: camera, volumetricFog: own, taa } = this.host;
    const { rt } = passesOf(this.host);
    const viewport = pixelsOf(camera.rect, rt);
    const marching = {
      marchSteps: Math.floor(pc.math.clamp(own.steps, 4, 128)),
      marchScale: pc.math.clamp(own.scale, 0.25, 1),
    };
    const followsSteps = this.rendering.method === "march" && !this.rendering.quality;
    return {
      scene: {
        fog: { ...describeFog(own, camera), ...plain<Fog>(this.fog, convert) },
        lights: gatherLights(camera, own, redraws),
        volumes: gatherVolumes(camera),
        globals: plain(this.globals, convert),
        time: this.time,
      },
      frame: {
        ...this.target.describe(rt, encoder),
        viewport,
        camera: describeCamera(camera.camera, viewport),
        sampleIndex: taa.enabled ? this.frameCount : 0,
      },
      settings: { ...(followsSteps && marching), ...this.rendering },
      hasTransparents: drawsAfterFog(camera),
    };
  }
}

function describeFog(own: pc.VolumetricFogEffect, camera: pc.CameraComponent): Fog {
  return {
    density: own.density,
    albedo: rgb(own.tint),
    heightBase: own.heightBase,
    heightFalloff: Math.max(own.heightFalloff, 0),
    extinctionScale: Math.max(own.extinction, 0),
    anisotropy: pc.math.clamp(own.anisotropy, 0, 0.95),
    ambient: rgb(own.ambientColor, own.ambientIntensity * camera.system.app.scene.exposure),
    maxDistance: Math.min(own.maxDistance, camera.farClip),
  };
}

/** The fog is drawn after the sky, so later layers must look it up, as transparent surfaces do. */
function drawsAfterFog(camera: pc.CameraComponent): boolean {
  const { layers } = camera.system.app.scene;
  const sky = layers.layerList.findIndex(({ id }) => id === pc.LAYERID_SKYBOX);
  return layersOf(camera).some((layer) => {
    if (layer.id === pc.LAYERID_UI) return false;
    const { opaque, transparent } = layer.getCulledInstances(camera.camera);
    return transparent.length > 0 || (opaque.length > 0 && layers.getOpaqueIndex(layer) > sky);
  });
}
