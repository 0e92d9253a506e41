// Compares the package's pictures with Vulkan's. It needs a driver that Dawn takes, so scripts/web
// runs it apart from the other tests.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import test from "node:test";
import { makeDevice } from "./dawn.js";
import { build, Relay, relayFeatures, root, runProgram } from "./relay.js";

const [width, height] = [128, 72];

/** On the scale of bench/harness/score.py. */
function levelsOf(path) {
  const { buffer } = Uint8Array.from(readFileSync(path).subarray(-12 * width * height));
  return new Float32Array(buffer).map((value) => 255 * (value / (1 + value)) ** (1 / 2.2));
}

for (const [scene, features, ...options] of [
  ["concert", []],
  ["billow", ["subgroups"]],
  ["colonnade", [], "--method", "march"],
]) {
  test(`${scene} is within half a level of Vulkan's picture`, async (t) => {
    const folder = mkdtempSync(`${tmpdir()}/brume-`);
    const device = await makeDevice({ features: [...relayFeatures, ...features] });
    const relay = new Relay(device);
    t.after(() => {
      device.destroy();
      rmSync(folder, { recursive: true });
    });
    const brume = `${build}/bin/brume`;
    const values = [
      "render",
      `${root}bench/${scene}.toml`,
      "--size",
      `${width}x${height}`,
      ...options,
    ];
    const runs = await Promise.all([
      runProgram(brume, [...values, "-o", `${folder}/vulkan.pfm`]),
      relay.run(brume, ...values, "-o", `${folder}/webgpu.pfm`),
    ]);
    assert.deepEqual(device.problems, []);
    runs.forEach(({ status, errors }) => assert.equal(status, 0, errors));
    assert.ok(relay.frameCount > 0);
    const [theirs, ours] = ["vulkan", "webgpu"].map((name) => levelsOf(`${folder}/${name}.pfm`));
    const rms = Math.hypot(...ours.map((level, i) => level - theirs[i])) / Math.sqrt(ours.length);
    t.diagnostic(`RMS ${rms}`);
    assert.ok(rms < 0.5);
  });
}
