// Lays files out in Emscripten's in-memory file system, where the library can search them.
import { asBytes, OdoriError } from './runtime.js';

/** @import { Runtime } from './runtime.js' */

/**
 * @typedef {object} InputFile
 * @property {string} path relative, with "/" between folders
 * @property {ArrayBuffer | ArrayBufferView} bytes
 */

/**
 * @param {any} FS
 * @param {string} path
 */
function removeTree(FS, path) {
  if (!FS.isDir(FS.stat(path).mode)) {
    return FS.unlink(path);
  }
  for (const name of FS.readdir(path)) {
    if (name !== '.' && name !== '..') {
      removeTree(FS, `${path}/${name}`);
    }
  }
  FS.rmdir(path);
}

/** @param {string} path */
function split(path) {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.');
  if (parts.length === 0 || parts.includes('..') || path.includes('\0')) {
    throw new OdoriError('argument', `"${path}" is not the path of a file inside the input`);
  }
  return parts;
}

/**
 * Makes a new folder and works in it, so that messages name the files as the caller did. The bytes
 * are not copied.
 * @param {Runtime} runtime
 * @param {InputFile[]} files
 * @returns {{input: string, remove: () => void}} `input` is the one file or folder that holds all
 */
export function createFolder({ c: { FS } }, files) {
  const paths = files.map((file) => split(file.path));
  const contents = files.map((file) => asBytes(file.bytes));
  let number = 0;
  while (FS.analyzePath(`/input${number}`).exists) {
    number++;
  }
  const root = `/input${number}`;
  const remove = () => (FS.chdir('/'), removeTree(FS, root));
  FS.mkdir(root);
  FS.chdir(root);
  paths.forEach((parts, i) => {
    try {
      FS.mkdirTree([root, ...parts.slice(0, -1)].join('/'));
      FS.writeFile(parts.join('/'), contents[i], { canOwn: true });
    } catch {
      remove();
      throw new OdoriError('argument', `"${files[i].path}" is both a file and a folder`);
    }
  });
  const tops = new Set(paths.map((parts) => parts[0]));
  const input = paths.length === 1 ? paths[0].join('/') : tops.size === 1 ? paths[0][0] : '.';
  return { input, remove };
}
