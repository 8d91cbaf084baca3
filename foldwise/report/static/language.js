// Both languages are in the page, and its style shows the one that <html lang> names.
(() => {
  const root = document.documentElement;
  const buttons = document.querySelectorAll("[data-language]");

  // Storage is refused in a notebook's frame and in some private windows.
  const remembered = (language) => {
    try {
      if (language) localStorage.setItem("foldwise-language", language);
      return localStorage.getItem("foldwise-language");
    } catch {
      return null;
    }
  };

  const speak = (language) => {
    root.lang = language.startsWith("zh") ? "zh" : "en";
    for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.language === root.lang);
  };

  for (const button of buttons) {
    button.addEventListener("click", () => {
      remembered(button.dataset.language);
      speak(button.dataset.language);
    });
  }
  speak("fixedLanguage" in root.dataset ? root.lang : remembered() || navigator.language);
})();
