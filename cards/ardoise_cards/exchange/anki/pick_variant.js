// Keeps one variant of an exercise: a random one on the front, and the same one on the back.
(function () {
  var exercise = document.getElementById("exercise");
  var pools = exercise.querySelectorAll(".pool");
  var count = pools[0].querySelectorAll(".variant").length;
  var chosen = Math.floor(Date.now() / 86400000);
  try {
    if (exercise.dataset.side === "front") {
      sessionStorage.setItem("ardoise-variant", Math.floor(Math.random() * count));
    }
    chosen = Number(sessionStorage.getItem("ardoise-variant") || chosen);
  } catch (noStorage) {
    // Both sides then go by the day number.
  }
  pools.forEach(function (pool) {
    pool.querySelectorAll(".variant").forEach(function (variant, index) {
      if (index !== chosen % count) variant.remove();
    });
  });
})();
