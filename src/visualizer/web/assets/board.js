import { freshContext } from "#dom.js";
import { SPRITES, circle, cross, drawUnder, numbered, finish, star } from "#sprites.js";

const HEX_ROW = Math.sqrt(3) / 2;
const TITLE = 20;
const LABELS = 20;
/** A cell smaller than this many pixels is drawn as a plain colour. */
const DETAIL = 9;
/** Zooming stops at cells of this size. */
const CLOSEST = 44;

/** Draws one board on one canvas. After zooming in, only part of the board may be visible. */
export class BoardView {
  canvas = document.createElement("canvas");
  /** The canvas's width and height. */
  room = [0, 0];
  /** The size of a cell at which the whole board fits. */
  fitting = 1;
  /** @type {Cell[]} */
  palette = [];
  zoom = 1;
  size = 1;
  /** Where the board's corner is on the canvas. */
  left = 0;
  top = 0;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.canvas.setAttribute("role", "img");
  }

  /** Returns the board's width and height in cells, and the pixels that its labels take at the left and top. */
  extent() {
    const { shape, rows, columns, title } = this.board;
    const margin = shape === "inset" ? [0, 0] : [LABELS, (shape === "hex" ? 12 : LABELS) + (title ? TITLE : 0)];
    const slant = shape === "rhombus" ? (rows - 1) / 2 : 0;
    return { cells: [columns + slant, this.hasHexagons ? (rows + 0.9) * HEX_ROW : rows], margin };
  }

  get hasHexagons() {
    return this.board.shape === "hex" || this.board.shape === "rhombus";
  }

  get canZoom() {
    return this.board.shape !== "inset" && (this.zoom > 1 || this.fitting < 0.7 * CLOSEST);
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} fitting
   */
  resize(width, height, fitting) {
    // Whole device pixels keep small cells sharp, where that costs little room.
    const sharp = Math.floor(fitting * devicePixelRatio) / devicePixelRatio;
    Object.assign(this, { room: [width, height], fitting: sharp > 0.88 * fitting ? sharp : fitting });
    this.zoomAt([width / 2, height / 2], 1);
  }

  /**
   * @param {Point} point stays over the same part of the board
   * @param {number} factor
   */
  zoomAt([x, y], factor) {
    this.zoom = Math.max(1, Math.min(this.zoom * factor, CLOSEST / this.fitting));
    const growth = (this.fitting * this.zoom) / this.size;
    this.size = this.fitting * this.zoom;
    this.panBy((this.left - x) * (growth - 1), (this.top - y) * (growth - 1));
  }

  /**
   * Moves the board. The gap at an edge never gets wider than it is when the whole board is centred.
   * @param {number} right
   * @param {number} down
   */
  panBy(right, down) {
    const { cells, margin } = this.extent();
    [this.left, this.top] = [this.left + right, this.top + down].map((wanted, axis) => {
      const centred = Math.floor((this.room[axis] + margin[axis] - cells[axis] * this.fitting) / 2);
      return Math.max(centred - cells[axis] * (this.size - this.fitting), Math.min(wanted, centred));
    });
  }

  /** @param {Spot} spot is brought into view */
  reveal(spot) {
    const [right, down] = this.centre(spot).map((at, axis) => {
      const border = Math.min(3 * this.size, this.room[axis] / 3);
      return Math.max(border, Math.min(at, this.room[axis] - border)) - at;
    });
    this.panBy(right, down);
  }

  /**
   * @param {Spot} spot
   * @returns {Point}
   */
  centre([row, column]) {
    const hex = this.hasHexagons;
    const leftmostRow = this.board.shape === "hex" ? (this.board.rows - 1) / 2 : 0;
    const x = column + 0.5 + (hex ? (row - leftmostRow) / 2 : 0);
    return [this.left + x * this.size, this.top + (hex ? (row + 0.7) * HEX_ROW : row + 0.5) * this.size];
  }

  /** @param {Spot} spot */
  has([row, column]) {
    const { rows, columns, cells } = this.board;
    return row >= 0 && row < rows && column >= 0 && column < columns && this.palette[cells[row * columns + column]].sprite.name !== "void";
  }

  /**
   * The cell whose centre is nearest to a point of the canvas. It may be off the board.
   * @param {Point} point
   * @returns {Spot}
   */
  spotAt([x, y]) {
    if (!this.hasHexagons) return [Math.floor((y - this.top) / this.size), Math.floor((x - this.left) / this.size)];
    const near = Math.floor((y - this.top) / this.size / HEX_ROW);
    /** @type {Spot[]} */
    const spots = [near - 1, near, near + 1].map((row) => [row, Math.round((x - this.centre([row, 0])[0]) / this.size) || 0]);
    const distance = (/** @type {Spot} */ spot) => Math.hypot(this.centre(spot)[0] - x, this.centre(spot)[1] - y);
    return spots.reduce((best, spot) => (distance(spot) < distance(best) ? spot : best));
  }

  /**
   * @param {Cell[]} palette
   * @param {Inks} inks
   * @param {Mark[]} marks
   * @param {boolean} showLegal
   * @param {Overlay} [overlay]
   */
  paint(palette, inks, marks, showLegal, overlay) {
    this.palette = palette;
    const { board, size, room } = this;
    const pen = freshContext(this.canvas, room[0], room[1]);
    // For tools that drive the page: the centres of cells (0, 0) and (1, 0), and a cell's width.
    this.canvas.dataset.grid = JSON.stringify([this.centre([0, 0]), this.centre([1, 0]), size]);
    /** @type {(spot: Spot, draw: () => void) => void} */
    const at = (spot, draw) => {
      pen.save();
      pen.translate(...this.centre(spot));
      pen.scale(size, size);
      draw();
      pen.restore();
    };
    /** @type {[Spot, Cell][]} */
    const detailed = [];
    board.cells.forEach((id, index) => {
      const cell = palette[id];
      /** @type {Spot} */
      const spot = [Math.floor(index / board.columns), index % board.columns];
      if (cell.sprite.name === "void" || this.centre(spot).some((at, axis) => at < -size || at > room[axis] + size)) return;
      // A heat map colours the cell's background, but never hides who owns the cell.
      const ground = (cell.sprite.name !== "territory" && overlay?.colours[index]) || groundOf(cell, inks, size);
      if (size >= DETAIL || this.hasHexagons) {
        at(spot, () => this.tile(pen, ground));
        detailed.push([spot, cell]);
      } else {
        pen.fillStyle = cell.highlight === "fault" ? inks.danger : ground;
        pen.fillRect(this.left + spot[1] * size, this.top + spot[0] * size, size, size);
      }
    });
    // Draw the sprites after all the tiles, because a ship's hull reaches into the next cell.
    const hasManyOwners = palette.some(({ owner }) => owner && owner > 2);
    for (const [spot, cell] of detailed) {
      const painter = hasManyOwners && cell.owner ? numbered : SPRITES[cell.sprite.name];
      at(spot, () => painter?.(pen, cell, inks, inks[`p${cell.owner}`]));
    }
    for (const [spot, { highlight, sprite, under }] of detailed) {
      if (under) at(spot, () => drawUnder(pen, under, inks));
      if (highlight === "last" && sprite.name !== "territory") at(spot, () => this.tile(pen, inks.text, 0.05));
      if (highlight === "legal" && showLegal) at(spot, () => circle(pen, 0.1, inks.fits));
      if (highlight === "fault") at(spot, () => this.mark(pen, "misfit", inks));
    }
    for (const { spot, kind } of marks) at(spot, () => this.mark(pen, kind, inks));
    for (const { spot, ink, isInner } of overlay?.outlines ?? []) {
      at(spot, () => {
        if (isInner) pen.scale(0.62, 0.62);
        this.tile(pen, inks[ink], isInner ? 0.22 : Math.min(0.45, Math.max(0.1, 2.5 / size)));
      });
    }
    this.label(pen, inks);
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", lineJoin: "round", lineWidth: 4, strokeStyle: inks.card, fillStyle: inks.text });
    for (const { spot, text } of overlay?.outlines ?? []) {
      const [x, y] = this.centre(spot);
      // A label that does not fit in its cell stands above it.
      const raised = pen.measureText(text).width > size ? y - size / 2 - 7 : y;
      pen.strokeText(text, x, raised);
      pen.fillText(text, x, raised);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {string} colour
   * @param {number} [line]
   */
  tile(pen, colour, line) {
    const half = 0.5 - Math.min(0.04, 1.2 / this.size) - (line ?? 0) / 2;
    pen.beginPath();
    if (this.hasHexagons) star(pen, 6, half / HEX_ROW);
    else pen.roundRect(-half, -half, 2 * half, 2 * half, 0.09);
    finish(pen, colour, line);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Mark["kind"]} kind
   * @param {Inks} inks
   */
  mark(pen, kind, inks) {
    if (kind === "choice") this.tile(pen, inks.fits, 0.05);
    if (kind === "effect") circle(pen, 0.42, inks.fits, 0.08);
    if (kind === "cursor" || kind === "picked") this.tile(pen, kind === "picked" ? inks.fits : inks.text, 0.1);
    if (kind !== "fits" && kind !== "misfit") return;
    pen.globalAlpha = 0.8;
    this.tile(pen, kind === "fits" ? inks.fits : inks.danger);
    if (kind === "misfit" && this.size >= DETAIL) cross(pen, inks.card);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   */
  label(pen, inks) {
    const { title, shape, rows, columns, origin } = this.board;
    this.canvas.setAttribute("aria-label", title || "The board");
    if (shape === "inset") return;
    // The labels stay at the canvas's edge when the board has moved past it.
    const { margin } = this.extent();
    const [left, top] = [Math.max(this.left, margin[0]), Math.max(this.top, margin[1])];
    if (shape === "square") {
      pen.clearRect(0, 0, left, this.room[1]);
      pen.clearRect(0, 0, this.room[0], top);
    }
    Object.assign(pen, { font: "600 14px system-ui, sans-serif", textBaseline: "middle", fillStyle: inks.text });
    pen.fillText(title, left, top - LABELS - TITLE / 2 + 2, this.room[0] - left);
    Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", fillStyle: inks.quiet });
    const every = [1, 2, 5, 10, 20, 50, 100].find((step) => step * this.size >= 18) ?? 500;
    for (let index = 0; index < Math.max(rows, columns); index += every) {
      const number = String(origin + index);
      if (shape === "hex") {
        this.labelHexagons(pen, index);
        continue;
      }
      const [[x], [rowX, y]] = [this.centre([0, index]), this.centre([index, 0])];
      if (index < columns && x > left && x < this.room[0] - 7) pen.fillText(number, x, top - 8);
      if (index < rows && y > top) pen.fillText(number, Math.max(left, rowX - this.size / 2) - LABELS / 2, y);
    }
  }

  /**
   * Numbers a row at its left end, and a slanting column where it meets the top or the bottom.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} index
   */
  labelHexagons(pen, index) {
    const first = Math.max(0, (this.board.rows - 1) / 2 - index);
    const number = this.board.origin + index;
    const [[rowX, rowY], [columnX, columnY]] = [this.centre([index, first]), this.centre([first ? this.board.rows - 1 : 0, index])];
    const outward = first ? 1 : -1;
    const isRoomy = this.size >= 40;
    pen.fillText(isRoomy ? `r ${number}` : String(number), rowX - this.size / 2 - 10, rowY);
    pen.fillText(isRoomy ? `q ${number}` : String(number), columnX, columnY + outward * (0.58 * this.size + 7));
  }
}

/**
 * @param {Cell} cell
 * @param {Inks} inks
 * @param {number} size
 */
function groundOf({ sprite, owner, highlight }, inks, size) {
  const isBare = size < DETAIL;
  if (isBare && (sprite.hit || sprite.name === "blast")) return inks.danger;
  if (owner && (isBare || sprite.name === "territory")) return inks[`p${owner}${highlight === "last" ? "-fresh" : ""}`];
  if (sprite.name === "wall" || (isBare && sprite.name === "splash")) return inks.wall;
  return ["water", "splash", "blast", "hull"].includes(sprite.name) ? inks.sea : inks.tile;
}
