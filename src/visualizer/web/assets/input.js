// A state machine for a person's input. It has no side effects: it returns the new state and what to send.
//
//   waiting ──prompt──> choosing <──let go── confirming
//      ^                 │    └───a risky move───^ │
//      └──── sending <───┴─────────────────────────┘
//
// A new prompt or a new tool clears the earlier input, so old input is never applied to something new.

/** @type {InputState} */
export const START = {
  phase: "waiting",
  isOnline: true,
  prompt: null,
  selected: 0,
  picked: [],
  cursor: null,
  isHeld: false,
  pending: null,
  message: "",
  pointer: null,
  lastPlayed: null,
  isResting: false,
};

/**
 * @param {Spot | null | undefined} a
 * @param {Spot | null | undefined} b
 */
export function same(a, b) {
  return Boolean(a && b && a[0] === b[0] && a[1] === b[1]);
}

/**
 * @param {InputState} state
 * @returns {Tool | undefined}
 */
export function toolOf(state) {
  return state.prompt?.tools[state.selected];
}

/**
 * Returns the legal choices of the selected tool that begin with these cells.
 * @param {InputState} state
 * @param {Spot[]} cells
 */
export function choicesAfter(state, cells) {
  return (toolOf(state)?.choices ?? []).filter((choice) => cells.every((cell, index) => same(cell, choice.cells[index])));
}

/**
 * @param {InputState} state
 * @param {Place | null} place
 */
export function allows(state, place) {
  const tool = toolOf(state);
  if (!tool || tool.picks === 0 || place?.board !== tool.board) return false;
  return tool.manner !== "choices_only" || choicesAfter(state, [...state.picked, place.spot]).length > 0;
}

/**
 * @param {InputState} state
 * @param {Input} input
 * @returns {InputResult}
 */
export function next(state, input) {
  switch (input.kind) {
    case "prompt":
      return { state: withPrompt(state, input.prompt) };
    case "offline":
      // Every failed retry sends "offline" again. That must not clear the message that the person has just been shown.
      if (!state.isOnline) return { state };
      return { state: { ...letGo(state), phase: "waiting", prompt: null, isOnline: false } };
    case "verdict":
      return { state: withVerdict(state, input.turn, input.refusal) };
    case "hover": {
      const isResting = state.isResting && input.place?.board === state.lastPlayed?.board && same(input.place?.spot, state.lastPlayed?.spot);
      return { state: hovering({ ...state, pointer: input.place, isResting }) };
    }
    default:
      return act(state, input);
  }
}

/**
 * Handles an action that the person takes on purpose, such as a click or a key press. The person is told if it is not
 * their turn or the connection is lost.
 * @param {InputState} state
 * @param {Action} action
 * @returns {InputResult}
 */
function act(state, action) {
  if (!state.isOnline) return { state: { ...state, message: "Nothing can be played until the connection is back." } };
  if (action.kind === "gesture" && action.gesture === "resign") return { state, send: "resign" };
  if (state.phase === "sending") return { state };
  if (state.phase === "waiting") return { state: { ...state, message: "It is not your turn." } };
  switch (action.kind) {
    case "gesture":
      return sending(state, action.gesture);
    case "tool":
      return takeTool(state, action.index);
    case "let go":
      return { state: { ...letGo(state), selected: 0 } };
    case "step":
      return { state: state.phase === "choosing" ? { ...state, cursor: action.spot, isHeld: true, message: "" } : state };
    case "confirm":
      if (state.pending) return sending(state, state.pending.gesture);
      return state.cursor ? pick(state, state.cursor) : { state: { ...state, message: "Choose a cell first, with the arrow keys or the pointer." } };
    case "press":
      return press(state, action.place, action.byTouch);
  }
}

/**
 * @param {InputState} state
 * @returns {InputState}
 */
function letGo(state) {
  return { ...state, phase: "choosing", picked: [], cursor: null, isHeld: false, pending: null, message: "" };
}

/**
 * @param {InputState} state
 * @param {Prompt | null} prompt
 * @returns {InputState}
 */
function withPrompt(state, prompt) {
  if (state.isOnline && prompt?.turn === state.prompt?.turn) return state;
  return hovering({ ...letGo(state), phase: prompt ? "choosing" : "waiting", isOnline: true, prompt, selected: 0 });
}

/**
 * Applies the server's answer to a move. After an accepted move, the state stays in "sending" until the next prompt, so
 * nothing more can be sent for that turn.
 * @param {InputState} state
 * @param {number} turn
 * @param {string | null} refusal
 * @returns {InputState}
 */
function withVerdict(state, turn, refusal) {
  if (!refusal || state.phase !== "sending" || state.prompt?.turn !== turn) return state;
  const message = `Refused: ${refusal}.`;
  const refused = { ...state, picked: [], pending: null, isResting: false, message };
  return state.isHeld ? { ...refused, phase: "choosing" } : hovering({ ...refused, phase: "choosing" });
}

/**
 * Moves the preview to the mouse, unless the mouse is still on the cell that was just played. That cell is previewed
 * again only if the rules offer it again, as they do a column in Connect Four.
 * @param {InputState} state
 * @returns {InputState}
 */
