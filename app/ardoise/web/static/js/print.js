// On paper nothing can be unfolded, so everything is.

const button = document.getElementById("print");
button.addEventListener("click", () => print());
button.disabled = false;

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const setOpen = (open) => folded.forEach((details) => (details.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});
