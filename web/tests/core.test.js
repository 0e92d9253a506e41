import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate } from "node:timers/promises";
import { createBrume, lookupWgsl } from "brume";
import { enums } from "../dist/generated/layouts.js";
import { camera, haze, lamp, Stage } from "./stage.js";

function sceneOfEverything(stage) {
  const picture = stage.texture("rgba8unorm-srgb");
  const cloud = stage.texture("r8unorm", {
    dimension: "3d",
    usage: GPUTextureUsage.TEXTURE_BINDING,
  });
  const layers = { size: [8, 8, 6] };
  const paraboloid = { ...stage.shadowed().shadowMaps[0], encoding: "paraboloid" };
  return {
    fog: {
      ...haze.fog,
      selfShadow: true,
      multipleScattering: true,
      extinctionTint: [1, 0.8, 0.5],
      farDistance: Infinity,
      hazeDensity: 0.01,
      aerialPerspective: 1,
      skyTexture: picture,
      ambientTexture: cloud,
    },
    lights: [
      stage.shadowed(),
      stage.shadowed("depth16unorm", layers),
      stage.shadowed("r32float"),
      stage.shadowed("rg16float", layers),
      { ...lamp, type: "spot", cookie: picture },
      { ...lamp, shadowMaps: [paraboloid] },
      { ...lamp, type: "area", areaSize: [2, 1] },
    ],
    volumes: [{ shape: "cone", densityTexture: cloud }],
  };
}

for (const features of [[], ["subgroups"]]) {
  test(`every kernel is valid within the default limits, with [${features}]`, async (t) => {
    const stage = await Stage.open(t, { features });
    stage.brume.setScene(sceneOfEverything(stage));
    const usage = GPUTextureUsage.STORAGE_BINDING;
    for (const method of Object.keys(enums.method)) {
      const view = stage.brume.createView({ method, lookupTexture: "own" });
      await stage.settle(view, stage.frame());
      await stage.settle(view, { ...stage.frame(), inspect: "density" });
      await stage.settle(view, stage.frame({ sampleCount: 4 }));
      const fogImage = stage.texture("rgba32float", { usage });
      await stage.settle(view, { ...stage.frame({ sampleCount: 4 }), target: undefined, fogImage });
      view.configure({ method, quality: "high", temporal: method === "froxel" });
      await stage.settle(view, { camera, target: stage.texture("rgba16float") });
    }
    const usesSubgroups = stage.modules.some(({ code }) => code.includes("enable subgroups"));
    assert.equal(usesSubgroups, features.length > 0);
  });
}

test("the first frames wait for nothing, and the rest of a scene draws while it grows", async (t) => {
  const stage = await Stage.open(t, { leanKernels: true });
  const view = stage.brume.createView();
  const frame = stage.frame();
  stage.brume.setScene(haze);
  assert.equal(stage.render(view, frame), false);
  assert.deepEqual(stage.modules, []);
  await stage.settle(view, frame);

  const grids = () => stage.modules.filter(({ label }) => label === "brume grid").length;
  const scene = { ...haze, lights: [lamp, stage.shadowed()], volumes: [{}] };
  while (grids() < 5) {
    stage.brume.setScene(scene);
    assert.equal(stage.render(view, frame), true);
    await setImmediate();
  }
  await stage.settle(view, frame);
  stage.brume.setScene(haze);
  await stage.settle(view, frame);
  assert.equal(grids(), 5);
});

