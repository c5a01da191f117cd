"""What kind of place a camera looks at, which sets a vehicle's limits."""
