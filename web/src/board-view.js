// The board on the screen: it shows what it is told to, and knows no rule.

import { byId, svg } from "./dom.js";
import { arrow, centre, marble, viewBox, wood } from "./drawing.js";
import { holds } from "./layout.js";

/**
 * @import { Point } from "./drawing.js"
 * @import { Jump, Layout, Position } from "./layout.js"
 * @import { Rules } from "./rules.js"
 * @typedef {object} Scene
 * @property {Layout} layout
 * @property {Position} pegs
 * @property {Position | null} goal
 * @property {Rules} rules
 * @property {string} mood The board's `data-mood`, by which the style sheet knows what is going on.
 * @property {Jump[]} [legal]
 * @property {number | null} [selected]
 * @property {{ jump: Jump, kind: "good" | "bad" }[]} [arrows]
 * @property {Jump[]} [choices] Jumps into one hole, of which the player is to pick one.
 * @property {number | null} [named] A peg that a text speaks of. It shows its hole's name, as do those of arrows and choices.
 */

const JUMP_MILLISECONDS = 300;

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class BoardView {
  element = byId("board", SVGSVGElement);
  /** @type {Layout | undefined} */
  layout;
  /** The holes are the board's buttons. @type {SVGGElement[]} */
  holes = [];
  /** One for each hole, seen where it holds a peg. @type {SVGGElement[]} */
  #marbles = [];
  #pegLayer = svg("g", { class: "pegs", "aria-hidden": "true" });
  #arrowLayer = svg("g", { class: "arrows", "aria-hidden": "true" });

  /** @param {Layout} layout */
  #build(layout) {
    this.layout = layout;
    // The wood is a picture of its own, so that its grain is not painted again when a peg moves.
    const ground = byId("wood", SVGSVGElement);
    for (const picture of [ground, this.element]) picture.setAttribute("viewBox", viewBox(layout));
    ground.replaceChildren(...wood(layout));

    /** @param {number} hole */
    const placed = (hole) => ({ transform: `translate(${Object.values(centre(layout, hole)).join(" ")})` });
    this.holes = layout.holes.map(({ name }, hole) =>
      svg(
        "g",
        { class: "spot", role: "button", tabindex: hole === 0 ? 0 : -1, "data-hole": name, ...placed(hole) },
        svg("circle", { class: "reach", r: 55 }),
        svg("circle", { class: "ring", r: 43 }),
        svg("circle", { class: "landing", r: 27 }),
        svg("text", { y: 7, "aria-hidden": "true" }, String(name)),
        svg("circle", { class: "focus", r: 50 }),
      ),
    );
    this.#marbles = layout.holes.map(marble);
    this.#pegLayer.replaceChildren(...this.#marbles.map((peg, hole) => svg("g", placed(hole), peg)));
    this.element.replaceChildren(...this.holes, this.#pegLayer, this.#arrowLayer);
  }

  /** @param {Scene} scene */
  show({ layout, pegs, goal, rules, mood, legal = [], selected = null, arrows = [], choices = [], named = null }) {
    if (layout !== this.layout) this.#build(layout);
    this.element.dataset.mood = mood;
    this.holes.forEach((spot, hole) => {
      const landings = legal.filter(({ from }) => from === hole).map(({ to }) => layout.holes[to].name);
      const flags = {
        full: holds(pegs, hole),
        goal: goal !== null && holds(goal & ~rules.free, hole),
        free: holds(rules.free, hole),
        fixed: holds(rules.fixed, hole),
        finalist: hole === rules.finalist,
        named: hole === named || [...arrows.map(({ jump }) => jump), ...choices].some(({ from, to }) => hole === from || hole === to),
        candidate: choices.some(({ from }) => from === hole),
        movable: landings.length > 0,
        selected: hole === selected,
        target: legal.some(({ from, to }) => from === selected && to === hole) || choices[0]?.to === hole,
      };
      for (const [name, isSet] of Object.entries(flags)) {
        for (const element of [spot, this.#marbles[hole]]) element.classList.toggle(name, isSet);
      }
      const label = [
        layout.holes[hole].name,
        flags.full ? "peg" : "empty",
        flags.goal && "goal",
        flags.free && "free",
        flags.fixed && "fixed",
        flags.finalist && "finalist",
        flags.selected && "selected",
        flags.movable && `can jump to ${landings.join(" or ")}`,
        flags.target && selected !== null && "jump here",
      ];
      spot.setAttribute("aria-label", label.filter(Boolean).join(", "));
    });
    this.#arrowLayer.replaceChildren(...arrows.map(({ jump, kind }) => arrow(layout, jump, kind)));
  }

  /**
   * Holds the peg of `hole` so far from it, above the others. With null, it lets go.
   * @param {number} hole
   * @param {Point | null} offset
   */
  carry(hole, offset) {
    const peg = this.#marbles[hole];
    if (!peg) return;
    if (offset) this.#raise(peg);
    peg.style.transform = offset ? `translate(${offset.x}px, ${offset.y}px) scale(1.2)` : "";
  }

  /**
   * Plays out a jump whose result is already shown.
   * @param {Jump} jump
   * @param {"forward" | "back" | "dropped"} how A peg that was dropped has made its way already.
   */
  animate({ from, over, to }, how) {
    if (!this.layout || prefersStillness()) return;
    for (const hole of [from, over, to]) this.#marbles[hole].getAnimations().forEach((old) => old.cancel());
    const timing = { duration: JUMP_MILLISECONDS, easing: "ease-in-out" };
    const [there, gone] = [{ opacity: 1, transform: "none" }, { opacity: 0, transform: "scale(.3)" }];
    const frames = { forward: [there, there, gone], back: [gone, there, there], dropped: [there, gone] };
    this.#marbles[over].animate(frames[how], timing);
    if (how === "dropped") return;

    const [source, landing] = how === "back" ? [to, from] : [from, to];
    const [a, b] = [centre(this.layout, source), centre(this.layout, landing)];
    const [x, y] = [a.x - b.x, a.y - b.y];
    const transform = [`translate(${x}px, ${y}px) scale(1)`, `translate(${x / 2}px, ${y / 2 - 22}px) scale(1.4)`, "translate(0, 0) scale(1)"];
    this.#raise(this.#marbles[landing]);
    this.#marbles[landing].animate({ transform }, timing);
  }

  /**
   * Shakes the peg of `hole`, which cannot jump as it was asked to.
   * @param {number} hole
   */
  shake(hole) {
    if (prefersStillness()) return;
    this.#marbles[hole].animate({ transform: [0, -7, 7, -4, 0].map((x) => `translateX(${x}px)`) }, JUMP_MILLISECONDS);
  }

  /** @param {SVGGElement} peg */
  #raise({ parentElement }) {
    if (parentElement?.nextSibling) this.#pegLayer.append(parentElement);
  }
}
