AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Backstory, long-term memory and conversation history for AI agents

# This is the only list of routes, functions, queues and schedules: `backstory serve` reads it too.

Parameters:
  Profile:
    Type: String
    Default: private
    AllowedValues: [private, small]
    Description: private keeps the database in a VPC; small has none, and signs in with IAM. Never change it afterwards
  AlarmEmail:
    Type: String
    Default: ""
    Description: An address to subscribe to the alarms' topic
  DefaultLlm:
    Type: String
    Default: ""
    Description: The chat model of new namespaces, as provider/model. With none, no text goes to a chat model
  DefaultEmbedding:
    Type: String
    Default: builtin
    Description: The embedding model of new namespaces, builtin or provider/model
  BedrockModels:
    Type: String
    Default: ""
    AllowedPattern: "([a-z0-9.:-]+(,[a-z0-9.:-]+)*)?"
    # With Issuers, it has to fit into the 4 KB of a function's environment.
    MaxLength: 500
    Description: The ids of the Bedrock models and inference profiles that functions may call, comma-separated
  ProviderPorts:
    Type: String
    Default: ""
    AllowedPattern: "([1-9][0-9]{0,4}(,[1-9][0-9]{0,4}){0,2})?"
    Description: Up to three ports besides 443 on which functions in a VPC may reach providers and issuers, comma-separated
  Issuers:
    Type: String
    Default: ""
    AllowedPattern: '(\{\s*"[\s\S]*\}\s*)?'
    MaxLength: 1500
    Description: The issuers of JWTs that namespaces may pick, as JSON from each name to its issuer and audience
  CorsOrigins:
    Type: String
    Default: ""
    AllowedPattern: '(\*|https?://[a-z0-9.:\[\]-]+(,https?://[a-z0-9.:\[\]-]+)*)?'
    Description: The origins whose pages may call the API from a browser, comma-separated
  VpcId:
    Type: String
    Default: ""
    AllowedPattern: "(vpc-[0-9a-f]+)?"
    Description: Your own VPC. Leave empty to have one made
  SubnetIds:
    Type: String
    Default: ""
    AllowedPattern: "(subnet-[0-9a-f]+(,subnet-[0-9a-f]+)+)?"
    Description: With your own VPC, private subnets in two or more zones that can reach the internet, comma-separated
  NatGateways:
    Type: Number
    Default: 1
    AllowedValues: [1, 2]
    Description: In a VPC made here. With two, the service outlives the loss of either zone
  MinCapacity:
    Type: Number
    Default: 0.5
    MinValue: 0
    MaxValue: 256
    Description: The database's smallest size, in Aurora capacity units of 2 GiB. At 0 it pauses while unused
  MaxCapacity:
    Type: Number
    Default: 8
    MinValue: 1
    MaxValue: 256
    Description: The database's largest size, which also sets how many connections it takes
  Reader:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Add a second instance, which serves search and takes over if the writer fails
  Proxy:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Pool connections with RDS Proxy
  BackupDays:
    Type: Number
    Default: 7
    MinValue: 1
    MaxValue: 35
    Description: How far back the database can be restored, and so how long backups hold erased text
  DeletionProtection:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
  DatabaseSnapshot:
    Type: String
    Default: ""
    Description: A cluster snapshot for a new stack to start from. Never change it afterwards
  SnapshotVersion:
    Type: String
    Default: ""
    Description: The engine version to restore DatabaseSnapshot to, if RDS asks for one
  ApiRateLimit:
    Type: Number
    Default: 30
    MinValue: 1
    Description: Requests a second, for each route
  ApiBurstLimit:
    Type: Number
    Default: 100
    MinValue: 1
  QueueConcurrency:
    Type: Number
    Default: 10
    MinValue: 2
    MaxValue: 1000
    Description: How many functions may work at once on each of the three queues
  RetryHours:
    Type: Number
    Default: 24
    MinValue: 0
    Description: How long an event waits out a model provider's outage before it fails
  DeadLetterRetentionSeconds:
    Type: Number
    Default: 1209600
    MinValue: 60
    MaxValue: 1209600
    Description: How long dead letters are kept. Those of the ingest queue hold conversation text
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 90, 180, 365, 731, 1827, 3653]
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
    Description: sam build follows the value that samconfig.toml holds, or else ARCHITECTURE in the environment
  EventBus:
    Type: String
    Default: ""
    AllowedPattern: "[A-Za-z0-9._-]{0,64}"
    Description: The name of an EventBridge bus in this account and region, on which each change of the feed is put
  Tracing:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Send traces to X-Ray. They hold timings and no text
  SnapStart:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Start context, search and the authorizer from a snapshot, for about $18 a month

