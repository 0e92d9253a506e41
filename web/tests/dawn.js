// A WebGPU device in Node, from Dawn.
import { create, globals } from "webgpu";

Object.assign(globalThis, globals);

/**
 * With `backend: "null"` Dawn checks everything and runs nothing, which is far quicker. Features
 * that the adapter lacks are left out. Any message of Dawn's goes in `device.problems`.
 */
export async function makeDevice({ backend = "vulkan", features = [], flags = [] } = {}) {
  const gpu = create([`backend=${backend}`, ...flags]);
  // Dawn also needs it kept for as long as its devices are.
  Object.defineProperty(globalThis, "navigator", { value: { gpu }, configurable: true });
  const adapter = await gpu.requestAdapter();
  if (!adapter) {
    throw new Error(`Dawn found no ${backend} adapter`);
  }
  const requiredFeatures = features.filter((feature) => adapter.features.has(feature));
  const device = await adapter.requestDevice({ requiredFeatures });
  device.gpu = gpu;
  device.problems = [];
  device.addEventListener("uncapturederror", ({ error }) => device.problems.push(error.message));
  return device;
}
