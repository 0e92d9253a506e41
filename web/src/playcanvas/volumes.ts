import type * as pc from "playcanvas";
import { type NativeVolume, plain } from "../engines/values.js";
import type { Volume } from "../index.js";
import { convert, type Numbers } from "./values.js";

export interface VolumeScript extends pc.Script, NativeVolume<Numbers, pc.Texture> {
  layers: number[];
}

const volumesByApp = new WeakMap<pc.AppBase, Set<VolumeScript>>();

export function volumesOf(app: pc.AppBase): Set<VolumeScript> {
  const volumes = volumesByApp.get(app) ?? new Set();
  volumesByApp.set(app, volumes);
  return volumes;
}

export function gatherVolumes(camera: pc.CameraComponent): Volume[] {
  return [...volumesOf(camera.system.app)]
    .filter(({ enabled, layers }) => enabled && layers.some((id) => camera.layers.includes(id)))
    .map((script) => {
      const { shape, size, density, albedo, emission, heightFalloff, edgeFade } = script;
      const { densityTexture, shader, uniforms } = script;
      const worldFromLocal = script.entity.getWorldTransform();
      const material = { density, albedo, emission, heightFalloff, edgeFade, densityTexture };
      return plain({ shape, size, worldFromLocal, ...material, shader, uniforms }, convert);
    });
}
