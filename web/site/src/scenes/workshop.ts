// A ring of standing stones at dusk, in which the editor's shader is shown.
import type { FogShader } from "brume";
import { FogVolume } from "brume/playcanvas";
import * as pc from "playcanvas";
import { chance } from "../stage/noise.js";
import type { Stage } from "../stage/stage.js";
import type { Slider } from "../ui/controls.js";
import type { Scene } from "./scene.js";
import {
  addLight,
  addShape,
  aim,
  applyLook,
  fromLinear,
  matte,
  type Triple,
} from "./scene-file.js";

export interface Placement {
  shape: FogVolume["shape"];
  position: Triple;
  size: Triple;
}

export interface Workshop extends Scene {
  /** Shows a shader, and gives the scene's sliders with those of its uniforms. */
  show(shader: FogShader, placement: Placement): Slider[];
}

export function buildWorkshop(stage: Stage): Workshop {
  const root = new pc.Entity("workshop");
  addShape(root, "box", matte([0.03, 0.036, 0.035]), {
    position: [0, -0.5, 0],
    size: [900, 1, 900],
  });
  const stone = matte([0.09, 0.09, 0.1]);
  for (let gate = 1; gate < 8; gate++) {
    const arm = new pc.Entity();
    arm.setEulerAngles(0, 40 * gate + 20, 0);
    root.addChild(arm);
    // The stones nearest the camera have fallen.
    const isStanding = gate > 1 && gate < 7;
    for (const side of [-1, 1]) {
      const seed = 10 * gate + 3 * side + 5;
      const height = isStanding ? 5 : 0.5 + 1.3 * chance(seed);
      addShape(arm, "box", stone, {
        position: [1.25 * side, height / 2 - 0.1, 8.5],
        size: [1.15 + 0.3 * chance(seed + 1), height, 0.9],
        rotation: [0, 16 * chance(seed + 2) - 8, 3 * chance(seed + 3) - 1.5],
      });
    }
    if (isStanding)
      addShape(arm, "box", stone, { position: [0, 5.25, 8.5], size: [4.4, 0.8, 1.1] });
  }
  const sun = addLight(root, {
    type: "directional",
    color: fromLinear([1, 0.45, 0.17]),
    intensity: 3,
    castShadows: true,
    shadowResolution: 2048,
    shadowBounds: new pc.BoundingBox(new pc.Vec3(0, 4, 0), new pc.Vec3(26, 5, 26)),
  });

  const holder = new pc.Entity("volume");
  root.addChild(holder);
  const volume = (holder.addComponent("script") as pc.ScriptComponent).create(FogVolume, {
    properties: { density: 0 },
  }) as FogVolume;

  const sunSlider: Slider = {
    label: "Sun bearing",
    min: -180,
    max: 180,
    value: -42,
    unit: "°",
    apply(degrees) {
      sunSlider.value = degrees;
      aim(
        sun.entity,
        new pc.Quat().setFromEulerAngles(15, degrees, 0).transformVector(pc.Vec3.BACK),
      );
    },
  };

  return {
    root,
    viewpoint: {
      position: new pc.Vec3(0, 2.6, 14.5),
      pivot: new pc.Vec3(0, 4, 0),
      bounds: new pc.BoundingBox(new pc.Vec3(0, 16, 0), new pc.Vec3(40, 15, 40)),
    },
    caption: "Godot's fog shader language, compiled in the page as you type.",
    rivalCaption: "The engine's own fog has no volumes or shaders, so only the haze is left.",
    enter() {
      applyLook(stage, {
        camera: { position: [0, 0, 0], look_at: [0, 0, 0], fov: 52 },
        background: { color: [0.02, 0.06, 0.15], surface_ambient: [0.12, 0.17, 0.28] },
        fog: { density: 0.012, anisotropy: 0.6, ambient: [0.07, 0.13, 0.26], max_distance: 70 },
      });
      const lamps = { localOmniLights: false, localSpotLights: false };
      Object.assign(
        stage.frame.volumetricFog,
        { light: sun, intensity: 1.2, heightFalloff: 0.16 },
        lamps,
      );
      stage.frame.bloom.intensity = 0.03;
      return [sunSlider];
    },
    show(shader, { shape, position, size }) {
      holder.setPosition(...position);
      Object.assign(volume, { shader, shape, size: new pc.Vec3(...size), uniforms: {} });
      const sliders = [sunSlider];
      for (const { name, type, range, defaultValues, isGlobal } of shader.uniforms) {
        if (isGlobal) continue;
        if (type === "sampler-3d") volume.uniforms[name] = stage.noise;
        if (!range || defaultValues.length !== 1) continue;
        sliders.push({
          label: name[0].toUpperCase() + name.slice(1).replaceAll("_", " "),
          min: range.min,
          max: range.max,
          value: defaultValues[0],
          brumeOnly: true,
          apply: (value) => (volume.uniforms[name] = type === "float" ? value : Math.round(value)),
        });
      }
      return sliders;
    },
  };
}
