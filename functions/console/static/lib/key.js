// The key is kept in the tab's session storage, so it goes when the tab closes.

const ITEM = "backstory-key";

export const keptKey = () => sessionStorage.getItem(ITEM);
export const keepKey = (key) => sessionStorage.setItem(ITEM, key);

/** Asks for a key, and then shows the same address. */
export function changeKey() {
  sessionStorage.removeItem(ITEM);
  location.reload();
}

export function signOut() {
  sessionStorage.removeItem(ITEM);
  location.replace(location.pathname);
}
