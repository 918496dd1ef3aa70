// Lays the flow out in rows and lanes. A step's first path keeps its lane, and each other path opens one
// just to its right, so the main line stays straight and an edit moves little. Lines turn only between rows.
import { type Exit, keyOf, type Origin } from "../draft/paths.ts";

export const CARD = { width: 272, height: 72 };
export const STUB = { width: 132, height: 28 };

const GAP = 60;
/** Under a row in which paths part: room for their turns and their labels. */
const FORK_GAP = 112;
const LANE_GAP = 28;
const BARE_LANE_WIDTH = 168;

export interface Point {
  x: number;
  y: number;
}

/** `x` is the middle of the box, and `y` its top. */
export interface Box extends Point {
  id: string;
}

export interface Route {
  exit: Exit;
  targetId: string;
  points: Point[];
  /** Where the path's label and button go. */
  anchor: Point;
}

export interface Layout {
  /** The trigger and the steps, in reading order. */
  cards: (Box & { origin: Origin })[];
  /** Where paths end the run, or name a step that is missing. Each path has its own. */
  stubs: (Box & { exit: Exit })[];
  routes: Route[];
}

interface Vertex {
  id: string;
  origin?: Origin;
  row: number;
  lane?: Lane;
  inward: Arc[];
  outward: Arc[];
}

interface Arc {
  exit: Exit;
  source: Vertex;
  target: Vertex;
  /** It closes a circle, and so leads upward. */
  isBack: boolean;
  lane?: Lane;
}

/** It spans bands, which count the rows and the gaps between them: row 1 is band 2. */
interface Lane {
  firstBand: number;
  lastBand: number;
  width: number;
  x: number;
}

/** How far right of a card's middle its paths leave it. */
export function portOffset(port: number, ports: number): number {
  return port * Math.min(28, (CARD.width / 2 - 20) / Math.max(ports - 1, 1));
}

export function layOut(stepCount: number, exits: Exit[]): Layout {
  const vertices = rank(connect(stepCount, exits));
  placeLanes(openLanes(vertices));
  const tops = rowTops(vertices);
  const boxOf = ({ id, lane, row }: Vertex): Box => ({ id, x: (lane as Lane).x, y: tops[row] as number });
  const inReadingOrder = vertices.toSorted((a, b) => a.row - b.row || boxOf(a).x - boxOf(b).x);
  return {
    cards: inReadingOrder.flatMap((each) => (each.origin === undefined ? [] : { ...boxOf(each), origin: each.origin })),
    stubs: inReadingOrder.flatMap((each) =>
      each.origin === undefined ? { ...boxOf(each), exit: (each.inward[0] as Arc).exit } : [],
    ),
    routes: vertices.flatMap(({ outward }) => outward.map((arc, port) => routeOf(arc, port, boxOf, tops))),
  };
}

function connect(stepCount: number, exits: Exit[]): Vertex[] {
  const origins: Origin[] = ["trigger", ...Array(stepCount).keys()];
  const cards = origins.map((origin): Vertex => ({ id: String(origin), origin, row: 0, inward: [], outward: [] }));
  const cardOf = (origin: Origin): Vertex => cards[origin === "trigger" ? 0 : origin + 1] as Vertex;
  for (const exit of exits) {
    const source = cardOf(exit.from);
    const target: Vertex =
      typeof exit.to === "number" ? cardOf(exit.to) : { id: `stub.${keyOf(exit)}`, row: 0, inward: [], outward: [] };
    const arc: Arc = { exit, source, target, isBack: false };
    source.outward.push(arc);
    target.inward.push(arc);
  }
  return cards;
}

function forward(arcs: Arc[]): Arc[] {
  return arcs.filter(({ isBack }) => !isBack);
}

