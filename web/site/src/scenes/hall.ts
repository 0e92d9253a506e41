import { FogVolume } from "brume/playcanvas";
import * as pc from "playcanvas";
import sceneText from "../../../../examples/demo.toml?raw";
import modelUrl from "../../../../examples/models/hall.glb?url";
import { type BuildScene, fogSliders } from "./scene.js";
import { addLight, aim, applyLook, fromLinear, readSceneFile } from "./scene-file.js";

const HALL = new pc.BoundingBox(new pc.Vec3(0, 11, -12), new pc.Vec3(8.5, 12, 19.5));

export const buildHall: BuildScene = async (stage) => {
  const file = readSceneFile(sceneText);
  const root = new pc.Entity("hall");
  const model = await new Promise<pc.ContainerResource>((resolve, reject) =>
    stage.app.assets.loadFromUrlAndFilename(modelUrl, "hall.glb", "container", (error, asset) =>
      asset ? resolve(asset.resource as pc.ContainerResource) : reject(new Error(String(error))),
    ),
  );
  root.addChild(model.instantiateRenderEntity());

  // PlayCanvas's surfaces take light without dividing by π, and its fog does divide.
  const [daylight, ...bounces] = file.light;
  const sun = addLight(root, {
    type: "directional",
    color: fromLinear(daylight.color),
    intensity: daylight.intensity / Math.PI,
    castShadows: true,
    shadowResolution: 2048,
    shadowBounds: HALL,
    shadowBias: 0.05,
  });
  for (const { position, color, range } of bounces) {
    const bounce = { color: fromLinear(color), range, intensity: 1, volumetricScattering: 0 };
    addLight(root, { type: "omni", ...bounce }, [position[0], position[1] + 2.5, position[2]]);
  }

  const mist = new pc.Entity("mist");
  mist.setPosition(0, 0, -12);
  root.addChild(mist);
  const volume = (mist.addComponent("script") as pc.ScriptComponent).create(FogVolume, {
    properties: { size: new pc.Vec3(14, 4, 36), heightFalloff: 2.2, edgeFade: 0.05 },
  }) as FogVolume;

  const angles = { height: 37.6, bearing: 48 };
  const turn = (angle: keyof typeof angles) => (degrees: number) => {
    angles[angle] = degrees;
    const rotation = new pc.Quat().setFromEulerAngles(angles.height, angles.bearing, 0);
    aim(sun.entity, rotation.transformVector(pc.Vec3.BACK));
  };

  return {
    root,
    viewpoint: {
      position: new pc.Vec3(...file.camera.position),
      pivot: new pc.Vec3(...file.camera.position).lerp(
        new pc.Vec3(...file.camera.position),
        new pc.Vec3(...file.camera.look_at),
        0.55,
      ),
      bounds: new pc.BoundingBox(new pc.Vec3(0, 7, -12), new pc.Vec3(5.4, 5.6, 16)),
    },
    caption: "Thin, even dust and one shadow map. Drag to look around.",
    rivalCaption: "The engine's own fog, at its default quality. It has no volumes, so no mist.",
    enter() {
      applyLook(stage, file);
      Object.assign(stage.frame.volumetricFog, { light: sun, intensity: Math.PI });
      stage.frame.volumetricFog.localOmniLights = stage.frame.volumetricFog.localSpotLights = false;
      stage.frame.bloom.intensity = 0.02;
      return [
        ...fogSliders(stage, 0.08),
        {
          label: "Sun height",
          min: 10,
          max: 60,
          value: angles.height,
          unit: "°",
          apply: turn("height"),
        },
        {
          label: "Sun bearing",
          min: -90,
          max: 90,
          value: angles.bearing,
          unit: "°",
          apply: turn("bearing"),
        },
        {
          label: "Floor mist",
          min: 0,
          max: 0.5,
          value: 0.06,
          brumeOnly: true,
          apply: (value) => (volume.density = value),
        },
      ];
    },
  };
};
