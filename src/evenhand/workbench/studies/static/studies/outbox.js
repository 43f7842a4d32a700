/** Answers that the server has not acknowledged. They outlive a reload and a closed tab. */

export class Outbox {
  #prefix;
  // For a browser that forbids storage, or has no room.
  #unstored = new Map();

  constructor(seat) {
    this.#prefix = `evenhand-outbox-1:${seat}:`;
  }

  /** `entry` is { submission, screen }. Each has a key of its own, so that tabs do not clash. */
  put(entry) {
    try {
      localStorage.setItem(this.#prefix + entry.submission.key, JSON.stringify(entry));
    } catch {
      this.#unstored.set(entry.submission.key, entry);
    }
  }

  remove({ submission }) {
    if (!this.#unstored.delete(submission.key)) localStorage.removeItem(this.#prefix + submission.key);
  }

  /** The oldest. */
  first() {
    return [...this.#stored(), ...this.#unstored.values()].sort((a, b) => a.time - b.time)[0];
  }

  /** Whether closing the page would lose an answer. */
  get atRisk() {
    return this.#unstored.size > 0;
  }

  #stored() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      return keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
    } catch {
      return [];
    }
  }
}

/** `crypto.randomUUID` needs HTTPS, which a team's own network may lack. */
export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36).padStart(7, "0")).join("");
}

/** What one tab remembers over a reload. It forgets where storage is forbidden. */
export function tabMemory(name) {
  return {
    get() {
      try {
        return JSON.parse(sessionStorage.getItem(name));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        sessionStorage.setItem(name, JSON.stringify(value));
      } catch {
        // Nothing depends on it.
      }
    },
  };
}
