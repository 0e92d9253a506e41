// Neither engine's materials take a struct as a uniform, so they pass BrumeLookup as rows.
import { lookupWgsl } from "../index.js";

export interface LookupCode {
  rowCount: number;
  /** The core's functions, and `brume_lookup_of(rows)`. */
  wgsl: string;
}

export function lookupCode(): LookupCode {
  const members = /struct BrumeLookup \{(.*?)\}/s.exec(lookupWgsl)?.[1] ?? "";
  let floats = 0;
  const values = [...members.matchAll(/: (?:f32|vec(\d)f)/g)].map(([, size = "1"]) => {
    const count = Number(size);
    const alignment = count === 3 ? 4 : count;
    const first = Math.ceil(floats / alignment) * alignment;
    floats = first + count;
    return `rows[${first >> 2}].${"xyzw".slice(first % 4, (first % 4) + count)}`;
  });
  const rowCount = Math.ceil(floats / 4);
  const wgsl = `${lookupWgsl}
fn brume_lookup_of(rows: array<vec4f, ${rowCount}>) -> BrumeLookup {
  return BrumeLookup(${values.join(", ")});
}`;
  return { rowCount, wgsl };
}
