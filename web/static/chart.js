// <hewal-chart data-chart="…"> draws what web/charts.py gives it, with Chart.js.

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const colour = (index) => theme(`colour-${index % 8}`);
const isolated = (text) => `\u2068${text}\u2069`;
const asPercent = (share) => `${Number((100 * share).toPrecision(3))}%`;

function bars(series, index) {
  return { backgroundColor: colour(index), maxBarThickness: 44, categoryPercentage: 0.95, barPercentage: 0.88 };
}

function line({ values, partial }, index, all) {
  const roomy = innerWidth > 18 * values.length;
  const alone = (at) => values[at - 1] == null && values[at + 1] == null;
  const marked = (at) => roomy || partial[at] || alone(at);
  return {
    borderColor: colour(index),
    backgroundColor: `${colour(index)}1c`,
    fill: all.length === 1,
    borderWidth: 2,
    clip: 6,
    pointRadius: values.map((_, at) => (marked(at) ? 3 : 0)),
    pointBackgroundColor: partial.map((is) => (is ? theme("card") : colour(index))),
    segment: { borderDash: (part) => (partial[part.p0DataIndex] || partial[part.p1DataIndex] ? [4, 4] : undefined) },
  };
}

function draw(canvas, { kind, labels, series, percent }) {
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.color = theme("muted");
  const stacked = kind === "bar";
  const describe = ({ datasetIndex, dataIndex, formattedValue }) => {
    const { name, group, details } = series[datasetIndex];
    return ` ${[name, group].filter(Boolean).map(isolated).join(" · ")}: ${details?.[dataIndex] || formattedValue}`;
  };
  const swatch = ({ datasetIndex }) => ({ backgroundColor: colour(datasetIndex), borderColor: colour(datasetIndex) });
  return new Chart(canvas, {
    type: kind,
    data: {
      labels,
      datasets: series.map((each, index) => ({ data: each.values, ...(stacked ? bars : line)(each, index, series) })),
    },
    options: {
      locale: "en",
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: { filter: (item) => item.raw !== null, callbacks: { label: describe, labelColor: swatch } },
      },
      scales: {
        x: { stacked, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 28 } },
        y: {
          stacked,
          min: 0,
          border: { display: false },
          grid: { color: theme("line") },
          ticks: { maxTicksLimit: 6, ...(percent ? { callback: asPercent } : { precision: 0 }) },
        },
      },
    },
  });
}

customElements.define(
  "hewal-chart",
  class extends HTMLElement {
    async connectedCallback() {
      await document.fonts.load("12px Vazirmatn"); // a canvas isn't drawn again when its font arrives
      const canvas = this.appendChild(document.createElement("canvas"));
      const redraw = () => {
        this.chart?.destroy();
        this.chart = draw(canvas, JSON.parse(this.dataset.chart));
      };
      redraw();
      matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    }
  },
);
