format: 1
name: format-2
title: Eine kleine Studie
consent: Bitte machen Sie mit.
language: de
networks:
  one: {dataset: karate, frames: 4}
  two: {dataset: karate, frames: 4, seed: 1}
rotate: [one, two]
factors:
  - name: view
    design: within
    levels:
      - {name: player}
      - {name: own, stimulus: {file: view.html}}
parts:
  - {kind: page, id: training, title: Anleitung, text: Zählen Sie.}
  - kind: survey
    id: check
    title: Verstanden?
    purpose: comprehension
    questions: [{id: sum, type: number, text: "1 + 2?", key: 3}]
  - kind: block
    id: tasks
    tasks: [{kind: distribution, id: edges, network: one, statistic: edges}]
  - kind: survey
    id: about
    title: Über Sie
    questions: [{id: years, type: number, text: "Jahre?"}]
  - {kind: page, id: thanks, title: Danke, text: Danke., only_if: {survey: about, question: years, lowest: 10}}
