ruleDirs: [.lint/rules]
testConfigs:
  - testDir: .lint/tests
