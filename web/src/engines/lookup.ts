// Neither engine's materials take a struct as a uniform, so they pass BrumeLookup as rows.
import { lookupWgsl } from "../index.js";

export interface LookupCode {
  rowCount: number;
  /**
   * The core's functions, and `brume_fog_surface`. What lies behind a surface has its fog already.
   * So the surface fades towards the `neutral` colour of its blending, and gains the fog's light only
   * if it `covers` what is behind.
   */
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
fn brume_fog_surface(fog: texture_3d<f32>, how: sampler, rows: array<vec4f, ${rowCount}>,
                     position: vec3f, color: vec3f, neutral: f32, covers: f32) -> vec3f {
  let constants = BrumeLookup(${values.join(", ")});
  let found = brume_sample_fog(fog, how, constants, position);
  return mix(vec3f(neutral), color, brume_transmittance_of(found, constants)) + covers * found.rgb;
}`;
  return { rowCount, wgsl };
}
