import { byId } from "./dom";

const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
const panelOf = (tab: HTMLElement) => tab.getAttribute("aria-controls") ?? "";

export function showTab(panel: string, takesFocus = false): void {
  for (const tab of tabs) {
    const isShown = panelOf(tab) === panel;
    tab.ariaSelected = String(isShown);
    tab.tabIndex = isShown ? 0 : -1;
    byId(panelOf(tab)).hidden = !isShown;
    if (isShown && takesFocus) tab.focus();
  }
}

/** For a tab that only some jobs have. It opens when it appears, unless the user is at work in another. */
export function offerTab(panel: string, isOffered: boolean): void {
  const tab = byId(`${panel}-tab`);
  if (tab.hidden !== isOffered) return;
  const isInUse = byId("views").contains(document.activeElement);
  if (isOffered ? !isInUse : !byId(panel).hidden) showTab(isOffered ? panel : "graph", isInUse);
  tab.hidden = !isOffered;
}

/** Makes the page's tabs answer to clicks and arrow keys. */
export function enableTabs(): void {
  for (const tab of tabs) {
    tab.onclick = () => showTab(panelOf(tab));
    tab.onkeydown = ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      const shown = tabs.filter(({ hidden }) => !hidden);
      showTab(panelOf(shown[(shown.indexOf(tab) + (key === "ArrowLeft" ? shown.length - 1 : 1)) % shown.length]), true);
    };
  }
}
