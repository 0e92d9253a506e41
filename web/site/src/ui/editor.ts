// The live shader editor. It and the compiler are loaded only when their scene is opened.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { shader as glsl } from "@codemirror/legacy-modes/mode/clike";
import { setDiagnostics } from "@codemirror/lint";
import { oneDark } from "@codemirror/theme-one-dark";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { FogShader } from "brume";
import { compile } from "brume/compiler";
import mist from "../../../../examples/shaders/ground_mist.gdshader?raw";
import bank from "../../../../examples/shaders/rolling_bank.gdshader?raw";
import smoke from "../../../../examples/shaders/smoke_column.gdshader?raw";
import vortex from "../scenes/vortex.gdshader?raw";
import type { Placement } from "../scenes/workshop.js";
import { element, showChoices } from "./controls.js";

const EXAMPLES = {
  vortex: { text: vortex, shape: "box", position: [0, 5, 0], size: [11, 10, 11] },
  smoke: { text: smoke, shape: "box", position: [0, 5, 0], size: [8, 10, 8] },
  mist: { text: mist, shape: "box", position: [0, 1.5, 0], size: [60, 3, 60] },
  bank: { text: bank, shape: "ellipsoid", position: [0, 1, -2], size: [30, 11, 18] },
} satisfies Record<string, Placement & { text: string }>;

const FILE = "live.gdshader";
const PAUSE_MS = 400;

/** Calls `show` whenever the text compiles. Each example keeps its edits. */
export function openEditor(show: (shader: FogShader, placement: Placement) => void): void {
  const verdict = element("verdict");
  let example: Placement & { text: string } = EXAMPLES.vortex;
  let timer: ReturnType<typeof setTimeout>;

  const build = async () => {
    const { doc } = view.state;
    const { shaders, diagnostics } = await compile({ [FILE]: doc.toString() });
    if (doc !== view.state.doc) return;
    const marks = diagnostics.map(({ severity, line, message }) => {
      const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
      return { from, to, severity, message };
    });
    view.dispatch(setDiagnostics(view.state, marks));
    const error = diagnostics.find(({ severity }) => severity === "error");
    verdict.textContent = error ? `Line ${error.line}: ${error.message}` : "Compiled.";
    verdict.classList.toggle("wrong", !shaders);
    if (shaders) show(Object.values(shaders)[0], example);
  };

  const view = new EditorView({
    parent: element("code"),
    extensions: [
      lineNumbers(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      StreamLanguage.define(glsl),
      oneDark,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Shader code" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        example.text = state.doc.toString();
        verdict.textContent = "Compiling…";
        clearTimeout(timer);
        timer = setTimeout(() => void build(), PAUSE_MS);
      }),
    ],
  });

  const labels = { vortex: "Vortex", smoke: "Smoke", mist: "Mist", bank: "Bank" };
  showChoices(element("examples"), labels, "vortex", (key) => {
    example = EXAMPLES[key];
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: example.text } });
  });
}