Rules:
  OwnVpcComesWithSubnets:
    RuleCondition: !Not [!Equals [!Ref VpcId, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref SubnetIds, ""]]
        AssertDescription: VpcId needs SubnetIds
  OwnSubnetsComeWithVpc:
    RuleCondition: !Not [!Equals [!Ref SubnetIds, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref VpcId, ""]]
        AssertDescription: SubnetIds needs VpcId
  SmallHasNoVpc:
    RuleCondition: !Equals [!Ref Profile, small]
    Assertions:
      - Assert: !And [!Equals [!Ref VpcId, ""], !Equals [!Ref Proxy, "false"], !Equals [!Ref Reader, "false"]]
        AssertDescription: VpcId, Proxy and Reader need the private profile
  ProxyKeepsTheDatabaseAwake:
    RuleCondition: !Equals [!Ref Proxy, "true"]
    Assertions:
      - Assert: !Not [!Equals [!Ref MinCapacity, "0"]]
        AssertDescription: A database behind a proxy never pauses, so Proxy needs a MinCapacity of 0.5 or more

Conditions:
  Private: !Equals [!Ref Profile, private]
  Small: !Not [!Condition Private]
  NewVpc: !And [!Condition Private, !Equals [!Ref VpcId, ""]]
  HasCorsOrigins: !Not [!Equals [!Ref CorsOrigins, ""]]
  Traced: !Equals [!Ref Tracing, "true"]
  UsesSnapStart: !Equals [!Ref SnapStart, "true"]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [!Ref Architecture]
    Handler: handler.handler
    Timeout: 29
    MemorySize: 1024
    Layers: [!Ref CoreLayer]
    LoggingConfig: {LogGroup: !Ref FunctionLogs}
    Tracing: !If [Traced, Active, PassThrough]
    VpcConfig: !If
      - Private
      - SecurityGroupIds: [!GetAtt Database.Outputs.ClientSecurityGroup]
        SubnetIds: !Split [",", !GetAtt Database.Outputs.SubnetIds]
      - !Ref AWS::NoValue
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        # onnxruntime would otherwise report to Microsoft as it starts.
        ORT_DISABLE_TELEMETRY: "1"
        # A function has at most one core, on which numpy's idle threads would spin.
        OPENBLAS_NUM_THREADS: "1"
        BACKSTORY_DATABASE_URL: !If [Private, !GetAtt Database.Outputs.Url, !GetAtt Express.Outputs.Url]
        # `search` reads from a replica, and still has to count its calls to a hosted model.
        BACKSTORY_DATABASE_WRITER_URL: !If [Private, !GetAtt Database.Outputs.Url, !GetAtt Express.Outputs.Url]
        BACKSTORY_DATABASE_SECRET_ARN: !If [Private, !GetAtt Database.Outputs.ApplicationSecret, ""]
        BACKSTORY_DATABASE_IAM_USER: !If [Private, "", backstory_app]
        BACKSTORY_DATABASE_MIN_CAPACITY: !Ref MinCapacity
        BACKSTORY_DATABASE_PROXY: !Ref Proxy
        BACKSTORY_EVENT_QUEUE_URL: !Ref EventQueue
        BACKSTORY_BACKGROUND_QUEUE_URL: !Ref BackgroundQueue
        BACKSTORY_REMINDER_QUEUE_URL: !Ref ReminderQueue
        BACKSTORY_EVENT_BUS: !Ref EventBus
        BACKSTORY_BEDROCK_MODELS: !Ref BedrockModels
        BACKSTORY_TRACING: !Ref Tracing

