// odori's side of the benchmark: the npm package, and the native command.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const CONVERT_ROUNDS = 3;

/**
 * @param {import('./race.js').Files} files
 * @returns {Promise<import('./race.js').Contestant>}
 */
export async function odoriPackage(files) {
  const entry = new URL('../../build/web/site/odori/index.js', import.meta.url);
  /** @type {import('odori')} */
  const { createOdori } = await import(entry.href);
  const odori = await createOdori();
  const model = odori.loadModel(files.model);
  const binding = model.bind(odori.loadMotion(files.motion));
  return {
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
      }, frames);
      const world = player.world();
      const pose = model.info.bones.map((_, bone) => [...world.slice(7 * bone + 4, 7 * bone + 7)]);
      player.free();
      return pose;
    },
  };
}

/**
 * @param {string} command
 * @param {string[]} inputs
 */
export function odoriCommand(command, inputs) {
  const ask = (/** @type {string[]} */ words) =>
    JSON.parse(String(execFileSync(command, [...words, '-q', '--json'], { maxBuffer: Infinity })));
  return {
    frames: Math.max(ask(['info', inputs[1]]).last_frame, 1),
    figures: ask(['bench', ...inputs]),
    convert: timeConvert(command, inputs),
  };
}

/**
 * The least wall time and the greatest resident memory of the whole process.
 * @param {string} command
 * @param {string[]} inputs
 */
function timeConvert(command, inputs) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'odori-bench-'));
  const [glb, report] = ['x.glb', 'kibibytes'].map((name) => path.join(folder, name));
  const convert = [command, 'convert', '-q', ...inputs, '-o', glb, '--threads', '2'];
  let seconds = Infinity;
  let megabytes = 0;
  try {
    for (let round = 0; round < CONVERT_ROUNDS; round++) {
      const start = performance.now();
      execFileSync('time', ['-f', '%M', '-o', report, ...convert]);
      seconds = Math.min(seconds, (performance.now() - start) / 1000);
      megabytes = Math.max(megabytes, (Number(fs.readFileSync(report, 'utf8')) * 1024) / 1e6);
      fs.rmSync(glb);
    }
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
  return { seconds, megabytes };
}
