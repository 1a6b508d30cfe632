// Every page works as plain forms and links. This only saves reloads and clicks.
"use strict";

const toEnd = () => document.querySelector("[data-follow]") && scrollTo(0, document.body.scrollHeight);

// Takes the [data-live] parts from a fresh copy of the page, and leaves whatever is being typed alone.
function refreshFrom(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const parts = [...document.querySelectorAll("[data-live]")].map((part) => [part, fresh.getElementById(part.id)]);
  if (parts.some(([, next]) => !next)) return false;
  for (const [part, next] of parts) {
    const old = [...part.children];
    [...next.children].forEach((child, index) => {
      if (!old[index]) part.append(child);
      else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
      old[index] = null;
    });
    old.forEach((child) => child?.remove());
  }
  return true;
}

async function sendInPlace(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const trouble = document.getElementById("trouble");
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body });
    const html = await response.text();
    if (!response.ok) {
      const page = new DOMParser().parseFromString(html, "text/html");
      trouble.textContent = page.querySelector("[role=alert]")?.textContent || "That did not go through.";
    } else if (refreshFrom(html)) {
      trouble.textContent = "";
      form.reset();
      document.querySelector("[autofocus]")?.focus({ preventScroll: true });
    } else {
      location.reload();
    }
  } catch {
    trouble.textContent = "No answer came from the server. It is safe to send this again.";
  }
  trouble.hidden = !trouble.textContent;
  form.removeAttribute("aria-busy");
  toEnd();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  if ("inPlace" in form.dataset) {
    event.preventDefault();
    sendInPlace(form, event.submitter);
  }
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => form.removeAttribute("aria-busy")));

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (target.matches("input[readonly]")) target.select();
});

// Once a form is edited, the summary that was drawn from it is no longer there to be agreed to.
document.addEventListener("input", ({ target }) => document.getElementById(target.form?.dataset.feeds)?.remove());

// A page says what it was drawn from. It is fetched again only once that has changed.
async function watch() {
  const marker = document.querySelector("[data-pulse]");
  if (!marker) return;
  try {
    if (!document.hidden && !document.querySelector("form[aria-busy]")) {
      const response = await fetch(marker.dataset.pulse);
      if (response.redirected) return location.reload();
      const pulse = await response.text();
      if (response.ok && pulse !== marker.dataset.seen) {
        if (!refreshFrom(await (await fetch(location.href)).text())) return location.reload();
        marker.dataset.seen = pulse;
      }
    }
  } catch {
    // The server may be restarting. The next look will tell.
  }
  setTimeout(watch, 3000);
}

setTimeout(watch, 3000);
document.querySelector("form[data-at-once]")?.requestSubmit();
toEnd();
