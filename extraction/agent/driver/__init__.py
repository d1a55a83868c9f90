"""The model driver: a coordinator, its workers, their tools, and the guards round them."""
