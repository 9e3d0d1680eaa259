level: 2
report: true
readers: 2
fix: code
checker: You have covered correctness, security, performance and completeness, and dropped any worry that you cannot back with evidence.
