// Reads the structs and enums of brume's C headers. They keep to a small part of C, and the
// compiler checks each offset that is worked out here (see generate.js).
import { readFileSync } from "node:fs";

const headers = ["common", "types", "scene", "view", "plan", "compiler"];
const numbers = { uint32_t: "u32", int32_t: "i32", uint64_t: "u64", float: "f32", double: "f64" };
const bytesOf = { char: 1, u64: 8, f64: 8, image: 8 };

export const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const prose = (comment = "") => comment.replace(/\s*\n\s*\*?\s*/g, " ").trim();
const roundUp = (value, step) => Math.ceil(value / step) * step;

const above = String.raw`(?:/\*((?:(?!\*/)[^])*)\*/\s*)?`;
const beside = String.raw`[ ]*(?:/\*((?:(?!\*/)[^])*)\*/)?`;

function readEnum(body) {
  const members = [...body.matchAll(/^\s*(BRUME_\w+) = (?:1 << (\d+)|(\w+))/gm)];
  const words = members.map(([, name]) => name.split("_"));
  const shared = words[0].findIndex((word, i) => words.some((other) => other[i] !== word));
  return Object.fromEntries(
    members
      .filter(([, name]) => !name.endsWith("_MAX_ENUM"))
      .map(([, , bit, value], i) => [
        words[i].slice(shared).join("-").toLowerCase(),
        bit ? 1 << bit : Number(value),
      ]),
  );
}

/** Enums by name, and structs by name with their members' offsets, for pointers of that size. */
export function readHeaders(pointerBytes) {
  const text = headers
    .map((name) => readFileSync(new URL(`../../include/brume/${name}.h`, import.meta.url), "utf8"))
    .join("");
  const kinds = { ...numbers, char: "char", size_t: pointerBytes === 4 ? "u32" : "u64" };
  for (const [, type, name] of text.matchAll(/typedef (uint\d+_t) (\w+);/g)) {
    kinds[name] = numbers[type];
  }
  Object.assign(kinds, { brume_bool: "bool", brume_image: "image" });
  const enums = {};
  const structs = {};

  function readStruct(body) {
    const struct = { size: 0, alignment: 4, members: [] };
    const pattern = String.raw`${above}(?:const )?(\w+)((?:\*| const)*)\s+(\w+)((?:\[\d+\])*);${beside}`;
    for (const [, before, type, stars, name, sizes, after] of body.matchAll(RegExp(pattern, "g"))) {
      const bare = type.replace("brume_", "");
      const isPointer = stars.includes("*") || type.endsWith("_fn");
      const kind = isPointer ? "pointer" : (kinds[type] ?? (bare in enums ? "enum" : "struct"));
      const scalarBytes = isPointer ? pointerBytes : (bytesOf[kind] ?? 4);
      const { size, alignment } =
        kind === "struct" ? structs[bare] : { size: scalarBytes, alignment: scalarBytes };
      const count = (sizes.match(/\d+/g) ?? []).reduce((all, side) => all * side, 1);
      const offset = roundUp(struct.size, alignment);
      struct.members.push({ name, kind, type: bare, offset, count, doc: prose(after ?? before) });
      struct.size = offset + size * count;
      struct.alignment = Math.max(struct.alignment, alignment);
    }
    return { ...struct, size: roundUp(struct.size, struct.alignment) };
  }

  const declaration = RegExp(
    String.raw`${above}typedef (enum|struct) brume_(\w+) {([^]*?)\n}`,
    "g",
  );
  for (const [, doc, keyword, name, body] of text.matchAll(declaration)) {
    if (keyword === "enum") {
      enums[name] = readEnum(body);
    } else {
      structs[name] = { ...readStruct(body), doc: prose(doc) };
    }
  }
  const defines = [...text.matchAll(/#define BRUME_(\w+) (?:\(\(brume_\w+\))?(\d+)/g)];
  return { enums, structs, constants: Object.fromEntries(defines.map(([, a, b]) => [a, +b])) };
}
