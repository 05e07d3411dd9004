// Turns taps, drags and keys on the board into presses of holes and drops of pegs.

import { PITCH, centre } from "./drawing.js";

/**
 * @import { BoardView } from "./board-view.js"
 * @import { Point } from "./drawing.js"
 * @typedef {object} Hands What is in charge of the board.
 * @property {(hole: number) => void} press
 * @property {(hole: number) => number[]} [lift] Picks a peg up if it can jump, and says where to.
 * @property {(hole: number) => void} [drop] Puts it on one of those holes.
 */

/** A pointer that moves less than this is tapping. */
const LEAST_DRAG = 0.2 * PITCH;
const FARTHEST_DROP = 0.9 * PITCH;

/** Each arrow key's direction. Up and down lean opposite ways, so that one undoes the other where rows are staggered. */
const HEADINGS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: -0.01, y: -1 }],
  ["ArrowDown", { x: 0.01, y: 1 }],
]);

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {BoardView} view
 * @param {() => Hands} hands
 */
export function listenToBoard(view, hands) {
  const board = view.element;
  /** @param {number} hole */
  const pointOf = (hole) => (view.layout ? centre(view.layout, hole) : { x: 0, y: 0 });
  /** @param {Event} event */
  const holeOf = ({ target }) => view.holes.findIndex((spot) => target instanceof Node && spot.contains(target));
  /** @param {PointerEvent} event */
  const pointer = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
  /** @type {(holes: number[], point: Point) => number | undefined} */
  const nearest = (holes, point) => holes.toSorted((a, b) => distance(pointOf(a), point) - distance(pointOf(b), point))[0];

  /** `landings` is set once the pointer has moved far enough. @type {{ hole: number, origin: Point, landings?: number[] } | null} */
  let drag = null;
  /** The click that ends a drag is no tap. */
  let hasDragged = false;

  board.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    const hole = holeOf(event);
    drag = hole < 0 ? null : { hole, origin: pointer(event) };
  });

  addEventListener("pointermove", (event) => {
    if (!drag || !event.isPrimary) return;
    const point = pointer(event);
    if (!drag.landings && distance(point, drag.origin) < LEAST_DRAG) return;
    drag.landings ??= hands().lift?.(drag.hole) ?? [];
    if (drag.landings.length > 0) view.carry(drag.hole, { x: point.x - drag.origin.x, y: point.y - drag.origin.y });
  });

  /** @param {PointerEvent} event */
  const letGo = (event) => {
    if (!drag || !event.isPrimary) return;
    const { hole, landings = [] } = drag;
    drag = null;
    if (landings.length === 0) return;
    hasDragged = true;
    setTimeout(() => (hasDragged = false));
    view.carry(hole, null);
    const point = pointer(event);
    // A peg that is let go over another hole was not meant for a landing beside it.
    const landing = nearest([...view.holes.keys()], point);
    const isNear = landing !== undefined && landings.includes(landing) && distance(pointOf(landing), point) < FARTHEST_DROP;
    if (isNear && event.type === "pointerup") hands().drop?.(landing);
  };
  addEventListener("pointerup", letGo);
  addEventListener("pointercancel", letGo);

  board.addEventListener("click", (event) => {
    const hole = holeOf(event);
    if (!hasDragged && hole >= 0) hands().press(hole);
  });

  // The board is one stop for the Tab key, at the hole that was last in focus.
  document.addEventListener("focusin", (event) => {
    const focused = holeOf(event);
    if (focused >= 0) view.holes.forEach((spot, hole) => spot.setAttribute("tabindex", hole === focused ? "0" : "-1"));
  });

  board.addEventListener("keydown", (event) => {
    const [hole, heading] = [holeOf(event), HEADINGS.get(event.key)];
    if (hole < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) hands().press(hole);
    } else if (heading) {
      const { x, y } = pointOf(hole);
      /** @param {Point} other */
      const isAhead = (other) => (other.x - x) * heading.x + (other.y - y) * heading.y > PITCH / 4;
      const ahead = [...view.holes.keys()].filter((other) => isAhead(pointOf(other)));
      view.holes[nearest(ahead, { x: x + heading.x * PITCH, y: y + heading.y * PITCH }) ?? hole].focus();
    } else {
      return;
    }
    event.preventDefault();
  });
}