Resources:
  # ---- Network, database, permissions and monitoring ----

  Network:
    Type: AWS::CloudFormation::Stack
    Condition: NewVpc
    Properties:
      TemplateURL: infra/network.yaml
      Parameters: {NatGateways: !Ref NatGateways}

  Database:
    Type: AWS::CloudFormation::Stack
    Condition: Private
    Properties:
      TemplateURL: infra/database.yaml
      Parameters:
        VpcId: !If [NewVpc, !GetAtt Network.Outputs.VpcId, !Ref VpcId]
        SubnetIds: !If [NewVpc, !GetAtt Network.Outputs.SubnetIds, !Ref SubnetIds]
        MinCapacity: !Ref MinCapacity
        MaxCapacity: !Ref MaxCapacity
        Reader: !Ref Reader
        Proxy: !Ref Proxy
        BackupDays: !Ref BackupDays
        DeletionProtection: !Ref DeletionProtection
        Snapshot: !Ref DatabaseSnapshot
        SnapshotVersion: !Ref SnapshotVersion
        # The commas pad the list to three.
        ProviderPort1: !Select [0, !Split [",", !Sub "${ProviderPorts},,,"]]
        ProviderPort2: !Select [1, !Split [",", !Sub "${ProviderPorts},,,"]]
        ProviderPort3: !Select [2, !Split [",", !Sub "${ProviderPorts},,,"]]

  Express:
    Type: AWS::CloudFormation::Stack
    Condition: Small
    Properties:
      TemplateURL: infra/express.yaml
      Parameters:
        MinCapacity: !Ref MinCapacity
        MaxCapacity: !Ref MaxCapacity
        BackupDays: !Ref BackupDays
        DeletionProtection: !Ref DeletionProtection
        Snapshot: !Ref DatabaseSnapshot
        SnapshotVersion: !Ref SnapshotVersion

  # Runs again whenever one of its properties has changed, and fails if that is the cluster. Functions wait for it.
  Migration:
    Type: Custom::Migration
    Properties:
      ServiceToken: !GetAtt MigrateFunction.Arn
      ServiceTimeout: "900"
      Code: !Ref CoreLayer
      Cluster: !If [Private, !GetAtt Database.Outputs.DirectUrl, !GetAtt Express.Outputs.Url]
      Settings: !Sub ${Architecture} ${MinCapacity} ${MaxCapacity} ${BackupDays} ${DeletionProtection}
      # The gateway calls three functions through an alias, which SnapStart needs. SAM publishes no new version for a
      # changed layer or parameter, so their descriptions hold this resource's Digest, a hash of these properties.
      Published: !Sub >-
        ${ProvidersLayer} ${EmbedderLayer} ${JwtLayer} ${SnapStart} ${Tracing} ${Proxy} ${Reader} ${SubnetIds}
        ${EventBus} ${BedrockModels} ${Issuers}

  Rotation:
    Type: AWS::CloudFormation::Stack
    Condition: Private
    DependsOn: Migration
    Properties:
      TemplateURL: infra/rotation.yaml
      Parameters:
        Secret: !GetAtt Database.Outputs.ApplicationSecret
        SecurityGroup: !GetAtt Database.Outputs.ClientSecurityGroup
        SubnetIds: !GetAtt Database.Outputs.SubnetIds

  Roles:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: infra/roles.yaml
      Parameters:
        FunctionLogs: !GetAtt FunctionLogs.Arn
        ApplicationLogin: !If [Private, !GetAtt Database.Outputs.ApplicationSecret, !GetAtt Express.Outputs.ApplicationUser]
        OwnerLogin: !If [Private, !GetAtt Database.Outputs.OwnerSecret, !GetAtt Express.Outputs.OwnerUser]
        AdminKeySecret: !Ref AdminKeySecret
        ProvidersSecret: !Ref ProvidersSecret
        IngestQueue: !GetAtt IngestQueue.Arn
        IngestDeadLetterQueue: !GetAtt IngestDeadLetterQueue.Arn
        EventQueue: !GetAtt EventQueue.Arn
        BackgroundQueue: !GetAtt BackgroundQueue.Arn
        ReminderQueue: !GetAtt ReminderQueue.Arn
        Stack: !Ref AWS::StackId
        ExpressCluster: !If [Private, "", !GetAtt Express.Outputs.Cluster]
        ExpressParameterGroups: !If [Private, "", !GetAtt Express.Outputs.ParameterGroupArns]
        BedrockModels: !Ref BedrockModels
        EventBus: !Ref EventBus
        Tracing: !Ref Tracing

  Monitoring:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: infra/monitoring.yaml
      Parameters:
        Service: !Ref AWS::StackName
        AlarmEmail: !Ref AlarmEmail
        ApiId: !Ref Api
        Cluster: !If [Private, !GetAtt Database.Outputs.Cluster, !GetAtt Express.Outputs.Cluster]
        FunctionLogs: !Ref FunctionLogs
        IngestQueue: !GetAtt IngestQueue.QueueName
        IngestDeadLetterQueue: !GetAtt IngestDeadLetterQueue.QueueName
        EventQueue: !GetAtt EventQueue.QueueName
        EventDeadLetterQueue: !GetAtt EventDeadLetterQueue.QueueName
        BackgroundQueue: !GetAtt BackgroundQueue.QueueName
        BackgroundDeadLetterQueue: !GetAtt BackgroundDeadLetterQueue.QueueName

  FunctionLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  AccessLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  AdminKeySecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Backstory's admin key
      GenerateSecretString: {PasswordLength: 48, ExcludePunctuation: true}

  ProvidersSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Backstory's model providers, as JSON with OPENAI_API_KEY, OPENAI_BASE_URL and BACKSTORY_PROVIDERS
      SecretString: "{}"

  # ---- Queues ----

  # Producers' turns. The function itself dead-letters a message, with its reason, long before the hundredth try.
  IngestQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt IngestDeadLetterQueue.Arn, maxReceiveCount: 100}

  IngestDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: !Ref DeadLetterRetentionSeconds

  # Nudges to index an event. They hold no text, and the sweeper replaces any that is lost.
  EventQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1080
      RedrivePolicy: {deadLetterTargetArn: !GetAtt EventDeadLetterQueue.Arn, maxReceiveCount: 5}

  EventDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: !Ref DeadLetterRetentionSeconds

  # Nudges for slow work, kept apart so that a hung chat model cannot hold up indexing.
  BackgroundQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1080
      RedrivePolicy: {deadLetterTargetArn: !GetAtt BackgroundDeadLetterQueue.Arn, maxReceiveCount: 5}

  BackgroundDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: !Ref DeadLetterRetentionSeconds

  # The sweeper looks at a database that may pause only while a message is here. They hold no text.
  ReminderQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 45

  ProducerPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Send turns to Backstory's ingest queue, for any namespace
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sqs:SendMessage", Resource: !GetAtt IngestQueue.Arn}

  # ---- Layers, built by layers/Makefile ----

  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, ContextPath: layers}
    Properties:
      Description: Backstory's domain code, its libraries and the database's root certificates
      ContentUri: layers/core/
      RetentionPolicy: Delete

  ProvidersLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, ContextPath: layers}
    Properties:
      Description: The openai SDK and numpy
      ContentUri: layers/providers/
      RetentionPolicy: Delete

  EmbedderLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, ContextPath: layers}
    Properties:
      Description: The built-in embedding model and its runtime
      ContentUri: layers/embedder/
      RetentionPolicy: Delete

  McpLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, ContextPath: layers}
    Properties:
      Description: The MCP SDK and Backstory's client
      ContentUri: layers/mcp/
      RetentionPolicy: Delete

  JwtLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, ContextPath: layers}
    Properties:
      Description: PyJWT and its cryptography
      ContentUri: layers/jwt/
      RetentionPolicy: Delete

  # ---- The API ----

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      Auth:
        DefaultAuthorizer: Key
        Authorizers:
          Key:
            FunctionArn: !Ref AuthorizerFunction.Alias
            AuthorizerPayloadFormatVersion: "2.0"
            EnableSimpleResponses: true
            EnableFunctionDefaultPermissions: true
            Identity: {Headers: [Authorization], ReauthorizeEvery: 30}
          # The same again, with a cache of its own, because /mcp refuses a bad key itself.
          McpKey:
            FunctionArn: !Ref AuthorizerFunction.Alias
            AuthorizerPayloadFormatVersion: "2.0"
            EnableSimpleResponses: true
            EnableFunctionDefaultPermissions: true
            Identity: {Headers: [Authorization], ReauthorizeEvery: 30}
      CorsConfiguration: !If
        - HasCorsOrigins
        - AllowOrigins: !Split [",", !Ref CorsOrigins]
          AllowMethods: [GET, POST]
          AllowHeaders: [authorization, content-type]
          ExposeHeaders: [retry-after, x-request-id]
          MaxAge: 600
        - !Ref AWS::NoValue
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRateLimit
        ThrottlingBurstLimit: !Ref ApiBurstLimit
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLogs.Arn
        Format: >-
          {"request_id":"$context.requestId","time":"$context.requestTime","route":"$context.routeKey",
          "status":"$context.status","latency_ms":"$context.responseLatency","ip":"$context.identity.sourceIp",
          "error":"$context.error.message"}

  AuthorizerFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/authorizer/
      Role: !GetAtt Roles.Outputs.Authorizer
      Layers: [!Ref JwtLayer]
      Timeout: 10
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      Description: !GetAtt Migration.Digest
      VersionDescription: !GetAtt Migration.Digest
      # Each version's snapshot is billed for as long as the version exists.
      VersionDeletionPolicy: Delete
      SnapStart: {ApplyOn: !If [UsesSnapStart, PublishedVersions, None]}
      Environment:
        Variables:
          BACKSTORY_ADMIN_KEY_SECRET_ARN: !Ref AdminKeySecret
          BACKSTORY_ISSUERS: !Ref Issuers
      Events:
        # KeepActiveFunction reaches no alias.
        Ping: {Type: Schedule, Properties: {Schedule: rate(1 day), Input: '{"backstory": "ping"}'}}

  HealthFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/health/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /health, Auth: {Authorizer: NONE}}

  OpenapiFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/
      Role: !GetAtt Roles.Outputs.Static
      Layers: [!Ref ProvidersLayer]
      Handler: openapi.handler.handler
      Events:
        Call:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /openapi.json, Auth: {Authorizer: NONE}}

  ConsoleFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/console/
      Role: !GetAtt Roles.Outputs.Static
      Events:
        Page:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /console, Auth: {Authorizer: NONE}}
        File:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: "/console/{proxy+}", Auth: {Authorizer: NONE}}

  McpServerFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/mcp_server/
      # To look a key up when the authorizer could not wait for the database to wake.
      Role: !GetAtt Roles.Outputs.Database
      Layers: [!Ref McpLayer]
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /mcp, Auth: {Authorizer: McpKey}}}
        Stream: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: /mcp, Auth: {Authorizer: McpKey}}}
        End: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: /mcp, Auth: {Authorizer: McpKey}}}

  # ---- Namespaces and keys ----

  InitFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/init/
      Role: !GetAtt Roles.Outputs.Provider
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
          BACKSTORY_DEFAULT_LLM: !Ref DefaultLlm
          BACKSTORY_DEFAULT_EMBEDDING: !Ref DefaultEmbedding
          BACKSTORY_ISSUERS: !Ref Issuers
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/init}}

  ListNamespacesFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_namespaces/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_namespaces}}

  UpdateNamespaceFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/update_namespace/
      Role: !GetAtt Roles.Outputs.ProviderSender
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
          BACKSTORY_DEFAULT_LLM: !Ref DefaultLlm
          BACKSTORY_DEFAULT_EMBEDDING: !Ref DefaultEmbedding
          BACKSTORY_ISSUERS: !Ref Issuers
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/update_namespace}}

  DeleteNamespaceFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/delete_namespace/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/delete_namespace}}

  ListActorsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_actors/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_actors}}

  CreateKeyFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/create_key/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/create_key}}

  ListKeysFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_keys/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_keys}}

  RevokeKeyFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/revoke_key/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/revoke_key}}

  WhoamiFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/whoami/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/whoami}}

  UsageFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/usage/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/usage}}

  # ---- Memory ----

  AddFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/add/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/add}}

  StatusFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/status/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/status}}

  RetryFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/retry/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/retry}}

  ReprocessFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/reprocess/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/reprocess}}

  SearchFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/search/
      Role: !GetAtt Roles.Outputs.Provider
      Layers: [!Ref ProvidersLayer, !Ref EmbedderLayer]
      MemorySize: 1769
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      Description: !GetAtt Migration.Digest
      VersionDescription: !GetAtt Migration.Digest
      VersionDeletionPolicy: Delete
      SnapStart: {ApplyOn: !If [UsesSnapStart, PublishedVersions, None]}
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
          BACKSTORY_MODEL_DIR: /opt/model
          BACKSTORY_DATABASE_URL: !If [Private, !GetAtt Database.Outputs.ReaderUrl, !GetAtt Express.Outputs.Url]
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/search}}
        Ping: {Type: Schedule, Properties: {Schedule: rate(1 day), Input: '{"backstory": "ping"}'}}

  SearchActorsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/search_actors/
      Role: !GetAtt Roles.Outputs.Provider
      Layers: [!Ref ProvidersLayer, !Ref EmbedderLayer]
      MemorySize: 1769
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
          BACKSTORY_MODEL_DIR: /opt/model
          BACKSTORY_DATABASE_URL: !If [Private, !GetAtt Database.Outputs.ReaderUrl, !GetAtt Express.Outputs.Url]
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/search_actors}}

  ListMemoriesFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_memories/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_memories}}

  UpdateMemoryFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/update_memory/
      Role: !GetAtt Roles.Outputs.ProviderSender
      Layers: [!Ref ProvidersLayer, !Ref EmbedderLayer]
      MemorySize: 1769
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
          BACKSTORY_MODEL_DIR: /opt/model
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/update_memory}}

  DeleteFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/delete/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/delete}}

  ListDeletionsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_deletions/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_deletions}}

  ListChangesFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_changes/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_changes}}

  MergeActorsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/merge_actors/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/merge_actors}}

  ExportFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/export/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/export}}

  RestoreFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/restore/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/restore}}

  # ---- Sessions, profile and context ----

  SessionStartFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/session_start/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/session_start}}

  SessionGetFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/session_get/
      Role: !GetAtt Roles.Outputs.ProviderSender
      Layers: [!Ref ProvidersLayer]
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/session_get}}

  SessionEndFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/session_end/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/session_end}}

  ListSessionsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_sessions/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_sessions}}

  GetMessagesFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/get_messages/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/get_messages}}

  PutDocumentFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/put_document/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/put_document}}

  ListDocumentsFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/list_documents/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/list_documents}}

  GetDocumentFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/get_document/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/get_document}}

  SessionPopFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/session_pop/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/session_pop}}

  SessionRewindFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/session_rewind/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/session_rewind}}

  SessionClearFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/session_clear/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/session_clear}}

  SessionDeleteFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/session_delete/
      Role: !GetAtt Roles.Outputs.Sender
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/session_delete}}

  ProfileSetFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/profile_set/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/profile_set}}

  ProfileGetFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/profile_get/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/profile_get}}

  GetStandingFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/get_standing/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/get_standing}}

  ProfileDeleteFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/profile_delete/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/profile_delete}}

  ContextFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/context/
      Role: !GetAtt Roles.Outputs.ProviderSender
      Layers: [!Ref ProvidersLayer, !Ref EmbedderLayer]
      MemorySize: 1769
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      Description: !GetAtt Migration.Digest
      VersionDescription: !GetAtt Migration.Digest
      VersionDeletionPolicy: Delete
      SnapStart: {ApplyOn: !If [UsesSnapStart, PublishedVersions, None]}
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
          BACKSTORY_MODEL_DIR: /opt/model
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/context}}
        Ping: {Type: Schedule, Properties: {Schedule: rate(1 day), Input: '{"backstory": "ping"}'}}

  GetPromptFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/get_prompt/
      Role: !GetAtt Roles.Outputs.Database
      Events:
        Call: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: /v1/get_prompt}}

  # ---- Work in the background ----

  IngestFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/ingest/
      Role: !GetAtt Roles.Outputs.Ingest
      Environment:
        Variables:
          BACKSTORY_INGEST_QUEUE_URL: !Ref IngestQueue
          BACKSTORY_INGEST_DEAD_LETTER_QUEUE_URL: !Ref IngestDeadLetterQueue
      Events:
        Ingest:
          Type: SQS
          Properties:
            Queue: !GetAtt IngestQueue.Arn
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: !Ref QueueConcurrency}
            FunctionResponseTypes: [ReportBatchItemFailures]

  ProcessorFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/processor/
      Role: !GetAtt Roles.Outputs.Processor
      Layers: [!Ref ProvidersLayer, !Ref EmbedderLayer]
      Timeout: 180
      MemorySize: 1769
      # It nudges its own queues to carry on with a backlog, which Lambda would take for a runaway loop.
      RecursiveLoop: Allow
      Environment:
        Variables:
          BACKSTORY_PROVIDERS_SECRET_ARN: !Ref ProvidersSecret
          BACKSTORY_MODEL_DIR: /opt/model
          BACKSTORY_RETRY_HOURS: !Ref RetryHours
          BACKSTORY_QUEUE_CONCURRENCY: !Ref QueueConcurrency
      Events:
        Index:
          Type: SQS
          Properties:
            Queue: !GetAtt EventQueue.Arn
            BatchSize: 2
            ScalingConfig: {MaximumConcurrency: !Ref QueueConcurrency}
        Background:
          Type: SQS
          Properties:
            Queue: !GetAtt BackgroundQueue.Arn
            BatchSize: 2
            ScalingConfig: {MaximumConcurrency: !Ref QueueConcurrency}

  SweeperFunction:
    Type: AWS::Serverless::Function
    DependsOn: Migration
    Properties:
      CodeUri: functions/sweeper/
      Role: !GetAtt Roles.Outputs.Sweeper
      Timeout: 55
      Events:
        Tick: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}
        Daily: {Type: Schedule, Properties: {Schedule: rate(1 day), Input: '{"daily": true}'}}

  KeepActiveFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/keep_active/
      Role: !GetAtt Roles.Outputs.KeepActive
      Timeout: 120
      Environment:
        Variables:
          BACKSTORY_STACK_ID: !Ref AWS::StackId
      Events:
        Daily: {Type: Schedule, Properties: {Schedule: rate(1 day), State: !If [Private, ENABLED, DISABLED]}}

  MigrateFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/migrate/
      Role: !GetAtt Roles.Outputs.Migrate
      Timeout: 840
      Environment:
        Variables:
          BACKSTORY_DATABASE_URL: !If [Private, !GetAtt Database.Outputs.DirectUrl, !GetAtt Express.Outputs.Url]
          BACKSTORY_DATABASE_OWNER_SECRET_ARN: !If [Private, !GetAtt Database.Outputs.OwnerSecret, ""]
          BACKSTORY_DATABASE_IAM_OWNER: !If [Private, "", postgres]
          BACKSTORY_EXPRESS_CLUSTER: !If [Private, "", !GetAtt Express.Outputs.Cluster]
          BACKSTORY_EXPRESS_PARAMETER_GROUPS: !If [Private, "", !GetAtt Express.Outputs.ParameterGroups]

