// The explorer: the models' order under one protocol. Its data is described in orders.ipynb.
"use strict";

page.start("explorer", async (root) => {
  const { corpora, declared } = await page.load("orders/catalogue");
  if (!corpora.length) return false;

  const svg = root.select(".chart svg");
  let corpus = corpora.find((each) => each.name === page.recall("corpus")) ?? corpora[0];
  let wanted = corpus; // which differs while its data is on the way
  let data = await page.load(`${corpus.folder}/corpus`);
  const chosen = new Map(); // each choice's level, kept from one corpus to the next
  const modelNamed = (name) => data.models.findIndex((model) => model.name === name);
  let winner = page.recall("win");
  let rival = page.recall("over");
  let before = new Map(); // each model's place before the last change
  let rows = [];

  const say = (packed) => page.unpack(data.words, packed);
  const level = ({ name, levels }) => Math.max(levels.indexOf(chosen.get(name)), 0);
  const metric = () => data.choices.at(-1).levels[level(data.choices.at(-1))];
  const varied = () => data.choices.slice(0, -1);
  const place = () => varied().reduce((sum, each) => sum * each.levels.length + level(each), 0);

  function goTo(protocol) {
    for (const { name, levels } of varied().reverse()) {
      chosen.set(name, levels[protocol % levels.length]);
      protocol = Math.floor(protocol / levels.length);
    }
  }

  /** A row of radio buttons in each of `groups`, whose data has a name, levels and labels. */
  function radios(groups, onPick) {
    groups
      .select(".levels")
      .selectAll("label")
      .data(
        ({ name, levels, labels }) => levels.map((value, i) => ({ name, value, text: labels[i] })),
        (each) => each.value,
      )
      .join((enter) => {
        const label = enter.append("label");
        label
          .append("input")
          .attr("type", "radio")
          .attr("name", (each) => each.name)
          .attr("value", (each) => each.value)
          .on("change", (_, each) => onPick(each));
        label.append("span").text((each) => each.text);
        return label;
      });
  }

  function buildControls() {
    for (const { name } of data.choices) if (!chosen.has(name)) chosen.set(name, page.recall(name));
    const groups = root
      .select(".choices")
      .selectAll(".choice")
      .data(data.choices, (choice) => choice.name)
      .join((enter) => {
        const group = enter.append("div").attr("class", "choice").attr("role", "radiogroup");
        group.attr("aria-label", (choice) => choice.label);
        group.append("span").attr("class", "name").text((choice) => choice.label);
        group.append("div").attr("class", "levels");
        return group;
      });
    radios(groups, ({ name, value }) => {
      chosen.set(name, value);
      if (name !== "metric") winner = null;
      update();
    });
    root
      .select(".winners")
      .selectAll("button")
      .data(data.models, (model) => model.name)
      .join((enter) => {
        const button = enter.append("button").attr("type", "button");
        const icon = button.append("svg").attr("viewBox", "-7 -7 14 14").attr("aria-hidden", true);
        icon
          .append("path")
          .attr("d", (model) => page.marker(model.marker, 5.5))
          .attr("fill", (model) => model.color);
        button.append("span").text((model) => model.label);
        return button.on("click", (_, model) => {
          winner = winner === model.name ? null : model.name;
          update();
        });
      });
  }

  async function pickCorpus({ value }) {
    const mine = (wanted = corpora.find((each) => each.name === value));
    try {
      const loaded = await page.load(`${mine.folder}/corpus`);
      if (mine !== wanted) return;
      [corpus, data] = [mine, loaded];
      buildControls();
      update();
    } catch {
      wanted = corpus;
      update();
      root.select(".outcome").text(`The results for ${mine.label} could not be loaded.`);
    }
  }

  /** The protocol that the reader has asked for, if any, with the sentences on it. */
  function bestCase(wins) {
    if (!wins || modelNamed(winner) < 0) winner = null;
    if (rival === winner || modelNamed(rival) < 0) rival = null;
    return winner && wins[modelNamed(winner)][modelNamed(rival ?? winner)];
  }

  function update(changed = true) {
    const shown = data.metrics[metric()];
    const best = bestCase(shown.wins);
    if (best) goTo(best[0]);
    const [ranked, sentence, ...notes] = shown.protocols[place()];
    before = new Map(rows.map((row) => [row.name, row.place]));
    rows = ranked.map(([entrant, ...places], index) => {
      const [model, score, low, high, runs, failed, condition, reading] = shown.entrants[entrant];
      const others = shown.entrants.filter((each) => each[0] === model).map((each) => each[1]);
      const facts = { score, low, high, runs, failed, condition, reading, places };
      return { ...data.models[model], ...facts, place: index + 1, others: [...new Set(others)] };
    });

    root.selectAll(".corpora input").property("checked", (each) => each.value === wanted.name);
    const levels = new Map(data.choices.map((each) => [each.name, each.levels[level(each)]]));
    root.selectAll(".choices input").property("checked", (x) => x.value === levels.get(x.name));
    root.select(".ask").attr("hidden", shown.wins ? null : "");
    root.selectAll(".winners button").attr("aria-pressed", (model) => model.name === winner);
    const rivals = data.models.filter((model) => model.name !== winner);
    root
      .select(".rival")
      .selectAll("option")
      .data([{ name: "", label: "all the others" }, ...rivals], (model) => model.name)
      .join("option")
      .attr("value", (model) => model.name)
      .text((model) => model.label);
    root.select(".rival").property("value", rival ?? "");

    root.selectAll(".tops").data(shown.tops).text(String);
    const outcome = root.select(".outcome").text("");
    if (best) outcome.append("strong").text(say(best[1]));
    if (best) outcome.append("span").text(` ${say(best[2])}`);
    const failures = rows
      .filter((row) => row.failed)
      .map((row) => `${row.label} failed to train in ${row.failed} of ${row.runs} runs.`);
    root.select(".sentence").text([say(sentence), ...failures].join(" "));
    root.select(".notes").selectAll("li").data(notes.map(say)).join("li").text(String);
    tabulate(shown.label);
    draw(changed);
    if (changed) {
      page.remember({ corpus: corpus.name, ...Object.fromEntries(levels), win: winner, over: rival });
    }
  }

  const percent = (value) => value.toFixed(2);
  const span = ([best, worst]) => (best === worst ? `${best}` : `${best} to ${worst}`);

  function tabulate(label) {
    root.select("th.metric").text(`${label[0].toUpperCase()}${label.slice(1)}, %`);
    root
      .select("tbody")
      .selectAll("tr")
      .data(rows)
      .join("tr")
      .selectAll("td")
      .data((row) => {
        const interval = `${percent(row.low)} to ${percent(row.high)}`;
        return [row.label, percent(row.score), interval, span(row.places), row.runs];
      })
      .join("td")
      .text(String);
    const whole = rows.every((row) => row.condition !== null);
    const names = () => rows.map((row) => say(row.condition) + (row.reading && `@${row.reading}`));
    const command = () => ["protocol-study rank --study", data.study, "--metric", metric(), ...names()];
    root.select(".command").attr("hidden", whole ? null : "").text(whole ? command().join(" ") : "");
    root.select(".no-command").attr("hidden", whole ? "" : null);
  }

  // The axis stays put from one protocol to the next, so that what moves is the models. Its left
  // end ignores stray low scores, or one collapse would squeeze all the rest, until they are shown.
  function extent() {
    const { entrants } = data.metrics[metric()];
    const scores = entrants.map((entrant) => entrant[1]);
    const [lower, upper] = [0.25, 0.75].map((share) => d3.quantile(scores, share));
    const usual = d3.min(scores.filter((score) => score >= lower - 2 * (upper - lower)));
    const low = Math.min(usual, d3.min(rows, (row) => row.score));
    const top = d3.max(scores);
    const room = Math.max(top - low, 1) * 0.14;
    return [Math.max(low - room, 0), Math.min(top + room, 100)];
  }

  function draw(animated) {
    const width = svg.node().parentNode.clientWidth;
    const narrow = width < 440;
    const [step, left, right] = narrow ? [36, 116, width - 54] : [46, 140, width - 68];
    const bottom = step * rows.length;
    const x = d3.scaleLinear(extent(), [left, right]).clamp(true);
    const [least, most] = x.domain();
    const move = (selection) => page.move(selection, animated);
    const { label } = data.metrics[metric()];
    const order = rows.map((row) => `${row.label} ${percent(row.score)}%`).join(", ");
    svg.attr("width", width).attr("height", bottom + 42).attr("aria-label", `In ${label}: ${order}.`);

    const axis = d3.axisBottom(x).ticks(narrow ? 4 : 6).tickSize(-bottom).tickPadding(7);
    move(svg.select(".axis").attr("transform", `translate(0,${bottom})`)).call(axis);
    svg.select(".unit").attr("x", (left + right) / 2).attr("y", bottom + 37);
    svg.select(".unit").text(`Test ${label}, %`);

    const lines = svg
      .select(".rows")
      .selectAll(".row-of-chart")
      .data(rows, (row) => row.name)
      .join((enter) => {
        const line = enter.append("g").attr("class", "row-of-chart");
        line.append("rect").attr("class", "band").attr("rx", 4);
        line.append("path").attr("class", "others");
        for (const part of ["place", "model", "change", "score"]) {
          line.append("text").attr("class", part).attr("dy", "0.35em");
        }
        line.append("line").attr("class", "interval").attr("stroke", (row) => row.color);
        line.append("path").attr("class", "beyond").attr("fill", (row) => row.color);
        line
          .append("path")
          .attr("class", "mark")
          .attr("d", (row) => page.marker(row.marker))
          .attr("fill", (row) => row.color);
        return line;
      })
      .classed("could-be-first", (row) => row.places[0] === 1)
      .classed("asked-for", (row) => row.name === winner);
    move(lines).attr("transform", (row) => `translate(0,${step * (row.place - 0.5)})`);
    lines.select(".band").attr("y", 2 - step / 2).attr("width", width).attr("height", step - 4);
    lines.select(".place").attr("x", narrow ? 5 : 9).text((row) => row.place);
    lines.select(".model").attr("x", narrow ? 19 : 28).text((row) => row.label);
    lines
      .select(".change")
      .attr("x", left - 6)
      .text((row) => {
        const gain = (before.get(row.name) ?? row.place) - row.place;
        return gain ? `${gain > 0 ? "▲" : "▼"}${Math.abs(gain)}` : "";
      });
    lines.select(".score").attr("x", width - (narrow ? 5 : 9)).text((row) => percent(row.score));
    const tick = (score) => `M${x(score).toFixed(1)},${step / 2 - 10}v6`;
    const inView = (score) => least <= score && score <= most;
    lines.select(".others").attr("d", (row) => row.others.filter(inView).map(tick).join(""));
    move(lines.select(".interval")).attr("x1", (row) => x(row.low)).attr("x2", (row) => x(row.high));
    lines.select(".beyond").attr("d", (row) => {
      const arrows = [row.low < least && `M${left + 2},-4l-7,4l7,4Z`, row.high > most && `M${right - 2},-4l7,4l-7,4Z`];
      return arrows.filter(Boolean).join("");
    });
    move(lines.select(".mark")).attr("transform", (row) => `translate(${x(row.score)},0)`);
  }

  const names = { levels: corpora.map((each) => each.name), labels: corpora.map((each) => each.label) };
  radios(root.select(".corpora").datum({ name: "corpus", ...names }), pickCorpus);
  const waiting = `${corpora.length} of ${declared} corpora ${corpora.length > 1 ? "are" : "is"} complete so far.`;
  root.select(".progress-note").text(corpora.length < declared ? waiting : "");
  root.select(".rival").on("change", (event) => {
    rival = event.target.value || null;
    update();
  });
  buildControls();
  update(false);
  page.onResize(svg.node().parentNode, () => draw(false));
});
