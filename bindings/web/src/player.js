// One model in motion, and its skinned vertices.
import { Binding } from './motion.js';
import { enumValue, Handle, OdoriError, SPACES } from './runtime.js';

/** @import { Model } from './model.js' */
/** @import { Runtime, Space } from './runtime.js' */

/**
 * @typedef {object} SolverOptions
 * @property {boolean} [physics] true by default
 * @property {boolean} [ik] true by default
 * @property {'warm' | 'reset' | 'cold'} [start] how bodies begin; settled by default
 * @property {number} [warmUpSeconds] 5 by default
 * @property {number} [stepRate] physics steps a second; 60 by default
 */

/**
 * @typedef {object} PlayingOptions
 * @property {Binding} [binding] without one the model is at rest
 * @property {Space} [space] of all that goes in and comes out; MMD's by default
 * @property {boolean} [loop]
 * @property {number} [snapshotFrames] keep the physics' state this often, for quick seeking
 */

/** @typedef {SolverOptions & PlayingOptions} PlayerOptions */

/** @typedef {{rotation?: ArrayLike<number>, position?: ArrayLike<number>}} Transform */

const STARTS = ['warm', 'reset', 'cold'];
const OVERRIDES = ['none', 'replace', 'add'];
const TRANSFORM_FLOATS = 7;

/**
 * The address of an odori_player_options, which lasts until the next call of this.
 * @internal
 * @param {Runtime} runtime
 * @param {PlayerOptions} options
 * @returns {number}
 */
export function playerOptions(runtime, options) {
  return runtime.c._web_player_options(
    enumValue(SPACES, options.space ?? 'mmd'),
    options.physics ?? true,
    options.ik ?? true,
    options.loop ?? false,
    enumValue(STARTS, options.start ?? 'warm'),
    options.warmUpSeconds ?? 0,
    options.stepRate ?? 0,
    options.snapshotFrames ?? 0,
  );
}

/**
 * @param {ArrayLike<number>} values
 * @param {number} count
 */
function exactly(values, count) {
  if (values.length !== count) {
    throw new OdoriError('argument', `${count} numbers are needed, not ${values.length}`);
  }
  return values;
}

/**
 * A copy, since `values` may be a view that the next allocation empties.
 * @param {ArrayLike<number>} values
 * @param {number} count
 */
const floats = (values, count) => new Float32Array(exactly(values, count));

/**
 * WebAssembly passes a struct by its address, so this serves for one.
 * @param {Transform} transform
 */
function pack({ rotation = [0, 0, 0, 1], position = [0, 0, 0] }) {
  const packed = new Float32Array(TRANSFORM_FLOATS);
  packed.set(exactly(rotation, 4));
  packed.set(exactly(position, 3), 4);
  return packed;
}

/**
 * @param {{name: string}[]} records
 * @param {number | string} key an index or a name
 */
function indexOf(records, key) {
  const index = typeof key === 'number' ? key : records.findIndex(({ name }) => name === key);
  if (!records[index]) {
    throw new OdoriError('argument', `the model has no ${JSON.stringify(key)} of that kind`);
  }
  return index;
}

/**
 * The arrays that a player gives are views of the module's memory. Read or copy them before the
 * next call into odori. A transform is seven floats: a rotation's x, y, z and w, then a position.
 */
export class Player extends Handle {
  #info;
  #space;
  #modelAddress;
  #skin;

  /**
   * @internal
   * @param {Model} model
   * @param {PlayerOptions} options
   */
  constructor(model, options) {
    const { runtime, info } = model;
    const binding = options.binding && model.addressOf(options.binding, Binding);
    const values = [model.address, binding, playerOptions(runtime, options)];
    const skin = { address: 0, vertices: 0 };
    super(runtime, runtime.attempt({}, 'web_player_create', ...values), (address) => {
      runtime.c._odori_player_free(address);
      runtime.c._odori_skin_free(skin.address);
      runtime.c._free(skin.vertices);
    });
    this.use(model);
    this.use(options.binding);
    this.model = model;
    /** @internal */
    this.loops = Boolean(options.loop);
    this.#info = info;
    this.#space = enumValue(SPACES, options.space ?? 'mmd');
    this.#modelAddress = model.address;
    this.#skin = skin;
  }

  /**
   * Plays on by any time; 0 only poses again, after a change.
   * @param {number} seconds
   */
  advance(seconds) {
    this.runtime.c._odori_player_advance(this.address, seconds);
  }

  /**
   * Gives the same pose as playing up to the frame, which may be fractional.
   * @param {number} frame
   */
  seek(frame) {
    this.runtime.attempt({}, 'web_player_seek', this.address, frame);
  }

