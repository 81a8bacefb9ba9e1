// Times the package's calls as `odori bench` times the library's, and prints the two side by side.
// Usage: node bench.js ODORI MODEL MOTION
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

const SECONDS_PER_FIGURE = 1; // long enough for V8 to optimise
const SKIN_FRAMES = 60;
const CALLS = 1000;

const [command, modelPath, motionPath] = process.argv.slice(2);
/** @type {import('odori')} */
const { createOdori } = await import(
  new URL('../../build/web/site/odori/index.js', import.meta.url).href
);
const odori = await createOdori();
const [modelBytes, motionBytes] = [modelPath, motionPath].map((file) => fs.readFileSync(file));
const model = odori.loadModel(modelBytes);
const binding = model.bind(odori.loadMotion(motionBytes));
const frames = Math.max(binding.motion.info.lastFrame, 1);
const posed = model.createPlayer({ binding, physics: false });
const local = posed.local().slice();
const lastBone = model.info.bones[model.info.bones.length - 1].name;

/**
 * Seconds for each run. The wall clock is finer than Node's CPU clock.
 * @param {() => unknown} work
 */
function time(work, runs = 1) {
  const start = performance.now();
  for (let i = 0; i < runs; i++) {
    work();
  }
  return (performance.now() - start) / 1000 / runs;
}

/** @param {boolean} physics */
function play(physics) {
  const player = model.createPlayer({ binding, physics });
  const seconds = time(() => (player.advance(1 / 30), player.world()), frames);
  player.free();
  return seconds;
}

function loadMotion() {
  const motion = odori.loadMotion(motionBytes);
  model.bind(motion).free();
  motion.free();
}

function skin() {
  let seconds = 0;
  for (let i = 1; i <= SKIN_FRAMES; i++) {
    posed.seek((frames * i) / SKIN_FRAMES);
    seconds += time(() => posed.skin());
  }
  return seconds / SKIN_FRAMES / model.info.vertexCount;
}

/** @type {Record<string, () => number>} */
const trials = {
  model_load_ms: () => 1e3 * time(() => odori.loadModel(modelBytes).free()),
  motion_load_ms: () => 1e3 * time(loadMotion),
  pose_us: () => 1e6 * play(false),
  pose_physics_us: () => 1e6 * play(true),
  skin_ns_per_vertex: () => 1e9 * skin(),
  read_world_us: () => 1e6 * time(() => posed.world(), CALLS),
  camera_us: () => 1e6 * time(() => binding.motion.camera(7.5), CALLS),
  set_bone_us: () => 1e6 * time(() => posed.setBone(lastBone, { position: [0, 1, 0] }), CALLS),
  set_local_us: () => 1e6 * time(() => posed.setLocal(local), CALLS),
  geometry_ms: () => 1e3 * time(() => model.geometry('gltf')),
  untextured_glb_ms: () => 1e3 * time(() => model.convert('glb', { binding })),
};

const words = ['bench', '-q', '--json', modelPath, motionPath];
const native = JSON.parse(String(execFileSync(command, words)));
console.log(''.padEnd(20) + 'C'.padStart(10) + 'JS'.padStart(10));
for (const [name, trial] of Object.entries(trials)) {
  let best = Infinity;
  for (const end = performance.now() + 1000 * SECONDS_PER_FIGURE; performance.now() < end; ) {
    best = Math.min(best, trial());
  }
  const cells = [native[name], best].map((value) => (value?.toFixed(3) ?? '').padStart(10));
  console.log(name.padEnd(20) + cells.join(''));
}
