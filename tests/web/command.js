// The built command, the files that tests give it, and a folder for what it writes.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const build = process.env.ODORI_BUILD ?? path.join(root, 'build');
const corpus = path.join(root, '../shared/corpus');

export const sample = {
  model: path.join(build, 'sample/dancer.pmx'),
  dance: path.join(build, 'sample/dance.vmd'),
  camera: path.join(build, 'sample/camera.vmd'),
};

/** For a test's `skip` option. */
export const withoutCorpus = !fs.existsSync(corpus) && 'there is no ../shared/corpus';

/** @param {string} name */
export const corpusPath = (name) => path.join(corpus, name);

/**
 * Every well-formed model in the corpus.
 * @param {string} folder
 * @returns {string[]}
 */
export function corpusModels(folder = corpus) {
  return (withoutCorpus ? [] : fs.readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    const isModel = /\.pm[xd]$/i.test(entry.name) && entry.name !== 'joint_orient_test.pmx';
    return entry.isDirectory() ? corpusModels(file) : isModel ? [file] : [];
  });
}

/** Removed when the process ends. */
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'odori-web-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

/**
 * Returns the standard output, and throws unless the command succeeds.
 * @param {...string} words
 */
export function odori(...words) {
  return execFileSync(path.join(build, 'odori'), words, {
    encoding: 'utf8',
    maxBuffer: 1 << 29,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

/**
 * Returns the path of the result.
 * @param {string} name of the result, in the scratch folder
 * @param {...string} words inputs and options
 */
export function convert(name, ...words) {
  const output = path.join(scratch, name);
  odori('convert', ...words, '-o', output);
  return output;
}

/**
 * The rows that `odori sample` prints, with ASCII names, by frame.
 * @param {...string} words inputs and options
 */
export function sampled(...words) {
  /** @type {Map<number, {name: string, values: number[]}[]>} */
  const frames = new Map();
  for (const line of odori('sample', '--names', 'ascii', ...words)
    .trim()
    .split('\n')
    .slice(1)) {
    const [frame, name, ...values] = line.split('\t');
    const rows = frames.get(Number(frame)) ?? [];
    rows.push({ name, values: values.map(Number) });
    frames.set(Number(frame), rows);
  }
  return frames;
}
