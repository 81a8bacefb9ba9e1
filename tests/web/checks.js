// What must hold of any exported model, measured in three.js.
import assert from 'node:assert/strict';
import { Quaternion, Vector3 } from 'three';
import { odori, sampled } from './command.js';
import { assertValid, load, play, readJson } from './load.js';

/** @typedef {import('./load.js').GLTF} GLTF */
/** @typedef {import('three').SkinnedMesh} SkinnedMesh */

export const MILLIMETRE = 0.001;

/** @param {GLTF} gltf */
export function meshesOf(gltf) {
  return /** @type {SkinnedMesh[]} */ (gltf.scene.getObjectsByProperty('isSkinnedMesh', true));
}

/** @param {GLTF} gltf */
export function bonesOf(gltf) {
  return meshesOf(gltf)[0].skeleton.bones.filter((bone) => 'originalName' in bone.userData);
}

/** @param {string} file */
function assertUniqueAsciiNames(file) {
  const json = readJson(file);
  const lists = ['nodes', 'meshes', 'materials', 'images', 'animations'].map((list) =>
    (json[list] ?? []).map((/** @type {any} */ item) => item.name),
  );
  lists.push(
    (json.meshes ?? []).flatMap((/** @type {any} */ mesh) => mesh.extras?.targetNames ?? []),
  );
  lists[0].push(json.scenes[0].name);
  for (const names of lists) {
    names.forEach((/** @type {string} */ name) => assert.match(name, /^[A-Za-z_]\w*$/));
    assert.equal(new Set(names).size, names.length);
  }
}

/**
 * Validates and loads a GLB, which must hold all of the model's triangles and bones.
 * @param {string} file
 * @param {string} model
 */
export async function loadChecked(file, model) {
  await assertValid(file);
  assertUniqueAsciiNames(file);
  const gltf = await load(file);
  const { counts } = JSON.parse(odori('info', '--json', model));
  const meshes = meshesOf(gltf);
  const corners = meshes.reduce((sum, mesh) => sum + (mesh.geometry.index?.count ?? 0), 0);
  assert.equal(corners, 3 * counts.triangles);
  for (const mesh of meshes) {
    assert.equal(bonesOf(gltf).length, counts.bones);
    assert.equal(
      Object.keys(mesh.morphTargetDictionary ?? {}).length,
      mesh.geometry.morphAttributes.position?.length ?? 0,
    );
  }
  return gltf;
}

/**
 * Every joint and morph weight must be as `odori sample` has it.
 * @param {GLTF} gltf
 * @param {string[]} words for that command
 */
export function assertPlaysAsSampled(gltf, words, animation = 0) {
  const goTo = play(gltf, animation);
  const bones = bonesOf(gltf);
  const meshes = meshesOf(gltf);
  const weights = sampled(...words, '--what', 'morphs');
  let farthest = 0;
  let heaviest = 0;
  for (const [frame, rows] of sampled(...words, '--space', 'gltf')) {
    goTo(frame);
    rows.forEach(({ name, values }, i) => {
      assert.equal(bones[i].name, name);
      const apart = bones[i]
        .getWorldPosition(new Vector3())
        .distanceTo(new Vector3().fromArray(values));
      const turn = new Quaternion().fromArray(values, 3).normalize();
      const angle = bones[i].getWorldQuaternion(new Quaternion()).normalize().angleTo(turn);
      assert.ok(
        apart < MILLIMETRE && angle < 0.002,
        `${name} on ${frame}: ${apart} m, ${angle} rad`,
      );
      farthest = Math.max(farthest, apart);
    });
    const expected = new Map(weights.get(frame)?.map((row) => [row.name, row.values[0]]));
    for (const mesh of meshes) {
      for (const [name, index] of Object.entries(mesh.morphTargetDictionary ?? {})) {
        const weight = mesh.morphTargetInfluences?.[index] ?? NaN;
        assert.ok(Math.abs(weight - (expected.get(name) ?? NaN)) < 1e-4, `${name} on ${frame}`);
        heaviest = Math.max(heaviest, weight);
      }
    }
  }
  return { farthest, heaviest };
}

/**
 * The farthest that any joint of one file is from the other's, over every frame, in metres.
 * @param {GLTF} a
 * @param {GLTF} b
 */
export function farthestApart(a, b) {
  const players = [play(a), play(b)];
  const [bonesA, bonesB] = [bonesOf(a), bonesOf(b)];
  const [here, there] = [new Vector3(), new Vector3()];
  let farthest = 0;
  for (let frame = 0; frame <= Math.round(30 * a.animations[0].duration); frame++) {
    players.forEach((goTo) => goTo(frame));
    bonesA.forEach((bone, i) => {
      here.setFromMatrixPosition(bone.matrixWorld);
      there.setFromMatrixPosition(bonesB[i].matrixWorld);
      farthest = Math.max(farthest, here.distanceTo(there));
    });
  }
  return farthest;
}
