// Closes the header's menu as a person expects, and makes its search link a box.

const menu = document.querySelector(".masthead details");

document.addEventListener("click", (event) => {
  if (!menu.contains(event.target)) menu.open = false;
});
menu.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// The box is no form, since a gate's page may hold only its own.
const link = document.querySelector("a.search");

if (link) {
  const box = Object.assign(document.createElement("input"), {
    type: "search",
    className: "search",
    placeholder: "Search",
    maxLength: 500,
  });
  box.setAttribute("aria-label", "Search the project");
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) {
      location.assign(`${link.href}?${new URLSearchParams({ q: box.value })}`);
    }
  });
  link.replaceWith(box);
}
