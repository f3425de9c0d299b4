// Numbers and times as people read them. Times are in UTC, like the API's.

export const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;

const DAY = { timeZone: "UTC", year: "numeric", month: "short", day: "numeric" };
const days = new Intl.DateTimeFormat("en-GB", DAY);
const months = new Intl.DateTimeFormat("en-GB", { ...DAY, day: undefined });
const minutes = new Intl.DateTimeFormat("en-GB", { ...DAY, hour: "2-digit", minute: "2-digit" });
const seconds = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", dateStyle: "medium", timeStyle: "medium" });
const clocks = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", timeStyle: "short" });

export const clock = (time) => clocks.format(new Date(time));
export const day = (time) => days.format(new Date(time));
export const minute = (time) => minutes.format(new Date(time));
export const second = (time) => seconds.format(new Date(time));
// A month starts at the speaker's own midnight, which may be the day before in UTC.
export const month = (time) => months.format(Date.parse(time) + DAY_MILLISECONDS);
export const year = (time) => String(new Date(Date.parse(time) + DAY_MILLISECONDS).getUTCFullYear());
export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const json = (value) => JSON.stringify(value, null, 2);

/** `meaning_nearby` and `ACCEPTED` become `Meaning nearby` and `Accepted`. */
export const label = (name) => name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");
