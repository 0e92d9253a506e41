// A small host for the core, on a device that checks everything and runs nothing.
import assert from "node:assert/strict";
import { createBrume } from "brume";
import { makeDevice } from "./dawn.js";

export const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
export const camera = {
  viewFromWorld: identity,
  clipFromView: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.1, 0],
  flipY: true,
};
export const haze = { fog: { density: 0.1, ambient: [1, 1, 1] } };
export const lamp = { type: "point", position: [0, 0, -3] };

export class Stage {
  errors = [];
  /** The buffers, textures and query sets that brume has made and not destroyed. */
  alive = new Set();
  modules = [];

  static async open(context, { features, leanKernels = false } = {}) {
    const stage = new Stage();
    const device = (stage.device = await makeDevice({ backend: "null", features }));
    stage.createTexture = device.createTexture.bind(device);
    for (const name of ["createBuffer", "createTexture", "createQuerySet"]) {
      stage.#watch(name, (made) => {
        const destroy = made.destroy.bind(made);
        made.destroy = () => stage.alive.delete(made) && destroy();
        stage.alive.add(made);
      });
    }
    stage.#watch("createShaderModule", (module, desc) => stage.modules.push({ module, ...desc }));
    const onError = ({ message }) => stage.errors.push(message);
    stage.brume = await createBrume(device, { onError, leanKernels });
    context.after(() => stage.#close());
    return stage;
  }

  #watch(name, note) {
    const create = this.device[name].bind(this.device);
    this.device[name] = (desc) => {
      const made = create(desc);
      note(made, desc);
      return made;
    };
  }

  /** Every test must leave no leak, no complaint of Dawn's, and no error that it did not take. */
  async #close() {
    await this.device.queue.onSubmittedWorkDone();
    for (const { module, label } of this.modules) {
      const { messages } = await module.getCompilationInfo();
      assert.equal(messages[0]?.message, undefined, label);
    }
    this.brume.destroy();
    assert.deepEqual([...this.alive], []);
    assert.deepEqual([...this.errors, ...this.device.problems], []);
    this.device.destroy();
  }

  texture(format, more = {}) {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;
    return this.createTexture({ size: [64, 36], format, usage, ...more });
  }

  frame(more = {}) {
    const depth = { texture: this.texture("depth24plus-stencil8", more) };
    return { camera, depth, target: this.texture("rgba8unorm", more) };
  }

  shadowed(format = "depth32float", more = {}) {
    const map = { texture: this.texture(format, more), clipFromWorld: identity };
    return { direction: [0, 0, 1], shadowMaps: [map] };
  }

  render(view, frame) {
    const encoder = this.device.createCommandEncoder();
    const isDrawn = view.render(encoder, frame);
    this.device.queue.submit([encoder.finish()]);
    return isDrawn;
  }

  /** Draws the frame once all that it needs is built. */
  async settle(view, frame) {
    this.render(view, frame);
    await this.brume.ready();
    assert.equal(this.render(view, frame), true, this.errors.join());
  }

  takeErrors() {
    return this.errors.splice(0);
  }
}
