about: tests only
level: 1
flag: sources
owner: Only tests change. Each fails if the behaviour that it covers breaks, and edge cases are among them.
checker: You have confirmed that only tests changed, that each can fail, and that edge cases are covered.
