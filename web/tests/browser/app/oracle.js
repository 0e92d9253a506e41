// The picture that a scene should give, by brute force on the CPU. It knows nothing of brume or of
// shadow maps: shadows are rays against boxes, and lamps follow the engine's own formulas. Lit
// surfaces use the same light as the fog, so the engine's shading checks those formulas too.

const STEPS = 160;

export const add = (a, b, k = 1) => [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scale = (a, k) => [a[0] * k, a[1] * k, a[2] * k];
const times = (a, b) => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
const unit = (a) => scale(a, 1 / Math.sqrt(dot(a, a)));
const cross = (a, b) =>
  [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
const saturate = (x) => Math.min(Math.max(x, 0), 1);
const BLACK = [0, 0, 0];
const WHITE = [1, 1, 1];

/** A cookie's quarters: top left, top right, bottom left, bottom right. */
export const QUARTERS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 0],
];

/** A cube cookie's faces: +X, -X, +Y, -Y, +Z, -Z. */
export const FACES = [...QUARTERS, [0, 1, 1], [1, 0, 1]];

function axesOf(direction) {
  const forward = unit(direction);
  const right = unit(cross(forward, [0, 1, 0]));
  return { forward, right, up: cross(right, forward) };
}

/** Where a ray enters and leaves a box, and the axis of the face that it enters by. */
function cut({ position, size }, origin, direction) {
  let [near, far, axis] = [-Infinity, Infinity, 0];
  for (let i = 0; i < 3; i++) {
    const middle = (position[i] - origin[i]) / direction[i];
    const half = Math.abs(size[i] / 2 / direction[i]);
    if (middle - half > near) [near, axis] = [middle - half, i];
    far = Math.min(far, middle + half);
  }
  return near < far && far > 0 ? { near, far, axis } : undefined;
}

function cookieOf(light, offset) {
  if (light.type === "point") {
    const axis = offset.map(Math.abs).indexOf(Math.max(...offset.map(Math.abs)));
    return FACES[2 * axis + (offset[axis] < 0)];
  }
  const { right, up } = axesOf(light.direction);
  return QUARTERS[(dot(offset, right) > 0) + 2 * (dot(offset, up) < 0)];
}

function mediumAt({ fog, volumes = [] }, point) {
  const density = fog.density * Math.exp(-(fog.heightFalloff ?? 0) * Math.max(point[1], 0));
  const medium = { density, scattering: scale(fog.albedo ?? WHITE, density), emission: BLACK };
  for (const volume of volumes) {
    const local = add(point, volume.position, -1).map((x, i) => x / volume.size[i]);
    if (local.some((x) => Math.abs(x) > 0.5)) continue;
    const own = volume.density * (volume.densityAt?.(local) ?? 1);
    medium.density += own;
    medium.scattering = add(medium.scattering, volume.albedo ?? WHITE, own);
    medium.emission = add(medium.emission, volume.emission ?? BLACK, own);
  }
  return medium;
}

/** The light that arrives at a point, and the direction to its source. */
function arrival(scene, light, point, engine) {
  let color = scale(light.color ?? WHITE, light.intensity);
  let towards = light.direction && unit(scale(light.direction, -1));
  let distance = Infinity;
  if (light.type !== "directional") {
    const offset = add(point, light.position, -1);
    distance = Math.sqrt(dot(offset, offset));
    const cosine = towards && -dot(offset, towards) / distance;
    towards = scale(offset, -1 / distance);
    // From afar, an area light is a lamp whose intensity falls with the cosine.
    const [width, height] = light.areaSize ?? [];
    color = scale(
      color,
      width ? (16 * width * height) / (Math.PI * distance ** 2) : engine.falloff(light, distance),
    );
    if (light.type === "area") color = scale(color, saturate(cosine));
    if (light.type === "spot") {
      const [inner, outer] = light.angles.map((degrees) => Math.cos((degrees * Math.PI) / 180));
      const t = saturate((cosine - outer) / (inner - outer));
      color = scale(color, t * t * (3 - 2 * t));
    }
    if (light.cookie) color = times(color, cookieOf(light, offset));
  }
  const blocks = (box) => !box.opacity && cut(box, point, towards)?.near < distance;
  if (light.shadows && scene.boxes.some(blocks)) color = BLACK;
  for (const volume of scene.fog.selfShadow ? scene.volumes : []) {
    const { near = 0, far = 0 } = cut(volume, point, towards) ?? {};
    color = scale(color, Math.exp(-volume.density * (far - Math.max(near, 0))));
  }
  return { color, towards };
}

