// The page's elements. Text from files only ever reaches them through textContent.

/**
 * @param {string} id
 * @returns {any}
 */
export const byId = (id) => document.getElementById(id);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {unknown} error null hides the message */
export function showError(error) {
  byId('error').hidden = error === null;
  byId('error-text').textContent = error instanceof Error ? error.message : String(error ?? '');
  if (error !== null) {
    byId('error').scrollIntoView({ block: 'nearest' });
  }
}
