import { useRouter } from "next/navigation";
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { auditPath } from "@/components/shell/paths";
import { dates, formatDay } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { Dashboard, Metric } from "@/lib/contracts/dashboards";
import { type Filters, formatMetric, MARKERS, METRICS, type MetricLook } from "./metrics";

type ChartProps = { dashboard: Dashboard; metric: Metric; filters?: Filters };
type Point = { time: number; value: number | null; band: number[] | null; markers: Dashboard["markers"] };

const hour = dates({ hour: "numeric" });
const clock = dates({ timeStyle: "short" });
const moment = dates({ dateStyle: "medium", timeStyle: "short" });
const tick = { fill: "var(--color-muted)", fontSize: 11 };
/** Many markers of a kind would hide the data, so they shrink to ticks on the axis. */
const MOST_RULES = 6;
const RULE = { strokeDasharray: "3 3" };
const STUB = { strokeDasharray: "6 1000", strokeWidth: 1.5 };
const TICK_SPANS_MINUTES = [15, 120, 360, 2880, 10_080, 43_200];

/** A few round times in the viewer's own zone. */
function ticksBetween(from: number, to: number): number[] {
  const span = 60_000 * (TICK_SPANS_MINUTES.find((minutes) => to - from < 5 * 60_000 * minutes) ?? 43_200);
  const zone = new Date(to).getTimezoneOffset() * 60_000;
  const first = Math.ceil((from - zone) / span) * span + zone;
  return Array.from({ length: Math.floor((to - first) / span) + 1 }, (_, index) => first + index * span);
}

/** With `filters`, a click on a point opens its events. */
export default function MetricChart({ dashboard, metric, filters }: ChartProps) {
  const router = useRouter();
  const look = METRICS[metric];
  const { values, low, high } = dashboard.metrics[metric];
  const { step_ms: step } = dashboard;
  const from = Date.parse(dashboard.from);
  const markerSteps = dashboard.markers.map(({ at }) => Math.floor((Date.parse(at) - from) / step));
  const points = values.map((value, index): Point => {
    const band = high[index] == null ? null : [low[index] ?? 0, high[index]];
    return {
      time: from + index * step,
      value,
      band,
      markers: dashboard.markers.filter((_, at) => markerSteps[at] === index),
    };
  });
  const last = from + (values.length - 1) * step;
  const hours = (last - from) / 3_600_000;
  const axisTime = hours > 48 ? formatDay : hours > 2 ? hour : clock;
  const isCrowded = (kind: keyof typeof MARKERS) =>
    points.filter(({ markers }) => markers.some((marker) => marker.kind === kind)).length > MOST_RULES;
  // A line needs two points.
  const isAlone = (at: number) => values[at] != null && values[at - 1] == null && values[at + 1] == null;

  function open({ activeLabel }: { activeLabel?: string | number }) {
    if (!filters || activeLabel === undefined) return;
    const [start, end] = [0, step].map((offset) => new Date(Number(activeLabel) + offset).toISOString());
    router.push(auditPath({ ...filters, ...look.filters, from: start, to: end }));
  }

  return (
    <ComposedChart
      responsive
      data={points}
      onClick={open}
      title={`${look.title} over time`}
      margin={{ top: 6, right: 16, bottom: 0, left: 0 }}
      style={{ width: "100%", height: "100%", cursor: filters ? "pointer" : undefined }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        dataKey="time"
        type="number"
        domain={[from, last]}
        ticks={ticksBetween(from, last)}
        tickFormatter={(time) => axisTime(time)}
        {...{ tick, tickLine: false, axisLine: false }}
      />
      <YAxis
        width={48}
        tickCount={3}
        domain={[0, points.some(({ value, band }) => value || band?.[1]) ? "auto" : 1]}
        tickFormatter={(value) => formatMetric(look, value)}
        {...{ tick, tickLine: false, axisLine: false }}
      />
      <Area
        dataKey="band"
        stroke="none"
        fill="var(--color-accent)"
        fillOpacity={0.16}
        activeDot={false}
        isAnimationActive={false}
      />
      {points.flatMap(({ time, markers }) =>
        [...new Set(markers.map(({ kind }) => kind))].map((kind) => (
          <ReferenceLine
            key={`${time} ${kind}`}
            x={time}
            stroke={MARKERS[kind].color}
            {...(isCrowded(kind) ? STUB : RULE)}
          />
        )),
      )}
      <Line
        dataKey="value"
        stroke="var(--color-accent)"
        strokeWidth={1.5}
        dot={({ cx, cy, index }) =>
          isAlone(index) && <circle key={index} cx={cx} cy={cy} r={1.5} fill="var(--color-accent)" />
        }
        isAnimationActive={false}
      />
      <Tooltip
        filterNull={false}
        isAnimationActive={false}
        wrapperStyle={{ zIndex: 10 }}
        cursor={{ stroke: "var(--color-line-strong)" }}
        content={({ payload }) => <Reading look={look} point={payload[0]?.payload} />}
      />
    </ComposedChart>
  );
}

function Reading({ look, point }: { look: MetricLook; point?: Point }) {
  if (!point) return null;
  const { time, value, band, markers } = point;
  return (
    <div role="status" className="max-w-60 rounded-md border bg-raised px-2.5 py-2 text-xs shadow-overlay">
      <p className="text-muted">{moment(time)}</p>
      <p className="font-medium">
        {value === null ? "None" : `${formatMetric(look, value)}${look.isShare ? "" : " a minute"}`}
      </p>
      {band && <p className="text-muted">Normal: {band.map((edge) => formatMetric(look, edge)).join(" to ")}</p>}
      {markers.slice(-4).map(({ at, text }) => (
        <p key={at + text} className="wrap-anywhere mt-1">
          <VisibleText text={text} />
        </p>
      ))}
    </div>
  );
}
