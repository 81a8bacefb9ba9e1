// Motions, alone and matched to a model.
import { enumValue, Handle, SPACES } from './runtime.js';

/** @import { Model } from './model.js' */
/** @import { Runtime, Space, Warning } from './runtime.js' */

/**
 * @typedef {object} MotionInfo
 * @property {string} modelName of the model that it was made for
 * @property {number} lastFrame at 30 frames a second
 * @property {number} boneKeys
 * @property {number} morphKeys
 * @property {number} ikKeys
 * @property {number} visibilityKeys
 * @property {number} cameraKeys
 * @property {number} lightKeys
 */

/**
 * A node on the camera's target, and the eye as its unrotated child.
 * @typedef {object} Camera
 * @property {number[]} position
 * @property {number[]} rotation x, y, z, w
 * @property {number} eyeZ
 * @property {number} fov vertical, in radians
 * @property {boolean} orthographic
 */

export class Motion extends Handle {
  /** @type {MotionInfo | undefined} */
  #info;

  /**
   * @internal
   * @param {Runtime} runtime
   * @param {number} address
   * @param {string | undefined} name
   * @param {Warning[]} warnings
   */
  constructor(runtime, address, name, warnings) {
    super(runtime, address, runtime.c._odori_motion_free);
    this.name = name;
    this.warnings = warnings;
  }

  /** @returns {MotionInfo} */
  get info() {
    return (this.#info ??= this.runtime.describe('motion', this.address));
  }

  /** Whether it has keys for a model, and not only for a camera or a light. */
  get movesModel() {
    const { boneKeys, morphKeys, ikKeys, visibilityKeys } = this.info;
    return boneKeys + morphKeys + ikKeys + visibilityKeys > 0;
  }

  /**
   * @param {number} frame
   * @param {Space} [space]
   * @returns {Camera}
   */
  camera(frame, space = 'mmd') {
    const { runtime, address } = this;
    const at = runtime.c._web_motion_camera(address, frame, enumValue(SPACES, space));
    const v = runtime.floats(at, 10);
    return {
      position: [v[0], v[1], v[2]],
      rotation: [v[3], v[4], v[5], v[6]],
      eyeZ: v[7],
      fov: v[8],
      orthographic: v[9] !== 0,
    };
  }

  toVmd() {
    /** @type {Warning[]} */
    const warnings = [];
    return { bytes: this.runtime.write({ warnings }, 'web_motion_write', this.address), warnings };
  }
}

export class Binding extends Handle {
  /**
   * @internal
   * @param {Model} model
   * @param {Motion} motion
   */
  constructor(model, motion) {
    const { runtime } = model;
    /** @type {Warning[]} */
    const warnings = [];
    const values = [model.address, model.addressOf(motion, Motion), motion.name];
    const address = runtime.attempt({ warnings }, 'web_bind', ...values);
    super(runtime, address, runtime.c._odori_binding_free);
    this.use(model);
    this.use(motion);
    this.model = model;
    this.motion = motion;
    /** @type {Warning[]} */
    this.warnings = warnings;
    /**
     * It is sound even if the motion's owner has freed it.
     * @internal
     */
    this.motionAddress = motion.address;
    void motion.info; // read now, for the same reason
  }
}
