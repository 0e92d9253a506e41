import type * as pc from "playcanvas";
import type { Viewpoint } from "../stage/orbit.js";
import type { Stage } from "../stage/stage.js";
import type { Slider } from "../ui/controls.js";

export interface Scene {
  root: pc.Entity;
  viewpoint: Viewpoint;
  caption: string;
  /** What is missing from the scene under PlayCanvas's own fog. */
  rivalCaption: string;
  /** Sets the camera and the fog, and gives the sliders. */
  enter(): Slider[];
  update?(dt: number): void;
}

export type BuildScene = (stage: Stage) => Promise<Scene> | Scene;

/** Sliders for the settings that both fogs share. */
export function fogSliders({ frame: { volumetricFog: fog } }: Stage, densest: number): Slider[] {
  return [
    {
      label: "Density",
      min: 0,
      max: densest,
      value: fog.density,
      apply: (value) => (fog.density = value),
    },
    {
      label: "Forward glow",
      min: 0,
      max: 0.9,
      value: fog.anisotropy,
      apply: (value) => (fog.anisotropy = value),
    },
  ];
}
