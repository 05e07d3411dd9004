"use strict";
const scenes = [...document.querySelectorAll("#scenes > li")];
const [list, state, place, said] = ["scenes", "state", "place", "said"].map((id) => document.getElementById(id));
const texts = (within, selector) => [...within.querySelectorAll(selector)].map((item) => item.textContent);
const start = texts(state, "li");
const changes = scenes.map((scene) => [texts(scene, ".lost"), texts(scene, ".gained")]);

function show(wanted) {
  const count = Math.max(0, Math.min(scenes.length, wanted));
  const facts = new Set(start);
  for (const [lost, gained] of changes.slice(0, count)) {
    lost.forEach((fact) => facts.delete(fact));
    gained.forEach((fact) => facts.add(fact));
  }
  const [lost, gained] = changes[count - 1] ?? [[], []];
  state.replaceChildren();
  for (const fact of [...facts, ...lost].sort()) {
    const item = state.appendChild(document.createElement("li"));
    item.textContent = fact;
    item.className = lost.includes(fact) ? "lost" : gained.includes(fact) ? "gained" : "";
  }
  const now = scenes[count - 1];
  document.querySelectorAll(".now").forEach((item) => item.classList.remove("now"));
  now?.classList.add("now");
  document.querySelector(`.step[data-step="${now?.dataset.step}"]`)?.classList.add("now");
  list.scrollTop = (now?.offsetTop ?? 0) - list.clientHeight / 3;
  place.value = count;
  said.textContent = now ? `After ${count} of ${scenes.length}: ${now.firstChild.textContent}` : "At the start";
}

const move = (by) => show(Number(place.value) + by);
document.getElementById("back").onclick = () => move(-1);
document.getElementById("next").onclick = () => move(1);
place.oninput = () => move(0);
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== place) move(by);
};
scenes.forEach((scene, before) => (scene.firstChild.onclick = () => show(before + 1)));
for (const step of document.querySelectorAll(".step")) {
  step.onclick = () => show(scenes.findIndex((scene) => scene.dataset.step === step.dataset.step) + 1);
}
const drawing = document.querySelector("figure svg");
drawing.style.width = `${drawing.viewBox.baseVal.width}px`;
show(0);
