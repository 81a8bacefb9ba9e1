// odori: plays MikuMikuDance models and motions as MMD does, and converts them.
import { createFolder } from './folder.js';
import { Model } from './model.js';
import { Motion } from './motion.js';
import { Renderer } from './renderer.js';
import { asBytes, OdoriError, Runtime } from './runtime.js';

export { Binding } from './motion.js';
export { Player } from './player.js';
export { Figure } from './renderer.js';
export { Model, Motion, OdoriError, Renderer };

/** @typedef {import('./convert.js').ConvertOptions} ConvertOptions */
/** @typedef {import('./convert.js').Format} Format */
/** @typedef {import('./folder.js').InputFile} InputFile */
/** @typedef {import('./player.js').PlayerOptions} PlayerOptions */
/** @typedef {import('./renderer.js').View} View */
/** @typedef {import('./runtime.js').Space} Space */
/** @typedef {import('./runtime.js').Warning} Warning */

// In the order of odori_file_kind.
const KINDS = /** @type {const} */ (['unknown', 'pmx', 'pmd', 'vmd', 'vpd', 'zip']);
const BYTES_TO_IDENTIFY = 256;

/** One instance of the library, with a memory of its own. */
export class Odori {
  #runtime;

  /**
   * @internal
   * @param {Runtime} runtime
   */
  constructor(runtime) {
    this.#runtime = runtime;
    /** @type {string} */
    this.version = runtime.c.UTF8ToString(runtime.call('odori_version'));
  }

  /**
   * Tells a file's kind from its first 256 bytes.
   * @param {ArrayBuffer | ArrayBufferView} data
   */
  identify(data) {
    const start = asBytes(data).subarray(0, BYTES_TO_IDENTIFY);
    return KINDS[this.#runtime.call('odori_identify', start, start.length)];
  }

  /**
   * Reads a PMX or PMD file alone, without textures.
   * @param {ArrayBuffer | ArrayBufferView} data
   * @param {{name?: string}} [options] what messages call it
   */
  loadModel(data, { name } = {}) {
    const runtime = this.#runtime;
    const bytes = asBytes(data);
    /** @type {Warning[]} */
    const warnings = [];
    const address = runtime.attempt({ warnings }, 'web_model_load', bytes, bytes.length, name);
    return new Model(runtime, address, runtime.c._odori_model_free, { warnings });
  }

  /**
   * Opens a model among its textures: one zip, or the files of a folder. Their bytes must not
   * change until the model is freed.
   * @param {InputFile[]} files
   * @param {{choose?: (paths: string[]) => number}} [options] gives the index of one of several
   */
  openModel(files, options = {}) {
    const runtime = this.#runtime;
    const folder = createFolder(runtime, files);
    /** @type {{warnings: Warning[], choices: string[], packageAddress: number}} */
    const source = { warnings: [], choices: [], packageAddress: 0 };
    const choose = (/** @type {string[]} */ paths) => {
      const index = options.choose?.((source.choices = paths)) ?? -1;
      if (!paths[index]) {
        const list = paths.join('; ');
        throw new OdoriError(
          'mismatch',
          `the option choose must give the index of one of: ${list}`,
        );
      }
      return index;
    };
    try {
      const hooks = { warnings: source.warnings, choose };
      source.packageAddress = runtime.attempt(hooks, 'web_package_open', folder.input);
    } catch (error) {
      folder.remove();
      throw error;
    }
    const release = () => {
      runtime.call('odori_package_free', source.packageAddress);
      folder.remove();
    };
    return new Model(
      runtime,
      runtime.call('odori_package_model', source.packageAddress),
      release,
      source,
    );
  }

  /**
   * Reads a VMD motion, or a VPD pose as keys on frame 0.
   * @param {ArrayBuffer | ArrayBufferView} data
   * @param {{name?: string}} [options] what messages and converted animations call it
   */
  loadMotion(data, { name } = {}) {
    const runtime = this.#runtime;
    const bytes = asBytes(data);
    /** @type {Warning[]} */
    const warnings = [];
    const address = runtime.attempt({ warnings }, 'web_motion_load', bytes, bytes.length, name);
    return new Motion(runtime, address, name, warnings);
  }

  /**
   * For each track, and for the camera and the light, the last motion that has it wins.
   * @param {Motion[]} motions
   */
  mergeMotions(motions) {
    const runtime = this.#runtime;
    if (!motions.length || !motions.every((m) => m instanceof Motion && m.runtime === runtime)) {
      throw new OdoriError('argument', 'motions from the same createOdori() are needed');
    }
    const addresses = Uint32Array.from(motions, (motion) => motion.address);
    const { name } = motions.find((motion) => motion.movesModel) ?? motions[0];
    /** @type {Warning[]} */
    const warnings = [];
    const address = runtime.attempt({ warnings }, 'web_motion_merge', addresses, motions.length);
    return new Motion(runtime, address, name, warnings);
  }

  /** @param {HTMLCanvasElement | OffscreenCanvas} canvas */
  createRenderer(canvas) {
    return new Renderer(this.#runtime, canvas);
  }
}

/** @param {{wasm?: ArrayBuffer | ArrayBufferView}} [options] the bytes of odori/wasm.wasm */
export async function createOdori({ wasm } = {}) {
  return new Odori(await Runtime.create(wasm));
}
