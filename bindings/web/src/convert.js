// From a model and a motion to a file for another program.
import { Binding } from './motion.js';
import { playerOptions } from './player.js';
import { enumValue, OdoriError } from './runtime.js';

/** @import { Model } from './model.js' */
/** @import { SolverOptions } from './player.js' */
/** @import { ProgressHook, Warning } from './runtime.js' */

/** @typedef {'glb' | 'vrm' | 'vrma' | 'vmd'} Format */

// In the order of the ODORI_VRM_ALLOW_* bits.
const PERMISSIONS = /** @type {const} */ ([
  'licensed',
  'everyone',
  'personal-profit',
  'corporate',
  'violent',
  'sexual',
  'political',
  'antisocial',
  'no-credit',
  'redistribution',
  'modification',
  'modified-redistribution',
]);

/**
 * @typedef {object} FileOptions
 * @property {Binding} [binding] the motion; VRMA and VMD need one
 * @property {ProgressHook} [onProgress]
 * @property {boolean} [originalNames] in place of romanised ones
 * @property {boolean} [lit] GLB: PBR materials in place of unlit ones
 * @property {number} [fps] GLB and VRMA: keys a second; 30 by default
 * @property {number} [firstFrame] GLB and VRMA
 * @property {number} [lastFrame] GLB and VRMA
 * @property {number} [reduceMillimetres] GLB: drop keys while no bone strays further than this
 * @property {string} [author] VRM needs one
 * @property {string} [licenseUrl] VRM
 * @property {(typeof PERMISSIONS)[number][]} [allow] VRM: what its licence permits; nothing by default
 */

/** @typedef {SolverOptions & FileOptions} ConvertOptions */

const FORMATS = ['glb', 'vrm', 'vrma', 'vmd'];
const OPTION_FORMATS = {
  binding: ['glb', 'vrma', 'vmd'],
  lit: ['glb'],
  fps: ['glb', 'vrma'],
  firstFrame: ['glb', 'vrma'],
  lastFrame: ['glb', 'vrma'],
  reduceMillimetres: ['glb'],
  author: ['vrm'],
  licenseUrl: ['vrm'],
  allow: ['vrm'],
};

/** One file's work. It keeps what it makes on the way, to be freed together. */
class Conversion {
  /** @type {(() => void)[]} */
  #releases = [];

  /**
   * @param {Model} model
   * @param {ConvertOptions} options
   */
  constructor(model, options) {
    this.model = model;
    this.runtime = model.runtime;
    this.options = options;
    this.hooks = { warnings: /** @type {Warning[]} */ ([]), onProgress: options.onProgress };
    this.name = options.binding?.motion.name?.replace(/^.*\/|\.[^./]*$/g, '') || 'motion';
  }

  /**
   * @param {string} kind of object, as in odori_KIND_free()
   * @param {string} name
   * @param {any[]} values
   */
  #make(kind, name, ...values) {
    const address = this.runtime.attempt(this.hooks, name, ...values);
    this.#releases.push(() => this.runtime.call(`odori_${kind}_free`, address));
    return address;
  }

  /** @param {'none' | 'base' | 'all'} textures */
  #assets(textures) {
    const { model, options } = this;
    const source = textures === 'none' ? 0 : model.packageAddress;
    const flags = [options.originalNames, textures === 'base'];
    return this.#make('assets', 'web_assets_create', model.address, source, ...flags);
  }

  #clipOptions() {
    const { fps, firstFrame, lastFrame, reduceMillimetres } = this.options;
    const player = playerOptions(this.runtime, { ...this.options, space: 'gltf' });
    const values = [fps, firstFrame, lastFrame, reduceMillimetres];
    return this.runtime.call('web_clip_options', player, ...values);
  }

  #binding() {
    if (!this.options.binding) {
      throw new OdoriError('argument', 'that format is made from a motion, and there is none');
    }
    return this.options.binding.address;
  }

  glb() {
    const { binding, lit, originalNames } = this.options;
    const assets = this.#assets('base');
    const clips = [0, 0];
    if (binding) {
      const { motion, motionAddress } = binding;
      const hasScene = motion.info.cameraKeys + motion.info.lightKeys > 0;
      if (motion.movesModel || !hasScene) {
        clips[0] = this.#make('clip', 'web_clip_bake', binding.address, this.#clipOptions());
      }
      if (hasScene) {
        clips[1] = this.#make('clip', 'web_clip_scene', motionAddress, this.#clipOptions());
      }
    }
    const values = [assets, binding?.motionAddress, this.name, ...clips, lit, originalNames];
    return this.runtime.write(this.hooks, 'web_write_glb', ...values);
  }

  vrm() {
    const { author, licenseUrl, allow = [] } = this.options;
    const bits = allow.reduce((sum, word) => sum | (1 << enumValue(PERMISSIONS, word)), 0);
    const values = [this.#assets('all'), author, licenseUrl, bits];
    return this.runtime.write(this.hooks, 'web_write_vrm', ...values);
  }

  vrma() {
    const binding = this.#binding();
    const values = [this.#assets('none'), binding, this.name, this.#clipOptions()];
    return this.runtime.write(this.hooks, 'web_write_vrma', ...values);
  }

  vmd() {
    const options = playerOptions(this.runtime, this.options);
    const baked = this.#make('motion', 'web_motion_bake', this.#binding(), options);
    return this.runtime.write(this.hooks, 'web_motion_write', baked);
  }

  free() {
    this.#releases.forEach((release) => release());
  }
}

/**
 * @internal
 * @param {Model} model
 * @param {Format} format
 * @param {ConvertOptions} options
 * @returns {{bytes: Uint8Array<ArrayBuffer>, warnings: Warning[]}}
 */
export function convert(model, format, options) {
  enumValue(FORMATS, format);
  for (const [name, formats] of Object.entries(OPTION_FORMATS)) {
    if (Reflect.get(options, name) !== undefined && !formats.includes(format)) {
      throw new OdoriError('argument', `the option ${name} does not go with ${format}`);
    }
  }
  if (options.binding) {
    model.addressOf(options.binding, Binding);
    if (options.binding.model !== model) {
      throw new OdoriError('mismatch', 'the motion is bound to another model');
    }
  }
  const conversion = new Conversion(model, options);
  try {
    return { bytes: conversion[format](), warnings: conversion.hooks.warnings };
  } finally {
    conversion.free();
  }
}
