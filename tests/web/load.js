// Reading a glTF file in plain Node: with Khronos's validator, as JSON, and into three.js.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import validator from 'gltf-validator';
import { AnimationMixer, LoopOnce, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @typedef {import('three/addons/loaders/GLTFLoader.js').GLTF} GLTF */

// three.js reports its progress through a data URI with this.
Object.assign(globalThis, { ProgressEvent: class extends Event {} });

/** @param {string} file */
export async function assertValid(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0,
  });
  assert.deepEqual(report.issues.messages.filter((issue) => issue.severity === 0).slice(0, 5), []);
}

/**
 * @param {string} file a GLB
 * @returns {any}
 */
export function readJson(file) {
  const bytes = fs.readFileSync(file);
  return JSON.parse(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)));
}

/**
 * Node cannot decode images, so textures are blank.
 * @param {string} file
 * @param {GLTFLoader} loader
 * @returns {Promise<GLTF>}
 */
export function load(file, loader = new GLTFLoader()) {
  loader.register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
  return loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
}

/**
 * Returns a function that poses the scene on a frame, counted at 30 a second.
 * @param {GLTF} gltf
 */
export function play(gltf, animation = 0) {
  const mixer = new AnimationMixer(gltf.scene);
  const action = mixer.clipAction(gltf.animations[animation]).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  return (/** @type {number} */ frame) => {
    action.reset().play();
    mixer.setTime(frame / 30);
    gltf.scene.updateMatrixWorld(true);
  };
}
