// Converts one file, away from the thread that draws.
import { createOdori } from './odori/index.js';
import { loadScene } from './scene.js';

/** @type {import('odori').ConvertOptions['onProgress']} */
const onProgress = (stage, fraction) => self.postMessage({ stage, fraction });

self.onmessage = async ({ data: { inputs, format, options } }) => {
  try {
    const { model, binding } = loadScene(await createOdori(), inputs);
    const { bytes, warnings } = model.convert(format, {
      ...options,
      binding: format === 'vrm' ? undefined : binding,
      onProgress,
    });
    self.postMessage({ bytes, warnings }, { transfer: [bytes.buffer] });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
