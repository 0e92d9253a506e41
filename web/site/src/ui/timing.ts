import type { BrumeFog } from "brume/playcanvas";
import { element } from "./controls.js";

const PERIOD_MS = 500;

/** Call the result in each frame. The fog's time is the GPU's, where the browser tells it. */
export function showTiming(brume: BrumeFog): () => void {
  const [frameTime, fogTime] = [element("frame-time"), element("fog-time")];
  let since = performance.now();
  let frames = 0;
  let fogMs = 0;
  let isBuilding = false;
  return () => {
    const fog = brume.timings;
    frames++;
    fogMs += (fog?.gpuMicroseconds ?? 0) / 1000;
    const now = performance.now();
    if (now - since < PERIOD_MS) return;
    frameTime.textContent = `${((now - since) / frames).toFixed(1)} ms`;
    fogTime.textContent = `${(fogMs / frames).toFixed(2)} ms`;
    (fogTime.parentElement as HTMLElement).hidden = !fog;
    element("timing").hidden = false;
    // Building shows once it has lasted a whole period.
    element("building").hidden = !isBuilding;
    isBuilding = true;
    void brume.ready().then(() => (isBuilding = false));
    [since, frames, fogMs] = [now, 0, 0];
  };
}
