about: a design that spans modules, or is hard to undo
level: 3
planner: The plan weighs two or three designs, says why one wins and what it rules out, and orders the work by dependency.
owner: The structure is the plan's, and the project's own documents of its design are up to date.
checker: You have judged the boundaries, the direction of dependencies and the way back, before any detail.
