// Progress and errors, which float above every view.

import { h } from "../dom.js";

export const notices = h("div.notices");

/** Shows a message until it is dismissed, or until the next action. */
export function tell(message, role = "status") {
  const close = h("button", { onclick: () => notice.remove() }, "Dismiss");
  const notice = h("div.notice.told", { role }, h("span", message), close);
  notices.append(notice);
}

export function showProgress(title, cancel) {
  const [stage, bar] = [h("small"), h("progress", { "aria-label": title })];
  const stop = h("button", { onclick: attempt(cancel) }, "Cancel");
  const notice = h("div.notice", { role: "status" }, h("span", h("b", title), stage, bar), stop);
  notices.append(notice);
  return {
    update(job) {
      stage.textContent = job.stage ?? "waiting";
      if (job.progress) bar.value = job.progress;
    },
    end: () => notice.remove(),
  };
}

/** An event handler that runs `work` once at a time, and reports its failure. */
export function attempt(work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    const control = event?.submitter ?? event?.currentTarget;
    control?.setAttribute("aria-disabled", "true");
    for (const old of notices.querySelectorAll(".told")) old.remove();
    try {
      await work(event);
    } catch (error) {
      tell(error.message, "alert");
    } finally {
      busy = false;
      control?.removeAttribute("aria-disabled");
    }
  };
}
