// Switches between the views, by mouse or by keyboard. The address remembers the choice.

export function connectTabs(views) {
  function select(chosen) {
    for (const view of views) {
      view.panel.hidden = view !== chosen;
      view.tab.ariaSelected = view === chosen;
      view.tab.tabIndex = view === chosen ? 0 : -1;
    }
  }

  function open(view) {
    select(view);
    history.replaceState(null, "", `#view=${view.name}`);
    view.tab.focus();
    view.refresh();
  }

  views.forEach((view, index) => {
    view.tab.onclick = () => {
      open(view);
      if (view.name === "search") view.box.focus();
    };
    view.tab.onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      open(views.at(next % views.length));
    };
  });

  document.addEventListener("keydown", (event) => {
    const search = views.find((view) => view.name === "search");
    if (event.key !== "/" || event.target.matches("input") || !search.tab.offsetParent) return;
    event.preventDefault();
    search.tab.click();
  });

  select(views.find((view) => location.hash === `#view=${view.name}`) ?? views[0]);
}
