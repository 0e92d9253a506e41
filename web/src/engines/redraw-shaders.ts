export const TRIANGLE_WGSL = /* wgsl */ `
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(vec2u(2u * index, index) & vec2u(2u));
  return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}`;

// PlayCanvas, whose cubes these are, looks one up by the direction from the light.
const PANORAMA = /* wgsl */ `
  let angle = vec2f(6.2831853 * (corner.uv.x - 0.5), 3.1415927 * corner.uv.y);
  let place = vec3f(sin(angle.x) * sin(angle.y), cos(angle.y), -cos(angle.x) * sin(angle.y));`;

const SLIDE = /* wgsl */ `
  let place = 0.5 + (corner.uv - 0.5) * cookie.span * vec2f(1.0, -1.0);`;

export const COOKIE_WGSL = (isCube: boolean): string => /* wgsl */ `
struct Cookie { span: vec2f, channel: f32, strength: f32 }
@group(0) @binding(0) var<uniform> cookie: Cookie;
@group(0) @binding(1) var source: ${isCube ? "texture_cube" : "texture_2d"}<f32>;
@group(0) @binding(2) var linear: sampler;

@fragment fn fragment(corner: Corner) -> @location(0) vec4f {
  ${isCube ? PANORAMA : SLIDE}
  let texel = textureSample(source, linear, place);
  let color = select(texel.rgb, vec3f(texel[u32(max(cookie.channel, 0.0))]), cookie.channel >= 0.0);
  return vec4f(mix(vec3f(1.0), color, cookie.strength), 1.0);
}`;

export const DEPTH_WGSL = (formula: string, isMultisampled: boolean): string => /* wgsl */ `
@group(0) @binding(0) var<uniform> k: vec4f;
@group(0) @binding(1) var source: texture_${isMultisampled ? "multisampled_" : ""}2d<f32>;

@fragment fn fragment(corner: Corner, @builtin(sample_index) index: u32)
    -> @builtin(frag_depth) f32 {
  let texel = textureLoad(source, vec2u(corner.position.xy), index);
  return ${formula};
}`;
