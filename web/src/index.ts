export * from "./core/api.js";
export type * from "./core/values.js";
export type * from "./generated/inputs.js";
