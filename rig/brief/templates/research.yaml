about: work that builds on the user's research files
level: 2
research: true
planner: The plan builds on the research at the end of the task, and names each point where it departs from that.
owner: What the research assumes about this code has been checked against the code.
checker: You have held the work against the research at the end of the task. An unexplained departure from it is a defect.
