// Prints the tool table for the build, which saves it as dist/tools.json.
import { definitionOf, toolEntries } from '../vision-runtime/src/tools/table.js';

console.log(JSON.stringify(toolEntries.map(([name]) => definitionOf(name))));
