// Compiles off the page's thread.
import { compileHere, type GodotRules } from "./engine.js";

export interface Request {
  paths: string[];
  files: Map<string, string>;
  godotRules?: GodotRules;
}

onmessage = ({ data, ports: [port] }: MessageEvent<Request>) => {
  compileHere({ ...data, root: "", read: (path) => data.files.get(path) }).then(
    (compiled) => port.postMessage(compiled),
    (error: unknown) => port.postMessage(error instanceof Error ? error.message : String(error)),
  );
};
