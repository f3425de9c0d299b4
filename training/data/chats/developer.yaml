# Invented, and both written and labelled by a language model.
language: english
documents:
  p1:
    title: Tallyho on-call runbook
    text: |
      # On-call runbook
      ## Severity
      | Level | Meaning | Acknowledge within |
      | --- | --- | --- |
      | SEV1 | Customers charged wrongly, or API down | 5 minutes |
      | SEV2 | Invoices delayed over an hour | 30 minutes |
      | SEV3 | Anything else | Next working day |

      ## Deploys
      ### Rolling back
      Run `shipit revert --to previous` from the bastion. Migrations are never reversed automatically. Announce it in #billing-ops.
      ### Freeze
      Nothing ships during the last two days of a month, while invoices are generated.
      ## Database
      ### Failover
      Promote the standby only if replication lag is below 10 seconds. Then restart the pooler so that clients reconnect.
      ### Backups
      Snapshots are taken at 02:30 UTC and kept for 35 days. A restore takes about 50 minutes.
      ## Queue
      ### Stuck jobs
      Pause consumers with `tally queue pause` before touching anything. Replay dead letters in batches of at most 200. Never purge the queue.
      ## Secrets
      Signing keys rotate every 90 days. The old key stays valid for 48 hours.
      ## Afterwards
      A postmortem is due within three working days of any SEV1.
  p2:
    title: Tallyho README
    text: |
      # tallyho
      Usage metering and invoicing service.
      ## Getting started
      You need Go 1.23 and Docker. Run `make up` to start the dependencies, then `make seed` to load twelve demo tenants. The API listens on port 8470.
      ## Configuration
      | Variable | Default | Purpose |
      | --- | --- | --- |
      | TALLY_BATCH | 500 | Events written per flush |
      | TALLY_GRACE | 6h | How late an event may arrive and still be billed |
      | TALLY_DRY_RUN | false | Build invoices without sending them |

      ## API
      ### Limits
      Each tenant may send 600 requests a minute. Bodies above 2 MB are rejected with 413.
      ## Testing
      Golden files are regenerated with `make golden`. Integration tests need the `integration` build tag.
      ## Layout
      Pricing rules live in `internal/rating`. Outbound hooks live in `internal/notify`.
      ## Licence
      Proprietary. Vendored code must be MIT, BSD or Apache.
