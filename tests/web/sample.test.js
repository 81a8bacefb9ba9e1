// The project's own sample, through every option that shapes a glTF file.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {
  assertPlaysAsSampled,
  farthestApart,
  loadChecked,
  meshesOf,
  MILLIMETRE,
} from './checks.js';
import { convert, sample, scratch } from './command.js';
import { assertValid, load } from './load.js';

const { model, dance, camera } = sample;

test('a model alone is still', async () => {
  const gltf = await loadChecked(convert('still.glb', model), model);
  assert.equal(gltf.animations.length, 0);
  assert.ok(meshesOf(gltf).some((mesh) => 'blink' in (mesh.morphTargetDictionary ?? {})));
});

test('one animation holds body, face and camera', async () => {
  const gltf = await loadChecked(convert('dance.glb', model, dance, camera), model);
  assert.equal(gltf.animations.length, 1);
  assert.equal(gltf.cameras.length, 1);
  assert.ok(assertPlaysAsSampled(gltf, [model, dance]).heaviest > 0.5);
});

test('--fps resamples and keeps the duration', async () => {
  const { duration } = (await load(convert('30.glb', model, dance))).animations[0];
  for (const fps of ['24', '60']) {
    const gltf = await loadChecked(convert('rate.glb', model, dance, '--fps', fps), model);
    assert.equal(gltf.animations[0].duration, duration);
    assertPlaysAsSampled(gltf, [model, dance, '--fps', fps]);
  }
});

test('a .gltf plays as the .glb does', async () => {
  const text = convert('dance.gltf', model, dance);
  await assertValid(text);
  assert.equal(farthestApart(await load(text), await load(convert('dance.glb', model, dance))), 0);
});

test('--reduce keeps its bound', async () => {
  const whole = await load(convert('dance.glb', model, dance));
  const small = await loadChecked(convert('small.glb', model, dance, '--reduce', '1'), model);
  const strayed = farthestApart(whole, small);
  assert.ok(strayed > 0 && strayed <= MILLIMETRE, `${strayed}`);
});

test('materials are unlit unless --materials pbr is given', async () => {
  for (const [type, ...options] of [
    ['MeshBasicMaterial'],
    ['MeshStandardMaterial', '--materials', 'pbr'],
  ]) {
    const gltf = await loadChecked(convert('look.glb', model, ...options), model);
    assert.deepEqual(
      new Set(
        meshesOf(gltf)
          .flatMap((mesh) => mesh.material)
          .map((m) => m.type),
      ),
      new Set([type]),
    );
  }
});

test('--separate gives each motion an animation of its own', async () => {
  const pose = convert('pose.vpd', model, dance, '--frame', '40');
  const again = path.join(scratch, '踊り.vmd');
  fs.copyFileSync(dance, again);
  const gltf = await loadChecked(
    convert('three.glb', model, dance, pose, again, '--separate'),
    model,
  );
  assert.equal(gltf.animations.length, 3);
  assert.deepEqual(
    gltf.animations.slice(0, 2).map((clip) => clip.name),
    ['dance', 'pose'],
  );
  [dance, pose, again].forEach((motion, i) => assertPlaysAsSampled(gltf, [model, motion], i));
});
