// The solving mode: files in, stages and an explanation out.
(() => {
  const MAX_FILES = 200;
  const IN_FOLDERS = /^[^.].*\.(png|jpe?g|jfif|webp|gif|bmp|tiff?|avif|hei[cf]|svgz?|pdf)$/i;
  const mode = new Mode("solving");
  const [found, list, stages, question] = [".found", ".found ol", ".stages", "#question"].map((selector) => mode.find(selector));
  let current = null;

  function take(files) {
    current = null;
    location.hash = "solve";
    for (const part of [mode.errors, list, stages]) part.replaceChildren();
    found.hidden = true;
    mode.run("solve", async () => mode.show(""));
    if (!files.length) mode.complain(message("empty"));
    if (files.length > MAX_FILES) mode.complain(message("many"));
    mode.run("upload", async (signal) => {
      for (const file of files.slice(0, MAX_FILES)) {
        try {
          await upload(file, signal);
        } catch (error) {
          if (!(error instanceof Refusal) || signal.aborted) throw error;
          mode.complain(error.nodes);
        }
      }
    });
  }

  async function upload(file, signal) {
    const refusal = (name) => new Refusal([`${file.name}: `, ...message(name)]);
    if (file.size > Number(mode.section.dataset.limit)) throw refusal("large");
    const content = await file.arrayBuffer().catch(() => Promise.reject(refusal("unreadable")));
    const corrections = { usual_question: question.value };
    for await (const event of ask(`uploads?${new URLSearchParams({ name: file.name })}`, content, signal)) {
      const answer = element("b");
      const button = element("button", { type: "button", title: event.title }, event.number ?? `${list.children.length + 1}`, answer);
      const puzzle = { key: event.puzzle, corrections, button, answer };
      button.addEventListener("click", () => (mode.errors.replaceChildren(), solve(puzzle, puzzle.corrections)));
      list.append(element("li", {}, button));
      found.hidden = list.children.length < 2;
      if (list.children.length === 1) solve(puzzle, corrections);
    }
  }

  function solve(puzzle, corrections) {
    current = puzzle;
    stages.replaceChildren();
    mode.run("solve", async (signal) => {
      for await (const event of ask(`puzzles/${puzzle.key}`, corrections, signal)) {
        if (event.stage) {
          const finding = event.finding ? [element("b", {}, ...inBoth(event.finding))] : [];
          stages.append(element("li", {}, ...inBoth(event.stage), ...finding));
          continue;
        }
        puzzle.corrections = corrections;
        puzzle.answer.textContent = `${event.result.answer ?? "–"}${event.result.status === "uncertain" ? "?" : ""}`;
        for (const button of list.querySelectorAll("button")) button.setAttribute("aria-current", button === puzzle.button);
        mode.show(event.html);
        offerCorrections(puzzle);
      }
    });
  }

  function offerCorrections(puzzle) {
    const form = mode.find(".reading form");
    const editors = [...form.querySelectorAll(".editor")].map((root) => new CornerEditor(root));
    const before = new FormData(form);
    form.addEventListener("change", () => {
      editors.forEach(({ root }, k) => (root.hidden = k !== Number(new FormData(form).get("figure"))));
    });
    form.querySelector(".reset")?.addEventListener("click", () => editors.forEach((editor) => editor.reset()));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const now = new FormData(form), changed = (name) => now.get(name) !== before.get(name);
      // A new question is read afresh, unless the same step also says how to read it.
      const corrections = changed("question") ? { question: now.get("question") } : { ...puzzle.corrections };
      if (changed("polarity")) corrections.polarity = now.get("polarity");
      if (changed("inside")) corrections.inside = now.get("inside") === "true";
      mode.errors.replaceChildren();
      solve(puzzle, { ...corrections, moves: editors.flatMap((editor) => editor.moves) });
    });
  }

  const inOrder = (files, path) => files.sort((a, b) => path(a).localeCompare(path(b), undefined, { numeric: true }));

  async function filesIn(entry, isChosen) {
    if (entry.isFile) return isChosen || IN_FOLDERS.test(entry.name) ? [await new Promise(entry.file.bind(entry))] : [];
    if (!isChosen && entry.name.startsWith(".")) return [];
    const reader = entry.createReader(), entries = [];
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) entries.push(...batch);
    return (await Promise.all(inOrder(entries, ({ name }) => name).map((child) => filesIn(child, false)))).flat();
  }

  for (const [id, pick] of [
    ["files", (files) => files],
    ["folder", (files) => inOrder(files.filter(({ name }) => IN_FOLDERS.test(name)), (file) => file.webkitRelativePath)],
  ]) {
    const input = document.getElementById(id);
    document.getElementById(`choose-${id}`).addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      if (input.files.length) take(pick([...input.files]));
      input.value = "";
    });
  }

  question.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing && current) solve(current, { question: question.value, moves: current.corrections.moves });
  });
  document.addEventListener("paste", (event) => {
    if (!event.clipboardData.files.length) return;
    event.preventDefault();
    take([...event.clipboardData.files]);
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", async (event) => {
    document.body.classList.remove("dropping");
    const { files, items, types } = event.dataTransfer;
    if (!files.length && !types.includes("text/uri-list")) return;
    event.preventDefault();
    if (!files.length) return mode.complain(message("link"));
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory)) return take([...files]);
    try {
      take((await Promise.all(entries.map((entry) => filesIn(entry, true)))).flat());
    } catch {
      mode.complain(message("unreadable"));
    }
  });
})();
