export * from "./core/api.js";
export type * from "./core/values.js";
export type * from "./generated/inputs.js";
export { createBrume } from "./core/brume.js";
export { loadPack } from "./core/packs.js";
export { lookupWgsl } from "./generated/lookup.js";
