// Real models and dances.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { Box3, Vector3 } from 'three';
import {
  assertPlaysAsSampled,
  farthestApart,
  loadChecked,
  meshesOf,
  MILLIMETRE,
} from './checks.js';
import { convert, corpusModels, corpusPath, withoutCorpus as skip } from './command.js';
import { assertValid, load, play } from './load.js';

const gene = corpusPath('free/gene/Gene_light.pmx');
const models = [
  gene,
  corpusPath('noncommercial/appearance_miku/Appearance Miku.pmx'),
  corpusPath('noncommercial/appearance_miku_tk/Appearance Miku_大人バージョン ver.2.3.1.pmx'),
];
const dances = [
  'free/magic_of_xyz/magic_of_xyz.vmd',
  'free/galaxias_motion/galaxias_miku_v2.vmd',
  'noncommercial/wavefile/wavefile_v2.vmd',
].map(corpusPath);

test('every model converts', { skip }, async (t) => {
  assert.ok(corpusModels().length > 50);
  for (const model of corpusModels()) {
    await t.test(path.basename(model), async () => {
      assert.equal((await loadChecked(convert('still.glb', model), model)).animations.length, 0);
    });
  }
});

for (const model of models) {
  for (const dance of dances) {
    test(`${path.basename(model)} dances ${path.basename(dance)}`, { skip }, async (t) => {
      const file = convert('dance.glb', model, dance);
      const gltf = await loadChecked(file, model);
      assert.equal(gltf.animations.length, 1);
      const last = Math.round(30 * gltf.animations[0].duration);
      const frames = Array.from({ length: 101 }, (_, i) => Math.round((last * i) / 100));
      const found = assertPlaysAsSampled(gltf, [model, dance, '--frames', frames.join()]);
      assert.ok(found.heaviest > 0.5, 'the face moves');

      const small = convert('reduced.glb', model, dance, '--reduce', '1');
      await assertValid(small);
      const strayed = farthestApart(gltf, await load(small));
      assert.ok(strayed <= MILLIMETRE, `--reduce 1 strays ${strayed} m`);
      const sizes = [file, small].map((name) => fs.statSync(name).size);
      assert.ok(sizes[1] < sizes[0]);
      t.diagnostic(`joints within ${found.farthest} m; reduced ${strayed} m; bytes ${sizes}`);
    });
  }
}

test('a shade that a material morph brings in appears, without extensions', { skip }, async () => {
  const motion = corpusPath('free/gene/motion/29_Terrified.vmd');
  const gltf = await loadChecked(convert('terrified.glb', gene, motion), gene);
  const shade = meshesOf(gltf).filter((mesh) => [mesh.material].flat()[0].name === 'pale')[0];
  const goTo = play(gltf);
  const widths = [0, 25].map((frame) => {
    goTo(frame);
    return new Box3().setFromObject(shade, true).getSize(new Vector3()).x;
  });
  assert.ok(widths[0] < 1e-5 && widths[1] > 0.05, `${widths}`);
});

test('material, UV and bone morphs of the small fixtures are valid', { skip }, async () => {
  const folder = corpusPath('free/fixtures');
  for (const [model, motion] of [
    ['mmd_base/平面3つ.pmx', 'mmd_base/平面3つ01.vmd'],
    ['mmd_base/平面3つ.pmx', 'mmd_base/平面3つ02.vmd'],
    ['mmd_base/平面3つ.pmx', 'mmd_base/平面3つ03.vmd'],
    ['mmd_base/曲げ柱tex.pmx', 'mmd_base/曲げ柱tex01.vmd'],
    ['unity-mmd-loader/test_vertex_morph.pmx', 'unity-mmd-loader/test_vertex_morph_motion.vmd'],
  ].map((pair) => pair.map((name) => path.join(folder, name)))) {
    const gltf = await loadChecked(convert('fixture.glb', model, motion), model);
    assertPlaysAsSampled(gltf, [model, motion]);
  }
});
