export { default } from '../../tests/web/eslint.config.js';
