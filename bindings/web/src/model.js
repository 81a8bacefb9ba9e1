// A model, with the package that its textures come from.
import { convert } from './convert.js';
import { Binding } from './motion.js';
import { Player } from './player.js';
import { enumValue, Handle, SPACES } from './runtime.js';

/** @import { ConvertOptions, Format } from './convert.js' */
/** @import { Motion } from './motion.js' */
/** @import { PlayerOptions } from './player.js' */
/** @import { Runtime, Space, Warning } from './runtime.js' */

/**
 * @typedef {object} Material
 * @property {string} name
 * @property {number} firstIndex
 * @property {number} indexCount
 * @property {number} texture or -1
 * @property {boolean} doubleSided
 * @property {number[]} diffuse red, green, blue and alpha, as displayed
 */

/**
 * @typedef {object} ModelInfo
 * @property {string} name
 * @property {string} englishName
 * @property {string} comment where authors state their terms
 * @property {string} englishComment
 * @property {number} vertexCount
 * @property {number} triangleCount
 * @property {number} bodyCount
 * @property {number} jointCount
 * @property {{name: string, englishName: string, parent: number, isIk: boolean}[]} bones
 * @property {{name: string, englishName: string}[]} morphs
 * @property {Material[]} materials
 */

/** @typedef {{width: number, height: number, mimeType: string, bytes: Uint8Array}} Texture */

export class Model extends Handle {
  /** @type {ModelInfo | undefined} */
  #info;

  /**
   * @internal
   * @param {Runtime} runtime
   * @param {number} address
   * @param {(address: number) => void} release
   * @param {{warnings: Warning[], packageAddress?: number, choices?: string[]}} source
   */
  constructor(runtime, address, release, { warnings, packageAddress = 0, choices = [] }) {
    super(runtime, address, release);
    this.warnings = warnings;
    /** The paths of the models in the input, if it has several. */
    this.choices = choices;
    /** @internal */
    this.packageAddress = packageAddress;
  }

  /** @returns {ModelInfo} */
  get info() {
    return (this.#info ??= this.runtime.describe('model', this.address));
  }

  /**
   * Copies of the vertices at rest and of the triangles, wound as the space's front faces are.
   * @param {Space} [space]
   * @returns {Record<'positions' | 'normals' | 'uvs', Float32Array> & {indices: Uint32Array}}
   */
  geometry(space = 'mmd') {
    const { runtime } = this;
    const { vertexCount, triangleCount } = this.info;
    const copy = runtime.attempt({}, 'web_model_to_space', this.address, enumValue(SPACES, space));
    try {
      const at = runtime.describe('geometry', copy);
      const step = at.stride / Float32Array.BYTES_PER_ELEMENT;
      const gather = (/** @type {number} */ address, /** @type {number} */ width) => {
        const source = runtime.floats(address, step * vertexCount);
        const packed = new Float32Array(width * vertexCount);
        for (let vertex = 0; vertex < vertexCount; vertex++) {
          for (let i = 0; i < width; i++) {
            packed[width * vertex + i] = source[step * vertex + i];
          }
        }
        return packed;
      };
      return {
        positions: gather(at.positions, 3),
        normals: gather(at.normals, 3),
        uvs: gather(at.uvs, 2),
        indices: runtime.c.HEAPU32.slice(at.indices / 4, at.indices / 4 + 3 * triangleCount),
      };
    } finally {
      runtime.c._odori_model_free(copy);
    }
  }

  /**
   * Lends the address of an odori_textures, unless the model came without a package.
   * @internal
   * @param {Warning[]} warnings
   * @param {boolean} asFound the files keep their formats, which is enough for drawing
   * @param {(address: number) => void} borrow
   */
  withTextures(warnings, asFound, borrow) {
    if (this.address && this.packageAddress) {
      const values = [this.packageAddress, Number(asFound)];
      const textures = this.runtime.attempt({ warnings }, 'web_textures_load', ...values);
      try {
        borrow(textures);
      } finally {
        this.runtime.c._odori_textures_free(textures);
      }
    }
  }

  /** Each texture as a PNG or JPEG file, or null if it is missing, unreadable or unused. */
  textures() {
    /** @type {{textures: (Texture | null)[], warnings: Warning[]}} */
    const result = { textures: [], warnings: [] };
    this.withTextures(result.warnings, false, (address) => {
      result.textures = this.runtime
        .describe('textures', address)
        .map((/** @type {any} */ item) => {
          const { data, size, ...texture } = item ?? {};
          return item && { ...texture, bytes: this.runtime.c.HEAPU8.slice(data, data + size) };
        });
    });
    return result;
  }

  /**
   * Matches a motion's tracks to the bones and morphs by name.
   * @param {Motion} motion
   */
  bind(motion) {
    return new Binding(this, motion);
  }

  /** @param {PlayerOptions} [options] */
  createPlayer(options = {}) {
    return new Player(this, options);
  }

  /**
   * @param {Format} format
   * @param {ConvertOptions} [options]
   */
  convert(format, options = {}) {
    return convert(this, format, options);
  }
}
