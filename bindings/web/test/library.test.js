// The package in Node, beside the native command.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { convert, sample, sampled } from '../../../tests/web/command.js';
import { assertValid, readJson } from '../../../tests/web/load.js';
import { japaneseZip, sampleFile, saveScratch, site } from './support.js';

/** @type {import('odori')} */
const { createOdori } = await import(`${site}/odori/index.js`);
const odori = await createOdori();
const inputs = ['dancer.pmx', 'dancer.png', 'blush.png'].map((path) => ({
  path,
  bytes: sampleFile(path),
}));
const model = odori.openModel(inputs);
const dance = odori.loadMotion(sampleFile('dance.vmd'), { name: 'dance.vmd' });
const binding = model.bind(dance);

/**
 * @param {ArrayLike<number>} actual
 * @param {ArrayLike<number>} expected
 */
function assertNear(actual, expected, tolerance = 1e-5) {
  assert.equal(actual.length, expected.length);
  for (let i = 0; i < actual.length; i++) {
    assert.ok(Math.abs(actual[i] - expected[i]) <= tolerance, `${i}: ${actual[i]}, ${expected[i]}`);
  }
}

/** @param {string} what */
function nativeRows(what) {
  const words = ['--what', what, '--frames', '200', '--space', 'gltf'];
  return (sampled(sample.model, sample.dance, ...words).get(200) ?? []).map((row) => row.values);
}

test('bones, morphs and vertices with physics are those of the command', () => {
  const player = model.createPlayer({ binding, space: 'gltf' });
  player.seek(170);
  player.advance(1);
  assertNear([player.frame], [200]);
  const transforms = nativeRows('bones').flatMap((row) => [...row.slice(3), ...row.slice(0, 3)]);
  // The command prints each rotation with a positive w.
  const world = player.world();
  assertNear(
    world.map((x, i) => (i % 7 < 4 && world[i - (i % 7) + 3] < 0 ? -x : x)),
    transforms,
  );
  assertNear(player.morphs(), nativeRows('morphs').flat());
  const vertices = nativeRows('vertices');
  const { positions, normals } = player.skin();
  assertNear(
    positions,
    vertices.flatMap((row) => row.slice(0, 3)),
  );
  assertNear(
    normals,
    vertices.flatMap((row) => row.slice(3)),
  );
  player.free();
});

test('geometry is the skin at rest, and textures are the files', () => {
  const { positions, indices } = model.geometry('gltf');
  assertNear(positions, model.createPlayer({ space: 'gltf', physics: false }).skin().positions);
  assert.equal(
    indices.length,
    model.info.materials.reduce((sum, m) => sum + m.indexCount, 0),
  );
  assert.deepEqual(Buffer.from(model.textures().textures[0]?.bytes ?? []), inputs[1].bytes);
});

test('the camera is that of the command', () => {
  const file = convert('camera.json', sample.camera, '--space', 'gltf');
  /** @type {{width: number, values: number[]}[]} */
  const channels = JSON.parse(fs.readFileSync(file, 'utf8')).clips[0].channels;
  const onFrame45 = channels.flatMap(({ width, values }) => values.slice(45 * width, 46 * width));
  const camera = odori.loadMotion(sampleFile('camera.vmd')).camera(45, 'gltf');
  assertNear([...camera.position, ...camera.rotation, camera.eyeZ, camera.fov], onFrame45);
  assert.equal(camera.orthographic, false);
});

test('live controls move the model, and bad values are refused', () => {
  const player = model.createPlayer({ physics: false });
  const rest = player.world().slice();
  const place = (/** @type {number} */ bone) => player.world().slice(7 * bone + 4, 7 * bone + 7);
  const head = model.info.bones.findIndex(({ name }) => name === '頭');
  const [x, y, z] = place(head);
  player.setBone('センター', { position: [1, 2, 3] });
  player.setRoot({ rotation: [0, 1, 0, 0], position: [10, 0, 0] }, { teleport: true });
  player.setMorph(0, 0.25);
  player.advance(0);
  assertNear(place(head), [10 - x - 1, y + 2, -z - 3]);
  assert.equal(player.morphs()[0], 0.25);

  player.setBone('センター', null);
  player.setMorph(0, null);
  player.setRoot({}, { teleport: true });
  player.setIk(null, false);
  player.setRest(rest.filter((_, i) => i % 7 >= 4).map((value) => 2 * value));
  player.advance(0);
  assertNear(place(head), [2 * x, 2 * y, 2 * z]);

  const keyed = model.createPlayer({ binding, physics: false });
  keyed.seek(130);
  player.setRest(null);
  player.setIk(null, null);
  player.fadeTo(binding, { frame: 100, seconds: 0.5 });
  player.advance(1);
  assertNear(player.world(), keyed.world(), 1e-4);

  for (const wrong of [
    () => player.setBone('tail', {}),
    () => player.setMorph(0, NaN),
    () => player.setGravity([0, 1]),
    () => player.setLocal([]),
    () => player.fadeTo(/** @type {any} */ (dance)),
  ]) {
    assert.throws(wrong, { name: 'OdoriError', code: 'argument' });
  }
});

