// A mock exam proposes a timer, and each pace shows the total time that it gives.

const EXAM_MINUTES_EACH = "3";

const form = document.getElementById("set-up");
const pace = form.elements.minutes_each;
let isPaceChosen = pace.value !== "0";

function showTotals() {
  const length = form.querySelector("[name=length]:checked").value;
  for (const option of pace.querySelectorAll("[data-wording]")) {
    option.textContent = option.dataset.wording.replace("#", length * option.value);
  }
}

form.addEventListener("change", ({ target }) => {
  isPaceChosen ||= target === pace;
  if (target.name === "kind" && !isPaceChosen) pace.value = target.value === "exam" ? EXAM_MINUTES_EACH : "0";
  showTotals();
});
addEventListener("pageshow", showTotals);
