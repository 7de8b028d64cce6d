// Stores the person's choices so that they survive a reload. If the browser refuses, the page still works.

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`gridref ${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`gridref ${name}`, value);
  } catch {
    // The choice then lasts only until the page is closed.
  }
}
