// What `plan pddl` prints, read by the parser of VS Code's PDDL extension.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

import pddl from "pddl-workspace";

import { command, fileAt } from "./support.js";

const printed = (name, ...flags) => spawnSync(command(), ["pddl", fileAt(`examples/pddl/${name}/problem.pddl`), ...flags], { encoding: "utf8" }).stdout;

for (const name of ["river", "jugs", "robots"]) {
  test(`the extension shows the steps and the cost for ${name}`, () => {
    const parser = new pddl.parser.PddlPlannerOutputParser(undefined, undefined, { epsilon: 0.001 });
    parser.appendBuffer(printed(name));
    parser.onPlanFinished();
    const [plans, answer] = [parser.getPlans(), JSON.parse(printed(name, "--json"))];
    assert.equal(plans.length, 1);
    assert.deepEqual(plans[0].steps.map((step) => `(${step.fullActionName})`), answer.plan);
    assert.equal(plans[0].metric, answer.cost);
    if (answer.times) assert.deepEqual(plans[0].steps.map((step) => [step.getStartTime(), step.getDuration()]), answer.times.map((time, place) => [time, answer.durations[place]]));
  });
}
