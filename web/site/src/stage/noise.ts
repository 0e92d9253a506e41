import {
  ADDRESS_REPEAT,
  FILTER_LINEAR,
  type GraphicsDevice,
  PIXELFORMAT_R8,
  Texture,
} from "playcanvas";

const SIDE = 48;

/** A repeatable number from 0 to 1. */
export function chance(seed: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
  const again = Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
  return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
}

/** The distance, in cells, to the nearest of a point in each of cells³ cells that repeat. */
function cellular(cells: number): (x: number, y: number, z: number) => number {
  const points = Float32Array.from({ length: 3 * cells ** 3 }, (_, i) => chance(i + 4096 * cells));
  return (x, y, z) => {
    let least = 1;
    // The eight cells nearest to the place.
    for (let corner = 0; corner < 8; corner++) {
      const i = Math.floor(x * cells - 0.5) + (corner & 1);
      const j = Math.floor(y * cells - 0.5) + ((corner >> 1) & 1);
      const k = Math.floor(z * cells - 0.5) + (corner >> 2);
      const at =
        3 *
        (((i + cells) % cells) + cells * (((j + cells) % cells) + cells * ((k + cells) % cells)));
      const along = (axis: number, cell: number, place: number) =>
        (cell + 0.2 + 0.6 * (points[at + axis] ?? 0) - place * cells) ** 2;
      least = Math.min(least, along(0, i, x) + along(1, j, y) + along(2, k, z));
    }
    return Math.sqrt(least);
  };
}

/** Three octaves of cellular noise that tile, for the example shaders' `noise`. */
export function noiseTexture(device: GraphicsDevice): Texture {
  const [large, middle, small] = [cellular(4), cellular(8), cellular(16)];
  const texels = Uint8Array.from({ length: SIDE ** 3 }, (_, i) => {
    const [x, y, z] = [
      (i % SIDE) / SIDE,
      (Math.floor(i / SIDE) % SIDE) / SIDE,
      Math.floor(i / SIDE ** 2) / SIDE,
    ];
    return Math.max(
      0,
      350 * (0.57 * large(x, y, z) + 0.29 * middle(x, y, z) + 0.14 * small(x, y, z) - 0.27) + 30,
    );
  });
  return new Texture(device, {
    name: "noise",
    width: SIDE,
    height: SIDE,
    depth: SIDE,
    volume: true,
    format: PIXELFORMAT_R8,
    mipmaps: false,
    minFilter: FILTER_LINEAR,
    addressW: ADDRESS_REPEAT,
    levels: [texels],
  });
}
