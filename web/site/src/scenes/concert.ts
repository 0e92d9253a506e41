import * as pc from "playcanvas";
import sceneText from "../../../../bench/concert.toml?raw";
import { chance } from "../stage/noise.js";
import { type BuildScene, fogSliders } from "./scene.js";
import { addLight, addShape, aim, applyLook, matte, readSceneFile } from "./scene-file.js";

/** The lamps and trusses are the benchmark's. Its cables and its random colours are left out. */
export const buildConcert: BuildScene = (stage) => {
  const file = readSceneFile(sceneText);
  const root = new pc.Entity("concert");
  const steel = matte([0.03, 0.03, 0.035]);
  const [floor, wall, ...rigging] = file.mesh;
  addShape(root, "box", matte([0.012, 0.012, 0.014]), { ...floor, size: [90, 0.5, 90] });
  addShape(root, "box", matte([0.002, 0.002, 0.003]), { ...wall, size: [90, 40, 0.5] });
  for (const bar of rigging.filter(({ size }) => size[1] < 1)) addShape(root, "box", steel, bar);
  addShape(root, "box", steel, { position: [0, 10.15, -12], size: [24, 0.14, 0.14] });
  addPeople(root);

  const gobo = goboTexture(stage.app.graphicsDevice);
  const lamps = file.light.map(({ position, range, shadows }, index) => {
    const isOverhead = position[1] > 5;
    const settings = { type: "spot", range: 1.4 * range, castShadows: shadows };
    const lamp = addLight(root, { ...settings, cookie: isOverhead ? gobo : null }, position);
    const can = addShape(lamp.entity, "cylinder", steel, {
      position: [0, 0.3, 0],
      size: [0.4, 0.55, 0.4],
    });
    (can.render as pc.RenderComponent).castShadows = false;
    return { lamp, isOverhead, side: position[0] / 10.5, pair: Math.abs((index % 8) - 3.5) - 0.5 };
  });

  const show = { seconds: 7.5, tempo: 1, width: 7, hue: 0 };
  const update = (dt: number) => {
    const time = (show.seconds += dt * show.tempo);
    for (const { lamp, isOverhead, side, pair } of lamps) {
      const sweep = Math.sin(0.5 * time + 0.5 * pair);
      const nod = Math.sin(0.37 * time + 0.9 * pair);
      const direction = isOverhead
        ? new pc.Vec3(side * (-0.35 + 0.4 * sweep), -1, 0.42 + 0.25 * nod)
        : new pc.Vec3(side * (0.15 - 0.55 * sweep), 1, 0.45 - 0.2 * nod);
      aim(lamp.entity, direction);
      lamp.entity.rotateLocal(0, 14 * time * Math.sign(side), 0);
      const angle = isOverhead ? 1.5 * show.width : 0.5 * show.width;
      lamp.outerConeAngle = angle;
      lamp.innerConeAngle = 0.85 * angle;
      lamp.intensity = (isOverhead ? 150_000 : 26_000) / angle ** 2;
      lamp.color = fromHue(show.hue + (isOverhead ? 200 + 20 * pair : 38 - 14 * pair));
    }
  };

  const slider = (key: keyof typeof show) => ({
    value: show[key],
    apply: (value: number) => (show[key] = value),
  });
  return {
    root,
    viewpoint: {
      position: new pc.Vec3(1.5, 2.3, 0.8),
      pivot: new pc.Vec3(0, 5.2, -11),
      bounds: new pc.BoundingBox(new pc.Vec3(0, 9, 0), new pc.Vec3(24, 7, 18)),
    },
    caption: "Sixteen moving spots. Half cast shadows, and half carry a cookie.",
    rivalCaption: "The engine's own fog, at its default quality, with the same lamps.",
    enter() {
      applyLook(stage, file);
      stage.frame.volumetricFog.ambientColor.set(0.03, 0.028, 0.09);
      stage.frame.bloom.intensity = 0.03;
      return [
        ...fogSliders(stage, 0.1),
        { label: "Beam width", min: 2, max: 14, unit: "°", ...slider("width") },
        { label: "Colour", min: -180, max: 180, unit: "°", ...slider("hue") },
        { label: "Tempo", min: 0, max: 4, unit: "×", ...slider("tempo") },
      ];
    },
    update,
  };
};

function fromHue(degrees: number): pc.Color {
  const channel = (peak: number) => 0.62 + 0.5 * Math.cos((degrees - peak) * pc.math.DEG_TO_RAD);
  return new pc.Color(...[0, 120, 240].map((peak) => pc.math.clamp(channel(peak), 0.2, 1)));
}

/** A ring of holes, which splits a beam into rays. */
function goboTexture(device: pc.GraphicsDevice): pc.Texture {
  const side = 128;
  const sector = (2 * Math.PI) / 7;
  const texels = Uint8Array.from({ length: 4 * side * side }, (_, index) => {
    const [x, y] = [(index >> 2) % side, (index >> 2) / side].map((at) => (2 * at + 1) / side - 1);
    const angle = (((Math.atan2(y, x) % sector) + sector) % sector) - sector / 2;
    const radius = Math.hypot(x, y);
    const fromHole = Math.hypot(radius * Math.cos(angle) - 0.66, radius * Math.sin(angle));
    return 255 * (1 - pc.math.smoothstep(0.12, 0.19, Math.min(fromHole, radius)));
  });
  return new pc.Texture(device, { name: "gobo", width: side, height: side, levels: [texels] });
}

/** A band on a riser, and a crowd. They are only ever seen against the light. */
function addPeople(root: pc.Entity): void {
  const cloth = matte([0.004, 0.004, 0.005]);
  const addPerson = (x: number, y: number, z: number, seed: number, raisesArms: boolean) => {
    const height = y + 1.6 + 0.25 * chance(seed);
    addShape(root, "sphere", cloth, { position: [x, height - 0.11, z], size: [0.19, 0.24, 0.21] });
    addShape(root, "capsule", cloth, { position: [x, height - 0.65, z], size: [0.46, 0.43, 0.28] });
    for (const side of [-1, 1]) {
      const isRaised = raisesArms && chance(seed + side + 7) < 0.22;
      addShape(root, "capsule", cloth, {
        position: [x + side * (isRaised ? 0.28 : 0.26), height - (isRaised ? 0.08 : 0.66), z],
        size: [0.1, 0.37, 0.1],
        rotation: [0, 0, side * (isRaised ? -16 : 7)],
      });
      if (y === 0) continue;
      addShape(root, "capsule", cloth, {
        position: [x + side * 0.13, y + 0.45, z],
        size: [0.18, 0.52, 0.18],
        rotation: [0, 0, side * 5],
      });
    }
  };
  addShape(root, "box", cloth, { position: [0, 0.6, -10], size: [22, 1.2, 6] });
  [-4.2, 0, 4.4].forEach((x, index) => addPerson(x, 1.2, x === 0 ? -8 : -9, 20 * index, false));
  for (let person = 0; person < 66; person++) {
    const seed = 100 + 20 * person;
    const x = 0.75 * ((person % 22) - 11 + chance(seed + 1));
    addPerson(x, 0, -6 + 1.1 * (Math.floor(person / 22) + chance(seed + 2)), seed, true);
  }
}
