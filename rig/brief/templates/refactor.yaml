about: a change of structure that keeps behaviour
level: 2
flag: tests
planner: The plan says which behaviour and interfaces must stay, and what already tests them.
owner: Behaviour and public interfaces are unchanged, and no test's expectation is edited.
checker: You have confirmed that behaviour and public interfaces are unchanged. An edited expectation in a test is a defect.
