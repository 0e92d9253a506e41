// Writes src/generated from the C headers, so that a new member reaches the package by itself:
//   layouts.ts     offsets, enums and constants
//   inputs.ts      the types that users fill in
//   lookup.ts      <brume/lookup_texture.wgsl>, as a string
//   layouts.cpp    assertions of those offsets, which the wasm build compiles
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { camel, readHeaders } from "./headers.js";
import { inputs, membersForUsers } from "./inputs.js";

const { enums, structs, constants } = readHeaders(4);
const pascal = (name) => inputs[name]?.name ?? camel(`_${name}`);
const mapped = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
const constant = (name, value, type = "") =>
  `export const ${name}${type} = ${JSON.stringify(value)}${type ? "" : " as const"};\n`;

function write(name, text) {
  const folder = new URL("../src/generated/", import.meta.url);
  const file = new URL(name, folder);
  const whole = `// Written by tools/generate.js.\n${text}`;
  mkdirSync(folder, { recursive: true });
  if (!existsSync(file) || readFileSync(file, "utf8") !== whole) {
    writeFileSync(file, whole);
  }
}

function typeOf({ kind, type, count }) {
  const special = { bool: "boolean", rect: "Rect", texture: "Texture", uniforms: "Uniforms" };
  const named = { shader: "FogShader", image: "GPUTexture", list: `readonly ${pascal(type)}[]` };
  if (kind === "enum" || kind === "struct" || kind === "pointer") {
    return pascal(type);
  }
  return special[kind] ?? named[kind] ?? (count > 1 ? "ArrayLike<number>" : "number");
}

const layouts = mapped(structs, ({ size, members }) => ({
  sizeOf: size,
  ...Object.fromEntries(members.map(({ name, offset }) => [camel(name), offset])),
}));
const fields = mapped(inputs, (_, name) =>
  Object.fromEntries(
    membersForUsers(name, structs).map(({ key, kind, offset, count, type }) => [
      key,
      [kind, offset, count, type],
    ]),
  ),
);
write(
  "layouts.ts",
  "export type Field = [kind: string, offset: number, count: number, type: string];\n" +
    Object.entries(layouts)
      .map(([name, layout]) => constant(camel(name), layout))
      .join("") +
    constant("enums", enums) +
    constant("constants", constants) +
    constant(
      "sizes",
      mapped(inputs, (_, name) => structs[name].size),
      ": Record<string, number>",
    ) +
    constant("fields", fields, ": Record<string, Record<string, Field>>"),
);

const docLine = (doc, indent) =>
  doc ? `${indent}/** ${doc.replace(/\b(?!brume_)[a-z]+(_[a-z]+)+\b/g, camel)} */\n` : "";
const usedEnums = new Set();
const interfaces = Object.entries(inputs).map(([name, { required = [] }]) => {
  const lines = membersForUsers(name, structs).map((member) => {
    if (member.kind === "enum") {
      usedEnums.add(member.type);
    }
    const mark = required.includes(member.key) ? "" : "?";
    return `${docLine(member.doc, "  ")}  ${member.key}${mark}: ${typeOf(member)};\n`;
  });
  return `${docLine(structs[name].doc, "")}export interface ${pascal(name)} {\n${lines.join("")}}\n`;
});
const unions = [...usedEnums].map((name) => {
  const words = Object.keys(enums[name]).map((word) => `"${word}"`);
  return `export type ${pascal(name)} = ${words.join(" | ")};\n`;
});
write(
  "inputs.ts",
  'import type { FogShader, Rect, Texture, Uniforms } from "../core/values.js";\n\n' +
    [...unions, ...interfaces].join("\n"),
);

const assertions = Object.entries(structs).flatMap(([name, { size, members }]) => [
  `static_assert(sizeof(brume_${name}) == ${size});\n`,
  ...members.map((m) => `static_assert(offsetof(brume_${name}, ${m.name}) == ${m.offset});\n`),
]);
write(
  "layouts.cpp",
  `#include <brume/compiler.h>\n#include <brume/plan.h>\n\n${assertions.join("")}`,
);

const lookup = new URL("../../include/brume/lookup_texture.wgsl", import.meta.url);
write(
  "lookup.ts",
  "/** WGSL that fogs a transparent surface, given a view's `lookup`. */\n" +
    constant("lookupWgsl", readFileSync(lookup, "utf8"), ": string"),
);
