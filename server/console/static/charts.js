// The histogram and the ROC curve. Each has a `mark` that follows the threshold.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP, RIGHT] = [280, 170, 38, 34, 8, 16];
const BINS = 25;

const x = (share) => LEFT + share * (WIDTH - LEFT - RIGHT);
const y = (share) => HEIGHT - BOTTOM - share * (HEIGHT - BOTTOM - TOP);

function frame(label, xTitle, xTicks, yTicks, ...content) {
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label, class: "chart" },
    yTicks.map(([at, text]) => [
      svg("line", { x1: x(0), x2: x(1), y1: y(at), y2: y(at), class: "grid" }),
      svg("text", { x: LEFT - 6, y: y(at) + 4, "text-anchor": "end" }, text),
    ]),
    xTicks.map(([at, text]) => svg("text", { x: x(at), y: y(0) + 14, "text-anchor": "middle" }, text)),
    svg("text", { x: x(0.5), y: HEIGHT - 4, "text-anchor": "middle" }, xTitle),
    ...content,
  );
}

/** `series` has scores by CSS class. Counts are on a log scale, or the tail would not show. */
export function histogram(name, series) {
  const counted = Object.entries(series).map(([kind, scores]) => {
    const counts = Array(BINS).fill(0);
    for (const score of scores) counts[Math.min(Math.floor(score * BINS), BINS - 1)] += 1;
    return [kind, counts];
  });
  const decades = Math.ceil(Math.log10(Math.max(10, ...counted.flatMap(([, counts]) => counts))));
  const height = (count) => (Math.log10(count) + 0.3) / (decades + 0.3);
  const bars = counted.map(([kind, counts], order) =>
    counts.map((count, bin) => {
      // The first series is behind, and the other two stand side by side.
      const [offset, span] = order ? [(order - 1) / 2, 0.5] : [0, 1];
      const width = span * (x(1 / BINS) - x(0)) - 0.5;
      return count > 0 && svg("rect", { class: kind, x: x((bin + offset) / BINS), width, y: y(height(count)), height: y(0) - y(height(count)) });
    }),
  );
  const line = svg("line", { y1: y(0), y2: y(1), class: "threshold" });
  const powers = Array.from({ length: decades + 1 }, (_, power) => [height(10 ** power), power < 3 ? `${10 ** power}` : `${10 ** (power - 3)}k`]);
  return {
    element: frame(`Histogram of ${name} scores`, "score", [0, 0.5, 1].map((at) => [at, `${at}`]), powers, bars, line),
    mark(threshold) {
      for (const end of ["x1", "x2"]) line.setAttribute(end, x(threshold));
    },
  };
}

/** The axis is stretched at its left, where every useful threshold lies. */
export function roc(name, points) {
  const stretched = (rate) => Math.log10(1 + rate * 999) / 3;
  const path = points.map((point) => `${x(stretched(point.false_refusal_rate))},${y(point.recall)}`);
  const dot = svg("circle", { r: 4.5, class: "operating" });
  const ticks = (place, shares) => shares.map((share) => [place(share), `${100 * share}%`]);
  return {
    element: frame(
      `ROC curve of ${name}`,
      "recall, by false refusals",
      ticks(stretched, [0, 0.01, 0.1, 1]),
      ticks((share) => share, [0, 0.5, 1]),
      svg("polyline", { points: path.join(" "), class: "curve" }),
      dot,
    ),
    mark(falseRefusals, recall) {
      const isKnown = !Number.isNaN(falseRefusals + recall);
      dot.setAttribute("visibility", isKnown ? "visible" : "hidden");
      dot.setAttribute("cx", x(isKnown ? stretched(falseRefusals) : 0));
      dot.setAttribute("cy", y(isKnown ? recall : 0));
    },
  };
}