function fogged(scene, surface, origin, direction, distance, engine, isAdditive) {
  const { maxDistance, anisotropy: g = 0, ambient = BLACK, extinctionTint = WHITE } = scene.fog;
  const step = Math.min(distance, maxDistance) / STEPS;
  let [sum, through] = [BLACK, WHITE];
  for (let i = 0.5; i < STEPS; i++) {
    const point = add(origin, direction, i * step);
    const { density, scattering, emission } = mediumAt(scene, point);
    // A hemisphere light is 1.5 times as uneven as its irradiance, and scattering keeps g of that.
    let light = add(ambient, scene.sky ?? BLACK, 1.5 * g * direction[1]);
    for (const source of density > 0 ? (scene.lights ?? []) : []) {
      const { color, towards } = arrival(scene, source, point, engine);
      const phase =
        (1 - g * g) / (4 * Math.PI * (1 + g * g - 2 * g * dot(direction, towards)) ** 1.5);
      light = add(light, color, phase);
    }
    const half = extinctionTint.map((tint) => Math.exp((-density * tint * step) / 2));
    through = times(through, half);
    sum = add(
      sum,
      times(times(through, extinctionTint), add(times(scattering, light), emission)),
      step,
    );
    through = times(through, half);
  }
  return add(times(surface, through), sum, isAdditive ? 0 : 1);
}

function shade(scene, { box, near, axis }, origin, direction, engine) {
  if (!box.isLit) return box.color;
  const normal = BLACK.map((_, i) => (i === axis ? -Math.sign(direction[i]) : 0));
  const point = add(add(origin, direction, near), normal, 1e-3);
  return scene.lights.reduce((sum, light) => {
    const { color, towards } = arrival(scene, light, point, engine);
    return add(sum, times(box.color, color), saturate(dot(normal, towards)) * engine.lambert);
  }, BLACK);
}

function trace(scene, origin, direction, forward, engine) {
  const hits = scene.boxes
    .map((box) => ({ box, ...cut(box, origin, direction) }))
    .filter(({ near }) => near > 0)
    .sort((a, b) => b.near - a.near);
  const last = hits.findLastIndex(({ box }) => !box.opacity);
  let color =
    last < 0 && fogged(scene, scene.background ?? BLACK, origin, direction, Infinity, engine);
  for (const hit of hits.slice(Math.max(last, 0))) {
    const { opacity = 1, isAdditive } = hit.box;
    let surface = shade(scene, hit, origin, direction, engine);
    if (scene.flatFog) {
      const clear = Math.exp(-((scene.flatFog.density * hit.near * dot(direction, forward)) ** 2));
      surface = add(scale(surface, clear), scene.flatFog.color, 1 - clear);
    }
    const own = fogged(scene, surface, origin, direction, hit.near, engine, isAdditive);
    color = add(scale(color || BLACK, isAdditive ? 1 : 1 - opacity), own, opacity);
  }
  return color;
}

/** Linear RGB, from the top left. */
export function expectedPicture(scene, { width, height }, engine) {
  const { position, lookAt, fov, orthoHeight } = scene.camera;
  const { forward, right, up } = axesOf(add(lookAt, position, -1));
  const reach = orthoHeight ?? Math.tan((fov * Math.PI) / 360);
  const pixels = [];
  for (let y = 0.5; y < height; y++) {
    for (let x = 0.5; x < width; x++) {
      const across = scale(add(scale(right, 2 * x - width), up, height - 2 * y), reach / height);
      const origin = orthoHeight ? add(position, across) : position;
      const direction = orthoHeight ? forward : unit(add(forward, across));
      pixels.push(...trace(scene, origin, direction, forward, engine));
    }
  }
  return pixels;
}