test("a resize misses no frame and keeps no old memory", async (t) => {
  const stage = await Stage.open(t, { features: ["timestamp-query"] });
  const view = stage.brume.createView({ lookupTexture: "own", timings: true });
  const frame = stage.frame();
  stage.brume.setScene({ ...haze, lights: [lamp] });
  await stage.settle(view, frame);
  const count = stage.alive.size;
  for (const size of [
    [1, 1],
    [1920, 1080],
    [333, 2000],
    [64, 36],
  ]) {
    assert.equal(stage.render(view, stage.frame({ size })), true);
    await setImmediate();
  }
  await stage.settle(view, frame);
  await stage.settle(view, frame);
  assert.equal(stage.alive.size, count);
  assert.equal(view.lookup.texture.dimension, "3d");
  while (!view.timings) {
    stage.render(view, frame);
    await setImmediate();
  }
  assert.equal(view.timings.passes.at(-1).name, "draw");
  stage.device.createShaderModule({ code: lookupWgsl });
});

test("cameras with scenes of their own share one encoder and one target", async (t) => {
  const stage = await Stage.open(t);
  const frame = stage.frame();
  const halves = ["froxel", "march"].map((method, i) => ({
    view: stage.brume.createView({ method }),
    scene: { ...haze, lights: [stage.shadowed()] },
    viewport: { x: 32 * i, y: 0, width: 32, height: 36 },
  }));
  const drawBoth = () => {
    const encoder = stage.device.createCommandEncoder();
    const drawn = halves.map(({ view, scene, viewport }) => {
      stage.brume.setScene(scene);
      return view.render(encoder, { ...frame, viewport });
    });
    stage.device.queue.submit([encoder.finish()]);
    return drawn;
  };
  drawBoth();
  await stage.brume.ready();
  assert.deepEqual(drawBoth(), [true, true]);
});

test("what only another camera's scene needs is built too", async (t) => {
  const stage = await Stage.open(t);
  const view = stage.brume.createView();
  const frame = stage.frame();
  await stage.settle(view, frame);
  stage.brume.setScene({ ...haze, lights: [lamp] });
  stage.brume.setScene(haze);
  await stage.brume.ready();
  assert.ok(stage.modules.some(({ label }) => label === "brume cores"));
});

test("a bad value in a scene gets one message, and the fog goes on", async (t) => {
  const stage = await Stage.open(t);
  const view = stage.brume.createView();
  const frame = stage.frame();
  const unusable = stage.texture("rgba8unorm", { usage: GPUTextureUsage.COPY_DST });
  await stage.settle(view, frame);
  for (const [scene, message] of [
    [{ fog: { density: -1 } }, "fog.density must be 0 or more, not -1"],
    [{ fog: { maxDistance: NaN } }, "fog.maxDistance must be a finite number"],
    [{ fog: { densty: 1 } }, "fog.densty is unknown: the members are density, albedo"],
    [{ fog: { albedo: "red" } }, "fog.albedo must be an array of 3 numbers"],
    [{ fog: { anisotropy: "0" } }, 'fog.anisotropy must be a number, not "0"'],
    [{ fog: 3 }, "fog must be an object, not 3"],
    [{ lights: [{}, { ...lamp, range: 0 }] }, "lights[1].range must be above 0, not 0"],
    [{ lights: [{ type: "sun" }] }, "lights[0].type must be one of directional, point"],
    [{ lights: [null] }, "lights[0] must be an object, not null"],
    [{ lights: {} }, "lights must be an array"],
    [{ lights: [{ cookie: unusable }] }, "lights[0].cookie needs the usage TEXTURE_BINDING"],
    [{ lights: [{ cookie: stage.texture("r32float") }] }, "feature float32-filterable"],
    [{ lights: [stage.shadowed("r32uint")] }, "must not have the format r32uint"],
    [{ volumes: [{ densityTexture: stage.texture("r8unorm") }] }, "needs a 3D texture"],
    [{ volumes: [{ shader: "smoke" }] }, "volumes[0].shader must be a FogShader"],
    [{ volumes: Array(5000).fill({ size: [-1, 1, 1] }) }, "volumes[0].size must be 0 or more"],
    [undefined, "must be an object, not undefined"],
  ]) {
    for (let i = 0; i < 2; i++) {
      stage.brume.setScene(scene);
      await stage.settle(view, frame);
    }
    const errors = stage.takeErrors();
    assert.ok(errors.length === 1 && errors[0].includes(message), `${message}: ${errors}`);
  }
});

