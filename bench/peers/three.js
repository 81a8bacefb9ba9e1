// three's side of the benchmark: MMDLoader, MMDAnimationHelper and its bundled ammo.js.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { MMDAnimationHelper } from 'three/addons/animation/MMDAnimationHelper.js';
import { MMDParser } from 'three/addons/libs/mmdparser.module.js';
import { MMDLoader } from 'three/addons/loaders/MMDLoader.js';

const FRAME_SECONDS = 1 / 30;
const STEP_SECONDS = 1 / 60;
const MOST_FRAMES = 300;
// It holds a key until the next frame's, so a time rounded down would pose a frame late.
const PAST_THE_KEY = 0.001; // frames

// Each run gets an instance of its own: the heap cannot grow, and the helper frees nothing.
async function startAmmo() {
  const require = createRequire(import.meta.url);
  const script = require.resolve('three/addons/libs/ammo.wasm.js');
  const folder = path.dirname(script);
  // It is CommonJS in a package of ES modules, so Node cannot import it.
  const source = `${fs.readFileSync(script, 'utf8')}\nreturn Ammo;`;
  const create = new Function('require', '__dirname', source)(require, folder);
  const wasmBinary = fs.readFileSync(path.join(folder, 'ammo.wasm.wasm'));
  process.setMaxListeners(0); // each instance adds its own
  Object.assign(globalThis, { Ammo: await create.call({}, { wasmBinary }) });
}

/**
 * @param {import('./race.js').Files} files
 * @returns {import('./race.js').Contestant}
 */
export function three(files) {
  console.warn = () => {}; // every constructor says that it is deprecated
  const parser = new MMDParser.Parser();
  const loader = new MMDLoader();
  loader.meshBuilder.materialBuilder.build = () => [];
  const parse = () => parser[files.isPmd ? 'parsePmd' : 'parsePmx'](files.model.buffer, true);

  function setUp() {
    const mesh = loader.meshBuilder.build(parse(), '');
    const helper = new MMDAnimationHelper();
    const bind = (/** @type {boolean} */ physics) => {
      const motion = parser.parseVmd(files.motion.buffer, true);
      const animation = loader.animationBuilder.build(motion, mesh);
      helper.add(mesh, { animation, physics, unitStep: STEP_SECONDS, warmup: 0 });
    };
    return { mesh, helper, bind };
  }

  return {
    mostFrames: MOST_FRAMES,
    loadModel: (time) => time(parse),

    async loadMotion(time) {
      const { bind } = setUp();
      await time(() => bind(false));
    },

    async play(time, physics, lastFrame) {
      if (physics) {
        await startAmmo();
      }
      const { mesh, helper, bind } = setUp();
      bind(physics);
      const frames = Math.min(lastFrame, MOST_FRAMES);
      helper.enable('physics', false).update((lastFrame - frames + PAST_THE_KEY) * FRAME_SECONDS);
      mesh.updateMatrixWorld(true);
      helper.enable('physics', true).objects.get(mesh).physics?.reset();
      await time(() => {
        for (let frame = 0; frame < frames; frame++) {
          helper.update(FRAME_SECONDS);
          mesh.updateMatrixWorld(true);
        }
      }, frames);
      return mesh.skeleton.bones.map((/** @type {any} */ bone) => {
        const [x, y, z] = bone.matrixWorld.elements.slice(12);
        return [x, y, -z];
      });
    },
  };
}
