// Reads the structs and the images of a process that tests/web/relay.cpp is loaded into, and gives
// them in the package's terms.
import { once } from "node:events";
import { readHeaders } from "../tools/headers.js";
import { membersForUsers } from "../tools/inputs.js";

const { enums, structs, constants } = readHeaders(8);
const [finish, readMemory, describeImage, readImage, writeImage] = [0, 1, 2, 3, 4];
const generalLayout = 1;
// By VkFormat, with the bytes in a texel.
const formats = {
  37: ["rgba8unorm", 4],
  43: ["rgba8unorm-srgb", 4],
  97: ["rgba16float", 8],
  109: ["rgba32float", 16],
  124: ["depth16unorm", 2],
  126: ["depth32float", 4],
};

export const offsetOf = (struct, name) =>
  structs[struct].members.find((member) => member.name === name).offset;

export class Remote {
  /** Set these before reading a scene. */
  shaders = [];
  textureFor;

  constructor(socket) {
    this.socket = socket;
    this.chunks = socket[Symbol.asyncIterator]();
    this.rest = Buffer.alloc(0);
  }

  /** Undefined once the process has ended. */
  async receive(count) {
    const bytes = Buffer.alloc(count);
    for (let at = 0; at < count;) {
      if (this.rest.length === 0 && !(this.rest = (await this.chunks.next()).value)) {
        return undefined;
      }
      const copied = this.rest.copy(bytes, at);
      this.rest = this.rest.subarray(copied);
      at += copied;
    }
    return bytes;
  }

  async words() {
    const bytes = await this.receive(64);
    return bytes && Array.from({ length: 8 }, (_, i) => Number(bytes.readBigUInt64LE(8 * i)));
  }

  request(...words) {
    this.socket.write(
      Buffer.from(BigUint64Array.from({ length: 8 }, (_, i) => BigInt(words[i] ?? 0)).buffer),
    );
  }

  finish() {
    this.request(finish);
  }

  async memory(address, count) {
    if (count > 0) {
      this.request(readMemory, address, count);
    }
    return this.receive(count);
  }

  async describe(view) {
    this.request(describeImage, view);
    const [number, type, width, height, depth, levels] = await this.words();
    const [format, texelBytes] = formats[number];
    const is3d = type === constants.IMAGE_3D;
    return { format, texelBytes, is3d, size: [width, height, depth], levels };
  }

  async readLevel(view, layout, level, count) {
    this.request(readImage, view, layout || constants.LAYOUT_SAMPLED, level, count);
    return this.receive(count);
  }

  readTarget(view, count) {
    return this.readLevel(view, generalLayout, 0, count);
  }

  async writeTarget(view, bytes) {
    this.request(writeImage, view, generalLayout, 0, bytes.length);
    if (!this.socket.write(bytes)) {
      await once(this.socket, "drain");
    }
  }

  async bytesOf(struct, address) {
    return this.memory(address, structs[struct].size);
  }

  /** Each element's bytes. `at` is a pointer, which its count follows. */
  async #list(bytes, at, stride) {
    const count = bytes.readUInt32LE(at + 8);
    const all = await this.memory(pointerAt(bytes, at), count * stride);
    return Array.from({ length: count }, (_, i) => all.subarray(i * stride));
  }

  async object(struct, bytes) {
    const object = {};
    for (const member of membersForUsers(struct, structs)) {
      object[member.key] = await this.#member(struct, member, bytes);
    }
    return object;
  }

  async #member(struct, { kind, type, offset, count }, bytes) {
    switch (kind) {
      case "bool":
        return bytes.readUInt32LE(offset) !== 0;
      case "enum":
        return Object.keys(enums[type]).find(
          (name) => enums[type][name] === bytes.readUInt32LE(offset),
        );
      case "struct":
        return this.object(type, bytes.subarray(offset));
      case "pointer":
        return this.object(type, await this.bytesOf(type, pointerAt(bytes, offset)));
      case "list":
        return inTurn(await this.#list(bytes, offset, structs[type].size), (one) =>
          this.object(type, one),
        );
      case "rect": {
        const [x, y, width, height] = [0, 4, 8, 12].map((at) => bytes.readUInt32LE(offset + at));
        return width > 0 ? { x, y, width, height } : undefined;
      }
      case "image":
        return this.textureFor(
          pointerAt(bytes, offset),
          bytes.readUInt32LE(offsetOf(struct, "layout")),
        );
      case "texture":
        return this.#texture(bytes.subarray(offset), struct === "light" || struct === "fog");
      case "shader":
        return (this.shader = this.shaders[bytes.readUInt32LE(offset)]);
      case "uniforms": {
        const known = struct === "scene" ? this.shaders : [this.shader];
        const values = await this.#list(bytes, offset, structs.uniform_value.size);
        return Object.fromEntries(await inTurn(values, (one) => this.#uniform(one, known)));
      }
    }
    const read = { u32: "readUInt32LE", f32: "readFloatLE", f64: "readDoubleLE" }[kind];
    const numbers = Array.from({ length: count }, (_, i) =>
      bytes[read](offset + i * (kind === "f64" ? 8 : 4)),
    );
    return count > 1 ? numbers : numbers[0];
  }

  // In the package, a texture's format alone says whether it is sRGB.
  async #texture(bytes, isColor) {
    const member = (name) => offsetOf("texture", name);
    const view =
      (isColor && pointerAt(bytes, member("srgb_view"))) || pointerAt(bytes, member("view"));
    const type = bytes.readUInt32LE(member("view_type"));
    const viewDimension = {
      [constants.IMAGE_CUBE]: "cube",
      [constants.IMAGE_2D_ARRAY]: "2d-array",
    }[type];
    return view
      ? {
          texture: await this.textureFor(view, bytes.readUInt32LE(member("layout"))),
          viewDimension,
        }
      : undefined;
  }

  async #uniform(bytes, shaders) {
    const member = (name) => offsetOf("uniform_value", name);
    let name = "";
    for (
      let byte;
      (byte = (await this.memory(pointerAt(bytes, member("name")) + name.length, 1))[0]);
    ) {
      name += String.fromCharCode(byte);
    }
    const isColor = shaders.some(({ uniforms }) =>
      uniforms.some((one) => one.name === name && one.isColor),
    );
    const numbers = await this.#list(bytes, member("numbers"), 8);
    const textures = await this.#list(bytes, member("textures"), structs.texture.size);
    const values = await inTurn(textures, (one) => this.#texture(one, isColor));
    return [name, [...values, ...numbers.map((one) => one.readDoubleLE())]];
  }
}

export const pointerAt = (bytes, at) => Number(bytes.readBigUInt64LE(at));

async function inTurn(items, work) {
  const results = [];
  for (const item of items) {
    results.push(await work(item));
  }
  return results;
}
