// Runs in the page: draws a GLB with nothing but stock three.js, as a user's own page would.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/**
 * @typedef {object} Shot
 * @property {number} [frame] counted at 30 a second
 * @property {string} [bone] to look at, by its original name; else the whole model is in view
 * @property {number} [span] metres in view round that bone
 * @property {number} [turn] degrees round the model; 0 is from +Z
 * @property {boolean} [ownCamera] look through the file's camera
 */

const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
const sheet = document.body.appendChild(document.createElement('canvas'));
const pen = /** @type {CanvasRenderingContext2D} */ (
  sheet.getContext('2d', { willReadFrequently: true })
);
const BACKGROUND = 0x8090a0;

/**
 * @param {THREE.Object3D} model
 * @param {Shot} shot
 */
function aimCamera(model, shot) {
  const box = new THREE.Box3().setFromObject(model, true);
  const target = box.getCenter(new THREE.Vector3());
  let span = 1.1 * Math.max(...box.getSize(new THREE.Vector3()).toArray());
  const facing = new THREE.Quaternion();
  model.traverse((node) => {
    if (shot.bone && node.userData.originalName === shot.bone) {
      span = shot.span ?? 0.3;
      node.getWorldQuaternion(facing);
      node.localToWorld(target.set(0, span / 4, 0));
    }
  });
  const camera = new THREE.PerspectiveCamera(20, 1, span / 2, 20 * span);
  const away = new THREE.Vector3(0, 0, 3 * span);
  away.applyAxisAngle(camera.up, THREE.MathUtils.degToRad(shot.turn ?? 0));
  camera.position.copy(target).add(away.applyQuaternion(facing));
  camera.lookAt(target);
  return camera;
}

/**
 * Draws the shots side by side on the page's canvas.
 * @param {string} address of the file
 * @param {Shot[]} shots
 * @param {number} size of each, in pixels
 */
export async function draw(address, shots, size) {
  const gltf = await new GLTFLoader().loadAsync(address);
  const scene = new THREE.Scene().add(gltf.scene, new THREE.AmbientLight(0xffffff, 2));
  scene.background = new THREE.Color(BACKGROUND);
  scene.add(new THREE.GridHelper(8, 16));
  scene.traverse((node) => (node.frustumCulled = false));
  const mixer = new THREE.AnimationMixer(gltf.scene);
  gltf.animations.slice(0, 1).forEach((clip) => mixer.clipAction(clip).play());
  renderer.setSize(size, size);
  Object.assign(sheet, { width: size * shots.length, height: size });
  shots.forEach((shot, i) => {
    mixer.setTime((shot.frame ?? 0) / 30);
    scene.updateMatrixWorld(true);
    renderer.render(scene, shot.ownCamera ? gltf.cameras[0] : aimCamera(gltf.scene, shot));
    pen.drawImage(renderer.domElement, i * size, 0);
  });
}

/**
 * Red, green and blue at a place on the canvas.
 * @param {number} x
 * @param {number} y
 */
export const pixel = (x, y) => [...pen.getImageData(x, y, 1, 1).data.slice(0, 3)];
