"""Collections of photos, with the models' predictions and people's corrections kept apart."""
