import { readPicture, watchMemory } from "./pictures.js";

/** What the rigs of both engines do alike. Frames are drawn only on demand. */
export class Rig {
  messages = [];
  /** WebGPU's own. */
  errors = [];
  adapterOptions = { leanKernels: false, onMessage: (message) => this.messages.push(message) };

  watch(device) {
    this.device = device;
    this.countMemory = watchMemory(device);
    device.addEventListener("uncapturederror", ({ error }) => this.errors.push(error.message));
  }

  /** Draws until nothing is left to build. */
  async picture(view = this.views[0]) {
    // One round loads brume, and the next builds its kernels.
    for (let round = 0; round < 2; round++) {
      await this.frame();
      await view.fog.ready();
    }
    await this.frame();
    return readPicture(this.device, this.colorOf(view));
  }
}
