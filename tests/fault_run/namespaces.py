"""The run's namespaces, which all have the same actor ids, and the rebuilds of their indexes."""

from itertools import cycle

from tests.fault_run.ledger import Actor
from tests.support.facts import restate

ACTOR_IDS = ["actor0", "actor1", "actor2", "actor3", "visitor"]
# The built-in embedder and facts cost the most. "builtin" and "steady" are never rebuilt, which would tidy them.
SHARES = {"builtin": 1, "facts": 1, "steady": 3, "language": 2, "embedder": 2}


class Namespaces:
    def __init__(self, api, provider, ledger):
        chat, first, second = self.models = [provider.new_model() for _ in range(3)]
        chat.default, second.dimensions = restate, 48
        specs = {"builtin": {"embedding": "builtin"}, "facts": {"embedding": first.name, "llm": chat.name}}
        self.names, self._shares, self._actors = {}, [], ledger.actors
        for role, share in SHARES.items():
            self.names[role] = api.new_namespace(model_spec=specs.get(role, {"embedding": first.name})).namespace
            ledger.actors += [Actor(self.names[role], actor_id, has_facts=role == "facts") for actor_id in ACTOR_IDS]
            self._shares += [share] * len(ACTOR_IDS)
        self._embedders, self._languages = cycle([second.name, first.name]), cycle(["german", "english"])
        self._reprocessed = cycle(ACTOR_IDS[:3])

    def any_actor(self, random):
        return random.choices(self._actors, self._shares)[0]

    def rebuilds(self):
        return [self.change_embedder, self.reprocess_keywords, self.change_language, self.reprocess_vectors]

    def change_embedder(self, caller):
        config = {"model_spec": {"embedding": next(self._embedders)}}
        caller.call("update_namespace", name=self.names["embedder"], config=config)

    def change_language(self, caller):
        caller.call("update_namespace", name=self.names["language"], config={"language": next(self._languages)})

    def reprocess_keywords(self, caller):
        caller.call("reprocess", namespace=self.names["facts"], actor_id=next(self._reprocessed), stages=["index"])

    def reprocess_vectors(self, caller):
        caller.call("reprocess", namespace=self.names["facts"], actor_id=next(self._reprocessed), stages=["embed"])
