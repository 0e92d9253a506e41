import { BoundingBox, Entity, Vec3, math } from "playcanvas";

export interface Viewpoint {
  position: Vec3;
  pivot: Vec3;
  /** The camera stays in here, so that it never leaves the set. */
  bounds: BoundingBox;
}

const RADIANS_PER_PIXEL = 0.004;
const STEEPEST = 1.3;
const EASING_PER_SECOND = 9;
const KEY_TURNS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 20],
  ArrowDown: [0, -20],
};

/** Turns a camera about a pivot by drag or arrow keys, and zooms by wheel or pinch. It sways until it is first touched. */
export class Orbit {
  private viewpoint?: Viewpoint;
  /** Yaw, pitch and distance. */
  private readonly goal = new Vec3();
  private readonly pose = new Vec3();
  private readonly pointers = new Map<number, PointerEvent>();
  private sways = !matchMedia("(prefers-reduced-motion)").matches;
  private seconds = 0;

  constructor(
    private readonly camera: Entity,
    canvas: HTMLCanvasElement,
  ) {
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      this.drag(event);
    });
    canvas.addEventListener("keydown", (event) => {
      const turn = KEY_TURNS[event.key];
      if (turn) this.turn(...turn);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 1000));
    });
  }

  reset(viewpoint: Viewpoint): void {
    const offset = viewpoint.position.clone().sub(viewpoint.pivot);
    this.goal.set(
      Math.atan2(offset.x, offset.z),
      Math.asin(offset.y / offset.length()),
      offset.length(),
    );
    this.pose.copy(this.goal);
    this.viewpoint = viewpoint;
    this.seconds = 0;
  }

  update(dt: number): void {
    if (!this.viewpoint) return;
    this.seconds += dt;
    if (this.sways) this.goal.x += 0.02 * Math.cos(0.2 * this.seconds) * dt;
    const {
      x: yaw,
      y: pitch,
      z: distance,
    } = this.pose.lerp(this.pose, this.goal, 1 - Math.exp(-EASING_PER_SECOND * dt));
    const { pivot, bounds } = this.viewpoint;
    const offset = new Vec3(
      Math.sin(yaw) * Math.cos(pitch),
      Math.sin(pitch),
      Math.cos(yaw) * Math.cos(pitch),
    );
    this.camera.setPosition(bounds.closestPoint(offset.mulScalar(distance).add(pivot)));
    this.camera.lookAt(pivot);
  }

  private drag(event: PointerEvent): void {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== before);
    if (other) {
      const spread = (from: PointerEvent) => Math.hypot(from.x - other.x, from.y - other.y) + 1;
      this.zoom(spread(before) / spread(event));
    } else {
      this.turn(event.x - before.x, event.y - before.y);
    }
    this.pointers.set(event.pointerId, event);
  }

  private turn(right: number, down: number): void {
    if (!this.viewpoint) return;
    const { pivot, bounds } = this.viewpoint;
    const lowest = Math.asin(Math.max((bounds.getMin().y - pivot.y) / this.goal.z, -1));
    this.sways = false;
    this.goal.x -= right * RADIANS_PER_PIXEL;
    this.goal.y = math.clamp(
      this.goal.y + down * RADIANS_PER_PIXEL,
      Math.max(lowest, -STEEPEST),
      STEEPEST,
    );
  }

  private zoom(factor: number): void {
    this.goal.z = math.clamp(this.goal.z * factor, 4, 32);
  }
}
