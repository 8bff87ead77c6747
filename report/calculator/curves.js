
// The risk as one input varies. The scale is the log-odds, marked in risks, as in the app.

const PLOT = { left: 42, top: 8, width: 286, height: 116 };
const STEPS = 60;
const logOdds = (risk) => Math.log(risk / (1 - risk));

function curveFigure(index, values, units) {
  const input = model.inputs[index];
  const across = input.options ? optionsAxis(input, values[index]) : numberAxis(input, units[index], values[index]);
  const points = across.values.map((value) => suppose(values.map((own, at) => (at === index ? value : own)), units));
  const own = suppose(values, units).logit;
  const logits = points.map((each) => each.logit).filter(Number.isFinite);
  const limits = points.flatMap((each) => [each.lower, each.upper]).filter(Number.isFinite);
  const [bottom, top] = riskWindow(input.options ? [...logits, ...limits] : logits, own);
  const y = (logit) => PLOT.height * Math.min(Math.max((top - logit) / (top - bottom), -50), 50);
  const x = (at) => PLOT.width * across.places[at];

  const marks = input.options ? dots(points, x, y) : banded(points, x, y);
  const grid = riskTicks(bottom, top).flatMap((risk) => {
    const level = PLOT.top + y(logOdds(risk));
    return [
      shape("path", { class: "grid", d: `M${PLOT.left} ${level}h${PLOT.width}` }),
      shape("text", { x: PLOT.left - 6, y: level + 4, "text-anchor": "end" }, `${rounded(100 * risk, 6)}%`),
    ];
  });
  const labels = across.ticks.map(([place, text]) =>
    shape("text", { x: PLOT.left + PLOT.width * place, y: PLOT.top + PLOT.height + 15, "text-anchor": "middle" }, text),
  );
  const clipped = shape("svg", { x: PLOT.left, y: PLOT.top, width: PLOT.width, height: PLOT.height }, ...marks);
  const [left, down] = [PLOT.left + PLOT.width * across.own, PLOT.top + y(own)];
  const patient = shape("path", { class: "patient", d: `M${left} ${down - 7}l7 7l-7 7l-7-7z` });
  const title = units[index].label ?? input.title;
  const [least, most] = [Math.min(own, ...logits), Math.max(own, ...logits)].map((each) => percent(sigmoid(each)));
  const described = { viewBox: "0 0 344 146", role: "img", "aria-label": `Risk as ${title} varies: ${least} to ${most}` };
  return element("figure", {}, element("figcaption", {}, title), shape("svg", described, ...grid, ...labels, clipped, patient));
}

function optionsAxis({ options }, own) {
  const places = options.map((_, index) => (index + 0.5) / options.length);
  const at = options.findIndex(([value]) => value === own);
  const isCrowded = options.length > 6;
  const room = isCrowded ? 14 : Math.floor(46 / options.length);
  const ticks = options.map(([, text], index) => [places[index], text.length > room ? `${text.slice(0, room - 1)}…` : text]);
  return { values: options.map(([value]) => value), places, own: places[at], ticks: isCrowded ? [ticks[at]] : ticks };
}

function numberAxis(input, unit, own) {
  const isDate = input.kind === "date";
  const reach = isDate ? 5 * model.daysInAYear : Math.abs(own) / 2 || 1;
  const seen = unit.range && unit.range[0] < unit.range[1] ? unit.range : [own - reach, own + reach];
  const [low, high] = [Math.min(seen[0], own), Math.max(seen[1], own)];
  const places = Array.from({ length: STEPS + 1 }, (_, index) => index / STEPS);
  const placeOf = (value) => (value - low) / (high - low);
  const ticks = isDate
    ? [0.15, 0.5, 0.85].map((place) => [place, dateOf(low + place * (high - low))])
    : roundValues(low, high).map((value) => [placeOf(value), String(value)]);
  return { values: places.map((place) => low + place * (high - low)), places, own: placeOf(own), ticks };
}

function roundValues(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((digit) => digit * power).find((each) => (high - low) / each <= 6);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => rounded((first + index) * step, 12));
}

function riskWindow(logits, own) {
  const { widest, leastSpan } = model.scale;
  const bottom = Math.min(own, Math.max(Math.min(...logits), -widest));
  const top = Math.max(own, Math.min(Math.max(...logits), widest));
  const margin = Math.max((leastSpan - (top - bottom)) / 2, 0.08 * (top - bottom));
  return [bottom - margin, top + margin];
}

function riskTicks(bottom, top) {
  const kept = [];
  for (const risk of model.scale.ticks) {
    const isClear = kept.every((other) => Math.abs(logOdds(other) - logOdds(risk)) > (top - bottom) / 8);
    if (isClear && bottom <= logOdds(risk) && logOdds(risk) <= top) kept.push(risk);
  }
  return kept;
}

function banded(points, x, y) {
  const runs = [[]]; // broken where a formula has no value
  points.forEach((point, at) => (Number.isFinite(point.logit) ? runs.at(-1).push(at) : runs.push([])));
  return runs.filter((run) => run.length > 1).flatMap((run) => {
    const trace = (name) => run.map((at) => `${x(at).toFixed(1)},${y(points[at][name]).toFixed(1)}`);
    const band = covariance && shape("polygon", { class: "band", points: [...trace("lower"), ...trace("upper").reverse()] });
    return [band, shape("polyline", { class: "line", points: trace("logit") })];
  });
}

function dots(points, x, y) {
  return points.flatMap(({ logit, lower, upper }, at) => [
    Number.isFinite(lower) && shape("path", { class: "line", d: `M${x(at)} ${y(lower)}V${y(upper)}` }),
    Number.isFinite(logit) && shape("circle", { class: "dot", cx: x(at), cy: y(logit), r: 4 }),
  ]);
}
