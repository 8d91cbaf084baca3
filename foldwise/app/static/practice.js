// The practice mode, and the switch between the two modes.
(() => {
  const mode = new Mode("practising");
  const form = mode.find("form");
  const score = { right: 0, tried: 0 };
  let exercise = null;

  function next() {
    const { topic, difficulty } = form.elements, levels = JSON.parse(form.dataset.levels)[topic.value];
    for (const level of difficulty) level.disabled = !levels.includes(level.value);
    if (!levels.includes(difficulty.value)) difficulty.value = levels[0];
    const wish = { topic: topic.value, difficulty: difficulty.value };
    const focused = form.contains(document.activeElement) && document.activeElement;
    mode.errors.replaceChildren();
    exercise = null;
    mode.run("practice", async (signal) => {
      for await (const event of ask("exercises", wish, signal)) {
        exercise = event.exercise;
        mode.show(event.html);
        if (focused?.type === "radio") focused.focus();
        else if (mode.article.getBoundingClientRect().bottom > innerHeight) mode.article.scrollIntoView();
      }
    });
  }

  function answer(choice) {
    const key = exercise;
    if (!key) return;
    exercise = null;
    mode.run("practice", async (signal) => {
      for await (const event of ask(`exercises/${key}`, { choice }, signal)) {
        mode.find(".score b").textContent = `${(score.right += event.correct)} / ${++score.tried}`;
        mode.show(event.html);
        mode.find(".verdict").scrollIntoView({ block: "nearest" });
      }
    });
  }

  form.addEventListener("change", next);
  form.addEventListener("submit", (event) => (event.preventDefault(), next()));
  mode.article.addEventListener("click", ({ target }) => {
    if (target.closest(".next")) next();
    else if (target.closest("[data-choice]")) answer(target.closest("[data-choice]").dataset.choice);
  });
  document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    if (mode.section.hidden || ctrlKey || metaKey || altKey || !/^[a-z]$/i.test(key)) return;
    mode.find(`[data-choice="${key.toUpperCase()}"]`)?.click();
  });

  function switchMode() {
    const isPractice = location.hash === "#practice";
    mode.section.hidden = !isPractice;
    document.getElementById("solving").hidden = isPractice;
    for (const link of document.querySelectorAll(".modes a")) {
      link.setAttribute("aria-current", (link.hash === "#practice") === isPractice);
    }
    if (isPractice && !mode.article.children.length) next();
  }
  addEventListener("hashchange", switchMode);
  switchMode();
})();
