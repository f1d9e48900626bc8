// Light or dark: the system's choice, unless the reader has picked the other.

import { part } from "../dom.js";

const STORED = "refdex-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const { style } = document.documentElement;

function toggle() {
  const system = systemIsDark.matches ? "dark" : "light";
  const wanted = (style.colorScheme || system) === "dark" ? "light" : "dark";
  style.colorScheme = wanted === system ? "" : wanted;
  localStorage.setItem(STORED, style.colorScheme);
}

export function startTheme() {
  part("theme").addEventListener("click", toggle);
  try {
    style.colorScheme = localStorage.getItem(STORED) ?? "";
  } catch {
    // A browser that blocks site data refuses even to read.
  }
}
