// Puts a chat button on a business's own site: <script src="https://…/widget.js" data-business="ID" async></script>
// The chat itself is a frame on Sayso's origin, so the site's scripts and styles never meet what is said in it.
(() => {
  const script = document.currentScript;
  const { business, label = "Chat with us" } = script.dataset;
  if (!business) {
    console.error('Sayso: the script tag needs data-business="your business id".');
    return;
  }
  const address = new URL(`chat/${encodeURIComponent(business)}`, script.src);
  const [openKey, sessionKey] = [`sayso:${business}:open`, `sayso:${business}:lent`];

  // A constructed sheet is allowed even where the site's own policy forbids inline styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { all: initial; }
    [hidden] { display: none !important; }
    button, iframe { position: fixed; z-index: 2147483000; right: 20px; bottom: 20px; border: 0; }
    button {
      min-height: 52px; padding: 0 24px; border-radius: 26px; background: #0f766e; color: #fff; cursor: pointer;
      font: 600 16px system-ui, sans-serif; box-shadow: 0 4px 16px #0003;
    }
    button:hover { background: #115e59; }
    button:focus-visible { outline: 3px solid #0f766e; outline-offset: 3px; }
    iframe {
      width: 400px; height: min(680px, 100dvh - 40px); border-radius: 18px; background: Canvas;
      color-scheme: light dark; box-shadow: 0 0 0 1px #0002, 0 12px 48px #0004;
    }
    @media (max-width: 520px), (max-height: 480px) {
      iframe { inset: 0; width: 100%; height: 100dvh; border-radius: 0; }
    }
    @media print { button, iframe { display: none; } }
  `);

  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "open" });
  const launcher = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  const frame = Object.assign(document.createElement("iframe"), { title: label, hidden: true });
  root.adoptedStyleSheets = [sheet];
  root.append(launcher, frame);

  function storage(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null; // the browser keeps nothing for this site
    }
  }

  function show(open) {
    if (open && !frame.src) frame.src = `${address}#${storage((kept) => kept.getItem(sessionKey)) ?? ""}`;
    frame.hidden = !open;
    launcher.hidden = open;
    storage((kept) => kept.setItem(openKey, open ? "yes" : ""));
  }

  launcher.addEventListener("click", () => {
    show(true);
    frame.onload = () => frame.contentWindow.focus(); // the first time, its page is still to come
    frame.contentWindow.focus();
  });
  addEventListener("message", (event) => {
    if (event.source !== frame.contentWindow) return;
    if (event.data.saysoSession) storage((kept) => kept.setItem(sessionKey, event.data.saysoSession));
    if (event.data !== "sayso:close") return;
    show(false);
    launcher.focus();
  });

  function start() {
    document.body.append(host);
    if (storage((kept) => kept.getItem(openKey))) show(true);
  }
  if (document.body) start();
  else addEventListener("DOMContentLoaded", start);
})();
