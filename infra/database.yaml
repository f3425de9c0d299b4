AWSTemplateFormatVersion: "2010-09-09"
Description: Backstory's database, Aurora Serverless v2 PostgreSQL, with an optional reader and proxy

Parameters:
  VpcId: {Type: "AWS::EC2::VPC::Id"}
  SubnetIds: {Type: "List<AWS::EC2::Subnet::Id>"}
  MinCapacity: {Type: Number}
  MaxCapacity: {Type: Number}
  Reader: {Type: String}
  Proxy: {Type: String}
  BackupDays: {Type: Number, Default: 7}
  DeletionProtection: {Type: String, Default: "true"}
  Snapshot: {Type: String}
  SnapshotVersion: {Type: String}
  ProviderPort1: {Type: String}
  ProviderPort2: {Type: String}
  ProviderPort3: {Type: String}

Conditions:
  HasReader: !Equals [!Ref Reader, "true"]
  HasProxy: !Equals [!Ref Proxy, "true"]
  HasReaderProxy: !And [!Condition HasReader, !Condition HasProxy]
  FromSnapshot: !Not [!Equals [!Ref Snapshot, ""]]
  NamesVersion: !Not [!Equals [!Ref SnapshotVersion, ""]]
  HasProviderPort1: !Not [!Or [!Equals [!Ref ProviderPort1, ""], !Equals [!Ref ProviderPort1, "443"]]]
  HasProviderPort2: !Not [!Or [!Equals [!Ref ProviderPort2, ""], !Equals [!Ref ProviderPort2, "443"]]]
  HasProviderPort3: !Not [!Or [!Equals [!Ref ProviderPort3, ""], !Equals [!Ref ProviderPort3, "443"]]]

Mappings:
  Connection:
    # The migration creates the database. The core layer carries the certificates.
    Url: {Tail: ":5432/backstory?sslmode=verify-full&sslrootcert=/opt/rds-ca.pem"}

