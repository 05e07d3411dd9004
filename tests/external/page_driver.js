// Uses the page as a reader would, and leaves what was seen in the document's title.
(async () => {
  const byId = (id) => document.getElementById(id);
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const wait = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((node) => getComputedStyle(node).display !== "none");
  const seen = {};
  const look = (name) => {
    seen[name] = {
      pegs: shown("[data-hole]").map((peg) => peg.textContent).sort(),
      arrows: shown(".jump").length,
      step: Number(byId("slider").value),
      move: document.querySelector("[aria-current]").textContent,
    };
  };
  const length = Number(byId("slider").max);

  look("start");
  for (let click = 0; click <= length; click++) byId("next").click();
  look("stepped");
  for (let key = 0; key <= length; key++) press("ArrowLeft");
  look("back");
  press("ArrowRight");
  look("key");
  byId("slider").value = 5;
  byId("slider").dispatchEvent(new Event("input"));
  look("slider");
  document.querySelectorAll("#moves button")[1].click();
  look("list");
  press("Home");
  press(" ");
  await wait(1500);
  byId("play").click();
  await wait(5000);
  look("paused");
  byId("play").click();
  await wait(1200 * length);
  look("played");
  seen.button = byId("play").textContent;
  seen.heading = document.querySelector("h1").textContent;
  seen.fits = document.documentElement.scrollWidth <= innerWidth;
  document.title = JSON.stringify(seen);
})();
