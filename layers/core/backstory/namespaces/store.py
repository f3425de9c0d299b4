"""Creating, finding, locking and changing namespaces."""

from psycopg.types.json import Json

from backstory.base.errors import ConflictError, NotFoundError
from backstory.base.fields import NamespaceName
from backstory.base.paging import PageRequest, decode_cursor, take_page
from backstory.base.scope import NamespaceScope, Scope
from backstory.db.connection import Connection, connection, one, transaction
from backstory.namespaces.config import check_providers, merged, operator_defaults, read_stored
from backstory.namespaces.metering import NamespaceMeter
from backstory.namespaces.models import InitRequest, Namespace, NamespacePage, UpdateNamespaceRequest
from backstory.namespaces.tenants import check_auth

_GET = "SELECT * FROM backstory.namespaces WHERE name = %s"
_LOCK_KEY = "hashtextextended('backstory.namespace:' || %(name)s, 0)"
HOLD = f"SELECT FROM pg_advisory_xact_lock_shared({_LOCK_KEY})"
_HOLD_ALONE = f"SELECT FROM pg_advisory_xact_lock({_LOCK_KEY})"
_LIST = "SELECT * FROM backstory.namespaces WHERE name > %s ORDER BY name LIMIT %s + 1"

_CREATE_OR_KEEP = """
INSERT INTO backstory.namespaces (name, config) VALUES (%s, %s)
ON CONFLICT (name) DO UPDATE SET name = excluded.name
RETURNING *
"""

_UPDATE = "UPDATE backstory.namespaces SET config = %s, state = %s, updated_at = now() WHERE key = %s RETURNING *"
_HIDE = "UPDATE backstory.namespaces SET name = NULL, config = '{}' WHERE key = %s"
_DELETE = "DELETE FROM backstory.namespaces WHERE key = %s"

# `comparable` is needed because JSON operators fail on a NUL, which the extraction instructions may hold.
_WITH_RETENTION = """
SELECT * FROM backstory.namespaces
WHERE name IS NOT NULL AND backstory.comparable(config) #>> '{retention,days}' IS NOT NULL
ORDER BY random()
"""


def unknown_namespace(name: str) -> NotFoundError:
    return NotFoundError(f"namespace: '{name}' does not exist; create it with init")


def get(conn: Connection, name: str) -> Namespace:
    if row := conn.execute(_GET, [name]).fetchone():
        return Namespace(**row)
    raise unknown_namespace(name)


def hold(conn: Connection, name: str, *, exclusive: bool = False) -> Namespace:
    """Get a namespace, and keep others from changing or deleting it until this transaction ends."""
    conn.execute(_HOLD_ALONE if exclusive else HOLD, {"name": name})
    return get(conn, name)


def reach(conn: Connection, scope: Scope | NamespaceScope, *, held: bool = False) -> Namespace:
    """Get or hold the scope's namespace, and check that the caller's key belongs to it."""
    namespace = hold(conn, scope.namespace) if held else get(conn, scope.namespace)
    scope.caller.require_own(namespace.key)
    return namespace


def require_active(namespace: Namespace) -> None:
    if namespace.state != "ACTIVE":
        raise ConflictError(f"namespace: '{namespace.name}' is INACTIVE; set it ACTIVE with update_namespace")


def init(request: InitRequest) -> Namespace:
    config = merged(operator_defaults(), request.config)
    check_providers(read_stored(config).model_spec)
    with transaction() as conn:
        row = one(conn.execute(_CREATE_OR_KEEP, [request.name, Json(config)]))
        check_auth(conn, request.config)
    return Namespace(**row)


def list_namespaces(request: PageRequest) -> NamespacePage:
    after = decode_cursor(request.cursor, NamespaceName) or ""
    rows = (Namespace(**row) for row in connection().execute(_LIST, [after, request.limit]))
    namespaces, cursor = take_page(rows, request.limit, lambda namespace: namespace.name)
    return NamespacePage(namespaces=namespaces, next_cursor=cursor)


def update(conn: Connection, old: Namespace, request: UpdateNamespaceRequest) -> Namespace:
    """Store a namespace's new config and state. The caller holds the namespace exclusively."""
    config = merged(old.stored_config, request.config)
    check_providers(read_stored(config).model_spec, unchanged_from=old.config.model_spec)
    row = one(conn.execute(_UPDATE, [Json(config), request.state or old.state, old.key]))
    check_auth(conn, request.config)
    NamespaceMeter(key=old.key).apply_limit(conn)
    return Namespace(**row)


def with_retention(conn: Connection) -> list[Namespace]:
    return [Namespace(**row) for row in conn.execute(_WITH_RETENTION)]


def hide(conn: Connection, namespace: Namespace) -> None:
    """Take the name off the namespace's row, which frees the name and puts all of its data out of reach."""
    conn.execute(_HIDE, [namespace.key])


def delete(conn: Connection, namespace_key: int) -> None:
    conn.execute(_DELETE, [namespace_key])
