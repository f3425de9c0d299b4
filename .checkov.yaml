framework: [cloudformation]
file:
  - template.yaml
  - infra/database.yaml
  - infra/express.yaml
  - infra/monitoring.yaml
  - infra/network.yaml
  - infra/roles.yaml
  - infra/rotation.yaml
skip-download: true
quiet: true
compact: true

# An exception for a single resource stands beside it, in its Metadata.
skip-check:
  # These ask for a customer-managed KMS key. Queues, secrets, logs and environments are all encrypted with keys that
  # AWS manages; a test checks the queues. Logs and environments hold no secret and no conversation text.
  - CKV_AWS_27
  - CKV_AWS_149
  - CKV_AWS_158
  - CKV_AWS_173
  # A function's own dead-letter queue catches asynchronous calls. Only schedules and pings make those, and the next run
  # replaces a failed one. The queues that feed functions have dead-letter queues.
  - CKV_AWS_116
  # New accounts cannot reserve concurrency. The API's throttle, each queue's MaximumConcurrency and the database
  # role's connection limit bound it instead.
  - CKV_AWS_115
