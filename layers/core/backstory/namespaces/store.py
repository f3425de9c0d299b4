"""Creating, finding, locking and changing namespaces."""

from psycopg.types.json import Json

from backstory.access.scope import NamespaceScope, Scope
from backstory.db.connection import Connection, connection, one, transaction
from backstory.errors import ConflictError, NotFoundError
from backstory.fields import NamespaceName
from backstory.namespaces.config import Config, check_providers, merged, operator_defaults, read_stored
from backstory.namespaces.models import InitRequest, Namespace, NamespacePage, UpdateNamespaceRequest
from backstory.paging import PageRequest, decode_cursor, take_page

_GET = "SELECT * FROM backstory.namespaces WHERE name = %s"
_LIST = "SELECT * FROM backstory.namespaces WHERE name > %s ORDER BY name LIMIT %s + 1"

_CREATE_OR_KEEP = """
INSERT INTO backstory.namespaces (name, config) VALUES (%s, %s)
ON CONFLICT (name) DO UPDATE SET name = excluded.name
RETURNING *
"""

_UPDATE = """
UPDATE backstory.namespaces SET config = %s, state = %s, embedding_dimensions = %s, updated_at = now()
WHERE key = %s
RETURNING *
"""

_HOLDS_DATA = """
SELECT FROM backstory.actors a
WHERE a.namespace_key = %s AND a.actor_id IS NOT NULL
  AND (EXISTS (SELECT FROM backstory.messages m WHERE m.actor_key = a.key AND NOT m.erased)
       OR EXISTS (SELECT FROM backstory.memories m WHERE m.actor_key = a.key))
LIMIT 1
"""


def unknown_namespace(name: str) -> NotFoundError:
    return NotFoundError(f"namespace: '{name}' does not exist; create it with init")


def get(conn: Connection, name: str) -> Namespace:
    if row := conn.execute(_GET, [name]).fetchone():
        return Namespace(**row)
    raise unknown_namespace(name)


def hold(conn: Connection, name: str, *, exclusive: bool = False) -> Namespace:
    """Get a namespace, and keep others from changing or deleting it until this transaction ends."""
    lock = "pg_advisory_xact_lock" if exclusive else "pg_advisory_xact_lock_shared"
    conn.execute(f"SELECT {lock}(hashtextextended('backstory.namespace:' || %s, 0))", [name])
    return get(conn, name)


def reach(conn: Connection, scope: Scope | NamespaceScope, *, held: bool = False) -> Namespace:
    """`get` or `hold`, for a caller who may not be the admin."""
    namespace = hold(conn, scope.namespace) if held else get(conn, scope.namespace)
    scope.caller.require_own(namespace.key)
    return namespace


def require_active(namespace: Namespace) -> None:
    if namespace.state != "ACTIVE":
        raise ConflictError(f"namespace: '{namespace.name}' is INACTIVE; set it ACTIVE with update_namespace")


def init(request: InitRequest) -> Namespace:
    config = merged(operator_defaults(), request.config)
    check_providers(read_stored(config).model_spec)
    return Namespace(**one(connection().execute(_CREATE_OR_KEEP, [request.name, Json(config)])))


def list_namespaces(request: PageRequest) -> NamespacePage:
    after = decode_cursor(request.cursor, NamespaceName) or ""
    rows = (Namespace(**row) for row in connection().execute(_LIST, [after, request.limit]))
    namespaces, cursor = take_page(rows, request.limit, lambda namespace: namespace.name)
    return NamespacePage(namespaces=namespaces, next_cursor=cursor)


def update(request: UpdateNamespaceRequest) -> Namespace:
    with transaction() as conn:
        old = hold(conn, request.name, exclusive=True)
        stored = merged(old.stored_config, request.config)
        config = read_stored(stored)
        check_providers(config.model_spec, unchanged_from=old.config.model_spec)
        changed = _changed_index_setting(old.config, config)
        if changed and conn.execute(_HOLDS_DATA, [old.key]).rowcount:
            raise ConflictError(
                f"config.{changed}: cannot change while the namespace holds data; "
                "export it, and restore it into a namespace with the new setting"
            )
        dimensions = None if changed else old.embedding_dimensions
        return Namespace(**one(conn.execute(_UPDATE, [Json(stored), request.state or old.state, dimensions, old.key])))


def _changed_index_setting(old: Config, new: Config) -> str | None:
    """The name of a changed setting that stored vectors or keyword terms depend on."""
    if new.model_spec.embedding != old.model_spec.embedding:
        return "model_spec.embedding"
    return "language" if new.language != old.language else None
