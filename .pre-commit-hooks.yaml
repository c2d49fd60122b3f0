- id: compass
  name: compass check
  description: Stop a commit that leaves a call or import dangling, or crosses a boundary
  language: golang
  entry: compass hook run pre-commit
  # Compass reads the index itself, and a commit that only deletes files needs it most.
  pass_filenames: false
  always_run: true
  # Warnings come with exit code 0.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
