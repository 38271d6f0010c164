"""Slice sampling of Gamma(3, 1), written as CSV for `mixwell diagnose - --reference gamma.json`."""

import math
import random


def log_density(x: float) -> float:
    return 2 * math.log(x) - x if x > 0 else -math.inf


def step(x: float, width: float = 8) -> float:
    level = log_density(x) - random.expovariate(1)
    low = x - width * random.random()
    high = low + width
    while log_density(proposal := random.uniform(low, high)) < level:
        low, high = (proposal, high) if proposal < x else (low, proposal)
    return proposal


random.seed(1)
print("chain,x")
for chain in range(1, 5):
    position = float(chain)
    for iteration in range(5500):
        position = step(position)
        if iteration >= 500:
            print(f"{chain},{position}")
