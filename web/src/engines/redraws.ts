// Redraws those of an engine's textures that the kernels cannot read as they are.
import { COOKIE_WGSL, DEPTH_WGSL, TRIANGLE_WGSL } from "./redraw-shaders.js";

export interface CookieSource {
  texture: GPUTexture;
  /** Changes with the texels. Undefined for a texture that may change in any frame. */
  version: number | undefined;
  /** A cube becomes a panorama with -Z at its middle. */
  isCube?: boolean;
  /** How much of the texture's width and height the cookie spans. Its first row is the lowest. */
  span?: readonly [number, number];
  /** The one channel, from 0 to 3, that gives a grey cookie. */
  channel?: number;
  /** 0 is white, and 1, the default, is the texture. */
  strength?: number;
}

/** Each is WGSL that gives depth from `texel` and `k`. */
const DEPTH_FORMULAS = {
  /** To view depth over the far plane's. k is near / far, and the result where nothing is drawn. */
  logarithmic: "select(pow(k.x, 1.0 - texel.x), k.y, texel.x >= 1.0)",
  /** Exponential moments of depth, with coverage in z. k is the exponent. */
  moments: "select(1.0, 0.5 + 0.5 * log(texel.x / texel.z) / k.x, texel.z > 0.5)",
};

/** Fog blurs a cookie, so more texels would only alias. */
const LARGEST_COOKIE = 512;

interface Copy {
  texture: GPUTexture;
  numbers: GPUBuffer;
  version?: number;
  frame: number;
}

interface Job {
  source: GPUTexture;
  version?: number;
  numbers: number[];
  code: string;
  layout: GPUTextureBindingLayout;
  target: Omit<GPUTextureDescriptor, "usage">;
}

/** Equal requests share a copy, which is freed after a frame in which nobody asks for it. */
export class Redraws {
  private readonly copies = new Map<GPUTexture, Map<string, Copy>>();
  private readonly pipelines = new Map<string, GPURenderPipeline>();
  private readonly sampler: GPUSampler;
  private encoder!: GPUCommandEncoder;
  private frame = 0;

  constructor(private readonly device: GPUDevice) {
    const filter = "linear";
    this.sampler = device.createSampler({
      magFilter: filter,
      minFilter: filter,
      mipmapFilter: filter,
    });
  }

  beginFrame(encoder: GPUCommandEncoder): void {
    this.freeOlderThan(this.frame++);
    this.encoder = encoder;
  }

  cookie(given: CookieSource): GPUTexture {
    const { texture, version, isCube = false, span = [1, 1], channel = -1, strength = 1 } = given;
    const side = Math.min(Math.max(texture.width, texture.height), LARGEST_COOKIE);
    if (texture.format.endsWith("32float") && !this.device.features.has("float32-filterable")) {
      throw new Error(`a light's cookie is ${texture.format}, which this device cannot filter`);
    }
    return this.redraw({
      source: texture,
      version,
      numbers: [...span, channel, strength],
      code: COOKIE_WGSL(isCube),
      layout: { viewDimension: isCube ? "cube" : "2d" },
      target: { size: [isCube ? 2 * side : side, side], format: "rgba16float" },
    });
  }

  /** A depth texture with the source's layers and samples. */
  depth(source: GPUTexture, formula: keyof typeof DEPTH_FORMULAS, ...k: number[]): GPUTexture {
    const { width, height, depthOrArrayLayers, sampleCount } = source;
    return this.redraw({
      source,
      numbers: k,
      code: DEPTH_WGSL(DEPTH_FORMULAS[formula], sampleCount > 1),
      layout: { sampleType: "unfilterable-float", multisampled: sampleCount > 1 },
      target: { size: [width, height, depthOrArrayLayers], format: "depth32float", sampleCount },
    });
  }

  destroy(): void {
    this.freeOlderThan(Infinity);
  }

  private redraw(job: Job): GPUTexture {
    const copy = this.copyFor(job);
    const isCurrent = job.version !== undefined && job.version === copy.version;
    if (!isCurrent && copy.frame !== this.frame) {
      for (let layer = 0; layer < copy.texture.depthOrArrayLayers; layer++) {
        this.drawLayer(job, copy, layer);
      }
    }
    copy.version = job.version;
    copy.frame = this.frame;
    return copy.texture;
  }

  private copyFor({ source, numbers, target }: Job): Copy {
    const ofSource = this.copies.get(source) ?? new Map<string, Copy>();
    this.copies.set(source, ofSource);
    const key = numbers.join();
    let copy = ofSource.get(key);
    if (!copy) {
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
      copy = {
        texture: this.device.createTexture({ label: "brume copy", usage, ...target }),
        numbers: this.device.createBuffer({
          label: "brume copy",
          size: 16,
          usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
        }),
        frame: -1,
      };
      this.device.queue.writeBuffer(copy.numbers, 0, new Float32Array(numbers));
      ofSource.set(key, copy);
    }
    return copy;
  }

  private drawLayer(job: Job, copy: Copy, layer: number): void {
    const oneLayer = { dimension: "2d", baseArrayLayer: layer } as const;
    const source = job.source.createView({
      ...(job.layout.viewDimension === "cube" ? { dimension: "cube" } : oneLayer),
      aspect: job.source.format.startsWith("depth") ? "depth-only" : "all",
    });
    const view = copy.texture.createView(oneLayer);
    const pipeline = this.pipelineFor(job);
    const pass = this.encoder.beginRenderPass(
      job.target.format === "depth32float"
        ? {
            colorAttachments: [],
            depthStencilAttachment: {
              view,
              depthClearValue: 1,
              depthLoadOp: "clear",
              depthStoreOp: "store",
            },
          }
        : { colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] },
    );
    const entries = [{ buffer: copy.numbers }, source, this.sampler].map((resource, binding) => ({
      binding,
      resource,
    }));
    pass.setPipeline(pipeline);
    const layout = pipeline.getBindGroupLayout(0);
    pass.setBindGroup(0, this.device.createBindGroup({ layout, entries }));
    pass.draw(3);
    pass.end();
  }

  private pipelineFor({ code, layout, target: { format, sampleCount } }: Job): GPURenderPipeline {
    let pipeline = this.pipelines.get(code);
    if (!pipeline) {
      const { device } = this;
      const entries = [{ buffer: {} }, { texture: layout }, { sampler: {} }].map(
        (entry, binding) => ({ ...entry, binding, visibility: GPUShaderStage.FRAGMENT }),
      );
      const module = device.createShaderModule({ code: TRIANGLE_WGSL + code });
      const isDepth = format === "depth32float";
      pipeline = device.createRenderPipeline({
        layout: device.createPipelineLayout({
          bindGroupLayouts: [device.createBindGroupLayout({ entries })],
        }),
        vertex: { module },
        fragment: { module, targets: isDepth ? [] : [{ format }] },
        depthStencil: isDepth
          ? { format, depthWriteEnabled: true, depthCompare: "always" }
          : undefined,
        multisample: { count: sampleCount },
      });
      this.pipelines.set(code, pipeline);
    }
    return pipeline;
  }

  private freeOlderThan(frame: number): void {
    for (const [source, ofSource] of this.copies) {
      for (const [key, copy] of ofSource) {
        if (copy.frame >= frame) continue;
        copy.texture.destroy();
        copy.numbers.destroy();
        ofSource.delete(key);
      }
      if (ofSource.size === 0) this.copies.delete(source);
    }
  }
}
