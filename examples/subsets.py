"""Find the kinds of district in simulated bicycle trips, and test whether one of them is real."""

from hopscope.engine import subsets

trips = subsets.simulated_trips()  # for your own table: subsets.read("trips.csv")
districts = trips.slice("District")

# Half of the records find the clusters, so that the other half can test them.
projection = subsets.project(districts, hold_out=True)
clusters = projection.clusters()
groups = [projection.group(clusters == index, f"Cluster {index + 1}") for index in range(clusters.max() + 1)]

card = subsets.compare(groups)[0]
print(f"{len(groups)} clusters, which differ most on {card.feature}:")
print(card.table().pivot(index="bin", columns="node", values="value").round(2))
print(
    f"\n{groups[-1].name} is more alike than chance with p = {subsets.consistency_test(groups[-1]).p_value:.2g}."
)

print("\nIts most unusual hours:")
print(subsets.unusual(groups[-1].slice("Start:hour")).head(3).round(3).to_string(index=False))
