// The chat page. Whatever anyone says is put on the page as text, never as markup.
const page = JSON.parse(document.getElementById("page").textContent);
const { words } = page;
const [scroller, log, choices, status, form, input] = ["scroller", "log", "choices", "status", "compose", "text"].map(
  (id) => document.getElementById(id),
);
const [WAITING_POLL_MS, IDLE_POLL_MS, SEND_TIMEOUT_MS] = [2000, 15000, 60000];
const framed = window !== parent;

const session = findSession();
let latest = 0; // the id of the last turn on the page
let waiting = false; // for a person
let unsent = null; // the message on its way, with its bubble
let sending = false;
let timer;

function randomId(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (b) => b.toString(16).padStart(2, "0")).join("");
}

// A booking's link starts afresh in each tab. The chat lasts, since a visitor's bookings are known by it.
function storage(use) {
  try {
    return use(page.lasting ? localStorage : sessionStorage);
  } catch {
    return null;
  }
}

// Where a frame may keep nothing, as in a private window, the site around it keeps the session for this tab.
function findSession() {
  const own = kept("session") || keep("session", randomId(32));
  if (!framed || kept("session")) return own;
  const lent = /^#([0-9a-f]{64})$/.exec(location.hash)?.[1] ?? own;
  parent.postMessage({ saysoSession: lent }, "*"); // only the business's own sites can frame this page
  return lent;
}

function kept(name) {
  return storage((store) => store.getItem(`sayso:${page.api}:${name}`));
}

function keep(name, value) {
  storage((store) => store.setItem(`sayso:${page.api}:${name}`, value));
  return value;
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function bubble(from, speaker, text) {
  const label = make("span", { className: from === "staff" ? "speaker" : "unseen" }, speaker, from !== "staff" && ": ");
  return make("div", { className: `bubble ${from}` }, label, make("p", { dir: "auto" }, text));
}

function card(kind, { title, rows = [], note }, ...more) {
  const pairs = rows.map(([label, value]) =>
    make("div", {}, make("dt", {}, label), make("dd", { dir: "auto" }, value.replace(/(?<=\d) (?=[AP]M)/g, "\u00a0"))),
  );
  const list = pairs.length > 0 && make("dl", {}, ...pairs);
  return make("div", { className: `card ${kind}` }, make("h2", {}, title), list, note && make("p", {}, note), ...more);
}

function receipt(shown) {
  const links = [
    shown.calendar && make("a", { href: shown.calendar, download: "booking.ics" }, words.calendar),
    shown.manage && make("a", { href: shown.manage, target: "_blank", rel: "noreferrer" }, words.manage),
  ];
  return card("receipt", shown, links.some(Boolean) && make("div", { className: "actions" }, ...links));
}

function offer(options, confirming) {
  const buttons = options.map((option, place) => {
    const description = option.description && make("small", {}, option.description);
    const className = confirming && place === 0 ? "primary" : "";
    const onclick = () => send({ choice: option.id }, option.label);
    return make("button", { type: "button", className, onclick }, option.label, description);
  });
  choices.className = confirming ? "confirming" : "";
  choices.replaceChildren(...buttons);
}

function show(turn) {
  if (unsent && turn.message === unsent.message.id) settle();
  else if (turn.said) log.append(bubble("mine", words.you, turn.said));
  const parts = [
    turn.receipt && receipt(turn.receipt),
    turn.text && bubble(turn.staff ? "staff" : "theirs", turn.staff ? words.staff : words.assistant, turn.text),
    turn.summary && card("summary", turn.summary),
  ].filter(Boolean);
  log.append(...parts);
  offer(turn.options, Boolean(turn.summary));
  waiting = turn.waiting;
  return parts[0];
}

function showNew(turns) {
  const focusWasOnAnOption = choices.contains(document.activeElement);
  const fresh = turns.filter((turn) => turn.id > latest);
  if (fresh.length === 0) return;
  const top = fresh.map(show).at(-1);
  latest = fresh.at(-1).id;
  if (!unsent) status.replaceChildren(waiting ? words.waiting : "");
  document.body.classList.remove("sending");
  scroller.scrollTop = scroller.scrollHeight;
  // With many options, the question must not scroll out of sight.
  if (top) scroller.scrollTop -= Math.max(0, scroller.getBoundingClientRect().top + 12 - top.getBoundingClientRect().top);
  // Never on to a button: a second press of Enter must not be a yes.
  if (focusWasOnAnOption) choices.focus({ preventScroll: true });
}

async function call(body) {
  const response = await fetch(`${page.api}/messages?after=${latest}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${session}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer.turns;
}

function settle() {
  unsent.bubble.classList.remove("failed");
  unsent = null;
  keep("unsent", "");
}

function send(content, said) {
  if (sending) return false;
  hold({ id: randomId(12), ...content }, said);
  deliver();
  return true;
}

function hold(message, said) {
  unsent = { message, bubble: log.appendChild(bubble("mine", words.you, said)) };
  keep("unsent", JSON.stringify([message, said]));
}

// A message keeps its id through every try, so one whose answer was lost is not acted on twice.
async function deliver() {
  if (sending) return;
  setSending(true);
  try {
    showNew(await call(unsent.message));
  } catch (error) {
    const refused = error.status >= 400 && error.status < 500;
    if (unsent) fail(refused ? error.message : words.offline, !refused || error.status === 429);
  }
  setSending(false);
  pollLater();
}

function fail(cause, worthRetrying) {
  unsent.bubble.classList.add("failed");
  status.replaceChildren(make("span", { className: "error" }, cause));
  if (worthRetrying) status.append(make("button", { type: "button", onclick: deliver }, words.retry));
  else keep("unsent", "");
}

function setSending(now) {
  sending = now;
  document.body.classList.toggle("sending", now);
  if (!now) return;
  status.replaceChildren();
  scroller.scrollTop = scroller.scrollHeight;
}

async function poll() {
  if (!sending && !document.hidden) showNew(await call().catch(() => []));
  pollLater();
}

function pollLater() {
  clearTimeout(timer);
  if (latest || unsent) timer = setTimeout(poll, waiting ? WAITING_POLL_MS : IDLE_POLL_MS);
}

async function start() {
  log.ariaLive = "off"; // what was said before is there to be read, not announced again
  show(page.opening);
  if (!page.api) return;
  const turns = await call().catch(() => (status.replaceChildren(words.offline), []));
  showNew(turns);
  setTimeout(() => (log.ariaLive = "polite"), 100);
  // The page was left while a message was on its way. It is offered again, never sent unasked.
  const [message, said] = JSON.parse(kept("unsent") || "[]");
  if (message && !unsent && !turns.some((turn) => turn.message === message.id)) {
    hold(message, said);
    fail(words.offline, true);
  }
  pollLater();
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = input.value.trim();
  if (text && send({ text }, text)) input.value = "";
});

document.getElementById("forget")?.addEventListener("click", () => {
  if (!confirm(words.forget_question)) return;
  keep("session", "");
  keep("unsent", "");
  history.replaceState(null, "", location.pathname);
  location.reload();
});

if (framed) {
  const close = () => parent.postMessage("sayso:close", "*");
  Object.assign(document.getElementById("close"), { hidden: false, onclick: close });
  addEventListener("keydown", (event) => event.key === "Escape" && close());
  // Not on a phone, whose keyboard would cover the options.
  const ready = () => document.activeElement === document.body && matchMedia("(hover: hover)").matches && input?.focus();
  addEventListener("focus", ready);
  if (document.hasFocus()) ready();
}
document.addEventListener("visibilitychange", () => latest && poll());
start();