/** Gives each vertex a row below all that lead to it, and lists them from the top. */
function rank(cards: Vertex[]): Vertex[] {
  const trail = new Set<Vertex>();
  const finished = new Set<Vertex>();
  const visit = (vertex: Vertex): void => {
    if (finished.has(vertex)) return;
    trail.add(vertex);
    for (const arc of vertex.outward) {
      arc.isBack = trail.has(arc.target);
      if (!arc.isBack) visit(arc.target);
    }
    trail.delete(vertex);
    finished.add(vertex);
  };
  cards.forEach(visit);

  const sorted = [...finished].reverse();
  for (const vertex of sorted) {
    const top = vertex.origin === "trigger" ? 0 : 1;
    vertex.row = forward(vertex.inward).reduce((row, { source }) => Math.max(row, source.row + 1), top);
  }
  // A step that nothing leads to sits just above the one that it would join.
  for (const vertex of cards.slice(1).filter(({ inward }) => forward(inward).length === 0)) {
    const arcs = forward(vertex.outward);
    if (arcs.length > 0) vertex.row = Math.min(...arcs.map(({ target }) => target.row)) - 1;
  }
  return [...finished].sort((a, b) => a.row - b.row);
}

/** The lanes from left to right. */
function openLanes(vertices: Vertex[]): Lane[] {
  const lanes: Lane[] = [];
  const newLane = (band: number): Lane => ({ firstBand: band, lastBand: band, width: BARE_LANE_WIDTH, x: 0 });
  for (const vertex of vertices) {
    const band = 2 * vertex.row;
    const arriving = forward(vertex.inward).map((arc) => lanes.indexOf(arc.lane as Lane));
    const place = arriving.length > 0 ? Math.min(...arriving) : lanes.push(newLane(band)) - 1;
    const lane = lanes[place] as Lane;
    vertex.lane = lane;
    lane.lastBand = band;
    if (vertex.origin !== undefined) lane.width = CARD.width;

    for (const [port, arc] of forward(vertex.outward).entries()) {
      arc.lane = port === 0 ? lane : newLane(band + 1);
      arc.lane.lastBand = 2 * arc.target.row - 1;
      if (port > 0) lanes.splice(place + port, 0, arc.lane);
    }
  }
  return lanes;
}

/** Each lane goes as far left as those before it allow, in the bands that it crosses. */
function placeLanes(lanes: Lane[]): void {
  const bands = lanes.reduce((most, { lastBand }) => Math.max(most, lastBand + 1), 0);
  const freeFrom = new Float64Array(bands);
  for (const lane of lanes) {
    const span = freeFrom.subarray(lane.firstBand, lane.lastBand + 1);
    const left = Math.max(...span);
    lane.x = left + lane.width / 2;
    span.fill(left + lane.width + LANE_GAP);
  }
}

/** With one more for the foot of the last row. */
function rowTops(vertices: Vertex[]): number[] {
  const isPlain = ({ exit }: Arc): boolean => exit.field[0] === "next";
  const forks = new Set(vertices.filter(({ outward }) => !outward.every(isPlain)).map(({ row }) => row));
  const tops = [0];
  for (let row = 0; row <= (vertices.at(-1) as Vertex).row; row++) {
    tops.push((tops[row] as number) + CARD.height + (forks.has(row) ? FORK_GAP : GAP));
  }
  return tops;
}

function routeOf(arc: Arc, port: number, boxOf: (vertex: Vertex) => Box, tops: number[]): Route {
  const [source, target] = [boxOf(arc.source), boxOf(arc.target)];
  const ports = arc.source.outward.length;
  const start = { x: source.x + portOffset(port, ports), y: source.y + CARD.height };
  // Paths further right turn sooner, so that those of one step do not cross.
  const turnY = start.y + 14 + (ports - 1 - port) * Math.min(8, 16 / ports);
  const joinY = target.y - 16;
  const x = arc.isBack ? -LANE_GAP * (1 + (arc.target.row % 3)) : (arc.lane as Lane).x;
  const corners = [
    start,
    { x: start.x, y: turnY },
    { x, y: turnY },
    { x, y: joinY },
    { x: target.x, y: joinY },
    { x: target.x, y: target.y },
  ];
  const anchorY = arc.isBack ? source.y - 16 : (tops[arc.source.row + 1] as number) - 34;
  return { exit: arc.exit, targetId: target.id, points: withoutStraights(corners), anchor: { x, y: anchorY } };
}

function withoutStraights(points: Point[]): Point[] {
  return points.filter(({ x }, index) => points[index - 1]?.x !== x || points[index + 1]?.x !== x);
}
