"""A seeded model of the economy, played on `offchain.rules`. docs/economy.md describes it."""
