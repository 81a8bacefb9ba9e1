// The built site, and small inputs made from the sample.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import zlib from 'node:zlib';
import { sample, scratch } from '../../../tests/web/command.js';

export const site = fileURLToPath(new URL('../../../build/web/site', import.meta.url));

/** @param {string} name of a file beside the sample's model */
export const sampleFile = (name) => fs.readFileSync(path.join(path.dirname(sample.model), name));

/**
 * Returns its path.
 * @param {string} name
 * @param {Uint8Array | string} bytes
 */
export function saveScratch(name, bytes) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, bytes);
  return file;
}

/**
 * The sample's model with other names and comments.
 * @param {string} name
 * @param {string} comment
 */
export function renamedModel(name, comment) {
  const pmx = sampleFile('dancer.pmx');
  const start = 9 + pmx[8];
  let end = start;
  const texts = [name, '', comment, ''].flatMap((text) => {
    end += 4 + pmx.readUInt32LE(end);
    const bytes = Buffer.from(text, pmx[9] ? 'utf8' : 'utf16le');
    return [pack('4', bytes.length), bytes];
  });
  return Buffer.concat([pmx.subarray(0, start), ...texts, pmx.subarray(end)]);
}

/**
 * Little-endian integers.
 * @param {string} widths a digit for each
 * @param {number[]} values
 */
function pack(widths, ...values) {
  return Buffer.concat(
    values.map((value, i) => {
      const bytes = Buffer.alloc(Number(widths[i]));
      bytes.writeUIntLE(value, 0, bytes.length);
      return bytes;
    }),
  );
}

/**
 * A zip as Japanese Windows makes it: the names are raw bytes, without the UTF-8 flag.
 * @param {[Buffer, Buffer][]} entries names and contents
 */
export function zip(entries) {
  const [GZIP_HEADER, GZIP_TRAILER] = [10, 8];
  let files = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [name, content] of entries) {
    const gzip = zlib.gzipSync(content);
    const data = gzip.subarray(GZIP_HEADER, -GZIP_TRAILER);
    const crc = gzip.readUInt32LE(gzip.length - GZIP_TRAILER);
    const facts = pack(
      '2222244422',
      20,
      0,
      8,
      0,
      33,
      crc,
      data.length,
      content.length,
      name.length,
      0,
    );
    const place = pack('22244', 0, 0, 0, 0, files.length);
    directory = Buffer.concat([directory, pack('42', 0x02014b50, 20), facts, place, name]);
    files = Buffer.concat([files, pack('4', 0x04034b50), facts, name, data]);
  }
  const count = entries.length;
  const end = pack('4422442', 0x06054b50, 0, count, count, directory.length, files.length, 0);
  return Buffer.concat([files, directory, end]);
}

/** Holds 踊り子/表.pmx, 踊り子/髙①.pmx and their textures. The second byte of 表 is a backslash. */
export function japaneseZip() {
  const named = (/** @type {string} */ hex, /** @type {string} */ rest) =>
    Buffer.concat([Buffer.from(`977882e88e712f${hex}`, 'hex'), Buffer.from(rest)]);
  return zip([
    [named('955c', '.pmx'), renamedModel('一人目', '再配布禁止')],
    [named('fbfc8740', '.pmx'), renamedModel('二人目', '改変可')],
    [named('', 'dancer.png'), sampleFile('dancer.png')],
    [named('', 'blush.png'), sampleFile('blush.png')],
  ]);
}
