import { FACES, QUARTERS } from "./oracle.js";

export const SIZE = { width: 64, height: 40 };
export const COOKIE_SIDE = 64;

function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 31 ? NaN : exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction;
  return bits >> 15 ? -size : size;
}

/** An rgba16float texture's RGB. */
export async function readPicture(device, texture) {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil(width / 32) * 256;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const halves = new Uint16Array(buffer.getMappedRange());
  const pixels = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = (y * bytesPerRow) / 2 + 4 * x;
      pixels.push(...[...halves.subarray(at, at + 3)].map(fromHalf));
    }
  }
  buffer.destroy();
  return { width, height, pixels };
}

/** The sum of all differences, as a share of the expected picture's sum. */
export function errorOf(pixels, expected) {
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  return sum(expected.map((value, i) => Math.abs(value - pixels[i]))) / sum(expected);
}

const texelsOf = (colorAt) =>
  Uint8Array.from({ length: 4 * COOKIE_SIDE ** 2 }, (_, i) => {
    const [x, y] = [(i >> 2) % COOKIE_SIDE, (i >> 2) / COOKIE_SIDE];
    return 255 * (colorAt(x >= COOKIE_SIDE / 2, y >= COOKIE_SIDE / 2)[i % 4] ?? 1);
  });

/** Both engines put the first row at the bottom. */
export const cookieTexels = () => texelsOf((isRight, isTop) => QUARTERS[isRight + 2 * !isTop]);

export const cubeTexels = () => FACES.map((color) => texelsOf(() => color));

/** Counts the buffers and textures that brume has made on a device and not destroyed. */
export function watchMemory(device) {
  const alive = new Set();
  for (const create of ["createBuffer", "createTexture"]) {
    const original = device[create].bind(device);
    device[create] = (descriptor) => {
      const resource = original(descriptor);
      if (!descriptor.label?.startsWith("brume")) return resource;
      const destroy = resource.destroy.bind(resource);
      resource.destroy = () => alive.delete(resource) && destroy();
      alive.add(resource);
      return resource;
    };
  }
  return () => alive.size;
}
