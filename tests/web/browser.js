// Headless Chromium, drawing in software, with files served to it from this machine alone.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const here = fileURLToPath(new URL('.', import.meta.url));

const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
  'three/': '/node_modules/three/',
  '@pixiv/three-vrm': '/node_modules/@pixiv/three-vrm/lib/three-vrm.module.js',
  '@pixiv/three-vrm-animation':
    '/node_modules/@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js',
};
const blankPage = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>
<body style="margin: 0">`;

/** @param {Map<string, string>} shared files outside this folder, by address */
async function startServer(shared) {
  const server = http.createServer((request, response) => {
    const address = new URL(request.url ?? '/', 'http://localhost').pathname;
    const file = shared.get(address) ?? path.join(here, address);
    if (address === '/') {
      response.setHeader('content-type', 'text/html').end(blankPage);
    } else if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      const type = file.endsWith('.js') ? 'text/javascript' : 'application/octet-stream';
      response.setHeader('content-type', type).end(fs.readFileSync(file));
    } else {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(null)));
  return server;
}

/** Opens an empty page that can import this folder's modules, three.js and three-vrm. */
export async function openBrowser() {
  /** @type {Map<string, string>} */
  const shared = new Map();
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
  const server = await startServer(shared);
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/`, { timeout: 120000 });
  return {
    page,

    /**
     * Returns the address at which the page finds a file.
     * @param {string} file
     */
    serve(file) {
      const address = `/files/${shared.size}${path.extname(file)}`;
      shared.set(address, file);
      return address;
    },

    /**
     * Calls, in the page, a function that a module of this folder exports.
     * @param {string} module
     * @param {string} name
     * @param {...any} values
     * @returns {Promise<any>}
     */
    call(module, name, ...values) {
      return page.evaluate(
        async (call) => (await import(`/${call.module}`))[call.name](...call.values),
        { module, name, values },
      );
    },

    async close() {
      await browser.close();
      server.close();
    },
  };
}
