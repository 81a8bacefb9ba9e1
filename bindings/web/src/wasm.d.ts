// wasm.js is written by Emscripten.
export default function createModule(settings: object): Promise<any>;
