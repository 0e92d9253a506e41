// The GPU's time in each pass of a view.
import type { Timings } from "./api.js";

const mostPasses = 2;

export class Timer {
  timings?: Timings;
  #queries: GPUQuerySet;
  #resolved: GPUBuffer;
  #readable: GPUBuffer;
  #names: string[] = [];
  /** A frame is timed only if the last timed one has been read. */
  #state: "free" | "recorded" | "reading" = "free";

  constructor(device: GPUDevice) {
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const size = 16 * mostPasses;
    this.#queries = device.createQuerySet({ type: "timestamp", count: 2 * mostPasses });
    this.#resolved = device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC });
    this.#readable = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
  }

  /** Call it before each frame, when the last has been submitted. Returns whether to time it. */
  begin(): boolean {
    if (this.#state === "recorded") {
      this.#state = "reading";
      // It fails only if the view or the device has gone.
      this.#readable.mapAsync(GPUMapMode.READ).then(
        () => this.#read(),
        () => {},
      );
    }
    if (this.#state === "free") {
      this.#names = [];
    }
    return this.#state === "free";
  }

  writesFor(name: string): GPUComputePassTimestampWrites {
    const first = 2 * (this.#names.push(name) - 1);
    return {
      querySet: this.#queries,
      beginningOfPassWriteIndex: first,
      endOfPassWriteIndex: first + 1,
    };
  }

  end(encoder: GPUCommandEncoder): void {
    encoder.resolveQuerySet(this.#queries, 0, 2 * this.#names.length, this.#resolved, 0);
    encoder.copyBufferToBuffer(this.#resolved, 0, this.#readable, 0, this.#readable.size);
    this.#state = "recorded";
  }

  // A pass counts from the end of the last, so that the waits between them count too.
  #read() {
    if (this.#readable.mapState !== "mapped") {
      return;
    }
    const ticks = new BigInt64Array(this.#readable.getMappedRange());
    const passes = this.#names.map((name, i) => ({
      name,
      gpuMicroseconds: Math.max(Number(ticks[2 * i + 1] - ticks[Math.max(2 * i - 1, 0)]), 0) / 1000,
    }));
    const gpuMicroseconds = passes.reduce((sum, pass) => sum + pass.gpuMicroseconds, 0);
    this.timings = { gpuMicroseconds, passes };
    this.#readable.unmap();
    this.#state = "free";
  }

  destroy(): void {
    this.#queries.destroy();
    this.#resolved.destroy();
    this.#readable.destroy();
  }
}
