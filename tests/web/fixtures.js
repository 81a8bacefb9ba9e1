// A small PMX and VMDs, laid out here byte by byte so that they owe nothing to odori's writers.
import fs from 'node:fs';
import path from 'node:path';
import { sample, scratch } from './command.js';

/** @param {...number} values */
const floats = (...values) => Buffer.from(new Float32Array(values).buffer);
/** @param {...number} values */
const ints = (...values) => Buffer.from(new Int32Array(values).buffer);
/** @param {...number} values */
const bytes = (...values) => Buffer.from(values);
/** @param {string} value */
const text = (value) => Buffer.concat([ints(value.length), Buffer.from(value)]);
/** @param {string} value */
const names = (value) => Buffer.concat([text(value), text('')]);
/** @param {Buffer[][]} records */
const list = (records) => Buffer.concat([ints(records.length), ...records.flat()]);
/** @param {string} value @param {number} size */
const field = (value, size) => Buffer.from(value.padEnd(size, '\0'));

/**
 * @param {string} name
 * @param {Buffer[]} parts
 */
function save(name, parts) {
  fs.writeFileSync(path.join(scratch, name), Buffer.concat(parts));
  return path.join(scratch, name);
}

/**
 * Three squares, one before the other: a textured "sign" that the morph "scroll" shifts, a green
 * "wall", and a red "cover" on two bones that is clear until the morph "show".
 */
export function writePanels() {
  const folder = path.dirname(sample.model);
  const image = fs
    .readdirSync(folder, { recursive: true })
    .find((name) => /\.png$/.test(`${name}`));
  fs.copyFileSync(path.join(folder, `${image}`), path.join(scratch, 'sign.png'));
  const corners = [
    [-5, 0],
    [-5, 10],
    [5, 10],
    [5, 0],
  ];
  const vertices = [0, 1, 2].flatMap((panel) =>
    corners.map(([x, y]) => [
      floats(x, y, -panel, 0, 0, -1, x > 0 ? 1 : 0, y > 0 ? 0 : 1),
      bytes(0, panel === 2 && y > 0 ? 1 : 0),
      floats(1),
    ]),
  );
  const indices = [0, 4, 8].flatMap((first) => [0, 1, 2, 0, 2, 3].map((i) => [bytes(first + i)]));
  /** @type {(name: string, rgb: number[], alpha: number, texture: number) => Buffer[]} */
  const material = (name, rgb, alpha, texture) => [
    names(name),
    floats(...rgb, alpha, 0, 0, 0, 0, ...rgb),
    bytes(0),
    floats(0, 0, 0, 1, 1),
    bytes(texture, 255, 0, 0, 255),
    text(''),
    ints(6),
  ];
  /** @type {(name: string, y: number, parent: number) => Buffer[]} */
  const bone = (name, y, parent) => [
    names(name),
    floats(0, y, 0),
    bytes(parent),
    ints(0),
    bytes(0x1e, 0),
    floats(0, 1, 0),
  ];
  const shift = [0, 1, 2, 3].map((vertex) => [bytes(vertex), floats(0.5, 0.25, 0, 0)]);
  const addAlpha = [bytes(2, 1), floats(0, 0, 0, 1, ...Array(24).fill(0))];
  return save('panels.pmx', [
    Buffer.from('PMX '),
    floats(2),
    bytes(8, 1, 0, 1, 1, 1, 1, 1, 1),
    names('panels'),
    names(''),
    list(vertices),
    list(indices),
    list([[text('sign.png')]]),
    list([
      material('sign', [1, 1, 1], 1, 0),
      material('wall', [0, 1, 0], 1, 255),
      material('cover', [1, 0, 0], 0, 255),
    ]),
    list([bone('base', 0, 255), bone('top', 10, 0)]),
    list([
      [names('scroll'), bytes(4, 3), list(shift)],
      [names('show'), bytes(4, 8), list([addAlpha])],
    ]),
    ints(0, 0, 0),
  ]);
}

/**
 * @param {string} name
 * @param {object} keys
 * @param {[string, number, number][]} [keys.morphs] name, frame, weight
 * @param {number[][]} [keys.cameras] frame, distance, target, angles, degrees in view, orthographic
 * @param {number[][]} [keys.lights] frame, colour, direction
 * @param {number[][]} [keys.shown] frame, 0 or 1
 */
export function writeMotion(name, { morphs = [], cameras = [], lights = [], shown = [] }) {
  const straight = Buffer.alloc(24, bytes(20, 107, 20, 107));
  return save(name, [
    field('Vocaloid Motion Data 0002', 30),
    field('panels', 20),
    ints(0),
    list(morphs.map(([morph, frame, weight]) => [field(morph, 15), ints(frame), floats(weight)])),
    list(
      cameras.map((key) => [
        ints(key[0]),
        floats(...key.slice(1, 8)),
        straight,
        ints(key[8]),
        bytes(key[9] ?? 0),
      ]),
    ),
    list(lights.map(([frame, ...values]) => [ints(frame), floats(...values)])),
    ints(0),
    list(shown.map(([frame, on]) => [ints(frame), bytes(on), ints(0)])),
  ]);
}