  /** @returns {number} */
  get frame() {
    return this.runtime.c._odori_player_frame(this.address);
  }

  get visible() {
    return Boolean(this.runtime.c._odori_player_visible(this.address));
  }

  /** A transform for each bone, in the world. */
  world() {
    const address = this.runtime.c._odori_player_world(this.address);
    return this.runtime.floats(address, TRANSFORM_FLOATS * this.#info.bones.length);
  }

  /** A transform for each bone, relative to its parent. */
  local() {
    const address = this.runtime.c._odori_player_local(this.address);
    return this.runtime.floats(address, TRANSFORM_FLOATS * this.#info.bones.length);
  }

  /** A transform for each rigid body, in the world. */
  bodies() {
    const address = this.runtime.c._odori_player_bodies(this.address);
    return this.runtime.floats(address, TRANSFORM_FLOATS * this.#info.bodyCount);
  }

  /** A weight for each morph, with groups passed on to their children. */
  morphs() {
    const address = this.runtime.c._odori_player_morphs(this.address);
    return this.runtime.floats(address, this.#info.morphs.length);
  }

  /** The morphed and skinned vertices, in the order of the model's geometry. */
  skin() {
    const { runtime, address } = this;
    const skin = this.#skin;
    const count = this.#info.vertexCount;
    skin.address ||= runtime.attempt({}, 'web_skin_create', this.#modelAddress, this.#space);
    skin.vertices ||= runtime.allocate(6 * count * Float32Array.BYTES_PER_ELEMENT);
    runtime.c._web_skin(skin.address, address, count, skin.vertices);
    const vertices = runtime.floats(skin.vertices, 6 * count);
    return { positions: vertices.subarray(0, 3 * count), normals: vertices.subarray(3 * count) };
  }

  /**
   * @param {string} name
   * @param {any[]} values
   */
  #control(name, ...values) {
    if (!this.runtime.call(`odori_player_${name}`, this.address, ...values)) {
      throw new OdoriError('argument', `the player refused the values for ${name}`);
    }
  }

  /**
   * Like every control, it shows from the next advance or seek on.
   * @param {number | string} bone
   * @param {Transform | null} motion like a key; null goes back to the motion's own
   * @param {'replace' | 'add'} [mode]
   */
  setBone(bone, motion, mode = 'replace') {
    const override = motion ? enumValue(OVERRIDES, mode) : 0;
    this.#control('set_bone', indexOf(this.#info.bones, bone), override, pack(motion ?? {}));
  }

  /**
   * @param {number | string} morph
   * @param {number | null} weight null goes back to the motion's own
   * @param {'replace' | 'add'} [mode]
   */
  setMorph(morph, weight, mode = 'replace') {
    const override = weight === null ? 0 : enumValue(OVERRIDES, mode);
    this.#control('set_morph', indexOf(this.#info.morphs, morph), override, Number(weight));
  }

  /**
   * @param {number | string | null} bone null means every chain
   * @param {boolean | null} on null goes back to the motion's own switch
   */
  setIk(bone, on) {
    const index = bone === null ? -1 : indexOf(this.#info.bones, bone);
    this.#control('set_ik', index, on === null ? 0 : on ? 1 : 2);
  }

  /**
   * Blends to another motion of the same model, which is then kept for as long as the player.
   * @param {Binding | null} binding null means the rest pose
   * @param {{frame?: number, seconds?: number}} [options]
   */
  fadeTo(binding, { frame = 0, seconds = 0 } = {}) {
    this.#control('fade_to', binding && this.addressOf(binding, Binding), frame, seconds);
    this.use(binding ?? undefined);
  }

  /** @param {ArrayLike<number> | null} local as local() gives it, in place of the keys */
  setLocal(local) {
    this.#control('set_local', local && floats(local, TRANSFORM_FLOATS * this.#info.bones.length));
  }

  /**
   * @param {Transform} root
   * @param {{teleport?: boolean}} [options] with `teleport`, hair and cloth do not trail behind
   */
  setRoot(root, { teleport = false } = {}) {
    this.#control('set_root', pack(root), teleport);
  }

  /** @param {ArrayLike<number> | null} positions three for each bone; null restores the model's */
  setRest(positions) {
    this.#control('set_rest', positions && floats(positions, 3 * this.#info.bones.length));
  }

  /** @param {ArrayLike<number>} gravity x, y and z of an acceleration */
  setGravity(gravity) {
    this.#control('set_gravity', floats(gravity, 3));
  }

  /** @param {number | null} height null takes the ground away */
  setGround(height) {
    this.#control('set_ground', height !== null, Number(height));
  }

  /** @param {number} stepsPerSecond */
  setStepRate(stepsPerSecond) {
    this.#control('set_step_rate', stepsPerSecond);
  }
}
