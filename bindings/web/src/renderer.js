// Draws a player as MMD does, with the library's own renderer on WebGL 2.
import { Model } from './model.js';
import { Binding } from './motion.js';
import { Player } from './player.js';
import { Handle, OdoriError } from './runtime.js';

/** @import { Runtime, Warning } from './runtime.js' */

/**
 * @typedef {object} View
 * @property {boolean} [follow] follow the model even if the motion has a camera
 * @property {number} [yaw] radians added to the camera's
 * @property {number} [pitch]
 * @property {number} [zoom] divides the camera's distance
 * @property {boolean} [grid] MMD's floor
 * @property {number[]} [background] red, green and blue from 0 to 1; white by default
 */

export class Renderer extends Handle {
  /**
   * @internal
   * @param {Runtime} runtime
   * @param {HTMLCanvasElement | OffscreenCanvas} canvas
   */
  constructor(runtime, canvas) {
    const { GL } = runtime.c;
    const attributes = { alpha: false, antialias: true, depth: true, stencil: true };
    const gl = /** @type {HTMLCanvasElement} */ (canvas).getContext('webgl2', attributes);
    if (!gl) {
      throw new OdoriError('unsupported', 'drawing needs WebGL 2, which this browser has not got');
    }
    const context = GL.registerContext(gl, { majorVersion: 2, enableExtensionsByDefault: true });
    const enter = () => void GL.makeContextCurrent(context);
    enter();
    super(runtime, runtime.attempt({}, 'web_renderer_create'), (address) => {
      enter();
      runtime.c._odori_renderer_free(address);
      GL.deleteContext(context);
    });
    /** @internal */
    this.enter = enter;
    /** @internal */
    this.gl = /** @type {WebGL2RenderingContext} */ (gl);
  }

  /**
   * Puts a model and its textures on the GPU.
   * @param {Model} model
   * @param {Binding} [binding] gives the camera, the light and the path to follow
   */
  createFigure(model, binding) {
    return new Figure(this, model, binding);
  }
}

export class Figure extends Handle {
  #draw;
  #renderer;
  #model;
  #lastFrame;

  /**
   * @internal
   * @param {Renderer} renderer
   * @param {Model} model
   * @param {Binding} [binding]
   */
  constructor(renderer, model, binding) {
    const { runtime, address: rendererAddress } = renderer;
    const values = [renderer.addressOf(model, Model), binding && model.addressOf(binding, Binding)];
    let follower = 0;
    renderer.enter();
    super(runtime, runtime.attempt({}, 'web_figure_create', model.address), (address) => {
      renderer.enter();
      runtime.c._odori_figure_free(address);
      runtime.c._odori_follower_free(follower);
    });
    [renderer, model, binding].forEach((other) => this.use(other));
    /** @type {Warning[]} */
    const warnings = (this.warnings = []);
    try {
      follower = runtime.attempt({}, 'web_follower_create', ...values);
      model.withTextures(warnings, true, (textures) =>
        runtime.attempt({ warnings }, 'web_figure_set_textures', this.address, textures),
      );
    } catch (error) {
      this.free();
      throw error;
    }
    this.#renderer = renderer;
    this.#model = model;
    this.#lastFrame = binding?.motion.info.lastFrame ?? 0;
    const hasCamera = Boolean(binding?.motion.info.cameraKeys);
    this.#draw = (/** @type {number} */ frame, /** @type {View} */ view) =>
      runtime.c._web_draw(
        ...[rendererAddress, this.address, binding?.motionAddress ?? 0, frame],
        view.follow || !hasCamera ? follower : 0,
        renderer.gl.drawingBufferWidth / renderer.gl.drawingBufferHeight,
        ...[view.yaw ?? 0, view.pitch ?? 0, view.zoom ?? 1, view.grid ?? false],
      );
  }

  /**
   * Clears the canvas and draws the player's pose.
   * @param {Player} player
   * @param {View} [view]
   */
  draw(player, view = {}) {
    const address = this.addressOf(player, Player);
    if (player.model !== this.#model) {
      throw new OdoriError('mismatch', 'the player is of another model');
    }
    const { gl, enter } = this.#renderer;
    const [red, green, blue] = view.background ?? [1, 1, 1];
    enter();
    this.runtime.c._odori_figure_pose(this.address, address);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(red, green, blue, 1);
    gl.colorMask(true, true, true, true);
    gl.depthMask(true);
    gl.stencilMask(0xff);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    // A looping player's frame counts on past the end, where the camera and the light would stop.
    const [frame, last] = [player.frame, this.#lastFrame];
    this.#draw(player.loops && last > 0 && frame > last ? frame % last : frame, view);
  }
}
