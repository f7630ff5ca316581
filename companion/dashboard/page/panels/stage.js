// One robot: its drawing, what it says, and a line to talk to it.

import { chip, entry, showPressed } from "../controls.js";
import { h, keyed, set, words, write } from "../dom.js";
import { drawingsOf, pictureOf } from "../drawings/choice.js";

function talk({ cues, phrases }, act) {
  if (!cues.speech) return null;
  const say = (text) => text && act("speech", text);
  return h(
    "div",
    { class: "talk" },
    entry({ label: "Talk to it", placeholder: phrases.length ? "Type a phrase that it knows…" : "Talk to it…", button: "Talk" }, say),
    h("div", { class: "chips" }, phrases.map((phrase) => chip(`“${phrase}”`, () => say(phrase)))),
  );
}

function realness({ devices }) {
  const hardware = devices.filter((device) => device.nature !== "software");
  const real = hardware.filter((device) => device.nature === "real").length;
  const nature = real === 0 ? "mock" : real === hardware.length ? "real" : "partly real";
  return h("span", { class: `badge ${real ? "real" : "mock"}` }, nature);
}

/** Lights and sounds in words, since a drawing has only colour for them. */
function caption({ about, positions }) {
  const parts = new Map();
  for (const [name, { kind, values }] of Object.entries(about.actuators)) {
    const value = positions[name];
    if (kind === "choice" && value !== values[0]) parts.set(value, [...(parts.get(value) ?? []), words(name)]);
  }
  return [...parts].map(([value, names]) => `${names.join(", ")}: ${words(value)}`).join(" · ");
}

export function stage(robot, act) {
  const drawings = drawingsOf(robot.about);
  let shown = drawings[0];
  const choose = (drawing) => () => {
    shown = drawing;
    update(robot);
  };
  const switches = drawings.map((drawing) => chip(drawing.title, choose(drawing)));
  const doing = h("span", { class: "doing" });
  const latched = h("span", { class: "badge latched" });
  const bubble = h("p", { class: "bubble", "aria-live": "polite" });
  const lights = h("p", { class: "caption" });
  const holder = h("div", { class: "holder" });
  const showDrawing = keyed(holder, (drawing) => {
    const { picture, controls, update } = drawing.create(robot, act, pictureOf(robot.about));
    const scene = h("div", { class: `scene ${drawing.title.toLowerCase()}` }, picture, bubble, lights);
    return { element: h("div", { class: "drawing" }, scene, h("div", { class: "controls" }, controls)), update };
  });
  const element = h(
    "section",
    { class: "card stage", "aria-label": robot.name },
    h(
      "div",
      { class: "heading" },
      h("h2", { title: robot.about.summary }, robot.name),
      realness(robot.about),
      latched,
      doing,
      drawings.length > 1 && h("div", { class: "switch", role: "group", "aria-label": "View" }, switches),
    ),
    holder,
    talk(robot.about, act),
  );

  function update(latest) {
    robot = latest;
    showDrawing([[shown, robot]]);
    switches.forEach((button, index) => showPressed(button, drawings[index] === shown));
    write(doing, Object.values(robot.states).map(words).join(" · "));
    write(latched, ["stopped", "paused", "muted"].filter((flag) => robot[flag]).join(", "));
    write(bubble, robot.said ?? "");
    write(lights, caption(robot));
    set(element, { "data-stopped": robot.stopped });
  }

  return { element, update };
}
