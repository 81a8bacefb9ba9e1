// The page in headless Chromium. Screenshots are left in build/web.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { openBrowser } from '../../../tests/web/browser.js';
import { sample } from '../../../tests/web/command.js';
import { assertValid, readJson } from '../../../tests/web/load.js';
import { serve } from '../serve.js';
import { japaneseZip, renamedModel, sampleFile, saveScratch, site, zip } from './support.js';

const { server, url } = await serve(site, 0);
const { page, close } = await openBrowser();
after(() => close().finally(() => server.close()));
page.setDefaultTimeout(120000);

/** @type {string[]} */
const faults = [];
page.on('pageerror', (error) => faults.push(error.message));
page.on('console', (message) => {
  // The browser's first, blank page has another address, and no icon.
  if (
    (message.type() === 'error' && message.location().url.startsWith(url)) ||
    /WebGL: |GL_INVALID/.test(message.text())
  ) {
    faults.push(message.text());
  }
});
page.on('request', (request) => {
  const isOurs = request.url().replace('blob:', '').startsWith(url);
  if (page.url() === url && (request.method() !== 'GET' || !isOurs)) {
    faults.push(`${request.method()} ${request.url()}`);
  }
});

const text = (/** @type {string} */ id) => page.locator(`#${id}`).innerText();
const settled = () => page.locator('body[aria-busy=false]').waitFor();

/** The canvas as the user sees it, once it has been drawn. */
async function picture() {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const box = await page.locator('canvas').boundingBox();
  assert.ok(box);
  const EDGE = 40; // clear of the focus ring
  const clip = { x: box.x + EDGE, y: box.y + EDGE, width: box.width - 2 * EDGE, height: 400 };
  return page.screenshot({ clip });
}

/** @param {Record<string, Buffer>} files */
async function drop(files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [name, bytes.toString('base64')]);
  await page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of entries) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, encoded);
  await settled();
}

/** @param {string} button the start of its label */
async function download(button) {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: new RegExp(`^${button}\\b`) }).click(),
  ]);
  return { name: file.suggestedFilename(), file: await file.path() };
}

test('it opens with the sample dancing', async () => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(url);
  await settled();
  assert.equal(await page.locator('#error').isVisible(), false, await text('error-text'));
  await page.waitForFunction(() => Number(document.querySelector('input')?.value) > 0);
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByLabel('Frame').fill('100');
  assert.match(await text('terms'), /MIT/);
  await page.screenshot({ path: `${site}/../desktop.png` });
});

test('it fits a phone', async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.screenshot({ path: `${site}/../phone.png`, fullPage: true });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.setViewportSize({ width: 900, height: 700 });
});

test('a dropped zip with CP932 names plays, and its GLB validates', async () => {
  await drop({ 'モデル.zip': japaneseZip() });
  assert.equal(await text('name'), '一人目');
  assert.equal(await text('terms'), '再配布禁止');
  assert.equal(await text('warning-count'), 'No warnings');
  const atRest = await picture();
  await drop({ '踊り.vmd': sampleFile('dance.vmd') });
  await page.getByLabel('Frame').fill('60');
  const dancing = await picture();
  assert.ok(!dancing.equals(atRest));
  await page.getByLabel('Frame').fill('200');
  assert.ok(!dancing.equals(await picture()));
  await page.getByLabel('Frame').fill('60');
  assert.ok(dancing.equals(await picture()), 'scrubbing back gives the same picture');
  await page.locator('canvas').press('ArrowLeft');
  assert.ok(!dancing.equals(await picture()));
  await page.locator('canvas').press('0');

  await page.locator('#models').selectOption('踊り子/髙①.pmx');
  await settled();
  assert.equal(await text('terms'), '改変可');
  const { name, file } = await download('GLB');
  assert.equal(name, '二人目-踊り.glb');
  await assertValid(file);
  const { animations, images } = readJson(file);
  assert.ok(animations[0].channels.length > 20 && images.length > 0);
});

test('VRM asks for the author; VRMA and VMD need nothing', async () => {
  await page.getByRole('button', { name: 'VRM Avatar' }).click();
  await page.getByLabel('Author').fill('作者');
  const vrm = await download('Download VRM');
  assert.deepEqual(readJson(vrm.file).extensions.VRMC_vrm.meta.authors, ['作者']);
  assert.ok(readJson((await download('VRMA')).file).extensions.VRMC_vrm_animation);
  const vmd = fs.readFileSync((await download('VMD')).file);
  assert.equal(vmd.toString('latin1', 0, 25), 'Vocaloid Motion Data 0002');
  assert.ok(vmd.length > fs.statSync(sample.dance).size);
});

