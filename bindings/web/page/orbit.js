// Turns and zooms the view by mouse, touch and keyboard.

const RADIANS_PER_PIXEL = 0.008;
const PIXELS_PER_KEY = 16;
const ZOOM_PER_KEY = 1.15;
const WHEEL_PIXELS_PER_DOUBLING = 500;
const PIXELS_PER_WHEEL_LINE = 30;
const MOST_ZOOM = 10;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} changed
 */
export function createOrbit(canvas, changed) {
  const view = { yaw: 0, pitch: 0, zoom: 1 };
  const reset = () => (Object.assign(view, { yaw: 0, pitch: 0, zoom: 1 }), changed());
  const move = (right = 0, down = 0, zoom = 1) => {
    view.yaw -= RADIANS_PER_PIXEL * right;
    view.pitch = clamp(view.pitch - RADIANS_PER_PIXEL * down, -Math.PI / 2, Math.PI / 2);
    view.zoom = clamp(view.zoom * zoom, 1 / MOST_ZOOM, MOST_ZOOM);
    changed();
  };

  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => void pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    if (last && other) {
      const gap = (/** @type {PointerEvent} */ to) =>
        Math.max(Math.hypot(to.x - other.x, to.y - other.y), 1);
      move(0, 0, gap(event) / gap(last));
    } else if (last) {
      move(event.x - last.x, event.y - last.y);
    }
    if (last) {
      pointers.set(event.pointerId, event);
    }
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
    move(0, 0, 2 ** (-pixels / WHEEL_PIXELS_PER_DOUBLING));
  };

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => move(-PIXELS_PER_KEY),
    ArrowRight: () => move(PIXELS_PER_KEY),
    ArrowUp: () => move(0, -PIXELS_PER_KEY),
    ArrowDown: () => move(0, PIXELS_PER_KEY),
    '+': () => move(0, 0, ZOOM_PER_KEY),
    '=': () => move(0, 0, ZOOM_PER_KEY),
    '-': () => move(0, 0, 1 / ZOOM_PER_KEY),
    0: reset,
  };
  canvas.addEventListener('keydown', (event) => {
    if (keys[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      keys[event.key]();
    }
  });
  return { view, reset };
}
