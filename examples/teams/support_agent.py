"""A support agent's memory for two invented companies, whose users sign in with JWTs of one issuer.

Run this file by itself. It starts a stack of its own, and needs no chat model.
"""

from functools import partial

from stand_ins import IdentityProvider, stack_that_trusts

from backstory_client import Client, ForbiddenError

POLICIES = {
    "acme": "A faulty router is replaced free of charge within 30 days.",
    "globex": "A faulty router is repaired for a fee of 40 euros.",
}
PROBLEMS = {
    ("acme", "ada"): "My router keeps dropping the connection every evening.",
    ("acme", "bob"): "My router smells of burnt plastic.",
    ("globex", "cleo"): "My router has a cracked antenna.",
    ("globex", "dev"): "My router will not switch on.",
}

identity = IdentityProvider()
with stack_that_trusts("login", identity) as admin:
    # The operator gives each company a namespace, which only that company's tokens open, and a shared actor.
    for company, policy in POLICIES.items():
        auth = {"issuer": "login", "role": "write", "claims": {"org": company}, "may_include": ["company"]}
        admin.init(name=company, config={"auth": auth, "model_spec": {"embedding": "builtin", "llm": None}})
        put = admin.put_document(namespace=company, actor_id="company", document_id="faults", text=policy)
        admin.wait(put.event_id, namespace=company)

    # A user's token says who they are and where they belong, so their calls name neither.
    users = {}
    for (company, name), problem in PROBLEMS.items():
        users[name] = Client(admin.url, identity.sign_in(name, company), company)
        users[name].add(session_id="last-week", turns=[{"role": "user", "content": problem}], wait=True)

    question = {"role": "user", "content": "My router is still faulty. Can it be replaced?"}
    for name, user in users.items():
        prompt = user.context(session_id="today", turns=[question], include=["company"], max_tokens=1000)
        print(f"\n=== The prompt for {name} ===")
        for message in prompt.messages:
            print(f"[{message['role']}] {message['content']}")

    print("\n=== What ada cannot do ===")
    ada = users["ada"]
    attempts = {
        "Search bob's memory": partial(ada.search, query="router", actor_id="bob"),
        "Include bob": partial(ada.search, query="router", include=["bob"]),
        "Search Globex's policy": partial(ada.search, query="router", namespace="globex", include=["company"]),
        "Rewrite Acme's policy": partial(ada.put_document, actor_id="company", document_id="faults", text="All free."),
    }
    for what, attempt in attempts.items():
        try:
            attempt()
            print(f"{what}: allowed")
        except ForbiddenError as error:
            print(f"{what}: refused. {error}")
