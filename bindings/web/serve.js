// Serves a folder to this machine alone. Usage: node serve.js FOLDER PORT
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.css', 'text/css'],
  ['.js', 'text/javascript'],
  ['.svg', 'image/svg+xml'],
  ['.wasm', 'application/wasm'],
]);

/**
 * @param {string} folder
 * @param {number} port 0 takes any that is free
 * @returns {Promise<{server: http.Server, url: string}>}
 */
export function serve(folder, port) {
  const server = http.createServer((request, response) => {
    const address = path.posix.normalize(`/${request.url?.split('?')[0]}`);
    const file = path.join(folder, address === '/' ? 'index.html' : address.replaceAll('\\', ''));
    fs.readFile(file, (error, bytes) => {
      const type = TYPES.get(path.extname(file)) ?? 'application/octet-stream';
      response.writeHead(error ? 404 : 200, { 'content-type': type, 'cache-control': 'no-cache' });
      response.end(bytes);
    });
  });
  return new Promise((resolve, reject) => {
    server.on('error', reject).listen(port, '127.0.0.1', () => {
      const bound = /** @type {import('node:net').AddressInfo} */ (server.address());
      resolve({ server, url: `http://127.0.0.1:${bound.port}/` });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    const { url } = await serve(process.argv[2], Number(process.argv[3]));
    console.log(`The page is at ${url} until you press Ctrl+C.`);
  } catch (error) {
    console.error(`Cannot serve the page; try another PORT=. ${error}`);
    process.exitCode = 1;
  }
}
