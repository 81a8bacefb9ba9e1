// The canvas and the controls under it.
import { byId, showError } from './dom.js';
import { createOrbit } from './orbit.js';
import { owning } from './scene.js';

/** @import { Binding, Figure, Model, Odori, Player } from 'odori' */

const FRAMES_PER_SECOND = 30;
const LONGEST_STEP = 0.25; // seconds; a slower device plays in slow motion rather than stall
const MOST_PIXEL_RATIO = 2;
const BACKGROUND = [0.98, 0.97, 0.99];

/** @param {number} frame */
function clock(frame) {
  const seconds = Math.floor(frame / FRAMES_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export class Stage {
  /** @type {HTMLCanvasElement} */
  #canvas = byId('canvas');
  #orbit = createOrbit(this.#canvas, () => this.#redraw());
  #renderer;
  /** @type {{player: Player, figure: Figure, free(): void} | undefined} */
  #cast;
  #frame = 0;
  #lastFrame = 0;
  #playing = false;
  #scrubbing = false;
  #requested = false;
  /** @type {number | undefined} milliseconds */
  #drawnAt;

  /** @param {Odori} odori */
  constructor(odori) {
    this.#renderer = odori.createRenderer(this.#canvas);
    const scrub = byId('scrub');
    scrub.oninput = () => ((this.#frame = scrub.valueAsNumber), this.#redraw());
    scrub.onpointerdown = () => (this.#scrubbing = true);
    window.onpointerup = window.onpointercancel = () => (this.#scrubbing = false);
    byId('play').onclick = () => this.#play(!this.#playing);
    byId('camera').onchange = () => this.#redraw();
    byId('reset').onclick = this.#orbit.reset;
    this.#canvas.onkeydown = (event) => {
      if (event.key === ' ') {
        event.preventDefault();
        this.#play(!this.#playing);
      }
    };
    this.#canvas.addEventListener('webglcontextlost', () => {
      this.#play(false);
      showError('The browser took the graphics card away. Reload the page to see the model again.');
    });
    new ResizeObserver(() => this.#redraw()).observe(this.#canvas);
    this.#play(!matchMedia('(prefers-reduced-motion: reduce)').matches);
  }

  /**
   * Returns the warnings. If it throws, the stage is as it was.
   * @param {{model: Model, binding?: Binding}} scene
   * @param {boolean} physics
   */
  show({ model, binding }, physics) {
    const cast = owning((keep) => ({
      player: keep(model.createPlayer({ binding, physics, snapshotFrames: FRAMES_PER_SECOND })),
      figure: keep(this.#renderer.createFigure(model, binding)),
    }));
    this.#cast?.free();
    this.#cast = cast;
    this.#frame = 0;
    this.#drawnAt = undefined;
    this.#lastFrame = byId('scrub').max = binding?.motion.info.lastFrame ?? 0;
    byId('play').disabled = byId('scrub').disabled = this.#lastFrame === 0;
    byId('camera').disabled = !binding?.motion.info.cameraKeys;
    this.#redraw();
    return cast.figure.warnings;
  }

  /** @param {boolean} playing */
  #play(playing) {
    this.#playing = playing;
    byId('play').textContent = playing ? 'Pause' : 'Play';
    this.#redraw();
  }

  #redraw() {
    if (!this.#requested) {
      this.#requested = true;
      requestAnimationFrame((now) => this.#tick(now));
    }
  }

  /** @param {number} now milliseconds */
  #tick(now) {
    const moving = this.#playing && this.#lastFrame > 0;
    if (moving && !this.#scrubbing) {
      const seconds = Math.min((now - (this.#drawnAt ?? now)) / 1000, LONGEST_STEP);
      this.#frame = (this.#frame + seconds * FRAMES_PER_SECOND) % this.#lastFrame;
    }
    this.#drawnAt = moving ? now : undefined;
    this.#requested = false;
    try {
      this.#draw();
      if (moving) {
        this.#redraw();
      }
    } catch (error) {
      showError(error);
    }
  }

  #draw() {
    const canvas = this.#canvas;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(Math.round(side * ratio), 1),
    );
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    byId('scrub').value = Math.floor(this.#frame);
    byId('clock').textContent = `${clock(this.#frame)} / ${clock(this.#lastFrame)}`;
    this.#cast?.player.seek(this.#frame);
    this.#cast?.figure.draw(this.#cast.player, {
      ...this.#orbit.view,
      follow: !byId('camera').checked,
      grid: true,
      background: BACKGROUND,
    });
  }
}
