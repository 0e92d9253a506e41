// Builds PlayCanvas entities from as much of brume's scene files as the site's scenes use.
import * as pc from "playcanvas";
import { parse } from "smol-toml";
import type { Stage } from "../stage/stage.js";

export type Triple = [number, number, number];

export interface SceneFile {
  camera: { position: Triple; look_at: Triple; fov: number };
  background?: { color?: Triple; surface_ambient?: Triple };
  fog: { density: number; anisotropy: number; ambient: Triple; max_distance: number };
  light: {
    type: "directional" | "point" | "spot";
    position: Triple;
    direction: Triple;
    color: Triple;
    intensity: number;
    range: number;
    shadows?: boolean;
  }[];
  mesh: { position: Triple; size: Triple; rotation?: Triple }[];
}

export const readSceneFile = (text: string) => parse(text) as unknown as SceneFile;

/** PlayCanvas takes most colours in sRGB. */
export const fromLinear = (color: Triple) => new pc.Color(...color).gamma();

export function applyLook(
  { app, lens, frame }: Stage,
  { camera, background, fog }: Pick<SceneFile, "camera" | "background" | "fog">,
): void {
  lens.fov = camera.fov;
  lens.clearColor = new pc.Color(...(background?.color ?? [0, 0, 0]));
  app.scene.ambientLight = fromLinear(background?.surface_ambient ?? [0, 0, 0]);
  Object.assign(frame.volumetricFog, {
    density: fog.density,
    anisotropy: fog.anisotropy,
    ambientColor: new pc.Color(...fog.ambient),
    ambientIntensity: 1,
    heightFalloff: 0,
    maxDistance: fog.max_distance,
    intensity: 1,
    light: null,
    localOmniLights: true,
    localSpotLights: true,
  });
}

export function addLight(parent: pc.Entity, settings: object, position: Triple = [0, 0, 0]) {
  const entity = new pc.Entity();
  parent.addChild(entity);
  entity.setPosition(...position);
  return entity.addComponent("light", {
    falloffMode: pc.LIGHTFALLOFF_INVERSESQUARED,
    shadowBias: 0.2,
    normalOffsetBias: 0.05,
    ...settings,
  }) as pc.LightComponent;
}

/** Turns an entity so that its light travels along `direction`. */
export function aim(entity: pc.Entity, direction: pc.Vec3): void {
  entity.setRotation(new pc.Quat().setFromDirections(pc.Vec3.DOWN, direction.normalize()));
}

export function matte(color: Triple, settings: Partial<pc.StandardMaterial> = {}) {
  const material = Object.assign(
    new pc.StandardMaterial(),
    { diffuse: fromLinear(color) },
    settings,
  );
  material.update();
  return material;
}

export function addShape(
  parent: pc.Entity,
  type: "box" | "sphere" | "capsule" | "cylinder" | "cone",
  material: pc.Material,
  { position, size, rotation = [0, 0, 0] }: SceneFile["mesh"][number],
): pc.Entity {
  const entity = new pc.Entity();
  entity.addComponent("render", { type, material });
  entity.setLocalPosition(...position);
  entity.setLocalEulerAngles(...rotation);
  entity.setLocalScale(...size);
  parent.addChild(entity);
  return entity;
}
