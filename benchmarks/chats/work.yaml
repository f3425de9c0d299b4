# Invented, and both written and labelled by a language model.
language: english
sessions:
  200:
    - user a1: "context: I'm the only backend dev at a 9 person logistics startup. Django 4.2, Postgres, deployed on Render. I use vim and will not be talked out of it"
    - assistant: Understood, and no editor debates. What are you working on?
    - user a2: the shipments list takes 11 seconds to load
    - assistant a3: |
        A list page that slow is nearly always an N+1 query problem. Install django-debug-toolbar and count the queries first.

        If you see one query per row, add `select_related("carrier", "customer")` for foreign keys and `prefetch_related("parcels")` for reverse relations. Then look at the slowest remaining statement with `EXPLAIN ANALYZE`.

        A composite index on `(customer_id, created_at DESC)` usually removes the sort. Create it with `AddIndexConcurrently`, so that the migration doesn't lock the table in production.

        Lastly, the paginator's `COUNT(*)` can cost more than the page itself on a large table. Cursor pagination avoids it, at the price of losing page numbers. Caching the rendered page is tempting, but I would leave that until the queries are fixed, since it only hides the problem from the second visitor.
    - user: 400ms now. nice
    - assistant: That's a big improvement. Anything else?
  170:
    - user b1: |
        getting this in prod since the deploy
        Traceback (most recent call last):
          File "/app/billing/tasks.py", line 88, in send_invoice
            total = sum(line.amount for line in invoice.lines.all())
        TypeError: unsupported operand type(s) for +: 'int' and 'NoneType'
    - assistant b2: Some invoice lines have a null amount. Find out why before you paper over it, then backfill them and make the column NOT NULL. As a stopgap, aggregate with `Coalesce(Sum("amount"), 0)`.
    - user b3: found it, the CSV importer skips empty cells. filed as SHIP-1182
    - assistant: Good catch. A test with an empty cell will keep it from coming back.
    - user b4: SHIP-1128 is the label printer one right? the Zebra cutting off barcodes
    - assistant: I can't see your tracker, but cut-off barcodes usually mean the label size in the driver is wrong.
    - user b5: please stop ending every answer with a question. and keep it short, bullets are fine
    - assistant: Will do.
  130:
    - user c1: Should we use Celery or something lighter for background jobs? maybe 2000 jobs a day
    - assistant c2: |
        At that volume, lighter wins.

        - **Procrastinate** keeps the queue in Postgres, which you already run. Jobs commit with your data, so none is lost or sent early.
        - **RQ** is simple, but adds Redis.
        - **Celery** has every feature, and a configuration surface to match.

        I'd pick the first. Make each job idempotent, set a retry limit, and alert on the age of the oldest waiting job rather than on queue length.
    - user c3: CTO insists on Celery. Her name's Wanjiru, she used it at her last place
    - assistant c4: Then set `acks_late`, a `task_time_limit`, and enqueue inside `transaction.on_commit`.
    - user: k
  90:
    - user d1: I have a salary review coming up, on 61k at the moment and I think I'm underpaid. I hate negotiating
    - assistant d2: |
        Most people do. Preparation does the work for you.

        Collect three or four results with numbers attached, such as the page that went from eleven seconds to under half a second. Find the market range from at least two sources, and open near the top of it.

        Name one figure, then stay silent. If the budget is really fixed, ask for equity, extra leave, a conference budget, or a written date for the next review. Never threaten to leave unless you would.

        Rehearse the first sentence aloud a few times. It is the only hard one, and once it is out the rest is an ordinary conversation about the work you have done and the work that is coming.
    - user d3: can't do Fridays for it, that's when I take my dad to dialysis
    - assistant: Ask for a morning early in the week, when nobody is rushing.
  60:
    - user e1: got 70k!!
    - assistant: Congratulations, well earned.
    - user e2: we're leaving Render, everything's on Fly.io as of this week. staging is at stg-eu2.parcelyard.test
    - assistant e3: Check that your health checks hit a view that touches the database, and keep at least two machines so that deploys don't drop requests.
    - assistant e4: Which region did you pick?
    - user e5: Amsterdam
    - user e6: the secret for the carrier API lives in env var DHL_TOKEN_V2, old one DHL_TOKEN is dead
    - assistant: Remove the old variable, so that nothing falls back to it.
  30:
    - user f1: wrists are killing me lately. typing 10h a day on a laptop
    - assistant f2: |
        Take that seriously, since it is far easier to stop early than to reverse.

        - Use a separate keyboard, ideally a split one, at elbow height.
        - Raise the screen to eye level.
        - Break for two minutes every half hour.
        - Remap Escape and Control to keys under your thumbs.

        Numbness or tingling at night is a reason to see a physiotherapist soon.
    - user f3: confession, I gave up vim. Zed now. don't say anything
    - assistant: Not a word.
    - user f4: also I go bouldering Mon and Wed, could that be it
    - assistant: It adds load to the same tendons. Favour open-hand grips, and warm up properly.
  14:
    - user g1: had an outage today, 40 min. disk filled up with WAL because a replication slot was left behind
    - assistant g2: Set `max_slot_wal_keep_size`, alert at 70% disk, and write a blameless postmortem with a timeline, the cause and two or three actions with owners.
    - user g3: postmortem is SHIP-1812
    - assistant: Noted.
  7:
    - user h1: we hired a junior, Tomasz, starts on the 1st. never mentored anyone
    - assistant h2: Have him ship something tiny on day one. Pair for an hour daily, review his code within the day, and explain why rather than what. Keep a list of his questions, and turn it into the onboarding guide.
    - user h3: small outage too, expired TLS cert on the webhook domain
    - assistant: Automate the renewal, and monitor the expiry date from outside.
    - user: yep
  1:
    - user i1: upgrading to Django 5.2 today, wish me luck
    - assistant i2: Run the tests with `-Wa` first to see deprecations, and go one feature release at a time.
    - user i3: done. only pytz broke
    - assistant: Replace it with zoneinfo and you're finished.
