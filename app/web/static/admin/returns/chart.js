import { ONE } from "../../proof/money.js";
import { html } from "../../shared/html.js";
import { useLayoutEffect, useRef, useState } from "../../vendor/preact-hooks.js";
import { day, percent } from "../figures.js";
import { isOutsideBand } from "./series.js";

const HEIGHT = 320;
const PLOT = { top: 12, bottom: HEIGHT - 28, left: 52, right: 8 };
const DAY_MS = 86_400_000;
const DAY_LABEL_WIDTH = 72;

const plotted = (percentage) => Number(percentage) / Number(ONE);
const dayNumber = (date) => Date.parse(date) / DAY_MS;

export const band = ({ low, high }) => `${percent(low, 2)} to ${percent(high, 2)}`;

export function ReturnChart({ points }) {
  const [box, width] = useWidth();
  const outside = points.filter(isOutsideBand).length;
  const label =
    `Actual against theoretical return. It is outside the band on ${outside} of ` +
    `${points.length} days. The table below has the figures.`;
  return html`<figure class="chart stack" ref=${box}>
    <svg role="img" aria-label=${label} width=${width} height=${HEIGHT}>
      ${width > 0 && html`<${Plot} points=${points} right=${width - PLOT.right} />`}
    </svg>
    <figcaption class="row">
      <span class="key actual">Actual</span>
      <span class="key theory">Theoretical</span>
      <span class="key band">95% band</span>
      <span class="key outside">Outside the band</span>
    </figcaption>
  </figure>`;
}

function Plot({ points, right }) {
  const first = dayNumber(points[0].day);
  const days = dayNumber(points.at(-1).day) - first + 1;
  const column = (right - PLOT.left) / days;
  const x = (date) => PLOT.left + (dayNumber(date) - first + 0.5) * column;

  const ticks = ticksOver(
    points.flatMap(({ actual, low, high }) => [actual, low, high].map(plotted)),
  );
  const scale = (PLOT.bottom - PLOT.top) / (ticks.at(-1) - ticks[0]);
  const y = (value) => PLOT.bottom - (value - ticks[0]) * scale;

  const line = (name) => points.map((point) => [x(point.day), y(plotted(point[name]))]);
  // Reaching both sides gives the band a width even when there is one day.
  const across = (name) => {
    const inner = line(name);
    return [[PLOT.left, inner[0][1]], ...inner, [right, inner.at(-1)[1]]];
  };

  const every = Math.ceil(DAY_LABEL_WIDTH / column);
  const labelled = Array.from(
    { length: Math.ceil(days / every) },
    (_, n) => (first + n * every) * DAY_MS,
  )
    .map((ms) => new Date(ms).toISOString())
    .filter((date) => x(date) < right - 12);

  const gridLine = (tick) =>
    html`<line class="grid" x1=${PLOT.left} x2=${right} y1=${y(tick)} y2=${y(tick)} />
      <text x=${PLOT.left - 8} y=${y(tick) + 4} text-anchor="end">${tick}%</text>`;
  const dot = (point) =>
    html`<circle
      class=${isOutsideBand(point) ? "outside" : "actual"}
      cx=${x(point.day)}
      cy=${y(plotted(point.actual))}
      r=${isOutsideBand(point) ? 5 : Math.min(4, column / 3)}
    >
      <title>${day(point.day)}: ${percent(point.actual, 2)}, in a band of ${band(point)}</title>
    </circle>`;

  return html`${ticks.map(gridLine)}
    ${labelled.map(
      (date) => html`<text x=${x(date)} y=${HEIGHT - 6} text-anchor="middle">
        ${day(date)}
      </text>`,
    )}
    <polygon class="band" points=${[...across("high"), ...across("low").reverse()].join(" ")} />
    <polyline class="theory" points=${across("theory").join(" ")} />
    <polyline class="actual" points=${line("actual").join(" ")} />
    ${points.map(dot)}`;
}

/** About five round numbers that enclose the values. */
function ticksOver(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max(high - low, 0.05) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const [from, to] = [Math.floor(low / step), Math.floor(high / step) + 1];
  return Array.from({ length: to - from + 1 }, (_, n) => Number(((from + n) * step).toFixed(2)));
}

/** The chart is drawn at its real size, so that its text stays readable on a phone. */
function useWidth() {
  const box = useRef();
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry.contentRect.width));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return [box, width];
}
