// Avatars and their animations, as three-vrm loads and plays them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { Box3, Mesh, Quaternion, SkinnedMesh, Vector3 } from 'three';
import { openBrowser } from './browser.js';
import { convert, corpusPath, odori, sample, scratch, withoutCorpus } from './command.js';
import { assertValid, load } from './load.js';
import { dance, vrmLoader } from './vrm-player.js';

/** @typedef {import('@pixiv/three-vrm').VRM} VRM */
/** @typedef {import('three').Object3D} Object3D */

/** @type {string[]} */
const ENDS = ['leftFoot', 'rightFoot', 'leftHand', 'rightHand', 'head'];
// Real dances are measured on two frames in every so many.
const STRIDE = Number(process.env.ODORI_VRM_STRIDE ?? 10);

/** @param {string} model */
async function avatarOf(model) {
  const file = convert('avatar.vrm', model, '--author', 'A. Author');
  await assertValid(file);
  return /** @type {VRM} */ ((await load(file, vrmLoader())).userData.vrm);
}

/** @param {...string} inputs */
async function animationOf(...inputs) {
  const file = convert('dance.vrma', ...inputs);
  await assertValid(file);
  return (await load(file, vrmLoader())).userData.vrmAnimations[0];
}

/** @type {(vrm: VRM, name: string) => Object3D} */
const boneOf = (vrm, name) => vrm.humanoid.getRawBoneNode(name) ?? assert.fail(name);

/** @type {(vrm: VRM, name: string) => Vector3} */
const placeOf = (vrm, name) => boneOf(vrm, name).getWorldPosition(new Vector3());

/**
 * Where `odori sample` puts the ends on each of the frames.
 * @param {VRM} vrm
 * @param {number[]} frames
 * @param {...string} inputs
 */
function sampleEnds(vrm, frames, ...inputs) {
  const options = ['--space', 'gltf', '--no-physics', '--frames', frames.join()];
  const table = odori('sample', ...inputs, ...options);
  const columns = ENDS.map((end) => {
    const rows = new RegExp(`^\\d+\t${boneOf(vrm, end).userData.originalName}\t(.*)$`, 'gm');
    return [...table.matchAll(rows)].map((row) => new Vector3(...row[1].split('\t').map(Number)));
  });
  return new Map(frames.map((frame, i) => [frame, columns.map((column) => column[i])]));
}

/**
 * Plays a model's own animation on its avatar, against `odori sample`, and returns the figures.
 * @param {VRM} vrm at rest
 * @param {string} model
 * @param {string} motion
 * @param {number} stride
 */
async function measure(vrm, model, motion, stride) {
  const animation = await animationOf(model, motion);
  const frames = Array.from({ length: animation.duration * 30 }, (_, i) => i).filter(
    (frame) => frame % stride < 2,
  );
  const expected = sampleEnds(vrm, frames, model, motion);
  const goTo = dance(vrm, animation);
  const errors = [];
  let planted = 0;
  let slide = 0;
  /** @type {Vector3[]} */
  let before = [];
  for (const [frame, wanted] of expected) {
    goTo(frame);
    const now = ENDS.map((end) => placeOf(vrm, end));
    errors.push(Math.max(...now.map((place, i) => place.distanceTo(wanted[i]))));
    for (const foot of [0, 1]) {
      if ((expected.get(frame - 1)?.[foot].distanceTo(wanted[foot]) ?? 1) < 1e-4) {
        planted++;
        slide = Math.max(slide, now[foot].distanceTo(before[foot]));
      }
    }
    before = now;
  }
  vrm.humanoid.resetNormalizedPose();
  const share = errors.filter((error) => error <= 0.01).length / errors.length;
  const figures = { frames: errors.length, share, worst: Math.max(...errors), planted, slide };
  assert.ok(share >= 0.99 && planted > 0 && slide < 0.001, JSON.stringify(figures));
  return JSON.stringify(figures);
}

/**
 * Every vertex, skinned, with the share of it that hangs on a bone.
 * @param {VRM} vrm
 * @param {Object3D} bone
 */
function skinOf(vrm, bone) {
  /** @type {{place: Vector3, share: number}[]} */
  const vertices = [];
  vrm.scene.updateMatrixWorld(true);
  vrm.scene.traverse((/** @type {Object3D} */ mesh) => {
    if (mesh instanceof SkinnedMesh) {
      const { skinIndex, skinWeight } = mesh.geometry.attributes;
      for (let i = 0; i < skinIndex.count; i++) {
        const share = mesh.skeleton.bones[skinIndex.getX(i)] === bone ? skinWeight.getX(i) : 0;
        vertices.push({ place: mesh.getVertexPosition(i, new Vector3()), share });
      }
    }
  });
  return vertices;
}

