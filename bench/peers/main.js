// Times babylon-mmd, three, the npm package and the native command on the same files, in one run.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { odoriCommand, odoriPackage } from './odori.js';
import { printAgreement, race } from './race.js';

/** @typedef {import('./race.js').Entry} Entry */
/** @typedef {{name: string, times: number[]}} Row */

const USAGE = `Usage: node main.js [--quick] [--odori COMMAND] MODEL MOTION [MODEL MOTION ...]
  --quick  only babylon-mmd and the native command
  --odori  the native command, if it is not build/odori`;
const LOAD_ROUNDS = 20;
const PLAY_ROUNDS = 3;

const at = (/** @type {string} */ relative) => new URL(relative, import.meta.url);
const read = (/** @type {string | URL} */ file) => new Uint8Array(fs.readFileSync(file));

/**
 * babylon-mmd, and unless quick, three and the package.
 * @param {string[]} inputs
 * @param {boolean} quick
 * @returns {Promise<Entry[]>}
 */
async function enter([model, motion], quick) {
  const files = { model: read(model), motion: read(motion), isPmd: /\.pmd$/i.test(model) };
  const { babylon } = await import(at('../../build/peers/babylon.mjs').href);
  const wasm = read(at('node_modules/babylon-mmd/esm/Runtime/Optimized/wasm/spr/index_bg.wasm'));
  const entries = [{ name: 'babylon-mmd', contestant: await babylon(files, wasm) }];
  if (!quick) {
    const { three } = await import('./three.js');
    entries.push({ name: 'three', contestant: three(files) });
    entries.push({ name: 'odori WASM', contestant: await odoriPackage(files) });
  }
  return entries;
}

/**
 * @param {Entry[]} entries
 * @param {number} frames
 * @returns {Promise<Row[]>}
 */
async function measure(entries, frames) {
  const play = (/** @type {boolean} */ physics) =>
    race(entries, PLAY_ROUNDS, (contestant, time) => {
      const timed = Math.min(contestant.mostFrames ?? frames, frames);
      return contestant.play(time, physics, Math.ceil((frames + timed) / 2));
    });
  const models = await race(entries, LOAD_ROUNDS, (contestant, t) => contestant.loadModel(t));
  const motions = await race(entries, LOAD_ROUNDS, (contestant, t) => contestant.loadMotion(t));
  const [poses, simulated] = [await play(false), await play(true)];
  return entries.map(({ name }, i) => ({
    name,
    times: [models[i] / 1000, motions[i] / 1000, poses[i], simulated[i]],
  }));
}

const figure = (/** @type {number} */ value, /** @type {number} */ digits, unit = '') =>
  Number.isFinite(value) ? value.toFixed(digits) + unit : '-';

/** @param {Row[]} rows */
function printTable(rows) {
  const print = (/** @type {string} */ label, /** @type {string[]} */ cells) =>
    console.log(label.padEnd(27) + cells.map((cell) => cell.padStart(16)).join(''));
  print('', ['Load model', 'Load and bind', 'Pose', 'With physics']);
  print('', ['ms', 'motion, ms', 'µs a frame', 'at 60 Hz, µs']);
  for (const { name, times } of rows) {
    const cells = times.map((time) => figure(time, 2));
    print(name, cells);
  }
  const ours = rows.filter(({ name }) => name.startsWith('odori'));
  for (const our of ours) {
    for (const peer of rows.filter((row) => !ours.includes(row))) {
      const ratios = peer.times.map((time, i) => figure(time / our.times[i], 1, 'x'));
      print(`${peer.name} / ${our.name}`, ratios);
    }
  }
}

/**
 * @param {string[]} inputs
 * @param {string} command
 * @param {boolean} quick
 */
async function compare(inputs, command, quick) {
  // First, since starting a process from a large heap takes longer.
  const { frames, figures, convert } = odoriCommand(command, inputs);
  console.log(`\n${inputs.map((file) => path.basename(file)).join(' + ')}, ${frames} frames`);
  const entries = await enter(inputs, quick);
  const rows = await measure(entries, frames);
  const keys = ['model_load_ms', 'motion_load_ms', 'pose_us', 'pose_physics_us'];
  printTable([...rows, { name: 'odori native', times: keys.map((key) => figures[key]) }]);
  const playSeconds = (rows[0].times[3] * frames) / 1e6;
  console.log(
    `odori convert, 2 threads: ${figure(convert.seconds, 3)} s,`,
    `${figure(convert.megabytes, 0)} MB at its peak;`,
    `babylon-mmd only playing with physics: ${figure(playSeconds, 3, ' s')};`,
    `ratio ${figure(playSeconds / convert.seconds, 1, 'x')}`,
  );
  for (const { name, contestant, failure } of entries) {
    if (failure) {
      console.log(`${name} fails on these files: ${JSON.stringify(failure)}`);
    }
    if ((contestant.mostFrames ?? frames) < frames) {
      console.log(`${name} is timed on the middle ${contestant.mostFrames} frames only.`);
    }
  }
  if (!quick) {
    const working = entries.filter((entry) => !entry.failure);
    await printAgreement(working.reverse(), Math.ceil(frames / 2));
  }
}

async function main() {
  const { values, positionals: inputs } = parseArgs({
    allowPositionals: true,
    options: { quick: { type: 'boolean' }, odori: { type: 'string' } },
  });
  const { quick = false, odori = fileURLToPath(at('../../build/odori')) } = values;
  const fits = inputs.every((file, i) => (i % 2 ? /\.vmd$/i : /\.pm[xd]$/i).test(file));
  if (inputs.length === 0 || inputs.length % 2 || !fits) {
    throw new Error(`Give pairs of a PMX or PMD file and a VMD file.\n${USAGE}`);
  }
  if (inputs.length === 2) {
    return compare(inputs, odori, quick);
  }
  // A process for each pair, so that none inherits another's heap or a peer's crash.
  const self = [fileURLToPath(import.meta.url), `--odori=${odori}`, ...(quick ? ['--quick'] : [])];
  for (let i = 0; i < inputs.length; i += 2) {
    const words = [...self, '--', ...inputs.slice(i, i + 2)];
    if (spawnSync(process.execPath, words, { stdio: 'inherit' }).status !== 0) {
      process.exitCode = 1;
    }
  }
}

await main().catch((error) => {
  // A command that failed has said why.
  if (!error.stderr?.length) {
    console.error(error.message);
  }
  process.exitCode = 1;
});
