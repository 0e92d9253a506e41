// Scores brume and PlayCanvas's own fog in that engine, each against its own converged picture.
// It runs under Node, where Dawn can use any Vulkan driver.
//
//     node tests/browser/compare.js SCENE WIDTHxHEIGHT
import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { create, globals } from "webgpu";
import { add } from "./app/oracle.js";
import { readPicture } from "./app/pictures.js";
import { PlayCanvasRig } from "./app/playcanvas-rig.js";

/** PlayCanvas's dither repeats after this many frames. */
const DITHERS = 16;

/** In display levels, as the benchmark scores. */
function rms(a, b) {
  const level = (value) => 255 * (Math.max(value, 0) / (1 + value)) ** (1 / 2.2);
  return Math.sqrt(
    a.reduce((sum, value, i) => sum + (level(value) - level(b[i])) ** 2, 0) / a.length,
  );
}

function sceneOf({ camera, fog, light, mesh }) {
  return {
    camera: { ...camera, lookAt: camera.look_at },
    background: [0, 0, 0],
    fog: {
      density: fog.density,
      anisotropy: fog.anisotropy,
      albedo: fog.albedo,
      ambient: fog.ambient,
      heightFalloff: fog.height_falloff,
      maxDistance: fog.max_distance,
    },
    boxes: mesh.map((box) => ({ ...box, castsShadows: box.shadows })),
    lights: light.map((given) => {
      const isSun = given.type === "directional";
      const angles = [0, given.outer_angle ?? 45];
      // A sun looks along its direction with +Y up, which a lamp that points straight down cannot.
      const direction = given.direction && add(given.direction, [0, 0, 1e-3]);
      const shadows = {
        hasCascades: isSun,
        shadowResolution: 2048,
        shadowDistance: fog.max_distance,
      };
      return {
        ...given,
        direction,
        angles,
        ...shadows,
        intensity: given.intensity / (isSun ? 1 : 16),
      };
    }),
  };
}

/** `file` is one of the benchmark's scene files. */
async function compare(canvas, file, size) {
  const rig = await PlayCanvasRig.create(canvas);
  Object.assign(rig.app.scene.lighting, { shadowAtlasResolution: 2048, maxLightsPerCell: 64 });
  rig.resize(size);
  rig.show(sceneOf(file));
  const [view] = rig.views;
  const own = view.frame.volumetricFog;
  const light = rig.lights.find(({ type }) => type === "directional") ?? null;
  Object.assign(own, {
    light,
    localOmniLights: true,
    localSpotLights: true,
    heightBase: file.fog.height_base ?? 0,
  });

  const ours = {};
  for (const quality of ["low", "medium", "high"]) {
    view.fog.rendering = { quality };
    ours[quality] = (await rig.picture()).pixels;
  }
  view.fog.rendering = { method: "reference" };
  const reference = (await rig.picture()).pixels;

  view.fog.enabled = false;
  const theirs = async (settings, frames) => {
    Object.assign(own, settings);
    view.frame.update();
    // As under TAA, but with a camera that stands still.
    own._pass.temporalDither = frames > 1;
    let mean = reference.map(() => 0);
    for (let frame = 0; frame < frames; frame++) {
      rig.frame();
      const { pixels } = await readPicture(rig.device, rig.colorOf(view));
      mean = mean.map((sum, i) => sum + pixels[i] / frames);
    }
    return mean;
  };
  const byDefault = await theirs({}, 1);
  const averaged = await theirs({}, DITHERS);
  const finer = await theirs({ steps: 64, localSteps: 32 }, 1);
  const converged = await theirs({ steps: 128, localSteps: 64, scale: 1 }, DITHERS / 4);
  rig.destroy();
  return {
    "brume, low": rms(ours.low, reference),
    "brume, medium": rms(ours.medium, reference),
    "brume, high": rms(ours.high, reference),
    "PlayCanvas, default": rms(byDefault, converged),
    "PlayCanvas, default, perfect TAA": rms(averaged, converged),
    "PlayCanvas, 64 steps": rms(finer, converged),
    "between the converged pictures": rms(reference, converged),
  };
}

/** As much of a page as PlayCanvas needs. */
function fakeCanvas() {
  const ignore = () => {};
  const navigator = { gpu: create([]), userAgent: "" };
  Object.defineProperty(globalThis, "navigator", { value: navigator });
  Object.assign(globalThis, globals, { window: globalThis, cancelAnimationFrame: ignore });
  Object.assign(globalThis, { addEventListener: ignore, removeEventListener: ignore });
  let getCurrentTexture;
  const context = {
    configure({ device, format, usage }) {
      getCurrentTexture = () =>
        device.createTexture({ size: [canvas.width, canvas.height], format, usage });
    },
    unconfigure: ignore,
    getCurrentTexture: () => getCurrentTexture(),
  };
  const canvas = {
    width: 1,
    height: 1,
    getContext: () => context,
    getBoundingClientRect: () => canvas,
  };
  return canvas;
}

const [path, size] = process.argv.slice(2);
const [width, height] = size.split("x").map(Number);
console.table(await compare(fakeCanvas(), parse(readFileSync(path, "utf8")), { width, height }));
process.exit();
