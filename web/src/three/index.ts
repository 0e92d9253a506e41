export { FogPassNode, fogPass, type FogPassOptions } from "./pass.js";
export type { FogSettings, FogUniforms } from "./values.js";
export { FogVolume, type FogVolumeParameters } from "./volume.js";