questions:
  - [user, "How big is the company I work for?", a1]
  - [user, "How does the user like answers to be formatted?", b5]
  - [user, "Who is our CTO?", c3]
  - [user, "Which day of the week am I unavailable?", d3]
  - [user, "What sport do I do?", f4]
  - [user, "health problems", f1]
  - [user, "What's the new colleague called?", h1]
  - [user, "What caused the null amounts on invoices?", b3]
  - [user, "staging URL", e2]
  - [assistant, "Which index did you tell me to add?", a3]
  - [assistant, "What job queue did you recommend?", c2]
  - [assistant, "What could I ask for if they can't pay more?", d2]
  - [assistant, "What was your advice on ergonomics?", f2]
  - [assistant, "tips for onboarding a beginner", h2]
  - [assistant, "Which Celery settings did you suggest?", c4]
  - [date, "What caused the outage last week?", h3]
  - [date, "What caused the outage two weeks ago?", g1]
  - [date, "What was I working on yesterday?", i1]
  - [changed, "Which editor do I use these days?", f3]
  - [changed, "Where are we hosted?", e2]
  - [changed, "What Django version are we on?", i1]
  - [identifier, "SHIP-1182", b3]
  - [identifier, "What is SHIP-1128 about?", b4]
  - [identifier, "ship-1812", g3]
  - [identifier, "DHL_TOKEN_V2", e6]
  - [identifier, "error in send_invoice", b1]
  - [short, "Which region are we deployed in?", e5]
  - [short, "What salary did I get?", e1]
unrelated:
  - "How long should I boil an egg?"
  - "Who painted Guernica?"
  - "Why do whales sing?"
  - "Translate good morning into Greek"
  - "What are the rules of cricket?"
