// Runs a command in which the `brume` program's fog is drawn by this package, on Dawn. The program
// still draws the surfaces and the shadow maps, and writes the picture. See tests/web/relay.cpp.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { createBrume, loadPack } from "brume";
import { enums } from "../dist/generated/layouts.js";
import { offsetOf, pointerAt, Remote } from "./remote.js";
import { readTexels, writeDepth } from "./textures.js";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = process.env.BRUME_BUILD_DIR ?? `${root}build`;
/** The stage's textures and targets are of whole floats where the device allows. */
export const relayFeatures = ["float32-filterable", "float32-blendable"];

/** One run of the program. */
class Client {
  #textures = new Map();
  #time;

  constructor(relay, socket) {
    this.relay = relay;
    this.device = relay.device;
    this.remote = new Remote(socket);
    this.remote.textureFor = (view, layout) => this.#copyTexture(view, layout);
  }

  async #textureOf(view, usage) {
    if (!this.#textures.has(view)) {
      const facts = await this.remote.describe(view);
      const { size, format, is3d, levels: mipLevelCount } = facts;
      usage |= GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING;
      usage |= format === "depth32float" ? GPUTextureUsage.RENDER_ATTACHMENT : 0;
      const dimension = is3d ? "3d" : "2d";
      const texture = this.device.createTexture({ size, format, mipLevelCount, dimension, usage });
      this.#textures.set(view, { ...facts, texture });
    }
    return this.#textures.get(view);
  }

  // Only depth changes, and only with the time.
  async #copyTexture(view, layout) {
    const known = await this.#textureOf(view, 0);
    const { texture, size, is3d, texelBytes, levels, format } = known;
    const version = format.startsWith("depth") ? this.#time : "still";
    for (let mipLevel = 0; known.version !== version && mipLevel < levels; mipLevel++) {
      const sides = size.map((side, i) => (i < 2 || is3d ? Math.max(side >> mipLevel, 1) : side));
      const rows = { bytesPerRow: sides[0] * texelBytes, rowsPerImage: sides[1] };
      const bytes = await this.remote.readLevel(
        view,
        layout,
        mipLevel,
        rows.bytesPerRow * sides[1] * sides[2],
      );
      if (format === "depth32float") {
        writeDepth(this.device, texture, bytes);
      } else {
        this.device.queue.writeTexture({ texture, mipLevel }, bytes, rows, sides);
      }
    }
    known.version = version;
    return texture;
  }

  async #drawFrame([sceneAt, descAt, frameAt, packAt, packBytes]) {
    const { remote, device } = this;
    if (packBytes > 0 && remote.shaders.length === 0) {
      remote.shaders = Object.values(await loadPack(await remote.memory(packAt, packBytes)));
    }
    const sceneBytes = await remote.bytesOf("scene", sceneAt);
    const descBytes = await remote.bytesOf("view_desc", descAt);
    const frameBytes = await remote.bytesOf("frame", frameAt);
    const jitter = offsetOf("frame", "camera") + offsetOf("camera", "jitter_pixels");
    const seconds = sceneBytes.readFloatLE(offsetOf("scene", "time"));
    if (this.relay.skips?.(seconds)) {
      return remote.finish();
    }
    this.#time = [seconds, frameBytes.readFloatLE(jitter)].join();
    const scene = await remote.object("scene", sceneBytes);
    const settings = await remote.object("view_desc", descBytes);
    const frame = await remote.object("frame", frameBytes);

    const target = pointerAt(frameBytes, offsetOf("frame", "target"));
    const { COPY_SRC, RENDER_ATTACHMENT, STORAGE_BINDING } = GPUTextureUsage;
    const { texture, size, texelBytes } = await this.#textureOf(
      target,
      COPY_SRC | RENDER_ATTACHMENT | STORAGE_BINDING,
    );
    const isImage =
      descBytes.readUInt32LE(offsetOf("view_desc", "output")) === enums.output["fog-image"];
    frame[isImage ? "fogImage" : "target"] = texture;
    const before = await remote.readTarget(target, size[0] * size[1] * texelBytes);

    const brume = await this.relay.brumeFor(settings.method);
    this.view ??= brume.createView(settings);
    this.view.configure(settings);
    const draw = () => {
      const encoder = device.createCommandEncoder();
      brume.setScene(scene);
      const isDrawn = this.view.render(encoder, frame);
      device.queue.submit([encoder.finish()]);
      return isDrawn;
    };
    await this.relay.onFrame?.({ brume, view: this.view, scene, settings, frame, draw });
    // A frame is drawn in part, or not at all, until its kernels are built.
    if (!this.hasDrawn) {
      this.hasDrawn = true;
      draw();
    }
    brume.setScene(scene);
    await brume.ready();
    device.queue.writeTexture({ texture }, before, { bytesPerRow: size[0] * texelBytes }, size);
    if (!draw()) {
      throw new Error("the package drew nothing");
    }
    await remote.writeTarget(target, await readTexels(device, texture, texelBytes));
    remote.finish();
    this.relay.frameCount++;
  }

  async serve() {
    try {
      for (let places; (places = await this.remote.words());) {
        await this.#drawFrame(places);
      }
    } catch (error) {
      this.device.problems.push(error.stack);
      this.remote.socket.destroy();
    }
    this.view?.destroy();
    this.#textures.forEach(({ texture }) => texture.destroy());
  }
}

export class Relay {
  /** How many it has drawn. A program that failed to load the relay would draw its own. */
  frameCount = 0;
  #brumes = new Map();

  /**
   * `onFrame` may draw each frame for itself, before the relay does. A frame gets no fog if
   * `skips(seconds)`. Errors go in `device.problems`.
   */
  constructor(device, { onFrame, skips, leanKernels = false } = {}) {
    Object.assign(this, { device, onFrame, skips, leanKernels });
  }

  // One for each method, so that a pack is built only for the method that its scene asks for.
  async brumeFor(method) {
    if (!this.#brumes.has(method)) {
      const onError = ({ message }) => this.device.problems.push(message);
      this.#brumes.set(
        method,
        await createBrume(this.device, { onError, leanKernels: this.leanKernels }),
      );
    }
    return this.#brumes.get(method);
  }

  /** Returns the exit status and all that the command printed. */
  async run(command, ...values) {
    const folder = await mkdtemp(`${tmpdir()}/brume-relay-`);
    const server = createServer((socket) => new Client(this, socket).serve()).listen(
      `${folder}/socket`,
    );
    const env = {
      ...hostEnvironment(),
      LD_PRELOAD: `${build}/lib/libbrume_relay.so`,
      BRUME_RELAY: `${folder}/socket`,
    };
    const result = await runProgram(command, values, env);
    server.close();
    await rm(folder, { recursive: true });
    return result;
  }

  destroy() {
    this.#brumes.forEach((brume) => brume.destroy());
  }
}

/** Dawn may be on a driver that the machine's own programs cannot load. */
function hostEnvironment() {
  const { VK_DRIVER_FILES, ...rest } = process.env;
  return {
    ...rest,
    ...(rest.BRUME_DAWN_HAS_OWN_DRIVER ? {} : { VK_DRIVER_FILES }),
    BRUME_VALIDATE: "0",
  };
}

export async function runProgram(command, values, env = hostEnvironment()) {
  const child = spawn(command, values, { env, stdio: ["ignore", "pipe", "pipe"] });
  const result = { output: "", errors: "" };
  child.stdout.on("data", (text) => (result.output += text));
  child.stderr.on("data", (text) => (result.errors += text));
  [result.status] = await once(child, "close");
  return result;
}
