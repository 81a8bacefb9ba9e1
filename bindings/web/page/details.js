// What the side panel says of the model, the motions and the warnings.
import { byId, element } from './dom.js';

/** @import { Model, Warning } from 'odori' */
/** @import { Inputs } from './inputs.js' */

const TEXTURE_ADVICE = 'Drop the whole folder or zip that the model came in.';

/**
 * @param {number} count
 * @param {string} one
 */
const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString('en')}\u00a0${count === 1 ? one : many}`;

/**
 * @param {string[]} paths
 * @param {number} [choice] none is selected without it
 */
export function showChoices(paths, choice) {
  byId('choice').hidden = paths.length === 0;
  byId('models').replaceChildren(...paths.map((path) => element('option', path)));
  byId('models').selectedIndex = choice ?? -1;
}

/**
 * @param {Model} model
 * @param {Inputs} inputs
 * @param {(index: number) => void} removeMotion
 */
export function showDetails({ info, choices }, inputs, removeMotion) {
  byId('name').textContent = info.name || info.englishName || 'A model without a name';
  byId('counts').textContent = [
    counted(info.vertexCount, 'vertex', 'vertices'),
    counted(info.bones.length, 'bone'),
    counted(info.morphs.length, 'morph'),
    counted(info.bodyCount, 'body', 'bodies'),
  ].join(' · ');
  const comments = new Set([info.comment.trim(), info.englishComment.trim()]);
  byId('terms').textContent =
    [...comments].join('\n\n').trim() || 'The model states none. Look for a readme beside it.';
  showChoices(choices, inputs.choice);
  byId('motions').replaceChildren(
    ...inputs.motions.map(({ path }, index) => {
      const remove = element('button', 'Remove');
      remove.className = 'quiet';
      remove.setAttribute('aria-label', `Remove ${path}`);
      remove.onclick = () => removeMotion(index);
      return element('li', element('span', path), remove);
    }),
  );
}

/**
 * Advice that names one of the command's options is of no use here.
 * @param {Warning} warning
 */
function adviceFor({ id, advice }) {
  const sentences = advice.split(/(?<=\.) /).filter((sentence) => !/ --[a-z]/.test(sentence));
  return id === 'missing-texture' || id === 'outside-texture'
    ? TEXTURE_ADVICE
    : sentences.join(' ');
}

/** @param {Warning[]} warnings */
export function showWarnings(warnings) {
  const unique = [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
  byId('warning-count').textContent = unique.length
    ? counted(unique.length, 'warning')
    : 'No warnings';
  byId('warnings').replaceChildren(
    ...unique.map((warning) => {
      const more = warning.count > 1 ? ` (and ${warning.count - 1} more)` : '';
      return element('li', warning.message + more, element('p', adviceFor(warning)));
    }),
  );
}
