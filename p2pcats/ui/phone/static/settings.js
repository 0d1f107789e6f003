// What this browser remembers: the seat's token, the guest's name and a few preferences.

const KEY = "p2pcats.1";

/** A browser that blocks storage still plays. Only a reload then needs a new invitation. */
export function loadSettings() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

export function saveSettings(changes) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...loadSettings(), ...changes }));
  } catch {
    // See above.
  }
}
