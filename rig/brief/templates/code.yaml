about: a feature, or any change that fits no other
level: 2
owner: New interfaces follow those that the project already has.
checker: You have compared new interfaces with those that the project already has.
