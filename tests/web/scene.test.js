// The camera, the light, and what morphs and switches do to materials.
import assert from 'node:assert/strict';
import test from 'node:test';
import { DirectionalLight, Vector3 } from 'three';
import { openBrowser } from './browser.js';
import { loadChecked } from './checks.js';
import { convert, sample } from './command.js';
import { writeMotion, writePanels } from './fixtures.js';
import { assertValid, load, play, readJson } from './load.js';

/**
 * @param {Iterable<number>} actual
 * @param {number[]} expected
 */
function assertNear(actual, expected) {
  const values = [...actual];
  assert.ok(
    expected.every((value, i) => Math.abs(value - values[i]) < 1e-4),
    `${values} for ${expected}`,
  );
}

/**
 * The keys that KHR_animation_pointer drives at the pointer that ends so.
 * @param {import('./load.js').GLTF} gltf
 * @param {string} ending
 * @returns {Promise<number[]>}
 */
async function pointedKeys(gltf, ending) {
  const { channels, samplers } = gltf.parser.json.animations[0];
  const channel = channels.find((/** @type {any} */ { target }) =>
    target.extensions?.KHR_animation_pointer.pointer.endsWith(ending),
  );
  assert.ok(channel, `nothing drives ${ending}`);
  return [...(await gltf.parser.getDependency('accessor', samplers[channel.sampler].output)).array];
}

const panels = writePanels();
const changes = writeMotion('changes.vmd', {
  morphs: [
    ['scroll', 0, 0],
    ['scroll', 40, 1],
    ['show', 9, 0],
    ['show', 10, 1],
    ['show', 19, 1],
    ['show', 20, 0],
  ],
  shown: [
    [0, 1],
    [30, 0],
    [35, 1],
  ],
});

test('a camera converts alone, and its cuts stay cuts at any rate', async () => {
  const motion = writeMotion('cut.vmd', {
    cameras: [
      [0, -45, 0, 10, 0, 0, 0, 0, 30],
      [172, -45, 0, 10, 0, 0.3, 0.5, 0.2, 30],
      [173, -10, 50, 0, 0, 0, 0, 0, 60],
      [180, -10, 50, 0, 0, 0, 0, 0, 60, 1],
    ],
  });
  for (const fps of ['30', '60', '120']) {
    const file = convert('cut.glb', motion, '--fps', fps);
    await assertValid(file);
    const gltf = await load(file);
    assert.equal(gltf.animations[0].duration, 6);
    const goTo = play(gltf);
    /** @type {[number, number[], number][]} */
    const views = [
      [172, [20.6106, -3.2984, 37.7274], 30],
      [172.5, [20.6106, -3.2984, 37.7274], 30],
      [172.99, [20.6106, -3.2984, 37.7274], 30],
      [173.0001, [50, 0, 10], 60],
    ];
    for (const [frame, eye, degrees] of views) {
      goTo(frame);
      assertNear(
        gltf.cameras[0].getWorldPosition(new Vector3()),
        eye.map((units) => 0.08 * units),
      );
      assertNear(gltf.scene.getObjectByName('CameraFov')?.position ?? [], [
        (degrees * Math.PI) / 180,
      ]);
    }
    assertNear((await pointedKeys(gltf, 'yfov')).slice(-1), [Math.PI / 3]);
    assert.deepEqual(readJson(file).animations[0].extras.orthographic, {
      times: [0, 6],
      values: [0, 1],
    });
  }
});

test('whatever is held still keeps its duration', async () => {
  const held = [0, 60].map((frame) => [frame, -45, 0, 10, 0, 0, 0, 0, 30]);
  for (const inputs of [
    [writeMotion('view.vmd', { cameras: held })],
    [writeMotion('lamp.vmd', { lights: held.map(([frame]) => [frame, 1, 1, 1, 0, -1, 0]) })],
    [
      writeMotion('face.vmd', {
        morphs: [
          ['show', 0, 1],
          ['show', 60, 1],
        ],
      }),
      panels,
    ],
    [
      writeMotion('gone.vmd', {
        shown: [
          [0, 0],
          [60, 0],
        ],
      }),
      panels,
    ],
  ]) {
    const file = convert('held.glb', ...inputs);
    await assertValid(file);
    assert.equal((await load(file)).animations[0].duration, 2, inputs[0]);
  }
});

test('the light track is a directional light', async () => {
  const lights = [
    [0, 1, 0.5, 0, 0, -1, 0],
    [10, 0, 0, 1, 0.6, 0, 0.8],
  ];
  const file = convert('light.glb', writeMotion('light.vmd', { lights }));
  await assertValid(file);
  const gltf = await load(file);
  const light = gltf.scene.getObjectByName('Light');
  assert.ok(light instanceof DirectionalLight);
  assertNear(light.color, [1, 0.21404, 0]);
  const goTo = play(gltf);
  for (const [frame, ...direction] of [
    [0, 0, -1, 0],
    [10, 0.6, 0, -0.8],
  ]) {
    goTo(frame);
    assertNear(light.target.getWorldPosition(new Vector3()), direction);
  }
  assertNear((await pointedKeys(gltf, 'color')).slice(-3), [0, 0, 1]);
});

test('material morphs, UV morphs and visibility are pointer channels', async () => {
  const gltf = await loadChecked(convert('changes.glb', panels, changes), panels);
  assert.equal(gltf.parser.json.extensionsRequired, undefined);
  assertNear(await pointedKeys(gltf, 'KHR_texture_transform/offset'), [0, 0, 0.5, 0.25]);
  const colors = await pointedKeys(gltf, '/materials/2/pbrMetallicRoughness/baseColorFactor');
  assertNear(
    colors.filter((_, i) => i % 4 === 3),
    [0, 0, 1, 1, 0],
  );
  assertNear(await pointedKeys(gltf, 'KHR_node_visibility/visible'), [1, 0, 1]);
});

test('in a browser', async (t) => {
  const browser = await openBrowser();
  t.after(() => browser.close());
  const [background, red, green] = [
    [128, 144, 160],
    [255, 0, 0],
    [0, 255, 0],
  ];
  /** @type {(file: string, shots: import('./viewer.js').Shot[]) => Promise<number[][]>} */
  const centres = async (file, shots) => {
    await browser.call('viewer.js', 'draw', browser.serve(file), shots, 64);
    return Promise.all(shots.map((_, i) => browser.call('viewer.js', 'pixel', 64 * i + 30, 30)));
  };

  await t.test('parts show and hide on time, and face the default camera', async () => {
    const camera = writeMotion('front.vmd', { cameras: [[0, -45, 0, 5, 0, 0, 0, 0, 30]] });
    const shots = [0, 15, 25, 32, 37].map((frame) => ({ frame, ownCamera: true }));
    const seen = await centres(convert('panels.glb', panels, changes, camera), shots);
    assert.deepEqual(seen, [green, red, green, background, green]);
  });

  await t.test('a part that no morph shows stays hidden, and backs are culled', async () => {
    const seen = await centres(convert('panels.glb', panels), [{}, { turn: 180 }]);
    assert.deepEqual(seen, [green, background]);
  });

  await t.test('the sample has a textured face in front', async () => {
    const file = convert('dancer.glb', sample.model);
    const [face, hair] = await centres(file, [{ bone: '頭' }, { bone: '頭', turn: 180 }]);
    assert.ok(face[0] > 230 && face[1] > 190 && face[2] < face[0] - 10, `skin is ${face}`);
    assert.ok(hair[1] < 180 && hair[0] > hair[1] + 50, `hair is ${hair}`);
  });
});
