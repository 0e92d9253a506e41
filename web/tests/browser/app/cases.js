// Each case gets its engine's rig, and `check`, which compares a view with the oracle's picture.
import { SIZE } from "./pictures.js";
import {
  bulb,
  everything,
  haze,
  panel,
  panes,
  shadedCloud,
  shaderVolume,
  shafts,
  spot,
  volumes,
  wall,
} from "./scenes.js";

function expect(isTrue, what) {
  if (!isTrue) throw new Error(`Expected ${what}.`);
}

const draws =
  (scene, limit) =>
  async ({ rig, check }) => {
    rig.show(scene);
    await check(scene, limit);
  };

const inBoth = {
  "everything at once": (given) => draws(everything(given.shader), 0.03)(given),
  "height fog": draws(haze, 0.01),
  "a sun's shadow": draws(shafts(), 0.03),
  "a sun's cascades": draws(shafts({ hasCascades: true }), 0.03),
  "a shadowed spot with a cookie": draws(spot({ cookie: true }), 0.08),
  "a shadowed point light": draws(bulb(), 0.08),
  "a lamp of slow falloff": draws(bulb({ isLinear: true }), 0.08),
  "volumes and a density texture": draws(volumes, 0.04),
  "a fog shader": (given) => draws(shaderVolume(given.shader), 0.04)(given),
  "no background": draws({ ...shafts(), background: undefined }, 0.03),
  "an orthographic camera": draws(
    { ...shafts(), camera: { position: [0.6, 5, 4], lookAt: [0, 2, -6], orthoHeight: 4 } },
    0.03,
  ),
  "transparent surfaces, with the engine's flat fog": draws(panes, 0.03),
  MSAA: draws({ ...panes, samples: 4 }, 0.05),

  async "a resize"({ rig, check }) {
    rig.resize({ width: 45, height: 70 });
    await draws(panes, 0.03)({ rig, check });
    rig.resize(SIZE);
  },

  async "a bad value"({ rig, check }) {
    const scene = shafts();
    rig.show({ ...scene, volumes: [{ position: [0, 2, -4], size: [2, 2, 2], density: NaN }] });
    await check(scene, 0.03);
    const messages = rig.messages.splice(0);
    expect(messages.length === 1 && /density/.test(messages[0]), `one message, not [${messages}]`);
  },

  async "a second camera, and its end"({ rig, check }) {
    await draws(panes, 0.03)({ rig, check });
    const before = rig.countMemory();
    const scene = { ...panes, camera: { position: [-3, 3, 5], lookAt: [1, 2, -6], fov: 45 } };
    const view = rig.addView();
    rig.views.push(view);
    rig.aim(view, scene);
    await check(scene, 0.03, view);
    await check(panes, 0.03);
    expect(rig.countMemory() > before, "the second camera's memory to be counted");
    rig.removeView(rig.views.pop());
    await check(panes, 0.03);
    expect(rig.countMemory() === before, `${before} resources, not ${rig.countMemory()}`);
  },

  "a particle": draws(wall("particle"), 0.03),
};

/** With a new fog, whose kernels hold no more than the scene needs, and are quicker to build. */
const drawsAfresh = (scene, limit) => (given) => {
  const { rig } = given;
  rig.removeView(rig.views.pop());
  rig.views.push(rig.addView());
  return draws(scene, limit)(given);
};

const last = {
  "the march method": drawsAfresh(
    { ...shafts(), rendering: { method: "march", marchScale: 1, marchSteps: 64 } },
    0.04,
  ),
  "self-shadowing": drawsAfresh(shadedCloud, 0.06),
  "an area light": drawsAfresh(panel, 0.04),
  "tinted extinction": drawsAfresh(
    { ...panes, fog: { ...panes.fog, extinctionTint: [1, 0.6, 0.3] } },
    0.01,
  ),

  async "a lost device"({ rig, check }) {
    await rig.loseDevice();
    await draws(panes, 0.03)({ rig, check });
  },

  async "TAA and bloom"({ rig, check }) {
    rig.show(panes);
    rig.addTaaAndBloom();
    await check(panes, 0.05);
  },
};

async function handsOver({ rig, check }) {
  const scene = shafts();
  rig.show(scene);
  rig.removeView(rig.views.pop());
  const view = rig.addScriptedView(scene);
  await check(scene, 0.01);
  expect(view.fog.isDrawing, "brume to draw");
  view.entity.script.destroy("brumeFog");
  await check(scene, 0.08);
  expect(rig.countMemory() === 0, "brume to be gone");
}

async function saysWebglOnce({ rig }) {
  rig.show(haze);
  for (let frame = 0; frame < 3; frame++) await rig.frame();
  const messages = rig.messages.splice(0);
  expect(messages.length === 1 && /WebGL/.test(messages[0]), `one message, not [${messages}]`);
}

const lamps = {
  "a spot": draws(spot({ cookie: true }), 0.08),
  "a point light": draws(bulb(), 0.08),
};

/** A suite's cases share one app. */
export const suites = {
  PlayCanvas: {
    engine: "playcanvas",
    cases: {
      ...inBoth,
      "a cube cookie": draws(bulb({ cookie: true }), 0.08),
      "variance shadows": draws(shafts({ shadowType: "SHADOW_VSM_16F" }), 0.04),
      "Gaussian splats": draws(wall("splats"), 0.05),
      "soft shadows": drawsAfresh(shafts({ shadowType: "SHADOW_PCSS_32F" }), 0.03),
      ...last,
      "the script, and the engine's own fog once it is gone": handsOver,
    },
  },
  "PlayCanvas on WebGL": {
    engine: "playcanvas",
    options: { webgl: true },
    cases: { "one message": saysWebglOnce },
  },
  "three.js": {
    engine: "three",
    cases: {
      ...inBoth,
      "a lamp without a range": draws(bulb({ range: undefined }), 0.08),
      "a CSMShadowNode": drawsAfresh(shafts({ isCsm: true }), 0.03),
      "a hemisphere light": drawsAfresh(
        { ...haze, fog: { ...haze.fog, anisotropy: 0.8 }, sky: [0.25, 0, -0.4] },
        0.01,
      ),
      ...last,
    },
  },
  "three.js with reversed depth": {
    engine: "three",
    options: { reversedDepthBuffer: true },
    cases: { ...lamps, "a sun": draws(shafts(), 0.03) },
  },
  "three.js with logarithmic depth": {
    engine: "three",
    options: { logarithmicDepthBuffer: true },
    cases: { ...lamps, "a sun, under MSAA": draws({ ...shafts(), samples: 4 }, 0.05) },
  },
  "three.js on WebGL": {
    engine: "three",
    options: { webgl: true },
    cases: { "one message": saysWebglOnce },
  },
};
