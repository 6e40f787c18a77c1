"""A folder for each way of detecting. `catalogue` lists them."""
