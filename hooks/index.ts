// The package's entry: the library by name, and the OpenCode plugin by default.
export * from '../vision-runtime/src/index.js';
export { default } from './opencode/plugin.js';
