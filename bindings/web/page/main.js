// Ties the page together. A change that fails leaves the last good scene playing.
import { showChoices, showDetails, showWarnings } from './details.js';
import { byId, showError } from './dom.js';
import { Downloads } from './downloads.js';
import { droppedFiles, pickedFiles, sampleInputs, sortFiles } from './inputs.js';
import { createOdori } from './odori/index.js';
import { loadScene, swapMotions } from './scene.js';
import { Stage } from './stage.js';

/** @import { Odori } from 'odori' */
/** @import { Inputs, Picked } from './inputs.js' */

/** @type {Odori} */
let odori;
/** @type {Stage | undefined} there is none without WebGL 2, and converting still works */
let stage;
/** @type {Inputs} */
let current = { files: [], motions: [] };
/** Whose models are in the list: `current`, unless a new drop's first choice failed. */
let listed = current;
/** @type {Inputs['motions']} */
let sampleMotions = [];
let queue = Promise.resolve();
const downloads = new Downloads();

/**
 * Changes happen one at a time, in the order in which they were asked for.
 * @param {() => void | Promise<void>} change
 */
function enqueue(change) {
  queue = queue
    .then(() => {
      showError(null);
      document.body.setAttribute('aria-busy', 'true');
      return change();
    })
    .catch(showError)
    .finally(() => document.body.setAttribute('aria-busy', 'false'));
}

/** @param {ReturnType<typeof loadScene>} scene */
function putOnStage(scene) {
  try {
    return stage?.show(scene, byId('physics').checked) ?? [];
  } catch (error) {
    if (!byId('physics').checked || !stage) {
      throw error;
    }
    const warnings = stage.show(scene, false);
    byId('physics').checked = false;
    showError(`Physics is switched off: ${/** @type {Error} */ (error).message}`);
    return warnings;
  }
}

/**
 * @param {Inputs} inputs
 * @param {(paths: string[]) => void} [onChoices]
 */
function show(inputs, onChoices) {
  const scene = loadScene(odori, inputs, onChoices);
  try {
    const warnings = [...scene.warnings, ...putOnStage(scene)];
    listed = current = { ...inputs, choice: scene.choice };
    showWarnings(warnings);
    showDetails(scene.model, current, (index) => {
      const removed = inputs.motions[index];
      byId('pick-files').focus();
      enqueue(() => show({ ...current, motions: current.motions.filter((m) => m !== removed) }));
    });
    downloads.offer({
      inputs,
      modelName: scene.model.info.name,
      motionName: scene.binding?.motion.name,
      physics: byId('physics').checked,
      warn: (more) => showWarnings([...warnings, ...more]),
    });
  } finally {
    scene.free(); // the stage keeps what it uses
  }
}

/**
 * A model that the motions do not fit, such as a stage among figures, is shown without them.
 * @param {Inputs} inputs
 * @param {(paths: string[]) => void} [onChoices]
 */
function showEvenAtRest(inputs, onChoices) {
  try {
    show(inputs, onChoices);
  } catch (error) {
    if (/** @type {{code?: string}} */ (error).code !== 'mismatch') {
      throw error;
    }
    show({ ...inputs, motions: [] });
    showError(error);
  }
}

/**
 * The list comes first, so that another model can be chosen if the first is broken.
 * @param {Inputs} inputs
 */
function showNewModel(inputs) {
  showEvenAtRest(inputs, (paths) => {
    listed = inputs;
    showChoices(paths);
  });
}

/** @param {Picked[] | Promise<Picked[]>} picked */
function add(picked) {
  enqueue(async () => {
    const { files, motions } = await sortFiles(odori, await picked);
    const kept = current.motions.filter((m) => files.length === 0 || !sampleMotions.includes(m));
    const inputs = { ...current, motions: swapMotions(odori, kept, motions) };
    return files.length ? showNewModel({ ...inputs, files, choice: undefined }) : show(inputs);
  });
}

for (const id of ['files', 'folder']) {
  const input = byId(id);
  byId(`pick-${id}`).onclick = () => input.click();
  input.onchange = () => {
    add(pickedFiles(input.files));
    input.value = '';
  };
}
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
};
document.ondragleave = () => document.body.classList.remove('dragging');
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (event.dataTransfer?.types.includes('Files')) {
    add(droppedFiles(event.dataTransfer));
  }
};
byId('dismiss').onclick = () => showError(null);
byId('physics').onchange = () => enqueue(() => show(current));
byId('models').onchange = () => {
  const choice = byId('models').selectedIndex;
  enqueue(() => {
    byId('models').selectedIndex = listed.choice ?? -1; // until the other has loaded
    showEvenAtRest({ ...listed, choice });
  });
};

enqueue(async () => {
  odori = await createOdori();
  try {
    stage = new Stage(odori);
  } catch (error) {
    showError(error);
  }
  const sample = await sampleInputs();
  sampleMotions = sample.motions;
  show(sample);
});
