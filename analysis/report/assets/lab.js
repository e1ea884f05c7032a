// Sends the weights to the scorer and shows its answer. No score is worked out here.
"use strict";

const form = document.getElementById("weights");
const outcome = document.getElementById("outcome");
const problem = document.getElementById("trouble");
const sliders = [...form.querySelectorAll("input[type=range]")];

let inFlight = false;
let stale = false; // a slider moved while a request was in flight

// One request is out at a time, so answers cannot overtake each other and the last one is current.
async function update() {
  const changes = new URLSearchParams();
  for (const slider of sliders) {
    const changed = slider.valueAsNumber !== Number(slider.defaultValue);
    slider.parentElement.classList.toggle("changed", changed);
    slider.nextElementSibling.textContent = slider.value;
    if (changed) changes.set(slider.name, slider.value);
  }
  document.getElementById("download").search = changes;

  if (inFlight) {
    stale = true;
    return;
  }
  stale = false;
  inFlight = true;
  try {
    const reply = await fetch(`outcome?${changes}`);
    const text = await reply.text();
    if (reply.ok) outcome.innerHTML = text; // our own server's, escaped there
    problem.textContent = reply.ok ? "" : text;
  } catch {
    problem.textContent = "The lab has stopped. Start it again with sitewave lab.";
  }
  // Figures for other weights must not stand beside these sliders.
  problem.hidden = !problem.textContent;
  outcome.hidden = !problem.hidden;
  inFlight = false;
  if (stale) update();
}

form.addEventListener("input", update);
form.addEventListener("reset", () => setTimeout(update)); // the fields are reset after the event
