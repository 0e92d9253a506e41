import { BrumeFog } from "brume/playcanvas";
import * as pc from "playcanvas";
import { noiseTexture } from "./noise.js";
import { Orbit } from "./orbit.js";

/** More pixels than this cost frames, and show little more. */
const MOST_PIXELS = 1920 * 1200;

/** The app, its camera and its fog, which all scenes share. */
export class Stage {
  readonly app: pc.AppBase;
  readonly camera: pc.Entity;
  readonly lens: pc.CameraComponent;
  readonly frame: pc.CameraFrame;
  readonly brume: BrumeFog;
  readonly orbit: Orbit;
  readonly noise: pc.Texture;
  /** Pixels at the left that the editor covers. The picture is centred in the rest. */
  covered = 0;

  static async create(canvas: HTMLCanvasElement, onMessage: (message: string) => void) {
    const options = { deviceTypes: [pc.DEVICETYPE_WEBGPU], antialias: false };
    const device = await pc.createGraphicsDevice(canvas, options);
    return device.isWebGPU ? new Stage(canvas, device, onMessage) : undefined;
  }

  private constructor(
    private readonly canvas: HTMLCanvasElement,
    graphicsDevice: pc.GraphicsDevice,
    onMessage: (message: string) => void,
  ) {
    this.app = new pc.AppBase(canvas);
    this.app.init(
      Object.assign(new pc.AppOptions(), {
        graphicsDevice,
        componentSystems: [
          pc.CameraComponentSystem,
          pc.LightComponentSystem,
          pc.RenderComponentSystem,
          pc.ScriptComponentSystem,
        ],
        resourceHandlers: [pc.ContainerHandler, pc.TextureHandler],
      }),
    );
    this.app.scene.lighting.cookiesEnabled = true;
    this.app.scene.lighting.maxLightsPerCell = 32;
    this.camera = new pc.Entity("camera");
    this.lens = this.camera.addComponent("camera", { farClip: 400 }) as pc.CameraComponent;
    this.app.root.addChild(this.camera);
    this.orbit = new Orbit(this.camera, canvas);
    this.noise = noiseTexture(graphicsDevice);

    this.frame = new pc.CameraFrame(this.app, this.lens);
    this.frame.rendering.toneMapping = pc.TONEMAP_ACES2;
    this.frame.rendering.renderFormats = [pc.PIXELFORMAT_RGBA16F];
    this.frame.rendering.samples = 4;
    Object.assign(this.frame.grading, { enabled: true, brightness: 0.5 });
    Object.assign(this.frame.vignette, { intensity: 0.35, inner: 0.6, outer: 1.6 });
    this.brume = new BrumeFog(this.frame, { rendering: { timings: true }, onMessage });
  }

  update(dt: number): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const ratio = Math.min(devicePixelRatio, 2, Math.sqrt(MOST_PIXELS / (width * height)));
    const size = [width, height].map((side) => Math.max(1, Math.round(side * ratio)));
    if (size[0] !== this.canvas.width || size[1] !== this.canvas.height) {
      this.app.graphicsDevice.setResolution(size[0], size[1]);
    }
    // A tall screen keeps the width of the view, and not its height.
    this.lens.horizontalFov = width < height;
    this.lens.projectionOffset = new pc.Vec2(-this.covered / width, 0);
    this.orbit.update(dt);
    this.frame.update();
  }
}
