"""From a network to a study's report, with simulated participants. The study is stored as a draft."""

from pathlib import Path

import networkx as nx

from hopscope.engine import nethops
from hopscope.study import drafts, exports, report, simulation

graph = nethops.from_networkx(nx.les_miserables_graph(), "weight", rule="exponential")
study = drafts.from_network(graph, name="example")

conditions = [{"name": "anchored", "player": {"alpha": 1}}, {"name": "moving", "player": {"alpha": 0}}]
study = drafts.Draft.stored(study).with_fields(conditions=conditions).save()

simulation.simulate(study, 120, simulation.Crowd(noise=10, effects={"moving": 2}))
print(exports.answers(study, ["simulated"]).groupby(["task", "condition"]).emd.mean().dropna())

analysis = report.analyse(study, ["simulated"])
print(analysis.condition_effects().round(3).to_string(index=False))
Path("example-report.html").write_text(report.to_html(analysis), encoding="utf-8")
