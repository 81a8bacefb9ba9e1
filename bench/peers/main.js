// Times babylon-mmd, the npm package and the native command on the same files, in one run.
// Usage: node main.js MODEL.pmx MOTION.vmd
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

/** @typedef {Record<'model' | 'motion', Uint8Array<ArrayBuffer>>} Files */
/** @typedef {(work: () => unknown) => Promise<void>} Timer */

/**
 * Each call sets up, hands the part that counts to `time`, and cleans up.
 * @typedef {object} Contestant
 * @property {(time: Timer) => Promise<unknown>} loadModel
 * @property {(time: Timer) => Promise<unknown>} loadMotion
 * @property {(time: Timer, physics: boolean, frames: number) => Promise<number[][]>} play gives
 *   where the bones end up
 */

const LOAD_ROUNDS = 20;
const PLAY_ROUNDS = 3;
const LEAST_SECONDS = 2; // for each figure, so that V8 has optimised both sides
const SAME_PLACE = 0.1; // MMD units: 8 mm

const at = (/** @type {string} */ path) => new URL(path, import.meta.url);
const read = (/** @type {string | URL} */ path) => new Uint8Array(fs.readFileSync(path));

/**
 * @param {Files} files
 * @returns {Promise<Contestant & {frames: number}>}
 */
async function odoriPackage(files) {
  /** @type {import('odori')} */
  const { createOdori } = await import(at('../../build/web/site/odori/index.js').href);
  const odori = await createOdori();
  const model = odori.loadModel(files.model);
  const binding = model.bind(odori.loadMotion(files.motion));
  return {
    frames: Math.max(binding.motion.info.lastFrame, 1),
    loadModel: (time) => time(() => odori.loadModel(files.model).free()),
    loadMotion: (time) =>
      time(() => {
        const motion = odori.loadMotion(files.motion);
        model.bind(motion).free();
        motion.free();
      }),
    async play(time, physics, frames) {
      const player = model.createPlayer({ binding, physics, stepRate: 60 });
      await time(() => {
        for (let frame = 1; frame <= frames; frame++) {
          player.advance(1 / 30);
          player.world();
        }
      });
      const world = player.world();
      const pose = model.info.bones.map((_, bone) => [...world.slice(7 * bone + 4, 7 * bone + 7)]);
      player.free();
      return pose;
    },
  };
}

/**
 * Each contestant's least CPU time in microseconds. They take turns, to share the machine's moods.
 * @param {Contestant[]} contestants
 * @param {number} rounds
 * @param {(contestant: Contestant, time: Timer) => Promise<unknown>} trial
 */
async function race(contestants, rounds, trial) {
  const best = contestants.map(() => Infinity);
  const end = performance.now() + 1000 * LEAST_SECONDS;
  for (let round = 0; round < rounds || performance.now() < end; round++) {
    for (const [i, contestant] of contestants.entries()) {
      await trial(contestant, async (work) => {
        const start = process.cpuUsage();
        await work();
        const { user, system } = process.cpuUsage(start);
        best[i] = Math.min(best[i], user + system);
      });
    }
  }
  return best;
}

/**
 * Shows that both sides did the work: they agree without physics, and physics moves bones in both.
 * @param {Contestant[]} contestants
 * @param {number} frames
 */
async function printAgreement(contestants, frames) {
  const poses = [];
  for (const contestant of contestants) {
    for (const physics of [false, true]) {
      poses.push(await contestant.play(async (work) => void work(), physics, frames));
    }
  }
  const apart = (/** @type {number[][]} */ a, /** @type {number[][]} */ b) =>
    a.filter((point, i) => !(Math.hypot(...point.map((x, k) => x - b[i][k])) < SAME_PLACE)).length;
  console.log(
    `On frame ${frames}, ${apart(poses[0], poses[2])} of ${poses[0].length} bones differ by 8 mm`,
    `without physics; physics moves ${apart(poses[0], poses[1])} that far in babylon-mmd and`,
    `${apart(poses[2], poses[3])} in odori.`,
  );
}

const [modelPath, motionPath] = process.argv.slice(2);
if (!/\.pmx$/i.test(modelPath) || !/\.vmd$/i.test(motionPath)) {
  console.error('Give a PMX file and a VMD file.');
  process.exit(2);
}
const files = { model: read(modelPath), motion: read(motionPath) };
const ours = await odoriPackage(files);
const { babylon } = await import(at('../../build/peers/babylon.mjs').href);
const wasm = read(at('node_modules/babylon-mmd/esm/Runtime/Optimized/wasm/spr/index_bg.wasm'));
const both = [await babylon(files, wasm), ours];
const { frames } = ours;
const command = fileURLToPath(at('../../build/odori'));
const native = JSON.parse(
  execFileSync(command, ['bench', '-q', '--json', modelPath, motionPath], { encoding: 'utf8' }),
);

/** @type {[string, string, number, number, Parameters<typeof race>[2]][]} */
const measures = [
  ['Load model, ms', 'model_load_ms', 1000, LOAD_ROUNDS, (c, time) => c.loadModel(time)],
  ['Load and bind motion, ms', 'motion_load_ms', 1000, LOAD_ROUNDS, (c, t) => c.loadMotion(t)],
  ['Pose, µs a frame', 'pose_us', frames, PLAY_ROUNDS, (c, t) => c.play(t, false, frames)],
  [
    'With physics at 60 Hz',
    'pose_physics_us',
    frames,
    PLAY_ROUNDS,
    (c, t) => c.play(t, true, frames),
  ],
];
const printRow = (/** @type {string} */ label, /** @type {string[]} */ cells) =>
  console.log(label.padEnd(26) + cells.map((cell) => cell.padStart(14)).join(''));
printRow('', ['babylon-mmd', 'odori WASM', 'ratio', 'odori native', 'ratio']);
for (const [label, key, divisor, rounds, trial] of measures) {
  const [theirs, web] = (await race(both, rounds, trial)).map((time) => time / divisor);
  const beside = (/** @type {number} */ time) => [
    time.toFixed(2),
    `${(theirs / time).toFixed(1)}x`,
  ];
  printRow(label, [theirs.toFixed(2), ...beside(web), ...beside(native[key])]);
}
await printAgreement(both, Math.ceil(frames / 2));
