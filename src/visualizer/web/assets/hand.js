import { button, byId, make, typed } from "#dom.js";
import { START, next, toolOf } from "#input.js";

/** @type {Record<string, Spot | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {Record<string, string | undefined>} */
const ARROW_SIGNS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };

/** The controls for a person's turn. The state machine in input.js decides what they do. */
export class Hand {
  state = START;
  round = 0;
  /**
   * The state that the buttons were made for. They are replaced only when it changes, because the person may be in the
   * middle of a click.
   */
  buttonsFor = "";
  /** Whether the last press on a button was in the right half of the buttons. */
  wasPressedOnRight = false;

  /**
   * @param {(route: string, body: unknown) => Promise<string | null | undefined>} post see `Connection.post`
   * @param {() => void} onChange
   */
  constructor(post, onChange) {
    this.post = post;
    this.onChange = onChange;
    this.typedMove = typed("typed-move", HTMLInputElement);
    byId("typed").onsubmit = (event) => {
      event.preventDefault();
      if (this.typedMove.value.trim()) this.take({ kind: "gesture", gesture: { typed: this.typedMove.value } });
    };
    byId("tools").onpointerdown = ({ clientX }) => {
      const { left, right } = byId("tools").getBoundingClientRect();
      this.wasPressedOnRight = clientX > (left + right) / 2;
    };
    byId("resign").onclick = () => confirm("Resign this game?") && this.take({ kind: "gesture", gesture: "resign" });
  }

  /** @param {Feed} feed */
  update({ prompt, seat, ending, round }) {
    byId("hand").hidden = byId("typed").hidden = byId("resign").hidden = !seat || ending !== null;
    if (round !== this.round) [this.state, this.round] = [START, round];
    this.take({ kind: "prompt", prompt });
  }

  /** @param {Input} input */
  take(input) {
    const { state, send } = next(this.state, input);
    const before = this.state;
    this.state = state;
    if (send) void this.send(send);
    if (input.kind === "hover" && String(state.cursor) === String(before.cursor) && state.isHeld === before.isHeld) return;
    this.show();
  }

  /** @param {Gesture} gesture */
  async send(gesture) {
    const turn = this.state.prompt?.turn ?? 0;
    const refusal = await this.post("move", { round: this.round, turn, gesture });
    if (refusal === undefined) return;
    if (!refusal && typeof gesture === "object" && "typed" in gesture) this.typedMove.value = "";
    this.take({ kind: "verdict", turn, refusal });
  }

  /** Whether the person has begun something that they may cancel: a risky move, or a card. */
  get isAsking() {
    const tool = toolOf(this.state);
    return Boolean(this.state.pending) || (this.state.selected > 0 && tool?.picks === 1 && tool.stamp.length === 0);
  }

  show() {
    const { prompt, message, pending, selected, phase, isHeld, cursor } = this.state;
    const advice = pending?.question ?? (toolOf(this.state)?.hint || prompt?.request || "");
    Object.assign(byId("advice"), { textContent: message || advice, className: message ? "refused" : pending ? "question" : "" });
    byId("hand").dataset.turn = String(prompt?.turn ?? "");
    byId("hand").dataset.phase = phase;
    const canConfirm = Boolean(pending || (isHeld && cursor && toolOf(this.state)?.picks === 1));
    const buttonsFor = [this.round, prompt?.turn, selected, canConfirm, Boolean(pending)].join();
    if (buttonsFor !== this.buttonsFor) {
      byId("tools").replaceChildren(...(prompt ? this.buttons(prompt, canConfirm) : []));
      byId("tools").classList.toggle("asking", this.isAsking);
      // The button that plays a card must not appear under the finger that opened the card.
      byId("tools").classList.toggle("mirrored", this.wasPressedOnRight);
    }
    this.buttonsFor = buttonsFor;
    this.onChange();
  }

  /**
   * Makes the buttons for a prompt. Only a button that would play a move is styled as the main action.
   * @param {Prompt} prompt
   * @param {boolean} canConfirm
   */
  buttons(prompt, canConfirm) {
    const { selected } = this.state;
    /** @type {(label: string, key: string | null, input: Input, className?: string) => HTMLButtonElement} */
    const control = (label, key, input, className = "") => {
      const made = button(className, label, () => this.take(input));
      if (key) made.append(Object.assign(make("kbd", "", key), { ariaHidden: "true" }));
      return made;
    };
    const confirms = canConfirm ? [control(toolOf(this.state)?.action ?? "Play", null, { kind: "confirm" }, "primary")] : [];
    if (this.isAsking) return [control("Cancel", null, { kind: "let go" }), ...confirms];
    const modes = prompt.tools.filter((tool) => tool.picks > 0 || tool.hint);
    const buttons = prompt.tools.flatMap((tool, index) => {
      const made = control(tool.label, tool.key, { kind: "tool", index });
      if (!modes.includes(tool)) return [made];
      made.setAttribute("aria-pressed", String(index === selected));
      return modes.length > 1 ? [made] : [];
    });
    if (prompt.can_take_back) buttons.push(control("Take back", "u", { kind: "gesture", gesture: "take_back" }));
    if (prompt.is_complete) buttons.push(control("Ready", null, { kind: "gesture", gesture: "ready" }, "primary"));
    if (prompt.can_finish) buttons.push(control("You have won: finish", null, { kind: "gesture", gesture: "finish" }));
    return [...buttons, ...confirms];
  }

  /**
   * @param {KeyboardEvent} event
   * @param {(place: Place) => boolean} exists
   * @returns {boolean} whether the key is one of ours
   */
  press({ key, repeat }, exists) {
    const input = this.inputOf(key, exists);
    // A key that is held down may move the cursor, but plays only once.
    if (input && (!repeat || input.kind === "step")) this.take(input);
    return input !== null || key in ARROWS;
  }

  /**
   * @param {string} key
   * @param {(place: Place) => boolean} exists
   * @returns {Input | null}
   */
  inputOf(key, exists) {
    const { prompt, cursor, selected, lastPlayed } = this.state;
    const [tool, step] = [toolOf(this.state), ARROWS[key]];
    if (key === "Enter" || key === " ") return prompt?.is_complete ? { kind: "gesture", gesture: "ready" } : { kind: "confirm" };
    if (key === "Escape") return prompt && { kind: "let go" };
    // Out of turn, a key that might play gets the same answer as Enter.
    if (!prompt && /^[a-z0-9]$/i.test(key)) return { kind: "confirm" };
    if (key.toLowerCase() === "u" && prompt?.can_take_back) return { kind: "gesture", gesture: "take_back" };
    const keyed = (prompt?.tools ?? []).flatMap((other, index) => (other.key === (ARROW_SIGNS[key] ?? key.toLowerCase()) ? [index] : []));
    if (step && tool && !keyed.length) {
      const from = cursor ?? (lastPlayed?.board === tool.board ? lastPlayed.spot : null);
      /** @type {Spot | undefined} */
      const moved = from ? [from[0] + step[0], from[1] + step[1]] : tool.choices[0]?.cells[0];
      const spot = moved && exists({ board: tool.board, spot: moved }) ? moved : from;
      return spot && { kind: "step", spot };
    }
    return keyed.length ? { kind: "tool", index: keyed.find((index) => index > selected) ?? keyed[0] } : null;
  }
}