/** @param {VRM} vrm */
function assertIsAvatar(vrm) {
  assert.equal(vrm.meta.metaVersion, '1');
  const arm = placeOf(vrm, 'leftHand').sub(placeOf(vrm, 'leftUpperArm')).normalize();
  assert.ok(arm.x > 0.9999, 'the left arm lies along +X');
  const lowest = new Box3().setFromObject(vrm.scene, true).min.y;
  assert.ok(Math.abs(lowest) < 0.001, 'the soles are on the floor');
  assert.ok(vrm.expressionManager?.getExpression('aa')?.binds.length);
  assert.ok(vrm.expressionManager?.getExpression('blink')?.binds.length);
  assert.ok(vrm.lookAt && vrm.springBoneManager?.colliders.length);
  vrm.scene.traverse((/** @type {Object3D} */ mesh) => {
    assert.ok(!(mesh instanceof Mesh) || [mesh.material].flat().every((m) => m.isMToonMaterial));
  });

  const knee = boneOf(vrm, 'leftLowerLeg');
  const rest = skinOf(vrm, knee);
  vrm.humanoid.getNormalizedBoneNode('leftUpperLeg')?.rotateX(-Math.PI / 2);
  vrm.humanoid.update();
  const raised = skinOf(vrm, knee);
  const middle = placeOf(vrm, 'rightLowerLeg').y / 2;
  const shin = rest.flatMap(({ place, share }, i) =>
    share > 0.99 && place.y < middle * 1.8 ? [raised[i].place.y] : [],
  );
  assert.ok(shin.length > 0 && shin.every((y) => y > 2 * middle), 'the shin follows the thigh');
  vrm.humanoid.resetNormalizedPose();
  vrm.humanoid.update();
}

test('the sample becomes an avatar that dances as the model does', async (t) => {
  const vrm = await avatarOf(sample.model);
  assertIsAvatar(vrm);
  t.diagnostic(await measure(vrm, sample.model, sample.dance, 1));
});

test('a dance converted without a model moves the face, eyes and hair', async () => {
  const vrm = await avatarOf(sample.model);
  const animation = await animationOf(sample.dance);
  const goTo = dance(vrm, animation);
  const hair = [...(vrm.springBoneManager?.joints ?? [])].map((joint) => joint.bone);
  const most = { blink: 0, gaze: 0, swing: 0, lowestFoot: 0 };
  for (let frame = 0; frame < animation.duration * 30; frame++) {
    goTo(frame);
    const turnOf = (/** @type {Object3D} */ bone) =>
      bone.quaternion.angleTo(new Quaternion());
    most.blink = Math.max(most.blink, vrm.expressionManager?.getValue('blink') ?? 0);
    most.gaze = Math.max(most.gaze, turnOf(boneOf(vrm, 'leftEye')));
    most.swing = Math.max(most.swing, ...hair.map(turnOf));
    most.lowestFoot = Math.min(most.lowestFoot, placeOf(vrm, 'leftFoot').y);
  }
  assert.ok(most.blink > 0.9 && most.gaze > 0.01 && most.swing > 0.1, JSON.stringify(most));
  assert.equal(most.lowestFoot, 0);
});

test('turning only the lower body turns the hips and leaves the torso', async () => {
  const lowerBody = '\x89\xba\x94\xbc\x90\x67'; // in CP932
  const bone = `Bone0{${lowerBody}\r\n0,0,0;\r\n0,0.258819,0,0.965926;\r\n}\r\n`;
  const pose = path.join(scratch, 'hips.vpd');
  fs.writeFileSync(pose, `Vocaloid Pose Data file\r\n\r\na.osm;\r\n1;\r\n\r\n${bone}`, 'latin1');
  const vrm = await avatarOf(sample.model);
  const head = placeOf(vrm, 'head');
  dance(vrm, await animationOf(sample.model, pose))(0);
  const [hips, chest] = ['hips', 'chest'].map((name) =>
    boneOf(vrm, name).getWorldQuaternion(new Quaternion()).normalize().angleTo(new Quaternion()),
  );
  assert.ok(Math.abs(hips - Math.PI / 6) < 0.001 && chest < 0.001, `${hips} ${chest}`);
  assert.ok(placeOf(vrm, 'head').distanceTo(head) < 1e-5);
});

test('the eyes turn as they do in the model', async () => {
  const vrm = await avatarOf(sample.model);
  const goTo = dance(vrm, await animationOf(sample.model, sample.dance));
  const table = odori('sample', sample.model, sample.dance, '--space', 'gltf', '--frames', '0-200');
  for (const [, frame, values] of table.matchAll(/^(\d+)\t左目\t(.*)$/gm)) {
    goTo(Number(frame));
    const wanted = new Quaternion().fromArray(values.split('\t').map(Number), 3).normalize();
    const angle = boneOf(vrm, 'leftEye').getWorldQuaternion(new Quaternion()).angleTo(wanted);
    assert.ok(angle < 0.01, `${angle} radians off on frame ${frame}`);
  }
});

test('Chromium draws the dancing avatar', async () => {
  const browser = await openBrowser();
  try {
    const avatar = browser.serve(convert('drawn.vrm', sample.model, '--author', 'A. Author'));
    const motion = browser.serve(convert('drawn.vrma', sample.dance));
    const covered = await browser.call('vrm-viewer.js', 'draw', avatar, motion, [60], 128);
    assert.ok(covered > 0.3, `${covered}`);
  } finally {
    await browser.close();
  }
});

for (const name of [
  'free/gene/Gene_light.pmx',
  'noncommercial/appearance_miku/Appearance Miku.pmx',
  'noncommercial/appearance_miku/Appearance Miku_BDEF.pmx',
  'noncommercial/appearance_miku_tk/Appearance Miku_大人バージョン ver.2.3.1.pmx',
]) {
  test(`${name} becomes an avatar and dances`, { skip: withoutCorpus }, async (t) => {
    const vrm = await avatarOf(corpusPath(name));
    assertIsAvatar(vrm);
    for (const motion of [
      'noncommercial/wavefile/wavefile_v2.vmd',
      'free/galaxias_motion/galaxias_miku_v2.vmd',
    ]) {
      t.diagnostic(await measure(vrm, corpusPath(name), corpusPath(motion), STRIDE));
    }
  });
}
