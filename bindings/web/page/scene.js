// A model and its merged motions, loaded the same way for the stage and for the worker.

/** @import { Binding, Odori, Warning } from 'odori' */
/** @import { Inputs } from './inputs.js' */

/**
 * Frees what was kept if `make` throws, and otherwise adds a `free` that does.
 * @template T
 * @param {(keep: <U extends {free(): void}>(object: U) => U) => T} make
 */
export function owning(make) {
  /** @type {{free(): void}[]} */
  const kept = [];
  const free = () => kept.forEach((object) => object.free());
  try {
    return { ...make((object) => (kept.push(object), object)), free };
  } catch (error) {
    free();
    throw error;
  }
}

/**
 * @param {Odori} odori
 * @param {Inputs} inputs
 * @param {(paths: string[]) => void} [onChoices] hears of several models before one is opened
 */
export function loadScene(odori, inputs, onChoices) {
  return owning((keep) => {
    let { choice } = inputs;
    const choose = (/** @type {string[]} */ paths) => {
      onChoices?.(paths);
      // Where both are given, the PMD is the poorer copy.
      const firstPmx = paths.findIndex((path) => /\.pmx$/i.test(path));
      return (choice ??= Math.max(firstPmx, 0));
    };
    const model = keep(odori.openModel(inputs.files, { choose }));
    const motions = inputs.motions.map(({ path, bytes }) =>
      keep(odori.loadMotion(bytes, { name: path })),
    );
    // Merging would hide a file that fits nothing among others that do.
    motions.forEach((motion) => model.bind(motion).free());
    /** @type {Binding | undefined} */
    const binding = motions.length
      ? keep(model.bind(keep(odori.mergeMotions(motions))))
      : undefined;
    /** @type {Warning[]} */
    const warnings = [model, ...motions, binding].flatMap((object) => object?.warnings ?? []);
    return { model, binding, warnings, choice };
  });
}

/**
 * A dance, a lip sync and a camera are usually three files, and each is swapped by itself.
 * @param {Odori} odori
 * @param {Inputs['motions']} old
 * @param {Inputs['motions']} added
 */
export function swapMotions(odori, old, added) {
  const roleOf = (/** @type {Inputs['motions'][0]} */ { path, bytes }) => {
    const motion = odori.loadMotion(bytes, { name: path });
    const { boneKeys, morphKeys, cameraKeys } = motion.info;
    motion.free();
    return [boneKeys, morphKeys, cameraKeys].findIndex((count) => count > 0);
  };
  const replaced = new Set(added.map(roleOf));
  return [...old.filter((motion) => !replaced.has(roleOf(motion))), ...added];
}
