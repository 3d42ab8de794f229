"""Pure: from the inputs and the observed stack to a plan, and from a plan to a request."""
