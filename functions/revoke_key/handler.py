from backstory.access import keys
from backstory.access.keys import RevokedKey, RevokeKeyRequest
from backstory.base.scope import Access, Caller
from backstory.web.operation import operation


@operation("revoke_key", needs=Access.ADMIN)
def handler(request: RevokeKeyRequest, caller: Caller) -> RevokedKey:
    """Revoke a key. It stops working within a minute."""
    return keys.revoke(request.key_id)