test('gravity reaches the physics', () => {
  const [lifted, hanging] = [98, -98].map((y) => {
    const player = model.createPlayer();
    player.setGravity([0, y, 0]);
    player.setGround(null);
    player.setStepRate(120);
    player.advance(2);
    return player.bodies().reduce((sum, value, i) => sum + (i % 7 === 5 ? value : 0), 0);
  });
  assert.ok(lifted > hanging + 1, `${lifted}, ${hanging}`);
});

test('a baked VMD has the same bytes as that of the command', () => {
  const native = fs.readFileSync(convert('native.vmd', sample.model, sample.dance, '--bake'));
  assert.ok(native.equals(model.convert('vmd', { binding }).bytes));
  assert.deepEqual(odori.loadMotion(dance.toVmd().bytes).info, dance.info);
});

test('GLB, VRM and VRMA validate, and take their options', async () => {
  const both = model.bind(odori.mergeMotions([odori.loadMotion(sampleFile('camera.vmd')), dance]));
  const files = [
    model.convert('glb', { binding: both, lastFrame: 60 }),
    model.convert('vrm', { author: '作者', allow: ['redistribution'] }),
    model.convert('vrma', { binding, fps: 15 }),
  ].map(({ bytes }, i) => saveScratch(`${i}.glb`, bytes));
  await Promise.all(files.map(assertValid));
  const [glb, vrm, vrma] = files.map(readJson);
  assert.equal(glb.animations[0].name, 'dance');
  assert.equal(glb.accessors[glb.animations[0].samplers[0].input].max[0] <= 2, true);
  assert.equal(glb.cameras.length, 1);
  assert.ok(glb.images.length > 0);
  const { authors, allowRedistribution, modification } = vrm.extensions.VRMC_vrm.meta;
  assert.deepEqual([authors, allowRedistribution, modification], [['作者'], true, 'prohibited']);
  assert.ok(vrma.extensions.VRMC_vrm_animation.humanoid.humanBones.hips);
  assert.throws(() => model.convert('vrm'), /author/);
  assert.throws(() => model.convert('vmd', { binding, fps: 60 }), /fps does not go with vmd/);
});

test('progress can cancel, and what a hook throws comes out', () => {
  const run = (/** @type {() => boolean} */ onProgress) => () =>
    model.convert('vmd', { binding, onProgress });
  assert.throws(
    run(() => false),
    { code: 'cancelled' },
  );
  assert.throws(
    run(() => assert.fail('mine')),
    { message: 'mine' },
  );
  assert.throws(
    run(() => Boolean(dance.toVmd())),
    /inside one of its hooks/,
  );
  assert.ok(run(() => true)().bytes.length > 0);
});

test('a zip with CP932 names offers its models', () => {
  const files = [{ path: 'downloads/a.zip', bytes: japaneseZip() }];
  assert.throws(() => odori.openModel(files), { code: 'mismatch', message: /踊り子\/表\.pmx/ });
  const second = odori.openModel(files, { choose: (paths) => paths.indexOf('踊り子/髙①.pmx') });
  assert.equal(second.info.name, '二人目');
  assert.deepEqual(second.textures().warnings, []);
  second.free();
});

test('errors are thrown with the sentence, and warnings are returned', () => {
  assert.throws(() => odori.loadModel(inputs[0].bytes.subarray(0, 5000), { name: 'cut.pmx' }), {
    code: 'format',
    message: /^cut\.pmx: .*offset/,
  });
  assert.throws(() => odori.openModel([{ ...inputs[0], path: '../a.pmx' }]), { code: 'argument' });
  assert.throws(() => odori.openModel([inputs[0], { ...inputs[1], path: 'dancer.pmx/a' }]), {
    code: 'argument',
  });
  const { warnings } = odori.openModel([inputs[0]]).convert('glb');
  assert.deepEqual(
    warnings.filter(({ id }) => id === 'missing-texture').map(({ message }) => message),
    ['dancer.pmx: texture "dancer.png" is missing', 'dancer.pmx: texture "blush.png" is missing'],
  );
});

test('objects may be freed in any order, and their memory is used again', () => {
  const sizes = Array.from({ length: 30 }, () => {
    const own = odori.openModel(inputs);
    const motion = odori.loadMotion(sampleFile('dance.vmd'));
    const bound = own.bind(motion);
    const player = own.createPlayer({ binding: bound, start: 'cold' });
    [own, motion, bound, own].forEach((object) => object.free());
    assert.throws(() => own.createPlayer(), /has been freed/);
    player.seek(3);
    const { positions } = player.skin();
    assert.ok(positions.every(Number.isFinite));
    player.free();
    assert.throws(() => player.advance(1), /has been freed/);
    return positions.buffer.byteLength;
  });
  assert.equal(sizes.at(-1), sizes[2]);
});
