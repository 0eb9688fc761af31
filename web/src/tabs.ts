import { byId } from "./dom";

/** Makes the page's tabs answer to clicks and arrow keys. */
export function enableTabs(): void {
  const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => {
      for (const other of tabs) {
        other.ariaSelected = String(other === tab);
        other.tabIndex = other === tab ? 0 : -1;
        byId(other.getAttribute("aria-controls") ?? "").hidden = other !== tab;
      }
    };
    tab.onkeydown = ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      const next = tabs[(index + (key === "ArrowLeft" ? tabs.length - 1 : 1)) % tabs.length];
      next.focus();
      next.click();
    };
  }
}
