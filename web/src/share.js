// The dialog that gives a game's link, and takes another's.

import { byId } from "./dom.js";

/**
 * @param {string} text The game.
 * @param {(text: string) => void} open Is given the game of a link that is pasted in.
 */
export function showShare(text, open) {
  const [dialog, link, pasted] = [byId("share", HTMLDialogElement), byId("share-link", HTMLInputElement), byId("pasted-link", HTMLInputElement)];
  const note = byId("share-note");
  link.value = new URL(`#${text}`, location.href).href;
  pasted.value = note.textContent = "";
  byId("share-local").hidden = location.protocol !== "file:";

  byId("share-copy").onclick = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      note.textContent = "Copied.";
    } catch {
      note.textContent = "The link is selected: copy it from there.";
    }
  };
  byId("paste").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    open(pasted.value.trim().replace(/^.*?#(?=game=)|^[^#]*#/, ""));
  };
  dialog.showModal();
}
