// Signing in with a token. The service keeps it in a cookie that scripts cannot read.

import { optional, Problem, send } from "../api.js";
import { element, part } from "../dom.js";
import { forgetProjects } from "../projects.js";
import { restart } from "../router.js";
import { scroller } from "../widgets.js";

/** @import { View } from "../router.js" */

const signOut = part("sign-out");

export async function showSession() {
  const session = await (await optional(send("session")))?.json();
  signOut.hidden = !session?.signed_in;
  signOut.title = `Signed in as ${session?.name}`;
}

/** @returns {View} */
export function signInView() {
  const token = element("input", { type: "password", required: true, "aria-label": "Token", placeholder: "Token" });
  const complaint = element("p", { class: "complaint", role: "alert" });

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    try {
      await send("session", { method: "POST", headers: { Authorization: `Bearer ${encodeURI(token.value.trim())}` } });
      forgetProjects();
      await Promise.all([restart(), showSession()]);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      complaint.textContent = error.message;
    }
  }
  const form = element(
    "form",
    { class: "notice sign-in", submit },
    element("h2", {}, "Sign in"),
    element(
      "p",
      {},
      "This server needs a token. Its operator makes one with ",
      element("code", {}, "refdex token add"),
      ".",
    ),
    element("div", {}, token, element("button", {}, "Sign in")),
    complaint,
  );
  return { title: "Sign in", element: scroller(form), point: () => token.focus() };
}

signOut.addEventListener("click", async () => {
  await send("session", { method: "DELETE" });
  location.reload();
});