Resources:
  ClientSecurityGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Backstory functions. Nothing comes in
      VpcId: !Ref VpcId
      SecurityGroupEgress:
        - {Description: AWS services and model providers, IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}

  ClientToDatabase:
    Type: AWS::EC2::SecurityGroupEgress
    Properties:
      Description: Functions to the database or its proxy
      GroupId: !Ref ClientSecurityGroup
      DestinationSecurityGroupId: !Ref DatabaseSecurityGroup
      IpProtocol: tcp
      FromPort: 5432
      ToPort: 5432

  ClientToProvider1:
    Type: AWS::EC2::SecurityGroupEgress
    Condition: HasProviderPort1
    Properties:
      Description: Model providers
      GroupId: !Ref ClientSecurityGroup
      CidrIp: 0.0.0.0/0
      IpProtocol: tcp
      FromPort: !Ref ProviderPort1
      ToPort: !Ref ProviderPort1

  ClientToProvider2:
    Type: AWS::EC2::SecurityGroupEgress
    Condition: HasProviderPort2
    Properties:
      Description: Model providers
      GroupId: !Ref ClientSecurityGroup
      CidrIp: 0.0.0.0/0
      IpProtocol: tcp
      FromPort: !Ref ProviderPort2
      ToPort: !Ref ProviderPort2

  ClientToProvider3:
    Type: AWS::EC2::SecurityGroupEgress
    Condition: HasProviderPort3
    Properties:
      Description: Model providers
      GroupId: !Ref ClientSecurityGroup
      CidrIp: 0.0.0.0/0
      IpProtocol: tcp
      FromPort: !Ref ProviderPort3
      ToPort: !Ref ProviderPort3

  DatabaseSecurityGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Backstory database and its proxy
      VpcId: !Ref VpcId
      SecurityGroupIngress:
        - Description: Functions
          SourceSecurityGroupId: !Ref ClientSecurityGroup
          IpProtocol: tcp
          FromPort: 5432
          ToPort: 5432

  SubnetGroup:
    Type: AWS::RDS::DBSubnetGroup
    Properties:
      DBSubnetGroupDescription: Backstory
      SubnetIds: !Ref SubnetIds

  Settings:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties:
      Description: Backstory
      Family: aurora-postgresql18
      Parameters:
        rds.force_ssl: "1"
        # Statements and error details can quote what users said.
        log_min_error_statement: panic
        log_error_verbosity: terse

  Cluster:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: Snapshot
    UpdateReplacePolicy: Snapshot
    Metadata:
      checkov:
        skip:
          - id: CKV_AWS_162
            comment: IAM sign-in takes 300 MiB or more of a database that idles at 1 GiB. Passwords are rotated instead
    Properties:
      Engine: aurora-postgresql
      # After an automatic upgrade a snapshot is newer than this version, and RDS refuses to restore it to an older one.
      EngineVersion: !If [FromSnapshot, !If [NamesVersion, !Ref SnapshotVersion, !Ref AWS::NoValue], "18.6"]
      Port: 5432
      ServerlessV2ScalingConfiguration: {MinCapacity: !Ref MinCapacity, MaxCapacity: !Ref MaxCapacity}
      DBClusterParameterGroupName: !Ref Settings
      DBSubnetGroupName: !Ref SubnetGroup
      VpcSecurityGroupIds: [!Ref DatabaseSecurityGroup]
      SnapshotIdentifier: !If [FromSnapshot, !Ref Snapshot, !Ref AWS::NoValue]
      MasterUsername: !If [FromSnapshot, !Ref AWS::NoValue, backstory_owner]
      ManageMasterUserPassword: true
      # A snapshot brings its own encryption.
      StorageEncrypted: !If [FromSnapshot, !Ref AWS::NoValue, true]
      BackupRetentionPeriod: !Ref BackupDays
      CopyTagsToSnapshot: true
      DeletionProtection: !Ref DeletionProtection

  Writer:
    Type: AWS::RDS::DBInstance
    Metadata:
      checkov:
        skip:
          - id: CKV_AWS_118
            comment: Operating-system metrics say little about a serverless instance. Its capacity has an alarm
    Properties:
      Engine: aurora-postgresql
      DBClusterIdentifier: !Ref Cluster
      DBInstanceClass: db.serverless
      PubliclyAccessible: false
      AutoMinorVersionUpgrade: true

  ReaderInstance:
    Type: AWS::RDS::DBInstance
    Condition: HasReader
    # The first instance to be made becomes the writer.
    DependsOn: Writer
    Metadata:
      checkov:
        skip:
          - id: CKV_AWS_118
            comment: Operating-system metrics say little about a serverless instance. Its capacity has an alarm
    Properties:
      Engine: aurora-postgresql
      DBClusterIdentifier: !Ref Cluster
      DBInstanceClass: db.serverless
      PubliclyAccessible: false
      AutoMinorVersionUpgrade: true
      # In this tier a reader is never smaller than the writer, so it is ready to take over.
      PromotionTier: 1

  ApplicationSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The database role of Backstory's functions, which cannot change the schema
      GenerateSecretString:
        SecretStringTemplate: '{"username": "backstory_app"}'
        GenerateStringKey: password
        PasswordLength: 40
        ExcludePunctuation: true

  # Adds the cluster's address to the secret, for the rotation function.
  ApplicationSecretTarget:
    Type: AWS::SecretsManager::SecretTargetAttachment
    DependsOn: Writer
    Properties:
      SecretId: !Ref ApplicationSecret
      TargetId: !Ref Cluster
      TargetType: AWS::RDS::DBCluster

  # ---- The optional proxy ----

  ProxyToDatabase:
    Type: AWS::EC2::SecurityGroupIngress
    Condition: HasProxy
    Properties:
      Description: The proxy, which is in this group too
      GroupId: !Ref DatabaseSecurityGroup
      SourceSecurityGroupId: !Ref DatabaseSecurityGroup
      IpProtocol: tcp
      FromPort: 5432
      ToPort: 5432

  ProxyRole:
    Type: AWS::IAM::Role
    Condition: HasProxy
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: rds.amazonaws.com}}]
      Policies:
        - PolicyName: ReadApplicationSecret
          PolicyDocument:
            Version: "2012-10-17"
            Statement: [{Effect: Allow, Action: "secretsmanager:GetSecretValue", Resource: !Ref ApplicationSecret}]

  DatabaseProxy:
    Type: AWS::RDS::DBProxy
    Condition: HasProxy
    Properties:
      DBProxyName: !Sub ["backstory-${Id}", {Id: !Select [2, !Split ["/", !Ref AWS::StackId]]}]
      EngineFamily: POSTGRESQL
      RequireTLS: true
      RoleArn: !GetAtt ProxyRole.Arn
      Auth:
        - AuthScheme: SECRETS
          SecretArn: !Ref ApplicationSecret
          IAMAuth: DISABLED
          ClientPasswordAuthType: POSTGRES_SCRAM_SHA_256
      VpcSubnetIds: !Ref SubnetIds
      VpcSecurityGroupIds: [!Ref DatabaseSecurityGroup]

  ProxyTargets:
    Type: AWS::RDS::DBProxyTargetGroup
    Condition: HasProxy
    DependsOn: Writer
    Properties:
      DBProxyName: !Ref DatabaseProxy
      TargetGroupName: default
      DBClusterIdentifiers: [!Ref Cluster]
      ConnectionPoolConfigurationInfo: {MaxConnectionsPercent: 80, ConnectionBorrowTimeout: 10}

  ReaderProxy:
    Type: AWS::RDS::DBProxyEndpoint
    Condition: HasReaderProxy
    DependsOn: [ReaderInstance, ProxyTargets]
    Properties:
      DBProxyEndpointName: !Sub ["reader-${Id}", {Id: !Select [2, !Split ["/", !Ref AWS::StackId]]}]
      DBProxyName: !Ref DatabaseProxy
      TargetRole: READ_ONLY
      VpcSubnetIds: !Ref SubnetIds
      VpcSecurityGroupIds: [!Ref DatabaseSecurityGroup]

Outputs:
  Url:
    Value: !Sub
      - postgresql://${Host}${Tail}
      - Host: !If [HasProxy, !GetAtt DatabaseProxy.Endpoint, !GetAtt Cluster.Endpoint.Address]
        Tail: !FindInMap [Connection, Url, Tail]
  ReaderUrl:
    Description: The writer, when there is no reader
    Value: !Sub
      - postgresql://${Host}${Tail}
      - Host: !If
          - HasProxy
          - !If [HasReaderProxy, !GetAtt ReaderProxy.Endpoint, !GetAtt DatabaseProxy.Endpoint]
          - !If [HasReader, !GetAtt Cluster.ReadEndpoint.Address, !GetAtt Cluster.Endpoint.Address]
        Tail: !FindInMap [Connection, Url, Tail]
  DirectUrl:
    Description: The writer, never through the proxy
    Value: !Sub ["postgresql://${Cluster.Endpoint.Address}${Tail}", {Tail: !FindInMap [Connection, Url, Tail]}]
  Cluster:
    Value: !Ref Cluster
  SubnetIds:
    Value: !Join [",", !Ref SubnetIds]
  ClientSecurityGroup:
    Value: !Ref ClientSecurityGroup
  ApplicationSecret:
    Value: !Ref ApplicationSecret
  OwnerSecret:
    Value: !GetAtt Cluster.MasterUserSecret.SecretArn
