// Runs in the page: draws an avatar, at rest or in a dance.
import * as THREE from 'three';
import { dance, vrmLoader } from './vrm-player.js';

const SETTLING_FRAMES = 45;

/**
 * Draws each frame, whole and then the face, along one row of the page's canvas. Returns the share
 * of that row which the avatar covers.
 * @param {string} avatar address of a .vrm
 * @param {string} motion address of a .vrma
 * @param {number[]} frames a negative one, first, is the rest pose
 * @param {number} size of each picture, in pixels
 */
export async function draw(avatar, motion, frames, size, row = 0, rows = 1) {
  const sheet =
    document.querySelector('canvas') ?? document.body.appendChild(document.createElement('canvas'));
  if (row === 0) {
    Object.assign(sheet, { width: 2 * size * frames.length, height: size * rows });
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext('2d'));
  const renderer = new THREE.WebGLRenderer({ alpha: true });
  renderer.setSize(size, size);
  const { vrm } = (await vrmLoader().loadAsync(avatar)).userData;
  const goTo = dance(vrm, (await vrmLoader().loadAsync(motion)).userData.vrmAnimations[0]);
  const light = new THREE.DirectionalLight(0xffffff, Math.PI);
  light.position.set(0.5, 1, 1);
  const scene = new THREE.Scene().add(vrm.scene, light, new THREE.GridHelper(8, 16));
  scene.traverse((node) => (node.frustumCulled = false));
  const height = new THREE.Box3().setFromObject(vrm.scene).max.y;
  const camera = new THREE.PerspectiveCamera(20, 1, 0.1, 50);
  vrm.update(0);
  frames.forEach((frame, i) => {
    for (let step = frame - SETTLING_FRAMES; frame >= 0 && step <= frame; step++) {
      goTo(Math.max(step, 0));
    }
    const head = vrm.humanoid.getRawBoneNode('head');
    const hips = vrm.humanoid.getRawBoneNode('hips').getWorldPosition(new THREE.Vector3());
    const face = 0.6 * (height - vrm.humanoid.getRawBoneNode('head').matrixWorld.elements[13]);
    const span = frame < 0 ? face : Math.min(face, 0.12 * height);
    const shots = [
      [hips.clone().setY(0.6 * height).setZ(hips.z + 3.3 * height), hips.clone().setY(height / 2)],
      [0.9 * height, 0].map((z) => head.localToWorld(new THREE.Vector3(0, span / 2, z))),
    ];
    shots.forEach(([eye, target], k) => {
      camera.position.copy(eye);
      camera.lookAt(target);
      renderer.render(scene, camera);
      pen.drawImage(renderer.domElement, (2 * i + k) * size, row * size);
    });
  });
  renderer.dispose();
  const { data } = pen.getImageData(0, row * size, sheet.width, size);
  return data.filter((value, at) => at % 4 === 3 && value > 0).length / (data.length / 4);
}
