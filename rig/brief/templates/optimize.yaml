about: the same results, sooner or with less
level: 2
proof: bench
planner: The plan names the metric, the bottleneck, and the evidence that it is the bottleneck.
owner: You have measured before and after, with the command and both figures in the commit message, and results are unchanged.
checker: You have confirmed that the gain is beyond noise and worth its code, and that results are unchanged.
