
// Each kind of input. A field has its `node`, and can give its value, its unit and its value in words.

function buttonsField(input, id) {
  const buttons = input.options.map(([value]) => element("input", { type: "radio", name: id, value }));
  for (const button of buttons) button.checked = Number(button.value) === input.start;
  const options = buttons.map((button, index) => element("label", { class: "option" }, button, input.options[index][1]));
  const chosen = () => input.options[buttons.findIndex((button) => button.checked)];
  const legend = element("legend", {}, input.title);
  return {
    ...choiceField(input, chosen),
    node: element("fieldset", { class: "field", id }, legend, element("div", { class: "options" }, ...options)),
    clear: () => buttons.forEach((button) => (button.checked = false)),
  };
}

function menuField(input, id) {
  const menu = element("select", { id }, ...input.options.map(([value, text]) => element("option", { value }, text)));
  menu.value = input.start;
  return {
    ...choiceField(input, () => input.options[menu.selectedIndex]),
    node: labelled(element("label", { for: id }, input.title), [menu]),
    clear: () => (menu.selectedIndex = -1),
  };
}

function choiceField(input, chosen) {
  return { value: () => chosen()?.[0] ?? NaN, unit: () => input.units[0], shown: () => chosen()?.[1] ?? "" };
}

function dateField(input, id) {
  const box = element("input", { id, type: "date", max: "9999-12-31", value: input.start ?? "" });
  return {
    node: labelled(element("label", { for: id }, input.title), [box]),
    box,
    value: () => box.valueAsNumber / DAY,
    unit: () => input.units[0],
    shown: () => box.value,
    clear: () => (box.value = ""),
  };
}

function numberField(input, id) {
  let unit = input.units[0];
  const label = element("label", { for: id });
  const box = element("input", { id, type: "number", step: "any", value: input.start ?? "" });
  const slider = element("input", { type: "range" });
  const units = input.units.map((each) => element("option", {}, each.name));
  const menu = element("select", { id: `${id}-unit`, "aria-label": `Unit of ${input.title}` }, ...units);
  const value = () => (box.value === "" ? NaN : Number(box.value));

  function follow() {
    if (box.value !== "") slider.value = box.value;
  }
  function showUnit() {
    label.textContent = unit.label;
    slider.hidden = !unit.slider;
    const { low = 0, high = 1, step = 1 } = unit.slider ?? {};
    filled(slider, { min: low, max: high, step, "aria-label": `Slide ${unit.label}` }, []);
    follow();
  }
  box.addEventListener("input", follow);
  slider.addEventListener("input", () => (box.value = slider.value));
  menu.addEventListener("input", () => {
    const next = input.units[menu.selectedIndex];
    // A value that made no sense in the old unit was typed in the new one.
    if (!isRefusal(verdictOn(value(), unit.verdicts))) box.value = rounded((value() * unit.size) / next.size, 4);
    unit = next;
    showUnit();
  });
  showUnit();
  return {
    node: labelled(label, [box, units.length > 1 && menu], slider),
    box,
    value,
    unit: () => unit,
    shown: () => box.value && `${box.value} ${unit.name}`,
    clear: () => (box.value = ""),
  };
}

function labelled(label, row, below) {
  return element("div", { class: "field" }, label, element("div", { class: "row" }, ...row), below);
}

const FIELDS = { buttons: buttonsField, menu: menuField, date: dateField, number: numberField };
