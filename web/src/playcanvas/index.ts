export { BrumeFog, type BrumeFogOptions } from "./effect.js";
export { BrumeFogScript, FogVolume } from "./scripts.js";
export type { FogSettings, FogUniforms } from "./values.js";