test('a broken file gets a sentence, and the scene stays', async () => {
  /** @type {[string, Buffer, RegExp][]} */
  const cases = [
    ['cut.pmx', sampleFile('dancer.pmx').subarray(0, 5000), /^cut\.pmx: .*offset/],
    ['cut.zip', japaneseZip().subarray(0, 5000), /^cut\.zip: .*zip/],
    ['empty.vmd', Buffer.alloc(0), /^empty\.vmd is not a PMX, PMD, VMD, VPD or zip file/],
    ['model.rar', Buffer.from('Rar!'), /Unpack it first/],
  ];
  for (const [name, bytes, message] of cases) {
    await drop({ [name]: bytes });
    assert.match(await page.getByRole('alert').innerText(), message);
    assert.equal(await text('name'), '二人目');
  }
});

test('another model can be chosen when the first in a zip is broken', async () => {
  await drop({
    'two.zip': zip([
      [Buffer.from('a.pmx'), sampleFile('dancer.pmx').subarray(0, 5000)],
      [Buffer.from('b.pmx'), renamedModel('無事', '')],
    ]),
  });
  assert.match(await page.getByRole('alert').innerText(), /a\.pmx.*offset/);
  assert.equal(await text('name'), '二人目');
  assert.deepEqual(await page.locator('#models option').allInnerTexts(), ['a.pmx', 'b.pmx']);
  await page.locator('#models').selectOption('b.pmx');
  await settled();
  assert.equal(await text('name'), '無事');
  assert.equal(await page.locator('#error').isVisible(), false);
  await page.locator('#models').selectOption('a.pmx');
  await settled();
  assert.match(await page.getByRole('alert').innerText(), /a\.pmx.*offset/);
  assert.equal(await page.locator('#models').inputValue(), 'b.pmx');
});

test('markup in names stays text', async () => {
  const name = '<script>document.title = "run"</script>';
  const markup = '<img src=x onerror=alert(1)>';
  await drop({
    '<u>.pmx': renamedModel(name, markup),
    [`${markup}.vmd`]: sampleFile('camera.vmd'),
  });
  assert.equal(await text('name'), name);
  assert.equal(await text('terms'), markup);
  assert.ok((await text('motions')).includes(markup));
  assert.match(await text('warnings'), /<u>\.pmx.*dancer\.png/);
  assert.equal(await page.locator('main :is(script, img, u)').count(), 0);
  await page.screenshot({ path: `${site}/../warnings.png` });
});

test('a picked or dropped folder brings its textures, wherever in it they are', async () => {
  const model = saveScratch('フォルダ/a.pmx', renamedModel('三人目', ''));
  saveScratch('フォルダ/tex/DANCER.PNG', sampleFile('dancer.png'));
  saveScratch('フォルダ/blush.png', sampleFile('blush.png'));
  await page.locator('#folder').setInputFiles(path.dirname(model));
  await page.getByRole('heading', { name: '三人目' }).waitFor();
  assert.equal(await text('warning-count'), 'No warnings');

  saveScratch('フォルダ/a.pmx', renamedModel('四人目', ''));
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path.dirname(model), sample.dance], dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) {
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
  }
  await page.getByRole('heading', { name: '四人目' }).waitFor();
  assert.equal(await text('warning-count'), 'No warnings');
  assert.match(await text('motions'), /dance\.vmd/);
});

test("a looping player's camera starts again with it", async () => {
  const [first, second, end] = await page.evaluate(async (entry) => {
    /** @type {typeof import('../src/index.js')} */
    const { createOdori } = await import(entry);
    const odori = await createOdori();
    const read = async (/** @type {string} */ name) =>
      new Uint8Array(await (await fetch(`sample/${name}`)).arrayBuffer());
    const model = odori.loadModel(await read('dancer.pmx'));
    const motion = odori.loadMotion(await read('camera.vmd'));
    const binding = model.bind(motion);
    const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
    const figure = odori.createRenderer(canvas).createFigure(model, binding);
    const player = model.createPlayer({ binding, physics: false, loop: true });
    const { lastFrame } = motion.info;
    return [30, lastFrame + 30, lastFrame].map((frame) => {
      player.seek(frame);
      figure.draw(player);
      return canvas.toDataURL();
    });
  }, new URL('odori/index.js', url).href);
  assert.ok(first !== end, 'the camera moves');
  assert.ok(second === first);
});

test('without WebGL 2 it says so, and still converts', async () => {
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.reload();
  await settled();
  assert.match(await page.getByRole('alert').innerText(), /needs WebGL 2/);
  await assertValid((await download('GLB')).file);
});

test('nothing was uploaded, fetched from elsewhere or logged as an error', () => {
  assert.deepEqual(faults, []);
});
