// What a planner is made for. The planner's refusals name what it lacks, so the package starts
// with nothing and adds that. Kernels then hold only what scenes have used.
import { caps, enums, plannerDesc, tableSizes } from "../generated/layouts.js";
import { camel, Refusal, type Arena, type Pointer } from "./wasm.js";

type Table = Exclude<keyof typeof tableSizes, "sizeOf">;
export type Feature = keyof typeof enums.feature;

const tables = Object.keys(tableSizes).filter((name) => name !== "sizeOf") as Table[];

export class Needs {
  constructor(
    readonly features = 0,
    readonly slots: Partial<Record<Table, number>> = {},
  ) {}

  has(feature: Feature): boolean {
    return (this.features & enums.feature[feature]) !== 0;
  }

  with(feature: Feature): Needs {
    return new Needs(this.features | enums.feature[feature], this.slots);
  }

  without(feature: Feature): Needs {
    return new Needs(this.features & ~enums.feature[feature], this.slots);
  }

  joinedWith({ features, slots }: Needs): Needs {
    const most = tables.map(
      (table) => [table, Math.max(this.slots[table] ?? 0, slots[table] ?? 0)] as const,
    );
    return new Needs(this.features | features, Object.fromEntries(most));
  }

  /** These and what the error asks for; or undefined, if it is about something else. */
  grownBy(error: unknown): Needs | undefined {
    const reason = error instanceof Refusal ? error.reason : "";
    const named = /BRUME_FEATURE_(\w+)/.exec(reason)?.[1];
    const feature = named?.toLowerCase().replaceAll("_", "-") as Feature | undefined;
    if (feature && feature in enums.feature && !this.has(feature)) {
      return this.with(feature);
    }
    const table = camel(/planner's tables\.(\w+)/.exec(reason)?.[1] ?? "") as Table;
    return tables.includes(table)
      ? new Needs(this.features, { ...this.slots, [table]: (this.slots[table] ?? 0) + 1 })
      : undefined;
  }

  /** The same for all needs that serve the same scenes. */
  get key(): string {
    return [
      this.without("lean-kernels").features,
      ...tables.map((table) => this.slots[table] ?? 0),
    ].join();
  }

  /** Writes a brume_planner_desc. */
  write(arena: Arena, device: GPUDevice): Pointer {
    const { wasm } = arena;
    const desc = arena.struct("planner_desc", plannerDesc.sizeOf);
    wasm.set(desc + plannerDesc.features, this.features);
    wasm.set(desc + plannerDesc.caps, writeCaps(arena, device));
    for (const table of tables) {
      wasm.set(desc + plannerDesc.tables + tableSizes[table], this.slots[table] ?? 0);
    }
    return desc;
  }
}

function writeCaps(arena: Arena, { limits, features }: GPUDevice): Pointer {
  const at = arena.struct("caps", caps.sizeOf);
  const hasQuads =
    features.has("subgroups") && globalThis.navigator?.gpu.wgslLanguageFeatures.has("subgroup_id");
  for (const [offset, value] of [
    [caps.maxImageSide2d, limits.maxTextureDimension2D],
    [caps.maxImageSide3d, limits.maxTextureDimension3D],
    [caps.maxGroupThreads, limits.maxComputeInvocationsPerWorkgroup],
    [caps.maxBufferBytes, Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize)],
    [caps.maxSharedBytes, limits.maxComputeWorkgroupStorageSize],
    [caps.maxStorageBuffers, limits.maxStorageBuffersPerShaderStage],
    [caps.maxSampledImages, limits.maxSampledTexturesPerShaderStage],
    [caps.maxStorageImages, limits.maxStorageTexturesPerShaderStage],
    [caps.maxSamplers, limits.maxSamplersPerShaderStage],
    [caps.quadOperations, hasQuads ? 1 : 0],
  ]) {
    arena.wasm.set(at + offset, Math.min(value, 2 ** 31));
  }
  return at;
}
