// measure.js [--subgroups] [--dawn FLAG]... -- BRUME bench SCENE [OPTION...]
// Times the package on the first, middle and last of the frames that `brume bench` times, and prints JSON.
// bench/run_web runs it.
import { setImmediate } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createBrume } from "brume";
import { makeDevice } from "./dawn.js";
import { Relay, relayFeatures } from "./relay.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    subgroups: { type: "boolean" },
    dawn: { type: "string", multiple: true, default: [] },
    repeats: { type: "string", default: "40" },
  },
});
const device = await makeDevice({
  features: [...relayFeatures, "timestamp-query", ...(values.subgroups ? ["subgroups"] : [])],
  flags: ["disable-dawn-features=timestamp_quantization", ...values.dawn],
});
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const samples = { compute_us: [], draw_us: [], cpu_us: [] };
const figures = {};

async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

// In a real frame the surfaces are drawn in between, and push the fog out of the GPU's caches.
const [from, to] = [GPUBufferUsage.COPY_SRC, GPUBufferUsage.COPY_DST].map((usage) =>
  device.createBuffer({ size: 64 << 20, usage }),
);
function evictCaches() {
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(from, 0, to, 0, from.size);
  device.queue.submit([encoder.finish()]);
}

async function onFrame({ brume, view, scene, frame, draw }) {
  figures.first_frame_ms ??= await millisecondsOf(async () => {
    while (!draw()) {
      await setImmediate();
    }
    await device.queue.onSubmittedWorkDone();
  });
  await brume.ready();
  // As `brume bench` does, this lets the GPU's clocks rise. JavaScript's compiler settles too.
  for (
    const end = performance.now() + (samples.cpu_us.length ? 250 : 750);
    performance.now() < end;
  ) {
    for (let i = 0; i < 4; i++) {
      evictCaches();
      draw();
    }
    await device.queue.onSubmittedWorkDone();
  }
  for (let turn = 0, last = view.timings; turn < values.repeats; turn++) {
    evictCaches();
    const encoder = device.createCommandEncoder();
    const start = performance.now();
    brume.setScene(scene);
    view.render(encoder, frame);
    const spent = performance.now() - start;
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    if (view.timings !== last) {
      const [compute, drawn] = view.timings.passes;
      samples.compute_us.push(compute.gpuMicroseconds);
      samples.draw_us.push(drawn.gpuMicroseconds);
      samples.cpu_us.push(1000 * spent);
    }
    last = view.timings;
  }
}

figures.load_ms = await millisecondsOf(async () => (await createBrume(device)).destroy());
const skips = (seconds) => ![20, 40, 60].includes(Math.round(60 * seconds));
const { status, errors } = await new Relay(device, { onFrame, skips, leanKernels: true }).run(
  ...positionals,
);
if (status !== 0 || device.problems.length > 0 || samples.cpu_us.length === 0) {
  console.error(errors, ...device.problems);
  process.exit(1);
}
const medians = (lists) =>
  Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, median(list)]));
console.log(JSON.stringify({ ...figures, ...medians(samples) }));
process.exit(0);
