export { Client, type WaitOptions } from "./client.js";
export * from "./errors.js";
export type { CallOptions } from "./exchange.js";
export type * from "./generated/types.js";
export type { ApiKey, ClientOptions } from "./settings.js";
