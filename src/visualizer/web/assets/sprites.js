// Each sprite is drawn in a square of side 1, centred on the origin.

/** @typedef {(pen: CanvasRenderingContext2D, cell: Cell, inks: Inks, own: string) => void} Painter */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} radius
 * @param {string} colour
 * @param {number} [line] draws only the outline, this thick
 */
export function circle(pen, radius, colour, line) {
  pen.beginPath();
  pen.arc(0, 0, radius, 0, 2 * Math.PI);
  finish(pen, colour, line);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} [line]
 */
export function finish(pen, colour, line) {
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = line ?? 0;
  if (line) pen.stroke();
  else pen.fill();
}

/**
 * A path through points evenly spaced around the origin, whose distances from it alternate.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} points
 * @param {...number} radii
 */
export function star(pen, points, ...radii) {
  pen.beginPath();
  for (let point = 0; point < points; point++) {
    const [angle, radius] = [(2 * Math.PI * point) / points, radii[point % radii.length]];
    pen.lineTo(radius * Math.sin(angle), -radius * Math.cos(angle));
  }
  pen.closePath();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 */
export function cross(pen, colour) {
  pen.lineCap = "round";
  pen.strokeStyle = colour;
  pen.lineWidth = 0.1;
  pen.stroke(new Path2D("M-.2-.2L.2.2M.2-.2L-.2.2"));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} y
 * @param {number} height
 * @param {string} colour
 */
function lettering(pen, text, y, height, colour) {
  // Browsers round tiny font sizes, so the text is drawn large and scaled down.
  pen.save();
  pen.scale(0.01, 0.01);
  Object.assign(pen, { font: `700 ${height * 100}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle", fillStyle: colour });
  pen.fillText(text, 0, y * 100);
  pen.restore();
}

/** @type {Painter} */
function blast(pen, _cell, inks) {
  star(pen, 16, 0.36, 0.2);
  finish(pen, inks.card, 0.07);
  finish(pen, inks.danger);
}

/** The parts of a ship's hull, with the bow to the right. Each overlaps the next a little, so no gap shows. */
const HULLS = {
  stern: new Path2D("M.51-.36H-.24Q-.42-.36-.42-.18V.18Q-.42.36-.24.36H.51Z"),
  middle: new Path2D("M-.51-.36H.51V.36H-.51Z"),
  bow: new Path2D("M-.51-.36H-.25Q.25-.36.47 0Q.25.36-.25.36H-.51Z"),
  whole: new Path2D("M-.42-.26H-.05Q.3-.26.46 0Q.3.26-.05.26H-.42Z"),
};
/** @type {Record<string, Path2D>} */
const HULL_PARTS = { left: HULLS.stern, top: HULLS.stern, across: HULLS.middle, along: HULLS.middle, right: HULLS.bow, bottom: HULLS.bow, whole: HULLS.whole };
const TURRET = new Path2D("M-.1 0m-.14 0a.14.14 0 1 0 .28 0a.14.14 0 1 0-.28 0M0-.035H.24V.035H0Z");
const CABIN = new Path2D("M-.26-.17H.26V.17H-.26Z");
const FLAME = new Path2D("M.02-.38C.08-.15.3-.08.28.13A.28.26 0 0 1-.28.13Q-.28-.05-.16-.16Q-.14-.04-.08-.02Q-.14-.24.02-.38Z");
const BRICKS = new Path2D("M-.46-.15H.46M-.46.15H.46M0-.46V-.15M-.22-.15V.15M.22-.15V.15M0 .15V.46");

/**
 * @param {string} kind
 * @param {(pen: CanvasRenderingContext2D) => void} outline
 * @returns {Painter}
 */
function token(kind, outline) {
  return (pen, cell, inks, own) => {
    pen.beginPath();
    outline(pen);
    finish(pen, own);
    lettering(pen, cell.glyph, -0.13, 0.22, inks.card);
    lettering(pen, kind + (cell.badge ?? ""), 0.11, 0.27, inks.card);
  };
}

/**
 * Draws the thing that a sprite stands on, small and in the corner of the cell.
 * @param {CanvasRenderingContext2D} pen
 * @param {[Cell["sprite"], Seat]} under
 * @param {Inks} inks
 */
export function drawUnder(pen, [sprite, owner], inks) {
  pen.translate(0.29, 0.29);
  pen.scale(0.42, 0.42);
  circle(pen, 0.5, inks.card);
  SPRITES[sprite.name]?.(pen, { sprite, owner, glyph: "", badge: null, highlight: "none" }, inks, inks[`p${owner}`]);
}

/**
 * Draws an owned cell so that it shows its seat's number, for games in which colour alone does not tell the seats apart.
 * @type {Painter}
 */
export function numbered(pen, cell, inks, own) {
  const number = String(cell.owner);
  if (cell.sprite.name === "territory") return lettering(pen, number, 0.04, 0.55, cell.highlight === "last" ? "#000000a0" : inks.card);
  SPRITES[cell.sprite.name]?.(pen, cell, inks, own);
  if (cell.glyph === number) return;
  pen.translate(0.32, 0.32);
  circle(pen, 0.17, inks.card);
  lettering(pen, number, 0.02, 0.3, inks.text);
}

/** @type {Record<string, Path2D | undefined>} */
const FIGURES = {
  circle: new Path2D("M-.38 0a.38.38 0 1 0 .76 0a.38.38 0 1 0-.76 0"),
  ring: new Path2D("M-.38 0a.38.38 0 1 0 .76 0a.38.38 0 1 0-.76 0M-.28 0a.28.28 0 1 1 .56 0a.28.28 0 1 1-.56 0"),
  square: new Path2D("M-.33-.33H.33V.33H-.33Z"),
  triangle: new Path2D("M0-.44L.42.3H-.42Z"),
  diamond: new Path2D("M0-.44L.44 0L0 .44L-.44 0Z"),
};

/** @type {Painter} */
function piece(pen, { sprite, owner, glyph }, inks, own) {
  const [outline, colour] = [FIGURES[sprite.figure ?? ""], owner ? own : inks.text];
  pen.fillStyle = colour;
  if (outline) pen.fill(outline);
  lettering(pen, glyph, 0.03, outline ? 0.42 : 0.7, outline && sprite.figure !== "ring" ? inks.tile : colour);
}

/** @type {Record<string, Painter>} */
export const SPRITES = {
  blast,
  piece,
  splash: (pen, _cell, inks) => {
    circle(pen, 0.07, inks.quiet);
    circle(pen, 0.2, inks.quiet, 0.04);
  },
  hull: (pen, cell, inks, own) => {
    const { part = "whole", hit, sunk } = cell.sprite;
    if (["top", "along", "bottom"].includes(part)) pen.rotate(Math.PI / 2);
    pen.fillStyle = sunk ? inks.wall : own;
    pen.fill(HULL_PARTS[part]);
    pen.fillStyle = "#ffffff70";
    pen.fill(HULL_PARTS[part] === HULLS.middle ? CABIN : TURRET);
    if (hit) blast(pen, cell, inks, own);
  },
  territory: (pen, cell) => cell.owner === 2 && circle(pen, 0.11, "#00000038"),
  wall: (pen, _cell, inks) => {
    Object.assign(pen, { strokeStyle: inks.paper, lineWidth: 0.04 });
    pen.stroke(BRICKS);
  },
  disc: (pen, cell, inks, own) => {
    circle(pen, 0.37, own);
    // Each disc shows the letter that the text protocol uses for it.
    if (cell.owner === 1) return circle(pen, 0.15, inks.tile, 0.06);
    pen.beginPath();
    for (const slant of [-0.13, 0.13]) {
      pen.moveTo(-0.13, slant);
      pen.lineTo(0.13, -slant);
    }
    finish(pen, inks.tile, 0.06);
  },
  port: (pen, _cell, _inks, own) => {
    for (const top of [-0.3, -0.08, 0.14]) {
      pen.beginPath();
      pen.roundRect(-0.3, top, 0.6, 0.16, 0.04);
      finish(pen, own, 0.035);
      pen.fillRect(0.14, top + 0.05, 0.08, 0.06);
    }
  },
  firewall: (pen, _cell, _inks, own) => {
    pen.fillStyle = own;
    pen.fill(FLAME);
  },
  data: token("D", (pen) => pen.roundRect(-0.36, -0.36, 0.72, 0.72, 0.12)),
  virus: token("V", (pen) => star(pen, 24, 0.46, 0.35)),
  unknown: token("?", (pen) => pen.arc(0, 0, 0.38, 0, 2 * Math.PI)),
};
