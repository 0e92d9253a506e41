// For TypeScript, under brume/vite: add "brume/shaders" to `types` in tsconfig.json.
declare module "*.gdshader" {
  const shader: import("brume").FogShader;
  export default shader;
}
