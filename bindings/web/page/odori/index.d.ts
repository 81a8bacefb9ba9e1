// The build puts the package here.
export * from '../../src/index.js';
