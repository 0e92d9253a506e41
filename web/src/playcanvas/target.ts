import type * as pc from "playcanvas";
import type { Frame } from "../index.js";
import { type Device, gpuTextureOf, targetImplOf } from "./internals.js";

/** Gives brume the scene's real depth buffer, so that the camera needs no prepass. */
export class SceneTarget {
  private copy?: GPUTexture;
  private original?: GPUTexture;

  describe(
    target: pc.RenderTarget,
    encoder: GPUCommandEncoder,
  ): Pick<Frame, "target" | "resolveTarget" | "depth"> {
    const { colorAttachments, depthAttachment } = targetImplOf(target);
    const color = gpuTextureOf(target.colorBuffer);
    const samples = colorAttachments[0].multisampledBuffer;
    const { depthTexture } = depthAttachment;
    if (samples) return { target: samples, resolveTarget: color, depth: { texture: depthTexture } };

    // Without MSAA the engine lets its depth be copied, but not sampled.
    const size = [depthTexture.width, depthTexture.height];
    if (!this.copy || depthTexture !== this.original) {
      this.destroy();
      this.original = depthTexture;
      this.copy = (target.colorBuffer.device as Device).wgpu.createTexture({
        label: "brume depth",
        size,
        format: depthTexture.format,
        usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING,
      });
    }
    encoder.copyTextureToTexture({ texture: depthTexture }, { texture: this.copy }, size);
    return { target: color, depth: { texture: this.copy } };
  }

  destroy(): void {
    this.copy?.destroy();
    this.copy = this.original = undefined;
  }
}
