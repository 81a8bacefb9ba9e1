// The packed package, as a user installs it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { sample } from '../../../tests/web/command.js';
import { assertValid, readJson } from '../../../tests/web/load.js';
import { saveScratch, site } from './support.js';

const manifest = JSON.parse(fs.readFileSync(`${site}/odori/package.json`, 'utf8'));
const tsc = fileURLToPath(new URL('../../../tests/web/node_modules/.bin/tsc', import.meta.url));
const cwd = path.dirname(saveScratch('user/package.json', '{"type": "module"}'));
const run = (/** @type {string} */ program, /** @type {string[]} */ ...words) =>
  execFileSync(program, words, { cwd, encoding: 'utf8' });

run('npm', 'install', '--offline', '--no-audit', `${site}/../odori-${manifest.version}.tgz`);

test("the README's first example converts the sample", async () => {
  const readme = fs.readFileSync(`${cwd}/node_modules/odori/README.md`, 'utf8');
  saveScratch('user/example.js', readme.match(/```js\n(.*?)```/s)?.[1] ?? '');
  fs.cpSync(path.dirname(sample.model), cwd, { recursive: true });
  run(process.execPath, 'example.js');
  await assertValid(`${cwd}/dance.glb`);
  const { animations, images } = readJson(`${cwd}/dance.glb`);
  assert.ok(animations[0].channels.length > 20 && images.length > 0);
});

test('the types accept right use and refuse wrong use', () => {
  saveScratch(
    'user/typed.ts',
    `import { createOdori, type Warning } from 'odori';
     const model = (await createOdori()).loadModel(new Uint8Array());
     export const warnings: Warning[] = model.convert('vrm', { author: 'me' }).warnings;
     export const world: Float32Array = model.createPlayer({ space: 'gltf' }).world();
     // @ts-expect-error
     model.convert('fbx');`,
  );
  const words =
    '--noEmit --strict --skipDefaultLibCheck --target es2022 --module nodenext typed.ts';
  assert.equal(run(tsc, ...words.split(' ')), '');
});
