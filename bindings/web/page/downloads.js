// The download buttons, and the worker behind them.
import { byId, element, showError } from './dom.js';

/** @import { ConvertOptions, Warning } from 'odori' */
/** @import { Inputs } from './inputs.js' */

/**
 * @typedef {object} Offer
 * @property {Inputs} inputs
 * @property {string} modelName
 * @property {string} [motionName]
 * @property {boolean} physics
 * @property {(warnings: Warning[]) => void} warn
 */

const LINK_LIFETIME = 60000; // milliseconds

/**
 * @param {Offer} offer
 * @param {string} format
 */
function fileName({ modelName, motionName }, format) {
  const dance = motionName?.replace(/^.*\/|\.[^./]*$/g, '');
  const parts = { glb: [modelName, dance], vrm: [modelName], vmd: [dance, 'baked'] }[format];
  const stem = (parts ?? [dance]).filter(Boolean).join('-');
  return `${stem.replace(/[^\p{L}\p{N}_-]+/gu, '_').slice(0, 80) || 'model'}.${format}`;
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string} name
 */
function save(bytes, name) {
  const link = element('a');
  link.href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFETIME);
}

export class Downloads {
  /** @type {HTMLButtonElement[]} */
  #buttons = [...byId('formats').children];
  /** @type {Offer | undefined} */
  #offer;
  /** @type {Worker | undefined} */
  #worker;

  constructor() {
    const dialog = byId('vrm');
    for (const button of this.#buttons) {
      button.onclick = () => {
        dialog.returnValue = '';
        return button.value === 'vrm' ? dialog.showModal() : this.#start(button.value, {});
      };
    }
    dialog.onclose = () =>
      dialog.returnValue === 'save' && this.#start('vrm', { author: byId('author').value.trim() });
    byId('cancel').onclick = () => this.#stop('Cancelled.');
  }

  /** @param {Offer} offer */
  offer(offer) {
    if (offer.modelName !== this.#offer?.modelName) {
      byId('author').value = '';
    }
    this.#offer = offer;
    this.#stop('');
    for (const button of this.#buttons) {
      button.disabled = !offer.motionName && ['vrma', 'vmd'].includes(button.value);
    }
  }

  /** @param {string} status */
  #stop(status) {
    this.#worker?.terminate();
    this.#worker = undefined;
    byId('working').hidden = true;
    byId('status').textContent = status;
  }

  /**
   * @param {string} format
   * @param {ConvertOptions} options
   */
  #start(format, options) {
    const offer = /** @type {Offer} */ (this.#offer);
    const name = fileName(offer, format);
    const fail = (/** @type {string} */ message) => {
      this.#stop(`${name} was not made.`);
      showError(message);
    };
    this.#stop(`Making ${name}…`);
    showError(null);
    byId('working').hidden = false;
    byId('progress').removeAttribute('value');
    const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
    worker.onerror = (event) => fail(event.message ?? 'The converter could not be started.');
    worker.onmessage = ({ data }) => {
      if (data.bytes) {
        this.#stop(`Saved ${name}, ${Math.max(data.bytes.length / 1e6, 0.1).toFixed(1)} MB.`);
        offer.warn(data.warnings);
        save(data.bytes, name);
      } else if (data.error) {
        fail(data.error);
      } else {
        byId('progress').value = data.fraction;
        const status = `Making ${name}: ${data.stage}…`;
        if (byId('status').textContent !== status) {
          byId('status').textContent = status; // a screen reader speaks each change
        }
      }
    };
    const { inputs, physics } = offer;
    worker.postMessage({ inputs, format, options: { ...options, physics } });
    this.#worker = worker;
  }
}
