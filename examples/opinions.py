"""Find the steps of a simulated series that did not spread like the others, then look ahead."""

from hopscope.engine import opinion

town = opinion.clustered_network(nodes=2000, communities=10)
history = opinion.simulate(town, "voter", steps=150, anomalies=["scattered", "local", "burst"], rate=0.15)

steps = opinion.monitor(history, false_alarm_rate=0.05)
print(steps.attrs["summary"])
for time, step in steps.nlargest(3, "score").iterrows():
    print(f"  Step {time} ({step['reason']}): {step['explanation']}")

_, area, caught = opinion.roc(steps["score"], history.anomalous)
print(f"Against the planted anomalies: AUC {area:.2f}, and {caught:.0%} caught at 5% false alarms.")
print(
    f"The last step moved {opinion.distance(town, history.states[-2], history.states[-1], 'snd'):,.0f} by SND."
)

print(opinion.forecast(history, horizon=5).table().nlargest(3, "p_change").to_string(index=False))
print(opinion.backtest(history, horizon=5).round(3).to_string(index=False))
print(opinion.seeds(town, count=3, model="cascade", probability=0.1).round(1).to_string(index=False))
