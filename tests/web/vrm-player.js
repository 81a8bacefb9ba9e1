// Loads and plays avatars with stock three-vrm, in Node or in the page.
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import {
  createVRMAnimationClip,
  VRMAnimationLoaderPlugin,
  VRMLookAtQuaternionProxy,
} from '@pixiv/three-vrm-animation';
import { AnimationMixer, LoopOnce } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @typedef {import('@pixiv/three-vrm').VRM} VRM */

export const vrmLoader = () =>
  new GLTFLoader()
    .register((parser) => new VRMLoaderPlugin(parser))
    .register((parser) => new VRMAnimationLoaderPlugin(parser));

/**
 * Returns a function that poses the avatar on a frame, counted at 30 a second. Springs take one
 * frame's step on each call.
 * @param {VRM} vrm
 * @param {import('@pixiv/three-vrm-animation').VRMAnimation} animation
 */
export function dance(vrm, animation) {
  if (vrm.lookAt) {
    vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: 'gaze' }));
  }
  const mixer = new AnimationMixer(vrm.scene);
  const action = mixer.clipAction(createVRMAnimationClip(animation, vrm)).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  return (/** @type {number} */ frame) => {
    action.reset().play();
    mixer.setTime(frame / 30);
    vrm.update(1 / 30);
    vrm.scene.updateMatrixWorld(true);
  };
}
