"""Keeps users' text out of the logs of an express cluster, which can take a parameter group only once it exists."""

import psycopg

from backstory.base import aws

# Statements and error details can quote what users said.
_IS_QUIET = """
SELECT WHERE current_setting('log_min_error_statement') = 'panic' AND current_setting('log_error_verbosity') = 'terse'
"""


class NotReadyError(Exception):
    """The cluster is still applying a change. Call `quieten_logs` again."""


class UnknownVersionError(Exception):
    pass


def quieten_logs(url: str, cluster_id: str, groups: dict[str, str]) -> None:
    """Make the next change towards text-free logs, if any. `groups` names a parameter group by major version."""
    with psycopg.connect(url, dbname="postgres") as conn:
        if conn.execute(_IS_QUIET).rowcount:
            return
        version = str(conn.info.server_version // 10_000)
    if version not in groups:
        raise UnknownVersionError(f"infra/express.yaml has no parameter group for PostgreSQL {version}")
    rds = aws.client("rds")
    (cluster,) = rds.describe_db_clusters(DBClusterIdentifier=cluster_id)["DBClusters"]
    try:
        if cluster["DBClusterParameterGroup"] != groups[version]:
            rds.modify_db_cluster(
                DBClusterIdentifier=cluster_id, DBClusterParameterGroupName=groups[version], ApplyImmediately=True
            )
        else:
            for member in cluster["DBClusterMembers"]:
                if member["DBClusterParameterGroupStatus"] == "pending-reboot":
                    rds.reboot_db_instance(DBInstanceIdentifier=member["DBInstanceIdentifier"])
    except (rds.exceptions.InvalidDBClusterStateFault, rds.exceptions.InvalidDBInstanceStateFault) as error:
        raise NotReadyError(f"the cluster is busy: {error}") from error
    raise NotReadyError("the cluster has not taken the settings that keep text out of its logs")
