// The WebAssembly module: its memory, its errors and warnings, and the lifetimes of its objects.
import createModule from './wasm.js';

/**
 * @typedef {object} Warning
 * @property {string} id a stable name for its kind, such as "missing-texture"
 * @property {string} message describes the first time that it happened
 * @property {string} advice
 * @property {number} count
 * @property {boolean} isRepair whether damaged input was mended
 */

/**
 * `fraction` runs from 0 to 1 within each stage. Return false to cancel.
 * @typedef {(stage: string, fraction: number) => boolean | void} ProgressHook
 */

/**
 * @typedef {object} Hooks
 * @property {Warning[]} [warnings] receives them
 * @property {ProgressHook} [onProgress]
 * @property {(paths: string[]) => number} [choose]
 * @property {Uint8Array[]} [chunks] receives what is written
 */

/** @typedef {'mmd' | 'unity' | 'gltf'} Space */
export const SPACES = ['mmd', 'unity', 'gltf'];

// In the order of odori_status.
const CODES = /** @type {const} */ ([
  'argument',
  'memory',
  'io',
  'format',
  'unsupported',
  'limit',
  'mismatch',
  'strict',
  'cancelled',
]);

export class OdoriError extends Error {
  /**
   * @param {(typeof CODES)[number]} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = 'OdoriError';
    this.code = code;
  }
}

/**
 * The value of a C enum whose members are in this order.
 * @param {readonly string[]} words
 * @param {string} word
 */
export function enumValue(words, word) {
  if (!words.includes(word)) {
    throw new OdoriError('argument', `"${word}" is none of ${words.join(', ')}`);
  }
  return words.indexOf(word);
}

/** @param {ArrayBuffer | ArrayBufferView} data */
export function asBytes(data) {
  if (ArrayBuffer.isView(data)) {
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  }
  if (data instanceof ArrayBuffer) {
    return new Uint8Array(data);
  }
  throw new OdoriError('argument', 'a file must be given as an ArrayBuffer or a typed array');
}

async function readWasm() {
  const url = new URL('wasm.wasm', import.meta.url);
  if (url.protocol === 'file:') {
    const files = 'node:fs/promises'; // not a literal, which bundlers would try to resolve
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new OdoriError('io', `cannot fetch ${url}: status ${response.status}`);
  }
  return response.arrayBuffer();
}

export class Runtime {
  /** @type {Hooks} */
  #hooks = {};
  /** @type {unknown[]} what hooks threw, held back so that the C code can finish and clean up */
  #thrown = [];
  #busy = false;

  /** @param {ArrayBuffer | ArrayBufferView} [wasm] */
  static async create(wasm) {
    return new Runtime(await createModule({ wasmBinary: asBytes(wasm ?? (await readWasm())) }));
  }

  /** @param {any} c Emscripten's module */
  constructor(c) {
    this.c = c;
    c._web_seed(Math.random() * 2 ** 31);
    c.hooks = {
      warn: (/** @type {Warning} */ warning) => this.#hooks.warnings?.push(warning),
      progress: (/** @type {string} */ stage, /** @type {number} */ fraction) =>
        this.#guard(false, () => this.#hooks.onProgress?.(stage, fraction) !== false),
      write: (/** @type {Uint8Array} */ bytes) =>
        this.#guard(false, () => Boolean(this.#hooks.chunks?.push(bytes.slice()))),
      choose: (/** @type {string[]} */ paths) =>
        this.#guard(-1, () => this.#hooks.choose?.(paths) ?? -1),
    };
  }

  /**
   * @param {boolean | number} refusal
   * @param {() => boolean | number} hook
   */
  #guard(refusal, hook) {
    try {
      return hook();
    } catch (error) {
      this.#thrown.push(error);
      return refusal;
    }
  }

  /**
   * @param {number} size
   * @returns {number}
   */
  allocate(size) {
    const address = size < 2 ** 31 && this.c._malloc(Math.max(size, 1));
    if (!address) {
      throw new OdoriError('memory', `there is no memory for ${size} bytes`);
    }
    return address;
  }

