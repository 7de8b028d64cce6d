// The feed, as feed.rs sends it.

type Seat = 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8;
/** Row and column, from 0. */
type Spot = [number, number];
/** x and y on a canvas, in CSS pixels. */
type Point = [number, number];

interface Cell {
  sprite: { name: string; part?: string; hit?: boolean; sunk?: boolean; figure?: string };
  glyph: string;
  owner: Seat | null;
  badge: string | null;
  highlight: "none" | "last" | "legal" | "fault";
  under?: [Cell["sprite"], Seat];
}

interface Board {
  title: string;
  shape: "square" | "hex" | "rhombus" | "inset";
  rows: number;
  columns: number;
  origin: number;
  /** Places in the track's palette. */
  cells: number[];
}

interface Panel {
  seat: Seat;
  lines: string[];
  cards: { symbol: string; name: string; spent: boolean }[];
  beside_score?: string;
}

interface Step {
  boards: (Board | [number, number][])[];
  panels?: Panel[];
  caption: string;
  territory?: { held: [number, number]; total: number };
  text?: string;
}

interface Scene {
  boards: Board[];
  panels: Panel[];
  caption: string;
  territory?: Step["territory"];
  text?: string;
}

interface BoardCell {
  board: number;
  row: number;
  column: number;
}

type Drawing =
  | { kind: "mark"; cell: BoardCell; text: string }
  | { kind: "heat"; name: string; board: number; values: (number | null)[] }
  | { kind: "value"; name: string; value: number };

/** What is laid over one board. */
interface Overlay {
  /** For each cell, row by row. */
  colours: (string | null)[];
  /** An inner outline is drawn inside another one on the same cell. */
  outlines: { spot: Spot; ink: string; text: string; isInner?: boolean }[];
}

interface Review {
  seat: Seat;
  /** How many of the moves are pointed out. */
  top: number;
  fault: { move: number; turn: number } | null;
  /** Worst first. */
  moves: { move: number; is_mistake: boolean; command: string; advantage: number; text: string; played_cells: BoardCell[]; better_cells: BoardCell[] }[];
}

interface Frame {
  seat: Seat | null;
  turn: number;
  scores: number[];
  reply?: string;
  time_ms: number;
  stderr?: string;
  drawings?: Drawing[];
  alert?: string;
  stopped?: string;
  fault?: boolean;
  ends_step?: boolean;
}

interface Tool {
  label: string;
  action: string;
  hint: string;
  key: string | null;
  board: number;
  picks: number;
  stamp: Spot[];
  manner: "free" | "choices_only" | "select_first";
  choices: { cells: Spot[]; effects: Spot[]; warning?: string }[];
}

interface Prompt {
  /** Its number, which no other prompt of this game has. */
  turn: number;
  request: string;
  tools: Tool[];
  /** A board, a cell's index, and what is there until the set-up is taken back. */
  drafted: [number, number, Cell][];
  can_take_back: boolean;
  is_complete: boolean;
  can_finish: boolean;
}

interface Track {
  viewer: Seat | null;
  palette: Cell[];
  steps: Step[];
}

interface Feed {
  game: string;
  guide?: { goal: string; rules: string[]; symbols: [Cell, string][]; cards: [string, string][]; gestures: string[] };
  how_to_play?: string;
  review?: Review | null;
  round: number;
  players: string[];
  speed: number;
  has_times: boolean;
  seat: Seat | null;
  from: number;
  frames: Frame[];
  tracks: Track[];
  ending: { headline: string; winner: Seat | null; ranks?: number[] | null; notes: string[]; finished: boolean } | null;
  prompt: Prompt | null;
  after?: { revision: number; left: Seat[]; offers: [string, string][]; has_log: boolean; wish: string | null; others_wish: string | null } | null;
}

type Gesture = "resign" | "take_back" | "ready" | "finish" | { typed: string } | { tool: { index: number; cells: Spot[] } };

interface Place {
  board: number;
  spot: Spot;
}

interface InputState {
  phase: "waiting" | "choosing" | "confirming" | "sending";
  isOnline: boolean;
  prompt: Prompt | null;
  /** The place in the prompt's tools of the one in hand. */
  selected: number;
  picked: Spot[];
  /** The cell that is being previewed. */
  cursor: Spot | null;
  /** The cursor was put there by a tap, a click or a key, and does not follow the mouse off the board. */
  isHeld: boolean;
  pending: { gesture: Gesture; question: string } | null;
  /** Why the last action did nothing. */
  message: string;
  /** What the mouse is over. */
  pointer: Place | null;
  lastPlayed: Place | null;
  /** The mouse has not left the cell that was last played. */
  isResting: boolean;
}

type Action =
  | { kind: "press"; place: Place; byTouch: boolean }
  | { kind: "step"; spot: Spot }
  | { kind: "tool"; index: number }
  | { kind: "gesture"; gesture: Gesture }
  | { kind: "confirm" }
  | { kind: "let go" };

type Input =
  | Action
  | { kind: "hover"; place: Place | null }
  | { kind: "prompt"; prompt: Prompt | null }
  | { kind: "verdict"; turn: number; refusal: string | null }
  | { kind: "offline" };

interface InputResult {
  state: InputState;
  send?: Gesture;
}

/** Something drawn over a cell while a person chooses a move. */
interface Mark {
  spot: Spot;
  kind: "choice" | "cursor" | "picked" | "effect" | "fits" | "misfit";
}

/** The colours of base.css, by the names of their variables. */
type Inks = Record<string, string>;

interface Window {
  gridrefFeed?: Feed;
  gridrefLinks?: [string, string][];
  gridrefPublicPath?: string;
}
