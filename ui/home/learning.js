// Replays gradient descent. Every weight and figure comes from Python; this only draws them.
const SVG = "http://www.w3.org/2000/svg";
const MILLISECONDS_A_STEP = 90;

function add(parent, tag, attributes) {
  const element = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export default function ({ data, parentElement }) {
  const find = (selector) => parentElement.querySelector(selector);
  const [slider, play, rates, people] = ["input[type=range]", "button", "fieldset", ".people"].map(find);
  let run = data.runs[data.usual];
  let timer;

  people.replaceChildren();
  for (const [first, second, passed] of data.people) {
    const [x, y] = [2.4 * first, -second]; // as the model's layer is scaled
    if (passed) add(people, "path", { d: `M${x} ${y - 0.12}l.11 .2h-.22z`, class: "with" });
    else add(people, "circle", { cx: x, cy: y, r: 0.08, class: "without" });
  }

  function draw(step) {
    const [bias, across, up] = run.weights[step];
    const length = Math.hypot(across, up);
    // In this frame x is the log-odds, so the boundary is x = 0 and the shading is one fixed gradient.
    const turn = `rotate(${(Math.atan2(up, across) * 180) / Math.PI})`;
    find(".model").setAttribute("transform", `${turn} scale(${1 / length} 1) translate(${-bias} 0)`);
    find("output").textContent = run.captions[step];
    slider.value = step;
  }

  function stop() {
    timer = clearInterval(timer);
    play.textContent = "Play";
  }

  function start(from) {
    stop();
    draw(from);
    play.textContent = "Pause";
    timer = setInterval(() => (slider.value === slider.max ? stop() : draw(+slider.value + 1)), MILLISECONDS_A_STEP);
  }

  slider.max = run.weights.length - 1;
  slider.oninput = () => (stop(), draw(+slider.value));
  play.onclick = () => (timer ? stop() : start(slider.value === slider.max ? 0 : +slider.value));
  rates.querySelector(`[value="${data.usual}"]`).checked = true;
  rates.onchange = (event) => ((run = data.runs[event.target.value]), start(0));
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) draw(+slider.max);
  else start(0);
  return stop;
}
