// The operator's desk: each control sends one `wizard.` reading.

import { chip, entry, row, showPressed } from "../controls.js";
import { capital, h, keyed, words } from "../dom.js";

const NEEDS = ["hunger", "thirst", "boredom"];
const DIRECTIONS = [["60", "its left"], ["0", "ahead"], ["-60", "its right"]];

function lookAt(act) {
  const element = row("Look at");
  const show = keyed(element.lastChild, (value, { label }) => {
    const button = chip(label, () => act("wizard.look_at", value, { hold: true }));
    return { element: button, update: ({ chosen }) => showPressed(button, chosen === value) };
  });
  function update({ gauges, held }) {
    const people = Object.keys(gauges.gaze ?? {}).sort().map((name) => [name, name]);
    const chosen = held["wizard.look_at"] ?? "";
    const choices = new Map([["", "its own choice"], ...DIRECTIONS, ...people]);
    if (!choices.has(chosen)) choices.set(chosen, chosen);
    show([...choices].map(([value, label]) => [value, { label, chosen }]));
  }
  return { element, update };
}

function needs(names, act) {
  const sliders = names.map((need) =>
    h("input", { type: "range", min: 0, max: 100, step: 5, onchange: (event) => act(`wizard.${need}`, event.target.value) }),
  );
  const element = row("Set", names.map((need, index) => h("label", { class: "slider" }, need, sliders[index])));
  const seen = [];
  function update({ gauges }) {
    names.forEach((need, index) => {
      const deficit = Math.round(100 * (gauges.needs?.[need] ?? 0));
      if (deficit !== seen[index] && !sliders[index].matches(":active")) sliders[index].value = seen[index] = deficit;
    });
  }
  return { element, update };
}

export function wizard({ name, about }, act) {
  const { cues } = about;
  const pulses = (label, sensor, values = [], text = words) =>
    values.length > 0 && {
      element: row(label, values.map((value) => chip(text(value), () => act(sensor, value)))),
    };
  const say = entry({ label: "Make it say", placeholder: `Words for ${name} to say…`, button: "Say" }, (text) => {
    if (text) act("wizard.say", text);
  });
  const settable = NEEDS.filter((need) => cues[`wizard.${need}`]);
  const rows = [
    { element: row("Say", say) },
    cues["wizard.look_at"] && lookAt(act),
    pulses("Go to", "wizard.go_to", cues["wizard.go_to"]?.values, (place) => (place === "none" ? "cancel" : words(place))),
    settable.length > 0 && needs(settable, act),
    pulses("Express", "wizard.express", about.expressions), // last, or it would push the rest off the screen
  ].filter(Boolean);
  const face = h("a", { href: about.face, target: "_blank", rel: "noreferrer" }, `${capital(name)}’s face view ↗`);
  const element = h(
    "div",
    { class: "panel" },
    h("div", { class: "heading" }, h("h2", {}, "Operator’s desk"), face),
    h("div", { class: "rows" }, rows.map((each) => each.element)),
  );
  return { element, update: (robot) => rows.forEach((each) => each.update?.(robot)) };
}
