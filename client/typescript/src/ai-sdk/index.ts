export { type BackstoryOptions, withBackstory } from "./middleware.js";
export { type MemoryToolName, type MemoryToolsOptions, memoryTools } from "./tools.js";