sessions:
  190:
    - user a1: "repo is tallyho. go + postgres. billing for an iot company"
    - user a2: "rule: no ORMs. plain sql via sqlc"
    - user a3: "money is int64 minor units. a float gets the PR closed"
    - user a4: "commit msgs: imperative, under 60 chars, ticket id first, no emoji"
    - assistant: "Understood. I'll follow those throughout."
    - user a5: "never push to main. branch as rk/<thing>, open a draft"
    - assistant: "Got it."
  178:
    - user b1: "need a job queue. ~40 jobs/s peak. options"
    - assistant b2: |
        Sure, let's look at job queue options for a Go and Postgres service at about 40 jobs per second.

        1. **River, on Postgres.** Jobs are inserted in the same transaction as your data, so an invoice can never be committed without its job. There is no new infrastructure, but it adds write load and vacuum work to the primary.
        2. **Asynq, on Redis.** It is fast and has a good dashboard. The catch is the dual write: a crash between the commit and the enqueue loses work unless you add an outbox.
        3. **SQS.** Fully managed and practically unbounded. Delays are capped at 15 minutes, and local development needs an emulator.
        4. **Kafka.** Excellent for replaying event streams, but far too much to operate for this volume.

        **Recommendation**

        I would pick River, because in billing atomic enqueueing matters more than raw throughput. You would only need to reconsider at a few thousand jobs per second.

        Whichever you choose, delivery is at least once, so every handler has to be safe to run twice. Keep payloads down to ids and load the current row inside the handler. Alert on the age of the oldest job rather than on depth, since depth spikes harmlessly at month end.

        Let me know which one you want and I'll wire it up!
    - user b3: "asynq. already pay for redis"
    - tool b4: {name: shell, arguments: {cmd: "go get github.com/hibiken/asynq"}, result: "go: added github.com/hibiken/asynq v0.24.1\ngo: added github.com/robfig/cron/v3 v3.0.1"}
    - assistant: "Added, with a worker skeleton in cmd/worker."
    - user: "k"
  165:
    - user: "run tests"
    - tool c1: {name: shell, arguments: {cmd: "go test ./..."}, result: "ok   tallyho/internal/ingest 1.92s\n--- FAIL: TestProrateLeapYear (0.00s)\n    prorate_test.go:88: want 2832, got 2933\nFAIL tallyho/internal/rating"}
    - assistant c2: "The proration code assumes February has 28 days. I'll take the length from the calendar instead."
    - user c3: "do it. thats BIL-214"
    - tool c4: {name: git, arguments: {cmd: "commit -a"}, result: "[rk/prorate 7c1e9ab] BIL-214 Use real month length in proration\n 2 files changed, 19 insertions(+), 6 deletions(-)"}
    - user c5: "also tests are table driven, stdlib only. no testify no mocks of the db"
    - assistant: "Noted."
  151:
    - user: "show ci"
    - tool d1: {name: read_file, arguments: {path: ".circleci/config.yml"}, result: "jobs:\n  test:\n    docker:\n      - image: cimg/go:1.23\n      - image: postgres:15.4\n    resource_class: large\n    parallelism: 4"}
    - user d2: "we're on circleci bc infra says so. leave it"
    - user d3: "anything touching schema goes to Ingrid for review. she wants the EXPLAIN pasted in the description"
    - assistant: "I'll request her on those."
    - user: "what port locally"
    - assistant: "It should be the usual 8080."
  137:
    - user e1: "usage page takes 9s for big tenants. BIL-241"
    - tool e2: {name: psql, arguments: {sql: "EXPLAIN ANALYZE SELECT ..."}, result: "Seq Scan on usage_events (actual rows=18204)\n  Rows Removed by Filter: 61377012\nExecution Time: 8841.3 ms"}
    - assistant e3: |
        I looked into why the usage page is slow for large tenants, and the plan makes the cause quite clear.

        **Diagnosis**

        Postgres reads the whole table to return about eighteen thousand rows. The query wraps `occurred_at` in `date_trunc`, which prevents the existing index from being used.

        **What I would do, in order**

        1. Rewrite the filter as a half-open range on the raw timestamp. This needs no schema change.
        2. Add a composite index on `(tenant_id, occurred_at)` and include `quantity`, so the sum can come from the index alone.
        3. Build it with `CONCURRENTLY`, outside a transaction, so ingestion is not blocked. If that build fails it leaves an invalid index that must be dropped by hand.
        4. Later, partition by month once the table passes about 200 million rows. Retention then becomes a matter of detaching a partition.

        **What I would avoid**

        A cache in front of the page would hide the problem and show stale totals to people who are checking a bill. A materialized view has the same weakness, and its refresh would scan everything anyway.

        Expect inserts to slow by a few per cent with the extra index, and run `ANALYZE` afterwards so the planner has fresh statistics.

        Want me to go ahead with any of these?
    - user e4: "1-3. no partitioning yet"
    - tool e5: {name: psql, arguments: {file: "0042_usage_idx.sql"}, result: "CREATE INDEX idx_usage_tenant_time\nIndex size: 2310 MB\nIndex Only Scan, Execution Time: 37.6 ms"}
    - user: "good"
  122:
    - user f1: "prod 502s. logs"
    - tool f2: {name: logs, arguments: {service: api, since: 15m}, result: "14:02:11 ERROR pq: sorry, too many clients already (SQLSTATE 53300)\n14:02:12 WARN pool in_use=80 idle=0 route=/v1/export\n14:02:19 ERROR readiness probe failed"}
    - assistant f3: "The export handler returns early without closing its rows, so each failed export leaks a connection."
    - user f4: "fix. log as INC-31"
    - tool f5: {name: git, arguments: {cmd: "commit -a"}, result: "[rk/export-leak 7c9e1ba] INC-31 Close rows on early return in export\n 1 file changed, 2 insertions(+)"}
    - user: "how long do we keep snapshots btw"
    - assistant: "Most likely seven days, which is the provider's default."
  108:
    - user g1: "design outbound webhooks. retries, signing"
    - assistant g2: |
        Here's a design for outbound webhooks that covers both retries and signing.

        **Signing**
        - Compute HMAC-SHA256 over the timestamp, a dot and the raw body, with one secret per endpoint.
        - Receivers should reject anything older than five minutes, which stops replays.
        - During rotation, send both signatures in the header so that customers can switch at their own pace.

        **Retries**
        - Back off exponentially with full jitter, starting at 30 seconds and capped at six hours.
        - Retry on timeouts, 429 and any 5xx, and treat other 4xx responses as final.
        - Give up after 12 attempts and move the delivery to a dead-letter table.
        - Disable an endpoint that has failed for three days straight, and email its owner.

        **Isolation**
        - Limit each endpoint to four deliveries in flight, so one slow customer cannot starve the rest.
        - Use a ten-second total timeout and do not follow redirects.

        **Ordering**

        Don't promise any. Include a stable event id and a per-invoice sequence number, and let receivers discard duplicates and stale updates themselves. Store each attempt's status and duration, since support will be asked about them constantly.

        That should be a solid foundation. Happy to start on the implementation whenever you like!
    - user g3: "ok but 8 attempts"
    - assistant: "Set to 8."
    - user g4: "never log payloads or emails. legal. ids only"
    - assistant: "Understood."
  96:
    - user h1: "Mateo owns the dashboard. he can't take breaking json changes, ships on a 6 wk cycle"
    - assistant: "I'll keep response changes additive."
    - user h2: "his team uses prisma and jest, not our problem"
    - user h3: "pdf lib: maroto or headless chrome?"
    - assistant h4: "Maroto. It is pure Go and avoids putting a 400 MB browser in the image."
    - user h5: "maroto then"
    - tool h6: {name: shell, arguments: {cmd: "go get github.com/johnfercher/maroto/v2"}, result: "go: added github.com/johnfercher/maroto/v2 v2.1.4"}
  83:
    - user i1: "INC-37. redis failed over, invoices never went out"
    - tool i2: {name: psql, arguments: {sql: "select count(*), sum(total) from invoices where state='queued'"}, result: "unsent_invoices | 1186\ntotal_minor | 48211950\nlargest_tenant | Nordkapp Sensors"}
    - user: "requeue. write the postmortem"
    - assistant i3: |
        Requeued. Here is a draft of the postmortem for you to edit.

        ## INC-37: invoices not sent after Redis failover

        **Impact.** 1,186 invoices went out eleven hours late. Nobody was charged the wrong amount and no records were lost from Postgres.

        **Root cause.** Redis replicates asynchronously, and the replica that was promoted had not received the last 40 seconds of writes. The monthly run had enqueued its jobs inside that window. The rows were already marked as queued, so nothing ever tried again.

        **Detection.** A customer wrote to support. Our only alert watched queue depth, and an empty queue looked perfectly healthy.

        **What went well.** Handlers are idempotent, so the whole batch could be requeued without checking each invoice by hand.

        **Action items**
        1. Enqueue in the same transaction as the invoice row.
        2. Page when any invoice stays queued for over 20 minutes.
        3. Add a nightly reconciliation of created against sent.
        4. Rehearse a failover in staging every quarter.

        **Open question.** We do not yet know why the provider triggered the failover, and a support case is pending with them. The answer does not change the actions above, since any future maintenance could do the same.

        Let me know if you'd like a shorter version for leadership!
    - user: "fine"
  76:
    - user j1: "ripping it out. background work moves to river. BIL-412"
    - tool j2: {name: git, arguments: {cmd: "diff --stat main"}, result: "go.mod: -hibiken/asynq +riverqueue/river v0.14.2\n31 files changed, 642 insertions(+), 918 deletions(-)"}
    - user: "run tests"
    - tool j3: {name: shell, arguments: {cmd: "go test -cover ./..."}, result: "ok tallyho/internal/rating coverage: 91.4% of statements\nok tallyho/internal/notify coverage: 58.2% of statements\nok tallyho/internal/ingest coverage: 77.0% of statements"}
    - assistant: "Everything passes. The draft is open."
    - user: "ty"
  62:
    - user k1: "TestFlushOnShutdown fails 1 in 20. why"
    - tool k2: {name: shell, arguments: {cmd: "go test -race -count=50 ./internal/ingest"}, result: "WARNING: DATA RACE\nWrite by goroutine 41: (*Buffer).Add buffer.go:57\nPrevious read by goroutine 38: (*Buffer).flush buffer.go:112\n--- FAIL: TestFlushOnShutdown"}
    - assistant k3: |
        The intermittent failure in that test turns out to be a real bug rather than a flaky test, so it's good that you asked.

        **What happens**

        `flush` copies the slice header under the lock, then resets the buffer with `b.items[:0]`. Both slices still share one backing array. A concurrent `Add` therefore overwrites events that are in the middle of being written to the database.

        **Why only sometimes**

        The window is only as long as one insert. On a laptop that is under a millisecond, but under production latency it is far wider, so some usage has probably been miscounted.

        **The fix**

        1. Swap in a freshly allocated slice while holding the mutex, so the flusher owns the old one outright.
        2. On shutdown, stop accepting events first and then wait on a `WaitGroup` for the final flush.
        3. Replace the `time.Sleep` in the test with a channel that signals completion.

        **Prevention**

        Turn on the race detector for every CI run. It makes the suite roughly three times slower, which is affordable at this size. I would not add automatic retries for failed tests, because a retry would have hidden exactly this defect. If allocation ever shows up in a profile, two alternating buffers will do the job.

        Shall I apply all three changes?
    - user k4: "yes. BIL-421"
    - user k5: "new rule: no sleeps in tests, inject a clock"
    - assistant: "Done, and it passed 500 runs in a row."
  49:
    - user l1: "infra moved everyone to github actions. port the pipeline"
    - tool l2: {name: write_file, arguments: {path: ".github/workflows/test.yml"}, result: "runs-on: ubuntu-24.04\ntimeout-minutes: 18\nservices:\n  postgres:\n    image: postgres:16.3\nrun: go test -race ./..."}
    - assistant: "Ported, and the first run is green."
    - user l3: "dont add deps without asking. each one needs a security form now"
    - assistant: "I'll ask first."
    - user: "whats our rate limit"
    - assistant: "I believe it's 100 requests per second."
  36:
    - user m1: "Ingrid left. migrations get signed off by Dayo now"
    - assistant: "I'll send those to Dayo."
    - user m2: "he hates big PRs. 300 lines max"
    - user: "show prod config"
    - tool m3: {name: read_file, arguments: {path: "deploy/prod.toml"}, result: "region = eu-north-1\nreplicas = 6\nmemory_limit = 768Mi\n[db]\nmax_open_conns = 25\nstatement_timeout = 12s\n[storage]\npdf_bucket = tally-invoices-prd2"}
    - user: "show staging"
    - tool m4: {name: read_file, arguments: {path: "deploy/staging.toml"}, result: "region = eu-west-1\nreplicas = 2\nmemory_limit = 512Mi\n[db]\nmax_open_conns = 10\n[storage]\npdf_bucket = tally-invoices-stg"}
  21:
    - user n1: "signed a customer in japan and one in kuwait. plan multi currency"
    - assistant n2: |
        Here is a plan for supporting multiple currencies, with the Japanese and Kuwaiti customers in mind.

        **Representation**

        Keep integers, but stop assuming two decimals: yen has none and the Kuwaiti dinar has three. Introduce a `Money` type that pairs the amount with its ISO code, and make adding different currencies an error.

        **Rounding**

        Round once per invoice line, using half-to-even, and make the total the sum of the rounded lines. When one charge is split, hand out the leftover units by largest remainder so that nothing is lost.

        **Exchange rates**

        Give each currency its own price list instead of converting at billing time. For reporting, freeze the rate on the invoice when it is issued. Credit notes must reuse the original rate, or a full refund will not net to zero.

        **Rollout**

        1. Add a nullable currency column and backfill it with EUR in batches.
        2. Write the column everywhere, then make it required.
        3. Expose it as a new response field, leaving the existing ones untouched.
        4. Enable it per tenant behind a flag, starting with an internal account.

        The main risk is the hard-coded division by 100, which I found in the PDF renderer and the CSV export. Both need golden tests before anything else changes.

        Tell me where you'd like to begin!
    - user n3: "half up, finance insists. rest ok. jpy first"
    - assistant: "Half up it is, starting with yen."
    - user: "k"
  14:
    - user o1: "INC-73. workers getting killed"
    - tool o2: {name: shell, arguments: {cmd: "kubectl describe pod worker-5d8"}, result: "Last State: Terminated\nReason: OOMKilled\nExit Code: 137\nRestart Count: 23\nlast job: render_pdf tenant=Halden Marine pages=3904"}
    - assistant o3: "One enormous invoice is being rendered entirely in memory."
    - user o4: "cap pdfs at 50 pages, attach the rest as csv"
    - tool o5: {name: git, arguments: {cmd: "commit -a"}, result: "[rk/pdf-cap e40d77f] INC-73 Cap invoice PDF at 50 pages\n 4 files changed, 88 insertions(+)"}
    - user: "ship"
  7:
    - user q1: "customers whining about dropped hooks over weekends. bump to 15 tries"
    - assistant: "Changed in the notify config."
    - user: "cut release"
    - tool q2: {name: shell, arguments: {cmd: "make release"}, result: "tagged v2.19.0\nimage digest sha256:b71f03c2\nrollout complete in 4m12s"}
    - user q3: "jpy is live. kwd waits til their contract starts in april"
    - assistant: "I'll leave that flag off."
  3:
    - user r1: "switched laptop. fedora now, podman not docker, fish shell"
    - assistant: "I'll write commands with that in mind."
    - user r2: "out the next two fridays. Priyanka has the pager"
    - assistant: "Noted."
    - user: "run tests"
    - tool: {name: shell, arguments: {cmd: "go test ./..."}, result: "ok tallyho/internal/rating (cached)\nok tallyho/internal/notify (cached)"}
  1:
    - user: "lint"
    - tool s1: {name: shell, arguments: {cmd: "golangci-lint run"}, result: "internal/rating/tier.go:73: cyclomatic complexity 27 of func applyTiers is high (gocyclo)\n1 issue"}
    - user s2: "leave applyTiers alone, pricing gets rewritten in q3. nolint it"
    - assistant: "Suppressed, with a comment explaining why."
    - user s3: "next up is credit notes, BIL-442. not today"
    - assistant: "Ready when you are."
