import { suites } from "./cases.js";
import { expectedPicture } from "./oracle.js";
import { errorOf } from "./pictures.js";

const rigs = {
  playcanvas: async () => (await import("./playcanvas-rig.js")).PlayCanvasRig,
  three: async () => (await import("./three-rig.js")).ThreeRig,
};

/** Opens a suite's app. `run` gives a case's comparisons, and whatever else went wrong. */
export async function openSuite(name, canvas, shader) {
  const { engine, options, cases } = suites[name];
  const rig = await (await rigs[engine]()).create(canvas, options);
  return {
    async run(title) {
      const comparisons = [];
      const check = async (scene, limit, view) => {
        const picture = await rig.picture(view);
        const expected = expectedPicture(scene, picture, rig);
        comparisons.push({ ...picture, expected, limit, error: errorOf(picture.pixels, expected) });
      };
      await cases[title]({ rig, check, shader });
      return { comparisons, problems: [...rig.messages.splice(0), ...rig.errors.splice(0)] };
    },

    /** Gives the number of brume's resources that outlive it. */
    close() {
      rig.destroy();
      return rig.countMemory?.() ?? 0;
    },
  };
}