test("a bad frame or setting gets one message, and records nothing", async (t) => {
  const stage = await Stage.open(t);
  const view = stage.brume.createView();
  const frame = stage.frame();
  stage.brume.setScene(haze);
  for (const [change, message] of [
    [{ camera: undefined }, "camera.clipFromView"],
    [{ target: frame.target.createView() }, "target must be a GPUTexture"],
    [{ target: frame.depth.texture }, "target must not have the format depth24plus-stencil8"],
    [{ target: stage.texture("rgba32float") }, "feature float32-blendable"],
    [
      { viewport: { x: 1, y: 0, width: 64, height: 36 } },
      "viewport reaches past a texture of 64x36",
    ],
    [{ resolveTarget: frame.target }, "resolveTarget needs a multisampled target"],
    [{ preExposure: -1 }, "preExposure must be"],
  ]) {
    await stage.settle(view, frame);
    assert.equal(stage.render(view, { ...frame, ...change }), false);
    assert.equal(stage.render(view, { ...frame, ...change }), false);
    const errors = stage.takeErrors();
    assert.ok(errors.length === 1 && errors[0].includes(message), `${message}: ${errors}`);
  }
  view.configure({ quality: "ultra" });
  view.configure({ gridSlices: 1000 });
  await stage.settle(view, frame);
  assert.deepEqual(stage.takeErrors(), [
    'quality must be one of low, medium, high, not "ultra"',
    "gridSlices must be from 4 to 128, not 1000",
  ]);
  await assert.rejects(createBrume({}), /WebGPU only/);
});

test("textures past the device's limit are left out, and slots are won back", async (t) => {
  const stage = await Stage.open(t);
  const view = stage.brume.createView();
  const frame = stage.frame();
  const lamps = (count, more) =>
    Array.from({ length: count }, () => ({ ...lamp, type: "spot", ...more() }));
  const shadowed = lamps(10, () => ({
    shadowMaps: [
      { texture: stage.texture("depth24plus"), clipFromWorld: camera.clipFromView, emptyValue: 0 },
    ],
  }));
  const cookied = lamps(10, () => ({ cookie: stage.texture("r8unorm") }));
  for (const lights of [shadowed, cookied]) {
    stage.brume.setScene({ ...haze, lights });
    await stage.settle(view, frame);
  }
  assert.deepEqual(stage.errors, []);
  stage.brume.setScene({ ...haze, lights: [...shadowed, ...cookied] });
  await stage.settle(view, frame);
  assert.match(
    stage.takeErrors().join("\n"),
    /^the device cannot serve all .* is 16, .* needs 17$/,
  );
  const count = stage.modules.length;
  stage.brume.setScene({ ...haze, lights: [...shadowed, ...cookied] });
  await stage.settle(view, frame);
  assert.equal(stage.modules.length, count);
});

test("destroy() is safe at every moment of a build, and so is a lost device", async (t) => {
  for (const turns of [0, 1, 2, 4, 8, 16, 32]) {
    const stage = await Stage.open(t, { leanKernels: true });
    const [view, other] = [stage.brume.createView(), stage.brume.createView()];
    const frame = stage.frame();
    stage.brume.setScene({ ...haze, lights: [lamp], volumes: [{}] });
    for (let i = 0; i < turns; i++) {
      stage.render(view, frame);
      stage.render(other, frame);
      await setImmediate();
    }
    other.destroy();
    other.destroy();
    if (turns % 8 === 0) {
      stage.brume.destroy();
    } else {
      stage.modules.length = 0;
      stage.device.destroy();
      await stage.device.lost;
    }
    await stage.brume.ready();
    stage.brume.setScene(haze);
    assert.equal(stage.brume.isDestroyed, true);
    assert.equal(view.render(undefined, frame), false);
    assert.equal(stage.alive.size, 0);
  }
});
