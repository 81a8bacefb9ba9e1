// The project's own sample, through every option that shapes a glTF file.
import test from 'node:test';
import { convert, sample } from './command.js';
import { assertValid } from './load.js';

test('the sample is valid', () => assertValid(convert('dance.glb', sample.model, sample.dance)));
