// babylon-mmd's side of the benchmark. It is bundled first, since its imports have no extensions.
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { PmdReader } from 'babylon-mmd/esm/Loader/Parser/pmdReader.js';
import { PmxReader } from 'babylon-mmd/esm/Loader/Parser/pmxReader.js';
import 'babylon-mmd/esm/Loader/pmdLoader.js';
import 'babylon-mmd/esm/Loader/pmxLoader.js';
import { VmdLoader } from 'babylon-mmd/esm/Loader/vmdLoader.js';
import { MmdWasmAnimation } from 'babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmAnimation.js';
import 'babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmRuntimeModelAnimation.js';
import { MmdWasmInstanceTypeSPR } from 'babylon-mmd/esm/Runtime/Optimized/InstanceType/singlePhysicsRelease.js';
import { GetMmdWasmInstance } from 'babylon-mmd/esm/Runtime/Optimized/mmdWasmInstance.js';
import { MmdWasmRuntime } from 'babylon-mmd/esm/Runtime/Optimized/mmdWasmRuntime.js';
import { MmdWasmPhysics } from 'babylon-mmd/esm/Runtime/Optimized/Physics/mmdWasmPhysics.js';
import { initSync } from 'babylon-mmd/esm/Runtime/Optimized/wasm/spr/index.js';

const FRAME_SECONDS = 1 / 30;
const STEP_SECONDS = 1 / 60;
const MATRIX_POSITION = 12;

/**
 * @param {import('./race.js').Files} files
 * @param {Uint8Array<ArrayBuffer>} wasm the bytes of its single-threaded release build with physics
 * @returns {Promise<import('./race.js').Contestant>}
 */
export async function babylon(files, wasm) {
  Logger.LogLevels = Logger.ErrorLogLevel;
  initSync({ module: wasm });
  const instance = await GetMmdWasmInstance(new MmdWasmInstanceTypeSPR(), 1);
  const engine = new NullEngine();
  engine.getDeltaTime = () => 1000 * FRAME_SECONDS;
  const reader = files.isPmd ? PmdReader : PmxReader;

  /** @param {boolean} physics */
  async function setUp(physics) {
    const scene = new Scene(engine);
    const container = await LoadAssetContainerAsync(files.model, scene, {
      pluginExtension: files.isPmd ? '.pmd' : '.pmx',
      pluginOptions: { mmdmodel: { materialBuilder: null } },
    });
    container.addAllToScene();
    const runtime = new MmdWasmRuntime(instance, scene, physics ? new MmdWasmPhysics(scene) : null);
    if (runtime.physics) {
      runtime.physics.fixedTimeStep = STEP_SECONDS;
    }
    const model = runtime.createMmdModel(/** @type {any} */ (container.meshes[0]), {
      materialProxyConstructor: null,
      buildPhysics: physics,
    });
    const bind = async () => {
      const motion = await new VmdLoader(scene).loadFromBufferAsync('motion', files.motion.buffer);
      // It reads older motions as switching every body's physics off.
      for (const track of [...motion.boneTracks, ...motion.movableBoneTracks]) {
        track.physicsToggles.fill(1);
      }
      const animation = new MmdWasmAnimation(motion, instance, scene);
      model.setRuntimeAnimation(model.createRuntimeAnimation(animation));
    };
    return { runtime, model, bind, free: () => (runtime.dispose(scene), scene.dispose()) };
  }

  return {
    // Its parser alone, which makes no meshes either.
    loadModel: (time) => time(() => reader.ParseAsync(files.model.buffer)),

    async loadMotion(time) {
      const { bind, free } = await setUp(false);
      await time(bind);
      free();
    },

    // Its WebAssembly calls alone, without the JavaScript that copies results into Babylon.
    async play(time, physics, frames) {
      const { runtime, model, bind, free } = await setUp(physics);
      await bind();
      await runtime.playAnimation();
      runtime.beforePhysics(0);
      runtime.afterPhysics();
      await time(() => {
        for (let frame = 1; frame <= frames; frame++) {
          runtime.wasmInternal.beforePhysics(frame, FRAME_SECONDS);
          runtime.wasmInternal.afterPhysics();
        }
      }, frames);
      const matrices = model.worldTransformMatrices;
      const positions = model.runtimeBones.length;
      const pose = Array.from({ length: positions }, (_, bone) => [
        ...matrices.subarray(16 * bone + MATRIX_POSITION, 16 * bone + MATRIX_POSITION + 3),
      ]);
      free();
      return pose;
    },
  };
}