Outputs:
  Url:
    Description: The API's address, for BACKSTORY_URL
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  ConsoleUrl:
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/console
  AdminKeyCommand:
    Description: Prints the admin key
    Value: !Sub >-
      aws secretsmanager get-secret-value --region ${AWS::Region} --secret-id ${AdminKeySecret}
      --query SecretString --output text
  IngestQueueUrl:
    Description: Where producers send turns
    Value: !Ref IngestQueue
  IngestQueueArn:
    Value: !GetAtt IngestQueue.Arn
  ProducerPolicyArn:
    Description: Attach this to a producer's role
    Value: !Ref ProducerPolicy
  IngestDeadLetterQueueUrl:
    Value: !Ref IngestDeadLetterQueue
  IngestDeadLetterQueueArn:
    Value: !GetAtt IngestDeadLetterQueue.Arn
  ProvidersSecretArn:
    Description: Put model providers' keys here
    Value: !Ref ProvidersSecret
  AlarmTopicArn:
    Value: !GetAtt Monitoring.Outputs.Topic
  DashboardUrl:
    Value: !GetAtt Monitoring.Outputs.DashboardUrl
  FunctionLogGroup:
    Value: !Ref FunctionLogs
  DatabaseCluster:
    Value: !If [Private, !GetAtt Database.Outputs.Cluster, !GetAtt Express.Outputs.Cluster]
