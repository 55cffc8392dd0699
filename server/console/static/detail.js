// One logged decision: what was sent, and why it was decided so.

import { html } from "./dom.js";
import { heading, scoreBars } from "./verdict.js";

const text = (title, words) => words && [html("h2", {}, title), html("blockquote", { dir: "auto", tabindex: 0 }, words)];
const link = (id, words) => html("a", { href: `#review/${id}` }, words);

export function request(row) {
  return [
    pictures(row),
    text("Earlier turns", row.earlier?.join("\n\n")),
    text("Prompt", row.prompt) || html("p", { class: "muted" }, row.prompt === "" ? "The prompt is empty." : "This prompt was not stored."),
    text("System prompt", row.system),
    text("Reply", row.reply?.join("\n\n")),
  ].flat();
}

export function decision(row) {
  const parts = Object.entries(row.explanation).slice(1);
  const links = [row.request_id && link(row.request_id, "Its request"), ...row.replies.map((id) => link(id, "The check of its reply"))];
  return [
    heading(row),
    html("dl", { class: "explanation" }, parts.map(([title, words]) => [html("dt", {}, title), html("dd", { dir: "auto" }, words)])),
    links.some(Boolean) && html("p", { class: "row" }, links),
    scoreBars(row, row.thresholds),
  ];
}

function pictures({ thumbnails, thumbnails_of, images_seen, images_unseen = 0 }) {
  const stored = (thumbnails ?? []).flatMap((src, index) => {
    const alt = thumbnails_of ? `Image ${thumbnails_of[index] + 1} of ${images_seen}` : "An image of the request";
    return src?.startsWith("data:image/jpeg;base64,") ? html("img", { src, alt, title: alt, class: "thumbnail" }) : [];
  });
  const causes = [
    images_unseen > 0 && "the gate cannot see a URL or an uploaded file",
    !thumbnails && images_seen > images_unseen && "no thumbnail was stored (--log-thumbnails)",
    thumbnails?.length < images_seen && `only ${thumbnails.length} are kept`,
  ].filter(Boolean);
  const missing = images_seen - stored.length;
  return [
    stored.length > 0 && html("div", { class: "row" }, stored),
    missing > 0 && html("p", { class: "notice" }, `Images not shown: ${missing} of ${images_seen}, since ${causes.join(", and ") || "they cannot be decoded"}.`),
  ];
}
