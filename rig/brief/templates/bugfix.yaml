about: a fault to mend, with a test that fails without the fix
level: 2
proof: tests
planner: The plan names the root cause, and the test that will guard against its return.
owner: You have fixed the root cause and named it in the commit message, and added a test that fails without the fix.
checker: You have confirmed that the root cause is fixed, not a symptom, and that the new test fails without the fix for that very reason.
