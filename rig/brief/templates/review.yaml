about: one seat reads existing code and reports; nothing changes
level: 1
report: true
readers: 1
checker: You have looked for wrong results, missed errors and missing tests, in that order.
