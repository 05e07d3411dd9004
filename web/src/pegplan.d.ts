/**
 * Answers a request: it has the keys of a line of `plan batch`, and gets the same reply.
 *
 * The search runs in a worker, within 256 MiB. Calls take turns, and each one's `timeout` runs from
 * its turn. Reaching a limit is no error, but a reply whose `status` is `"unknown"`. The promise is
 * rejected with a {@link RequestError} for bad input, and with the signal's reason if that aborts.
 */
export function solve(request: SolveRequest, options?: Options): Promise<Answer | Stopped>;
export function solve(request: JumpsRequest, options?: Options): Promise<Jumps | Stopped>;
export function solve(request: Request, options?: Options): Promise<Reply>;

/** The request is not what it should be. The message names the value and the mend. */
export class RequestError extends Error {}

export interface Options {
  /** Cancels the search, or its turn if that has not come. */
  signal?: AbortSignal;
}

/** A number such as `44`, or a name such as `"d4"`. */
export type Hole = number | string;
/** A list, or text such as `"35 45"`. */
export type Holes = Iterable<Hole> | Hole;
export type Jump = [from: Hole, to: Hole];

/** Null is a key that was left out. */
type Keys<T> = { [Key in keyof T]?: T[Key] | null };

interface Common {
  /** The reply echoes it. */
  id: unknown;
  /** In seconds; 0 or `Infinity` for none. */
  timeout: number | string;
  /** Such as `"64M"`. It can only lower the limit. */
  memory: number | string;
  /** There is always one. */
  threads: number;
  seed: number;
  /** Ignored, as are `tag` and `rating`. */
  expect: unknown;
  tag: unknown;
  rating: unknown;
}

interface Method {
  engine: string;
  encoding: string;
  solver: string;
  trust_solver: boolean;
  steps: number;
}

interface Board {
  domain: "solitaire";
  /** `"french"` unless another is named. */
  board: string;
  /** The rows of a board of your own: `O` is a hole, and `.` is not. */
  shape: readonly string[];
  /** `"square"`, `"diagonal"` or `"triangular"`. */
  lattice: string;
  notation: string;
  /** Exactly these pegs. With none, the aim is the fewest pegs. */
  goal: Holes;
}

interface Problem extends Board {
  start: Holes;
  vacant: Holes;
  puzzle: string;
}

interface Rules {
  /** The peg that starts here makes the last jump. */
  finalist: Hole;
  /** The last move has at least so many jumps. */
  sweep: number;
  /** These pegs neither jump nor are taken. */
  fixed: Holes;
  /** These holes may end full or empty. */
  free: Holes;
  /** In place of a goal: at most so many pegs are left. */
  pegs: number;
}

export type SolveRequest = Keys<Common & Method & Problem & Rules & { ask: "solve"; minimize: "moves" | "pegs"; maximize: "pegs" | "sweep"; all: false }>;
export type JumpsRequest = { ask: "jumps" } & Keys<Common & Problem & { winning: boolean }>;

export type Request =
  | SolveRequest
  | JumpsRequest
  | ({ all: boolean } & Keys<Common & Method & Problem & Pick<Rules, "fixed"> & { ask: "solve"; limit: number; distinct: boolean }>)
  | ({ ask: "count" } & Keys<Common & Problem & { solutions: boolean; distinct: boolean; chance: boolean }>)
  | ({ ask: "apply"; jumps: string | readonly (readonly Hole[])[] } & Keys<Common & Problem & Rules & { reverse: boolean; review: boolean }>)
  | ({ ask: "show" } & Keys<Common & Problem & Rules>)
  | ({ ask: "generate" } & Keys<Common & Board & { pegs: number; count: number; unique: boolean; symmetric: boolean; no_rating: boolean; grade: "easy" | "medium" | "hard" | "expert" }>)
  | ({ ask: "table" } & Keys<Common & Omit<Board, "goal"> & { minimize: "moves" | "pegs" }>)
  | ({ domain: "queens" } & Keys<Common & Method & Queens>)
  | ({ domain: "hanoi" } & Keys<Common & Method & Hanoi>)
  | ({ domain: "pddl"; domain_text: string; problem_text: string } & Keys<Common & Method & Pddl>);

interface Queens {
  ask: "solve" | "count";
  n: number;
  /** Squares, as `[row, column]` from 1. */
  place: string | readonly (readonly number[])[];
  block: string | readonly (readonly number[])[];
  diagonals: readonly (readonly number[])[];
  all: boolean;
  count: boolean;
  distinct: boolean;
  /** Each row's column, from 1. */
  check: string | readonly number[];
}

interface Hanoi {
  ask: "solve";
  disks: number;
  from: string;
  to: string;
  rods: number;
  distance: boolean;
  moves: boolean;
  graph: boolean;
  weights: boolean;
}

interface Pddl {
  ask: "solve";
  minimize: "cost";
  heuristic: "blind" | "goal-costs" | "lm-cut" | "abstractions";
  improve: boolean;
  from: readonly string[];
  max_cost: number;
  /** In a temporal plan, the least gap between events that interfere. */
  epsilon: number;
  plans: number;
  /** The lines of a plan to validate. */
  check: readonly string[];
  format: "popf";
  lint: boolean;
  why: boolean;
  /** The lines of the steps that have been taken. */
  after: readonly string[];
  show: boolean;
  /** For each of these three, the reply has the file's text under the same key. */
  certificate: boolean;
  svg: boolean;
  html: boolean;
}

/** What the command prints with `--json`. Which further keys it has depends on the question. */
export interface Reply {
  id?: unknown;
  status?: string;
  /** What left the status `"unknown"`. */
  stopped?: Stop;
  /** Doubts about how the input was read. */
  warnings?: string[];
  [key: string]: unknown;
}

export type Stop = { kind: "time" | "cancelled" | "incomplete" | "overflow" } | { kind: "memory"; needed: number };

/** A limit was reached, perhaps before there was anything to show. */
export interface Stopped extends Reply {
  status: "unknown";
  stopped: Stop;
  /** The best that had been found. */
  jumps?: Jump[];
}

/** A proved answer to a solitaire problem. */
export interface Answer extends Reply {
  status: "solved" | "impossible";
  board: string;
  lattice?: string;
  start: Hole[];
  goal: Hole[] | null;
  jumps: Jump[];
  /** Null if the goal is impossible, as are `pegs` and `moves`. */
  final: Hole[] | null;
  pegs: number | null;
  /** A move is one or more jumps in a row by the same peg. */
  moves: number | null;
  optimal: boolean;
  /** The proof that the goal, or fewer pegs, cannot be reached. */
  reason: { kind: string; [key: string]: unknown } | null;
  engine: string;
  seconds: number;
}

export interface Jumps extends Reply {
  status?: undefined;
  jumps: Jump[];
}

// Only what is marked for export is part of the interface.
export {};