function hovering(state) {
  const { pointer } = state;
  const isResting = state.isResting && !(toolOf(state)?.manner === "choices_only" && allows(state, pointer));
  if (state.phase !== "choosing" || toolOf(state)?.manner === "select_first" || isResting) return state;
  if (!pointer && state.isHeld) return state;
  return { ...state, cursor: pointer && allows(state, pointer) ? pointer.spot : null, isHeld: false };
}

/**
 * @param {InputState} state
 * @param {number} index
 * @returns {InputResult}
 */
function takeTool(state, index) {
  const [before, tool] = [toolOf(state), state.prompt?.tools[index]];
  if (!tool) return { state };
  const gesture = { tool: { index, cells: [] } };
  if (tool.picks === 0 && !tool.hint) return sending(state, gesture);
  const taken = { ...letGo(state), selected: index };
  if (tool.picks === 0) return { state: { ...taken, phase: "confirming", pending: { gesture, question: tool.hint } } };
  // Rotating a ship keeps it in the same place, and shows it there before it can be placed.
  const isTurn = tool.stamp.length > 0 && before?.key === tool.key;
  return { state: isTurn ? { ...taken, cursor: state.cursor, isHeld: state.isHeld } : hovering(taken) };
}

/**
 * @param {Tool} tool
 * @param {number} board
 */
function refusalAt(tool, board) {
  return board === tool.board ? "That cell cannot be played now." : `Not there. ${tool.hint}`;
}

/**
 * Handles a press on a cell. The cell is played only if its preview was already showing. A finger cannot hover, so the
 * first tap shows the preview and the second tap plays.
 * @param {InputState} state
 * @param {Place} place
 * @param {boolean} byTouch
 * @returns {InputResult}
 */
function press(state, place, byTouch) {
  if (state.phase === "confirming") return { state: same(place.spot, state.picked[0]) ? state : { ...letGo(state), selected: 0 } };
  const tool = toolOf(state);
  if (!tool || !allows(state, place)) return { state: { ...state, message: tool ? refusalAt(tool, place.board) : "" } };
  const isShown = same(place.spot, state.cursor) && (state.isHeld || !byTouch);
  // A move with two picks needs no preview, because the first pick shows where the move may end.
  if (isShown || tool.picks > 1) return pick({ ...state, cursor: byTouch ? null : place.spot }, place.spot);
  return { state: { ...state, cursor: place.spot, isHeld: true, message: "" } };
}

/**
 * @param {InputState} state
 * @param {Spot} spot
 * @returns {InputResult}
 */
function pick(state, spot) {
  const tool = toolOf(state);
  if (!tool) return { state };
  if (!allows(state, { board: tool.board, spot })) return { state: { ...state, message: refusalAt(tool, tool.board) } };
  const cells = [...state.picked, spot];
  const [choice] = choicesAfter(state, cells);
  // Picking another starting cell replaces the first pick. Picking the same cell again cancels it.
  if (state.picked.length && !choice && choicesAfter(state, [spot]).length) {
    return { state: { ...state, picked: same(spot, state.picked[0]) ? [] : [spot], message: "" } };
  }
  if (cells.length < tool.picks) {
    return { state: choice ? { ...state, picked: cells, message: "" } : { ...state, message: "No move starts there. Pick an outlined cell." } };
  }
  const gesture = { tool: { index: state.selected, cells } };
  if (choice?.warning) return { state: { ...state, phase: "confirming", pending: { gesture, question: choice.warning } } };
  return sending({ ...state, lastPlayed: { board: tool.board, spot }, isResting: true }, gesture);
}

/**
 * @param {InputState} state
 * @param {Gesture} gesture
 * @returns {InputResult}
 */
function sending(state, gesture) {
  return { state: { ...state, phase: "sending", message: "" }, send: gesture };
}

/**
 * What to draw over one board.
 * @param {InputState} state
 * @param {number} board
 * @param {boolean} hints
 * @returns {Mark[]}
 */
export function marksOf(state, board, hints) {
  const [tool, { cursor, picked }] = [toolOf(state), state];
  if (tool?.board !== board) return [];
  /** @type {(kind: Mark["kind"], spots: Spot[]) => Mark[]} */
  const marked = (kind, spots) => spots.map((spot) => ({ kind, spot }));
  const outlines = state.phase === "choosing" && tool.manner === "free" && tool.stamp.length === 0;
  const open = outlines ? choicesAfter(state, picked).map((choice) => choice.cells[picked.length]) : [];
  const marks = [...marked("choice", open), ...marked("picked", picked)];
  if (!cursor) return marks;
  const [choice] = choicesAfter(state, [...picked, cursor]);
  /** @type {Spot[]} */
  const stamp = tool.stamp.map(([down, right]) => [cursor[0] + down, cursor[1] + right]);
  const pointer = stamp.length ? marked(choice ? "fits" : "misfit", stamp) : marked("cursor", [cursor]);
  return [...marks, ...marked("effect", hints && choice ? choice.effects : []), ...pointer];
}
