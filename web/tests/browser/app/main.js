import shader from "./ramp.gdshader";
import { openSuite } from "./runner.js";

const canvas = document.querySelector("canvas");

window.openSuite = async (name) => {
  window.suite = await openSuite(name, canvas, shader);
};
