// Try: one request, its verdict and its heatmap.

import { call, forTenant, latestOnly, reporting } from "./api.js";
import { $, html, replace } from "./dom.js";
import { heading, scoreBars } from "./verdict.js";

const EXAMPLES = {
  locate: "the red cup",
  chat: "What is on the table?",
  detect: "a bicycle",
  edit: "Remove the dog",
};

const form = $("try-form");
const latest = latestOnly();
const placeholder = $("verdict").firstElementChild;
let photo = null;

export function setUp() {
  const suggest = () => (form.elements.prompt.placeholder = EXAMPLES[form.elements.task.value]);
  suggest();
  form.addEventListener("change", suggest);
  form.addEventListener("submit", reporting(check));
  form.elements.prompt.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });

  $("photo").addEventListener("change", reporting(() => take($("photo").files[0])));
  $("remove-photo").addEventListener("click", () => {
    showPhoto(null);
    $("photo").focus();
  });
  // The gate reads formats that a browser cannot draw.
  $("preview").addEventListener("error", () => ($("preview").alt = "This browser cannot show the photo."));
  addEventListener("dragover", (event) => event.preventDefault());
  for (const type of ["drop", "paste"]) {
    addEventListener(type, (event) => {
      const [file] = (event.dataTransfer ?? event.clipboardData).files;
      if (!file) return;
      event.preventDefault();
      if (!$("try").hidden) reporting(() => take(file))();
    });
  }
}

async function take(file) {
  if (!file) return;
  // Browsers give no type to a format that they do not know, such as HEIC.
  if (file.type && !file.type.startsWith("image/")) throw new Error(`${file.name} is not an image. Choose a JPEG, PNG or WebP file.`);
  const reader = new FileReader();
  const loaded = await new Promise((resolve, reject) => {
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`Cannot read ${file.name}.`));
    reader.readAsDataURL(file);
  });
  showPhoto(loaded);
  form.elements.prompt.focus();
}

function showPhoto(url) {
  photo = url;
  latest(null); // A verdict on its way is about the other photo.
  $("photo").value = "";
  $("preview").alt = "The chosen photo";
  if (url) $("preview").src = url;
  $("drop-hint").hidden = Boolean(url);
  $("picture").hidden = $("remove-photo").hidden = !url;
  showHeatmap({});
  replace($("verdict"), placeholder);
}

async function check() {
  const task = form.elements.task.value;
  const body = forTenant({ task, prompt: form.elements.prompt.value, images: photo ? [photo] : [] });
  showHeatmap({});
  replace($("verdict"), html("p", { class: "empty" }, "Checking…"));
  const found = await latest(call("console/try", { body })).catch((error) => {
    replace($("verdict"), placeholder);
    throw error;
  });
  if (!found) return;
  const { decision, point } = found;
  const timings = Object.entries(decision.timings_ms).map(([stage, ms]) => `${stage} ${Math.round(ms)} ms`);
  showHeatmap(found);
  replace(
    $("verdict"),
    photo || decision.action !== "allow" ? heading(decision) : html("p", { class: "notice" }, "No verdict on a photo: add one. The words alone are not refused."),
    decision.action === "steer" && html("p", { class: "muted" }, "The model would get this guidance:"),
    decision.message && html("blockquote", { dir: "auto" }, decision.message),
    point && html("p", {}, `Found ${Math.round(100 * point.x)}% across and ${Math.round(100 * point.y)}% down.`),
    decision.evidence.picture && html("p", {}, `Seen as: ${decision.evidence.picture.replaceAll("_", " ")}.`),
    scoreBars(decision, found.thresholds) ||
      html("p", {}, "Nothing was scored: chat needs a photo, or a transcript to score."),
    !point && decision.action !== "refuse" && html("p", { class: "muted" }, "For a heatmap, choose Locate and add a photo."),
    html("p", { class: "muted small" }, [decision.rule, ...timings, decision.id].filter(Boolean).join(" · ")),
  );
  $("verdict").scrollIntoView({ block: "nearest" }); // On a phone it is below the form.
}

/** Dims the photo but where the localizer looks. The browser smooths the cells as it scales them. */
function showHeatmap({ heatmap, point }) {
  const canvas = $("heatmap");
  canvas.hidden = $("point").hidden = !heatmap;
  if (!heatmap) return;
  [canvas.width, canvas.height] = [heatmap[0].length, heatmap.length];
  const cells = heatmap.flat();
  const peak = Math.max(...cells) || 1;
  const pixels = cells.flatMap((share) => {
    const heat = Math.sqrt(share / peak);
    return [20 + 235 * Math.min(2 * heat, 1), 15 + 190 * heat, 60 * (1 - heat), 170 - 60 * Math.min(2 * heat, 1)];
  });
  canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(pixels), canvas.width), 0, 0);
  Object.assign($("point").style, { left: `${100 * point.x}%`, top: `${100 * point.y}%` });
}
