"""Trains a LoRA adapter on a Filmroom export, with the weighted mean of its samples' losses."""
