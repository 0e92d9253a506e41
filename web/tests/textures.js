// Gets texels into textures and out again.

/** No copy can write depth32float, so a draw does. */
export function writeDepth(device, texture, bytes) {
  const { width, height, depthOrArrayLayers: layers } = texture;
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING;
  const source = device.createTexture({ size: [width, height, layers], format: "r32float", usage });
  device.queue.writeTexture(
    { texture: source },
    bytes,
    { bytesPerRow: 4 * width, rowsPerImage: height },
    [width, height, layers],
  );
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var source: texture_2d<f32>;
      @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, 0, 1);
      }
      @fragment fn copy(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
        return textureLoad(source, vec2u(at.xy), 0).r;
      }`,
  });
  const pipeline = (device.depthWriter ??= device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [] },
    depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "always" },
  }));
  const encoder = device.createCommandEncoder();
  for (let baseArrayLayer = 0; baseArrayLayer < layers; baseArrayLayer++) {
    const layerOf = (whole) => whole.createView({ dimension: "2d", baseArrayLayer });
    const view = layerOf(texture);
    const pass = encoder.beginRenderPass({
      colorAttachments: [],
      depthStencilAttachment: {
        view,
        depthLoadOp: "clear",
        depthClearValue: 0,
        depthStoreOp: "store",
      },
    });
    const entries = [{ binding: 0, resource: layerOf(source) }];
    pass.setPipeline(pipeline);
    pass.setBindGroup(
      0,
      device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
    );
    pass.draw(3);
    pass.end();
  }
  device.queue.submit([encoder.finish()]);
  source.destroy();
}

/** Level 0 of a 2D texture, with no gaps between its rows. */
export async function readTexels(device, texture, texelBytes) {
  const { width, height } = texture;
  const rowBytes = width * texelBytes;
  const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const padded = new Uint8Array(buffer.getMappedRange());
  const bytes = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    bytes.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + rowBytes), y * rowBytes);
  }
  buffer.destroy();
  return bytes;
}
