// Scenes that neither engine nor brume defines. Each is lopsided, so that a mirrored map shows.

const DARK = [0.02, 0.02, 0.02];
const floor = { position: [0, -0.5, -6], size: [24, 1, 24], color: DARK };
const litFloor = { ...floor, color: [0.03, 0.03, 0.03], isLit: true };
const roof = [
  { position: [-3, 5, -7], size: [5, 0.2, 9], color: DARK },
  { position: [3, 4, -4], size: [2, 0.2, 5], color: DARK },
];

export const stage = {
  camera: { position: [0.6, 2, 4], lookAt: [0, 2.2, -6], fov: 55 },
  background: [0.02, 0.03, 0.05],
  fog: { density: 0.05, maxDistance: 18 },
  boxes: [floor],
};

export const haze = {
  ...stage,
  fog: {
    density: 0.2,
    heightFalloff: 0.4,
    albedo: [0.9, 0.7, 0.5],
    ambient: [0.3, 0.4, 0.6],
    maxDistance: 18,
  },
};

const sun = {
  type: "directional",
  direction: [0.5, -1, 0.3],
  color: [1, 0.8, 0.6],
  intensity: 12,
  shadows: true,
};

export const shafts = (light = {}) => ({
  ...stage,
  fog: { ...stage.fog, anisotropy: 0.4 },
  boxes: [floor, ...roof],
  lights: [{ ...sun, ...light }],
});

export const spot = (light = {}) => ({
  ...stage,
  boxes: [litFloor, { position: [-0.6, 4.2, -4], size: [0.9, 0.1, 3], color: DARK }],
  lights: [
    {
      type: "spot",
      position: [-2, 7, -4],
      direction: [0.5, -1, 0.15],
      angles: [28, 32],
      intensity: 40,
      range: 16,
      shadows: true,
      ...light,
    },
  ],
});

export const bulb = (light = {}) => ({
  ...stage,
  boxes: [
    litFloor,
    { position: [-0.5, 6.4, -5], size: [0.1, 1.2, 2], color: DARK },
    { position: [1.6, 5, -4.6], size: [1.4, 0.1, 1.6], color: DARK },
    { position: [0.2, 5.5, -3.6], size: [1, 1, 0.1], color: DARK },
  ],
  // It hangs over the top of the picture.
  camera: { ...stage.camera, lookAt: [0, 0.4, -6] },
  lights: [
    { type: "point", position: [0.8, 6.5, -5], intensity: 12, range: 16, shadows: true, ...light },
  ],
});

export const panel = {
  ...stage,
  camera: bulb().camera,
  lights: [
    {
      type: "area",
      position: [-3, 8, -4],
      direction: [1, -1, 0],
      areaSize: [1, 0.6],
      intensity: 60,
      range: 100,
    },
  ],
};

const cloud = { position: [-1.5, 2, -4], size: [4, 3, 3], density: 0.5 };

export const volumes = {
  ...shafts({ shadows: false }),
  fog: { density: 0.005, maxDistance: 18 },
  volumes: [
    { ...cloud, albedo: [0.3, 0.6, 1] },
    {
      position: [3, 1.5, -3],
      size: [3, 2, 2],
      density: 0.8,
      emission: [1, 0.3, 0.1],
      texels: Uint8Array.from({ length: 64 }, (_, i) => 4 * i + 2),
      densityAt: ([x]) => x + 0.5,
    },
  ],
};

export const shadedCloud = {
  ...shafts({ shadows: false }),
  boxes: [floor],
  fog: { density: 0, maxDistance: 18, selfShadow: true },
  volumes: [cloud],
};

export const shaderVolume = (shader) => ({
  ...stage,
  fog: { density: 0, maxDistance: 18 },
  volumes: [
    {
      ...cloud,
      shader,
      uniforms: { peak: 0.5 },
      albedo: [0, 0, 0],
      emission: [0.2, 0.6, 1],
      densityAt: ([, y]) => y + 0.5,
    },
  ],
});

/** A wall that fills the view, and that the engine makes of something other than a mesh. */
export const wall = (madeOf) => ({
  ...shafts(),
  camera: { position: [0, 2, 4], lookAt: [0, 2, -6], fov: 20 },
  boxes: [
    ...roof,
    { madeOf, position: [0, 2, -2], size: [5, 5, 0.001], color: [0.2, 0.2, 0.2], opacity: 1 },
  ],
});

export const panes = {
  ...shafts(),
  flatFog: { density: 0.08, color: [0.1, 0.3, 0.1] },
  boxes: [
    floor,
    ...roof,
    { position: [-1.8, 2.2, -2], size: [4, 4, 0.02], color: [0.6, 0.1, 0.1], opacity: 0.7 },
    {
      position: [3.4, 2.2, -7],
      size: [5, 3, 0.02],
      color: [0.1, 0.2, 0.9],
      opacity: 0.9,
      isAdditive: true,
    },
  ],
};

/** It comes first, so that kernels for all of it are built once, and not for each part in turn. */
export const everything = (shader) => ({
  ...panes,
  lights: [...panes.lights, ...spot({ cookie: true }).lights, ...bulb().lights],
  volumes: [volumes.volumes[1], ...shaderVolume(shader).volumes],
});
