// From what the user dropped or picked to a model's files and a list of motions.

/** @import { InputFile, Odori } from 'odori' */
/** @typedef {{path: string, file: File}} Picked */

/**
 * What is on the stage, in a form that can be sent to a worker.
 * @typedef {{files: InputFile[], choice?: number, motions: InputFile[]}} Inputs
 */

// A folder is read into memory whole.
const MOST_FILES = 10000;
const MOST_BYTES = 2 ** 30;
const TOO_MUCH = `That is over ${MOST_FILES} files or 1 GB. Drop only the model's own folder or zip.`;

/**
 * @param {FileSystemEntry} entry
 * @param {Picked[]} picked
 */
async function walk(entry, picked) {
  if (picked.length > MOST_FILES) {
    throw new Error(TOO_MUCH);
  }
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => source.file(resolve, reject));
    picked.push({ path: entry.fullPath.slice(1), file });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  let batch;
  do {
    batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (const child of batch) {
      await walk(child, picked);
    }
  } while (batch.length > 0);
}

/** @param {Iterable<File>} files */
export const pickedFiles = (files) =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/**
 * It must be called during the drop event.
 * @param {DataTransfer} transfer
 */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) {
    return pickedFiles(transfer.files);
  }
  /** @type {Picked[]} */
  const picked = [];
  for (const entry of entries) {
    await walk(entry, picked);
  }
  return picked;
}

/** @param {string} path */
function unknownFile(path) {
  const hint = /\.(rar|7z|lzh)$/i.test(path) ? ' Unpack it first; only zips can be opened.' : '';
  return new Error(`${path} is not a PMX, PMD, VMD, VPD or zip file.${hint}`);
}

/**
 * Motions that lie in a model's folder are usually its author's extras, and are passed over.
 * @param {Odori} odori
 * @param {Picked[]} picked
 * @returns {Promise<{files: InputFile[], motions: InputFile[]}>}
 */
export async function sortFiles(odori, picked) {
  if (picked.length > MOST_FILES || picked.reduce((sum, p) => sum + p.file.size, 0) > MOST_BYTES) {
    throw new Error(TOO_MUCH);
  }
  const all = await Promise.all(
    picked.map(async ({ path, file }) => {
      const bytes = await file.arrayBuffer();
      return { path, bytes, kind: odori.identify(bytes) };
    }),
  );
  const motions = all.filter(({ kind }) => kind === 'vmd' || kind === 'vpd');
  const zips = all.filter(({ kind }) => kind === 'zip');
  const loose = motions.filter(({ path }) => !path.includes('/'));
  const broken = all.find(
    ({ path, kind }) => kind === 'unknown' && /^[^/]*\.(pm[xd]|v[mp]d|zip|rar|7z|lzh)$/i.test(path),
  );
  if (broken) {
    throw unknownFile(broken.path);
  }
  if (all.some(({ kind }) => kind === 'pmx' || kind === 'pmd')) {
    return { files: all.filter((file) => !motions.includes(file)), motions: loose };
  }
  if (zips.length > 1) {
    throw new Error('Drop one zip at a time. Unpack a zip of motions, and drop its VMD files.');
  }
  if (zips.length + motions.length === 0) {
    throw all.length === 1
      ? unknownFile(all[0].path)
      : new Error('No model or motion is in there.');
  }
  return { files: zips, motions };
}

/** @returns {Promise<Inputs>} */
export async function sampleInputs() {
  const read = async (/** @type {string} */ path) => {
    const response = await fetch(`sample/${path}`);
    if (!response.ok) {
      throw new Error(`The sample's ${path} is missing. Drop a model of your own.`);
    }
    return { path, bytes: await response.arrayBuffer() };
  };
  const [dance, ...files] = await Promise.all(
    ['dance.vmd', 'dancer.pmx', 'dancer.png', 'blush.png'].map(read),
  );
  return { files, motions: [dance] };
}