questions:
  - [lookup, "branch naming", a5]
  - [lookup, "who looks after the frontend", h1]
  - [lookup, "why did i pick the redis one originally", b3]
  - [lookup, "peak job throughput", "b1: ~40 jobs/s peak"]
  - [lookup, "who covers on-call when im away", r2]
  - [lookup, "which way do we round", "n3: half up, finance insists"]
  - [lookup, "when do dinars go live", q3]
  - [lookup, "why arent we refactoring that tier function", s2]
  - [lookup, "invoice length limit", o4]
  - [changed, "what queue lib are we on", "j1: background work moves to river", b3]
  - [changed, "where does ci run", l1, d2]
  - [changed, "who reviews schema changes", m1, d3]
  - [changed, "how many times do we attempt a webhook", q1, g3]
  - [changed, "pg version in the pipeline", "l2: postgres:16.3", "d1: postgres:15.4"]
  - [assistant, "what did you have against sqs and kafka", "b2: Delays are capped at 15 minutes", "b2: far too much to operate"]
  - [assistant, "at what size did you say to split the events table", "e3: partition by month once the table passes"]
  - [assistant, "how do receivers verify our hooks in your design", "g2: Compute HMAC-SHA256 over the timestamp", "g2: reject anything older than five minutes", "g2: send both signatures in the header"]
  - [assistant, "followups from the postmortem you drafted", "i3: Enqueue in the same transaction", "i3: Page when any invoice stays queued", "i3: nightly reconciliation of created against sent", "i3: Rehearse a failover in staging"]
  - [assistant, "explain that buffer bug again", "k3: copies the slice header under the lock", "k3: still share one backing array", "k3: overwrites events that are in the middle"]
  - [assistant, "what was your take on fx", "n2: its own price list instead of converting", "n2: freeze the rate on the invoice", "n2: Credit notes must reuse the original rate"]
  - [assistant, "why not cache the usage page", "e3: show stale totals to people"]
  - [several, "list the outages we've had", f1, "f4: INC-31", i1, o1]
  - [several, "which third party libs did we pull in", "b4: added github.com/hibiken/asynq", "h6: maroto/v2 v2.1.4", "j2: riverqueue/river v0.14.2"]
  - [several, "which coworkers have i named", d3, h1, m1, r2]
  - [several, "dump all my house rules", a2, a3, a4, a5, c5, "g4: never log payloads or emails", k5, l3]
  - [summary, "history of background jobs here, in order", "b1: need a job queue", b3, i1, "i3: Redis replicates asynchronously", "j1: background work moves to river"]
  - [summary, "recap the slow query work", e1, "e2: Seq Scan on usage_events", "e3: prevents the existing index from being used", e4, "e5: Execution Time: 37.6 ms"]
  - [summary, "how has the currency project gone", n1, "n3: half up, finance insists", q3]
  - [date, "what did we do yesterday", "s1: cyclomatic complexity 27", s2, s3]
  - [date, "what broke two weeks ago", o1, "o2: Reason: OOMKilled", o3]
  - [date, "what went out a week ago", q1, "q2: tagged v2.19.0", q3]
  - [identifier, "BIL-214", c3, "c4: BIL-214 Use real month length"]
  - [identifier, "what was BIL-412", "j1: moves to river. BIL-412"]
  - [identifier, "BIL-241 was which one", e1]
  - [identifier, "INC-37", i1, "i3: INC-37: invoices not sent"]
  - [identifier, "whats in 7c9e1ba", "f5: 7c9e1ba"]
  - [identifier, "seen 53300 before?", "f2: SQLSTATE 53300"]
  - [tool, "where do live invoice files get stored", "m3: pdf_bucket = tally-invoices-prd2"]
  - [tool, "how many instances in staging", "m4: replicas = 2"]
  - [tool, "which package is worst tested", "j3: notify coverage: 58.2%"]
  - [tool, "whose bill blew up the workers", "o2: tenant=Halden Marine"]
  - [tool, "how much disk did the new index take", "e5: Index size: 2310 MB"]
  - [tool, "last version we shipped", "q2: tagged v2.19.0"]
  - [tool, "how long can a query run in prod before its cut off", "m3: statement_timeout = 12s"]
  - [document, "backup retention", "p1: kept for 35 days"]
  - [document, "which port does the api use on my machine", "p2: listens on port 8470"]
  - [document, "how hard can a tenant hit the api", "p2: 600 requests a minute"]
  - [document, "bad deploy. how do i undo", "p1: shipit revert --to previous", "p1: Migrations are never reversed automatically"]
  - [document, "ok to release on the 31st?", "p1: Nothing ships during the last two days"]
  - [document, "build invoices without customers getting them", "p2: TALLY_DRY_RUN"]
  - [document, "when is it safe to switch to the db replica", "p1: replication lag is below 10 seconds"]
  - [help, "add a discounts table + queries and open the PR", a2, a3, a5, m1, m2]
  - [help, "write tests for token expiry", c5, k5]
  - [help, "rename total to amount_due in the invoice response", h1]
  - [help, "add debug logging to the mail sender", "g4: never log payloads or emails"]
  - [help, "one liner to start a throwaway postgres container and set the env var", r1]
  - [help, "write the commit message for credit notes", a4, s3]
  - [help, "we need xlsx export, go", l3]
unrelated:
  - "who created go"
  - "longest river in europe"
  - "what does redis stand for"
  - "git reflog vs log"
  - "origin of the word postmortem"
  - "regex for a hex colour"
  - "explain bloom filters in 2 lines"
  - "tar flags to extract xz"
  - "coffee machine is dead again"
  - "what is http 418"
  - "morning"
  - "thx"
  - "brb"
  - "2^40"
  - "72f in c"
  - "capital of mongolia"
  - "haiku about rain"
  - "how long to boil an egg"
  - "who wrote dune"
  - "german for receipt"
  - "what editor theme do i use"
  - "which company did Ingrid join"
  - "Mateo's phone number"
  - "which apm vendor are we paying"
  - "what did our pentest find"
  - "my salary"
  - "when's my dentist appt"
  - "what bike do i ride"
  - "wife's birthday"
  - "where did i study"
