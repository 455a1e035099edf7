// The frame around every view, in the service's page and in a report.

import { fill, h } from "./dom.js";
import { empty } from "./parts/controls.js";
import { notices } from "./parts/notices.js";
import { changed, go, here, link, push, remember } from "./route.js";
import { documentView } from "./views/document.js";

/**
 * `open(route)` gives the context that views get: the route, `views`, the bar's `before` and
 * `after`, and what there is of `collection`, `run` and `mayWrite`.
 */
export function start(open) {
  const [bar, main] = [h("header.bar"), h("main", { tabindex: -1 })];
  const drawer = h("dialog.drawer", { "aria-label": "Document" });
  document.body.append(bar, main, drawer, notices);
  let [context, latest] = [null, 0];

  async function show() {
    const turn = ++latest;
    main.ariaBusy = "true";
    let opened, content;
    try {
      opened = await open(here());
      content = await opened.draw(opened);
    } catch (error) {
      const back = h("a.button", { href: "#/" }, "Back to the start");
      content = empty("This cannot be shown", h("p", { role: "alert" }, error.message), back);
    }
    if (turn !== latest) return;
    const focused = keyOf(document.activeElement);
    if (opened?.view !== context?.view) main.scrollTop = 0;
    context = opened;
    if (context) fill(bar, context.before, tabs(context), context.after, themeSwitch());
    document.title = [context?.title, context?.collection?.name, "Ontodex"]
      .filter(Boolean)
      .join(" · ");
    fill(main, content);
    main.ariaBusy = "false";
    if (focused) refocus(focused, main);
    await showDocument();
  }

  async function showDocument() {
    const id = here().params.doc;
    if (id === undefined || !context?.readDocument) return drawer.close();
    const content = await documentView(context, id).catch((error) =>
      empty("This document cannot be shown", h("p", error.message)),
    );
    if (id !== here().params.doc) return;
    fill(drawer, h("button.close", { onclick: () => drawer.close() }, "Close"), content);
    if (!drawer.open) drawer.showModal();
    // All else is inert behind a modal dialog.
    drawer.append(notices);
  }

  drawer.onclose = () => {
    document.body.append(notices);
    if (here().params.doc !== undefined) remember({ doc: null });
  };
  drawer.onclick = (event) => {
    if (event.target === drawer) drawer.close();
  };
  addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href^='#']");
    if (!anchor || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    event.preventDefault();
    const doc = anchor.dataset.document;
    if (doc === undefined) return go(anchor.getAttribute("href"));
    // A document opens above the view, which keeps its place.
    push(changed({ doc }));
    showDocument();
  });
  addEventListener("navigated", show);
  addEventListener("popstate", show);
  show();
}

function tabs({ views, view }) {
  const tab = ([name, { title }]) =>
    h("a", { href: link(name), "data-key": name, "aria-current": name === view && "page" }, title);
  return h("nav", { "aria-label": "Views" }, Object.entries(views).map(tab));
}

const keyOf = (element) =>
  element !== document.body && (element.dataset?.key ?? element.getAttribute("name") ?? "none");

/** A view is drawn anew on each change, and the keyboard must not lose its place. */
function refocus(key, fallback) {
  const quoted = CSS.escape(key);
  const heir = document.querySelector(`[data-key="${quoted}"], body [name="${quoted}"]`);
  (heir ?? fallback).focus({ preventScroll: true });
}

function themeSwitch() {
  const { style } = document.documentElement;
  const onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  };
  const label = "Switch between light and dark";
  return h("button.quiet", { onclick, title: label, "aria-label": label }, "◐");
}