  /**
   * Calls C. Strings and typed arrays are copied into its memory for the length of the call.
   * @param {string} name
   * @param {any[]} values
   * @returns {number}
   */
  call(name, ...values) {
    /** @type {number[]} */
    const copies = [];
    const pass = (/** @type {any} */ value) => {
      const data = typeof value === 'string' ? new TextEncoder().encode(`${value}\0`) : value;
      if (!ArrayBuffer.isView(data)) {
        return data ?? 0;
      }
      const address = this.allocate(data.byteLength);
      copies.push(address);
      this.c.HEAPU8.set(asBytes(data), address);
      return address;
    };
    try {
      return this.c[`_${name}`](...values.map(pass));
    } finally {
      copies.forEach((address) => this.c._free(address));
    }
  }

  /**
   * Calls a function that gives NULL or false when it fails, and throws its error then.
   * @param {Hooks} hooks
   * @param {string} name
   * @param {any[]} values
   */
  attempt(hooks, name, ...values) {
    if (this.#busy) {
      throw new OdoriError('argument', 'odori cannot be called from inside one of its hooks');
    }
    [this.#hooks, this.#thrown, this.#busy] = [hooks, [], true];
    let result;
    try {
      result = this.call(name, ...values);
    } finally {
      [this.#hooks, this.#busy] = [{}, false];
    }
    if (!result) {
      const message = this.c.UTF8ToString(this.c._web_error_message());
      throw this.#thrown[0] ?? new OdoriError(CODES[this.c._web_error_status() - 1], message);
    }
    return result;
  }

  /**
   * Calls a function that writes a file.
   * @param {Hooks} hooks
   * @param {string} name
   * @param {any[]} values
   */
  write(hooks, name, ...values) {
    /** @type {Uint8Array[]} */
    const chunks = [];
    this.attempt({ ...hooks, chunks }, name, ...values);
    const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return bytes;
  }

  /**
   * Calls a function of describe.c.
   * @param {string} what
   * @param {number[]} values
   */
  describe(what, ...values) {
    const text = this.attempt({}, `web_describe_${what}`, ...values);
    const description = JSON.parse(this.c.UTF8ToString(text));
    this.c._free(text);
    return description;
  }

  /**
   * A view, which is emptied whenever the module's memory grows.
   * @param {number} address
   * @param {number} count
   * @returns {Float32Array}
   */
  floats(address, count) {
    return this.c.HEAPF32.subarray(address / 4, address / 4 + count);
  }
}

/** An object in the module's memory. It stays there until it and all that use it are freed. */
export class Handle {
  #address;
  #release;
  #users = 1;
  #freed = false;
  /** @type {Set<Handle>} */
  #used = new Set();

  /**
   * @param {Runtime} runtime
   * @param {number} address
   * @param {(address: number) => void} release
   */
  constructor(runtime, address, release) {
    /** @internal */
    this.runtime = runtime;
    this.#address = address;
    this.#release = release;
  }

  /** @internal */
  get address() {
    if (this.#freed) {
      throw new OdoriError('argument', 'the object has been freed');
    }
    return this.#address;
  }

  /**
   * The address of an argument, which must be of this kind and from the same createOdori().
   * @internal
   * @param {Handle} other
   * @param {Function} kind
   */
  addressOf(other, kind) {
    if (!(other instanceof kind) || other.runtime !== this.runtime) {
      throw new OdoriError('argument', `a ${kind.name} from the same createOdori() is needed`);
    }
    return other.address;
  }

  /**
   * Keeps another object for as long as this one.
   * @internal
   * @param {Handle} [other]
   */
  use(other) {
    if (other && !this.#used.has(other)) {
      this.#used.add(other);
      other.#users++;
    }
  }

  #leave() {
    if (--this.#users === 0) {
      this.#release(this.#address);
      this.#used.forEach((other) => other.#leave());
    }
  }

  /** The garbage collector does not do this. Objects may be freed in any order, and twice. */
  free() {
    if (!this.#freed) {
      this.#freed = true;
      this.#leave();
    }
  }
}
