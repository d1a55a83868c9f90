// Tells a character that is a command from one that starts a value, since a reviewer may select a field and just type.
// A command that saves, leaves or asks for a decision waits for Enter, so no typing can set it off, however slow.
// The others act at once, and are taken back if the next characters make a word of them.

import { hideStatus, showStatus } from "./status-line.js";

// Characters this close together are one word.
const WORD_MS = 600;
const MOVES = ["next", "previous", "nextFlag"];
const BOX_OPENERS = ["edit", "note", "goToPage"];
// After a move these would make commands of "no" and "na".
const ON_MANY = ["addRow", "acceptColumn", "acceptTable", "match", "teach"];

export class Characters {
  /** The characters that may yet be a word: their text, the last one's command and time, and the way back. */
  #word = null;

  /**
   * `run(name, argument)` returns false when the command had nothing to act on. `purposeOf(command)` words a command that
   * must wait for Enter. `remember()` says whether the field `wasEditing`, and gives `typeThere(text)`, which puts the
   * screen back as it is now and starts a value with that text.
   */
  constructor({ run, purposeOf, remember }) {
    Object.assign(this, { run, purposeOf, remember });
  }

  /** Forgets the characters so far. Returns the command that was waiting for Enter, if any. */
  end() {
    const { command, prompt } = this.#word ?? {};
    this.#word = null;
    hideStatus(prompt);
    return prompt && command;
  }

  /** Whether this character belongs with those before it, even if they have opened a box or a dialog. */
  continues({ key, shiftKey, timeStamp }, command) {
    if (!this.#word) return false;
    const { text, prompt, at, wasEditing, command: [last] = [] } = this.#word;
    const isQuick = timeStamp - at < WORD_MS;
    const isSmallLetter = /\p{L}/u.test(key) && !shiftKey;
    if (prompt) return true;
    if (last === "choose") return isQuick || /[\d.,]/.test(key);
    if (!isQuick) return false;
    if (MOVES.includes(last)) return text.length === 1 && isSmallLetter;
    if (BOX_OPENERS.includes(last)) return isSmallLetter && !wasEditing;
    if (last === "scale" && command?.[0] === "note") return false;
    return !["find", "help", "fillField", "newType"].includes(last) && key !== " ";
  }

  /** Makes a key that is no character wait for Enter too. Returns whether it does. */
  ask({ timeStamp }, command) {
    const purpose = this.purposeOf(command);
    if (!purpose) return false;
    this.#word = { ...this.remember(), at: timeStamp, text: "", command, prompt: `Press Enter to ${purpose}.` };
    showStatus(this.#word.prompt, "info", { lasting: true });
    return true;
  }

  pressed(event, command) {
    const before = this.continues(event, command) ? this.#word : null;
    this.end();
    const word = { ...(before ?? this.remember()), at: event.timeStamp, text: (before?.text ?? "") + event.key };
    this.#word = Object.assign(word, { command, prompt: null });
    if (command && (!before || mayFollow(before, command, word.at))) {
      const purpose = this.purposeOf(command);
      word.prompt = purpose && `Press Enter to ${purpose}, or go on typing a value.`;
      if (purpose) return showStatus(word.prompt, "info", { lasting: true });
      if (this.run(...command) !== false) return;
    }
    // From here on, the editor's box gets the characters. If there is none, the rest of the word is still no command.
    word.command = undefined;
    if (word.typeThere(word.text)) this.end();
  }
}

/** Practised hands move and then act, step through scales or zooms, and look at one choice after another. */
function mayFollow({ command: [last] = [], prompt, at }, [name], now) {
  if (prompt || !last) return false;
  if (last === "choose") return name === "choose" && now - at >= WORD_MS;
  return (MOVES.includes(last) && !ON_MANY.includes(name)) || name === last || (isView(name) && isView(last));
}

function isView(name) {
  return ["zoomIn", "zoomOut", "rotate", "statement", "showEvidence", "stepTable"].includes(name);
}
