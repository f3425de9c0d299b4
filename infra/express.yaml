AWSTemplateFormatVersion: "2010-09-09"
Description: The small profile's database, Aurora's express configuration, with no VPC and IAM sign-in only

Parameters:
  MinCapacity: {Type: Number}
  MaxCapacity: {Type: Number}
  BackupDays: {Type: Number, Default: 1}
  DeletionProtection: {Type: String, Default: "true"}
  Snapshot: {Type: String}
  SnapshotVersion: {Type: String}

Conditions:
  FromSnapshot: !Not [!Equals [!Ref Snapshot, ""]]
  NamesVersion: !And [!Condition FromSnapshot, !Not [!Equals [!Ref SnapshotVersion, ""]]]

Resources:
  # AWS chooses the version, and a new cluster takes no group. The migration attaches the one that fits.
  Settings17:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties:
      Description: Backstory
      Family: aurora-postgresql17
      # Statements and error details can quote what users said.
      Parameters: {log_min_error_statement: panic, log_error_verbosity: terse}

  Settings18:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties:
      Description: Backstory
      Family: aurora-postgresql18
      Parameters: {log_min_error_statement: panic, log_error_verbosity: terse}

  Cluster:
    Type: AWS::RDS::DBCluster
    # A group cannot be deleted while the cluster uses it.
    DependsOn: [Settings17, Settings18]
    DeletionPolicy: Snapshot
    UpdateReplacePolicy: Snapshot
    Metadata:
      checkov:
        skip:
          - id: CKV_AWS_96
            comment: An express cluster is encrypted with a key that AWS owns, and refuses this property
          - id: CKV_AWS_162
            comment: An express cluster always uses IAM sign-in
    Properties:
      # CloudFormation refuses to replace a cluster that has a name.
      DBClusterIdentifier: !Sub ["backstory-${Id}", {Id: !Select [2, !Split ["/", !Ref AWS::StackId]]}]
      Engine: aurora-postgresql
      ServerlessV2ScalingConfiguration: {MinCapacity: !Ref MinCapacity, MaxCapacity: !Ref MaxCapacity}
      BackupRetentionPeriod: !Ref BackupDays
      CopyTagsToSnapshot: true
      DeletionProtection: !Ref DeletionProtection
      # The CDK's source says that CloudFormation cannot create an express cluster that has no tag of the user's.
      Tags: [{Key: Application, Value: Backstory}]
      WithExpressConfiguration: !If [FromSnapshot, !Ref AWS::NoValue, true]
      MasterUsername: !If [FromSnapshot, !Ref AWS::NoValue, postgres]
      # A restore has no express form, so it spells out the same network and sign-in.
      SnapshotIdentifier: !If [FromSnapshot, !Ref Snapshot, !Ref AWS::NoValue]
      EngineVersion: !If [NamesVersion, !Ref SnapshotVersion, !Ref AWS::NoValue]
      EnableVPCNetworking: !If [FromSnapshot, false, !Ref AWS::NoValue]
      EnableInternetAccessGateway: !If [FromSnapshot, true, !Ref AWS::NoValue]
      EnableIAMDatabaseAuthentication: !If [FromSnapshot, true, !Ref AWS::NoValue]

  # RDS makes a new express cluster's writer, under this same name.
  RestoredWriter:
    Type: AWS::RDS::DBInstance
    Condition: FromSnapshot
    Metadata:
      checkov:
        skip:
          - id: CKV_AWS_118
            comment: Operating-system metrics say little about a serverless instance. Its capacity has an alarm
    Properties:
      DBInstanceIdentifier: !Sub ${Cluster}-instance-1
      Engine: aurora-postgresql
      DBClusterIdentifier: !Ref Cluster
      DBInstanceClass: db.serverless
      AutoMinorVersionUpgrade: true

Outputs:
  Url:
    Value: !Sub postgresql://${Cluster.Endpoint.Address}:5432/backstory?sslmode=verify-full&sslrootcert=/opt/rds-ca.pem
  Cluster:
    Value: !Ref Cluster
  ParameterGroups:
    Description: By major version
    Value: !Sub '{"17": "${Settings17}", "18": "${Settings18}"}'
  ParameterGroupArns:
    Value: !Sub
      - ${Prefix}:${Settings17},${Prefix}:${Settings18}
      - Prefix: !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:cluster-pg
  ApplicationUser:
    Value: !Sub arn:${AWS::Partition}:rds-db:${AWS::Region}:${AWS::AccountId}:dbuser:${Cluster.DBClusterResourceId}/backstory_app
  OwnerUser:
    Value: !Sub arn:${AWS::Partition}:rds-db:${AWS::Region}:${AWS::AccountId}:dbuser:${Cluster.DBClusterResourceId}/postgres
