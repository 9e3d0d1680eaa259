about: two seats read existing code, and a task is queued for the defects
level: 2
report: true
readers: 2
fix: code
checker: You have covered correctness, security, performance and completeness, and dropped any worry that you cannot back with evidence.
