format: 1
name: format-1
title: A small study
consent: Do take part.
networks:
  net:
    file: edges.csv
    frames: 20
parts:
- kind: block
  id: tasks
  tasks:
  - id: isolates
    kind: distribution
    statistic: isolates
  - id: link
    kind: probability
    events:
    - statistic: edge
      nodes:
      - '007'
      - 'No'
  - id: likelier
    kind: comparison
    events:
    - statistic: edge
      nodes:
      - 'No'
      - Zoë
    - statistic: edge
      nodes:
      - e
      - f
- kind: survey
  id: last
  title: Last
  questions:
  - id: comment
    type: text
    text: Any comments?
    required: false
