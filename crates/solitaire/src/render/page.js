"use strict";
(() => {
  const MILLISECONDS_A_JUMP = 1100;
  const byId = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const pegs = new Map(all("[data-hole]").map((peg) => [peg.dataset.hole, peg]));
  const start = [...pegs.keys()].filter((hole) => !pegs.get(hole).classList.contains("gone"));
  const arrows = all("[data-holes]");
  const jumps = arrows.map((arrow) => arrow.dataset.holes.split(" "));
  const moves = all("[data-step]");
  let step = 0;
  let timer = null;

  // Slides the peg that is now on `to` in from `from`.
  function slide(from, to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [old, now] = [from, to].map((hole) => pegs.get(hole).firstElementChild);
    const [x, y] = ["cx", "cy"].map((axis) => old.getAttribute(axis) - now.getAttribute(axis));
    const peg = pegs.get(to);
    peg.parentNode.insertBefore(peg, arrows[0]);
    peg.animate({ transform: [`translate(${x}px, ${y}px)`, "none"] }, { duration: 250, easing: "ease-out" });
  }

  function show(wanted) {
    const before = step;
    step = Math.max(0, Math.min(jumps.length, wanted));
    const position = new Set(start);
    for (const [from, over, to] of jumps.slice(0, step)) {
      position.delete(from);
      position.delete(over);
      position.add(to);
    }
    const next = jumps[step];
    for (const [hole, peg] of pegs) {
      peg.classList.toggle("gone", !position.has(hole));
      peg.classList.toggle("mover", next?.[0] === hole);
    }
    arrows.forEach((arrow, index) => arrow.classList.toggle("gone", index !== step));
    if (step === before + 1) slide(jumps[before][0], jumps[before][2]);
    if (step === before - 1) slide(next[2], next[0]);

    const current = moves.filter((move) => Number(move.dataset.step) <= step).pop();
    for (const move of moves) {
      if (move === current) move.setAttribute("aria-current", "step");
      else move.removeAttribute("aria-current");
    }
    const left = `${position.size} peg${position.size === 1 ? "" : "s"}`;
    byId("status").textContent = next
      ? `Next is jump ${step + 1} of ${jumps.length}: ${next[0]}-${next[2]}`
      : `The end: ${left} left`;
    const holes = [...pegs.keys()].filter((hole) => position.has(hole));
    document.querySelector("svg").setAttribute("aria-label", `Pegs on ${holes.join(" ")}`);
    byId("slider").value = step;
    // A button that is really disabled would drop the keyboard's focus.
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
    for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", !next);
    if (!next) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  function playOrPause() {
    if (timer !== null) return pause();
    timer = setInterval(() => show(step + 1), MILLISECONDS_A_JUMP);
    byId("play").textContent = "Pause";
    show(step === jumps.length ? 0 : step + 1);
  }

  function go(wanted) {
    pause();
    show(wanted);
  }

  const actions = {
    first: () => go(0),
    back: () => go(step - 1),
    play: playOrPause,
    next: () => go(step + 1),
    last: () => go(jumps.length),
  };
  const keys = new Map([["Home", "first"], ["ArrowLeft", "back"], [" ", "play"], ["ArrowRight", "next"], ["End", "last"]]);
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  for (const move of moves) move.addEventListener("click", () => go(Number(move.dataset.step)));
  byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
  document.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    if (!keys.has(event.key) || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[keys.get(event.key)]();
  });
  show(0);
})();
