import * as pc from "playcanvas";
import type { AdapterOptions } from "../engines/session.js";
import type { FogShader, Shape, ViewSettings } from "../index.js";
import { BrumeFog } from "./effect.js";
import type { FogSettings, FogUniforms } from "./values.js";
import { type VolumeScript, volumesOf } from "./volumes.js";

/** A volume of fog, placed, turned and scaled by its entity. */
export class FogVolume extends pc.Script implements VolumeScript {
  static override scriptName = "fogVolume";

  shape: Shape = "box";
  /** Before the entity's scale. */
  size = new pc.Vec3(1, 1, 1);
  /** Per metre. Below 0 it removes fog. */
  density = 1;
  /** Linear. */
  albedo = new pc.Color(1, 1, 1);
  /** Linear. */
  emission = new pc.Color(0, 0, 0);
  /** Density halves every 1 / heightFalloff m above the centre. */
  heightFalloff = 0;
  /** 0 is a hard edge; 1 fades evenly from the centre. */
  edgeFade = 0.1;
  /** A volume texture, whose red channel scales the density. */
  densityTexture?: pc.Texture;
  /** Takes the place of the six properties above. */
  shader?: FogShader;
  uniforms: FogUniforms = {};
  /** Cameras that render one of these layers see the volume. */
  layers: number[] = [pc.LAYERID_WORLD];

  initialize(): void {
    volumesOf(this.app).add(this);
    this.on("destroy", () => volumesOf(this.app).delete(this));
  }
}

/** A BrumeFog for the `cameraFrame` script of the same entity. */
export class BrumeFogScript extends pc.Script {
  static override scriptName = "brumeFog";

  fog: FogSettings = {};
  rendering: ViewSettings = {};
  globals: FogUniforms = {};
  /** Read once, as the effect is made. */
  options: Omit<AdapterOptions, "rendering"> = {};
  /** There from the first update after the `cameraFrame` script has started. */
  effect?: BrumeFog;

  initialize(): void {
    this.on("state", (enabled: boolean) => {
      if (this.effect) this.effect.enabled = enabled;
    });
    this.on("destroy", () => this.effect?.destroy());
  }

  update(): void {
    const script = this.entity.script?.get("cameraFrame") as {
      engineCameraFrame?: pc.CameraFrame;
    } | null;
    const frame = script?.engineCameraFrame;
    if (frame !== this.effect?.host) {
      this.effect?.destroy();
      this.effect = frame && new BrumeFog(frame, this.options);
    }
    const { fog, rendering, globals } = this;
    if (this.effect) Object.assign(this.effect, { fog, rendering, globals });
  }
}
