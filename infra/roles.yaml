AWSTemplateFormatVersion: "2010-09-09"
Description: What Backstory's functions may do. Each policy is one ability, and functions with equal needs share a role

Parameters:
  # ARNs. A login is a secret, or in the small profile a database user.
  FunctionLogs: {Type: String}
  ApplicationLogin: {Type: String}
  OwnerLogin: {Type: String}
  AdminKeySecret: {Type: String}
  ProvidersSecret: {Type: String}
  IngestQueue: {Type: String}
  IngestDeadLetterQueue: {Type: String}
  EventQueue: {Type: String}
  BackgroundQueue: {Type: String}
  ReminderQueue: {Type: String}
  Stack: {Type: String}
  ExpressParameterGroups: {Type: CommaDelimitedList}
  # Names and settings.
  ExpressCluster: {Type: String}
  BedrockModels: {Type: String}
  EventBus: {Type: String}
  Tracing: {Type: String}

Conditions:
  Private: !Equals [!Ref ExpressCluster, ""]
  HasBedrockModels: !Not [!Equals [!Ref BedrockModels, ""]]
  HasEventBus: !Not [!Equals [!Ref EventBus, ""]]
  Traced: !Equals [!Ref Tracing, "true"]

Resources:
  Run:
    Type: AWS::IAM::ManagedPolicy
    Metadata:
      checkov:
        skip:
          - id: CKV_AWS_111
            comment: Lambda's network interfaces cannot be named in advance, and the function's own code is denied them
    Properties:
      Description: Write logs and run in the VPC
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
            Resource: !Ref FunctionLogs
          # Lambda itself needs these on every resource. The denial keeps them from the function's own code.
          - !If
            - Private
            - Effect: Allow
              Action:
                - ec2:CreateNetworkInterface
                - ec2:DescribeNetworkInterfaces
                - ec2:DescribeSubnets
                - ec2:DeleteNetworkInterface
                - ec2:AssignPrivateIpAddresses
                - ec2:UnassignPrivateIpAddresses
              Resource: "*"
            - !Ref AWS::NoValue
          - Effect: Deny
            Action: ec2:*
            Resource: "*"
            Condition:
              ArnLike: {"lambda:SourceFunctionArn": !Sub "arn:${AWS::Partition}:lambda:*:*:function:*"}
          - !If
            - Traced
            - {Effect: Allow, Action: ["xray:PutTraceSegments", "xray:PutTelemetryRecords"], Resource: "*"}
            - !Ref AWS::NoValue

  UseDatabase:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Sign in to the database with the role that cannot change the schema
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: !If [Private, "secretsmanager:GetSecretValue", "rds-db:connect"]
            Resource: !Ref ApplicationLogin
          # Every write to a database that may pause leaves a reminder.
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: !Ref ReminderQueue
          # Whoever records a change has the processor publish it.
          - !If [HasEventBus, {Effect: Allow, Action: "sqs:SendMessage", Resource: !Ref EventQueue}, !Ref AWS::NoValue]

  OwnDatabase:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Sign in to the database as its owner
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: !If [Private, "secretsmanager:GetSecretValue", "rds-db:connect"]
            Resource: !Ref OwnerLogin
          # To attach the parameter group that keeps text out of an express cluster's logs.
          - !If
            - Private
            - !Ref AWS::NoValue
            - Effect: Allow
              Action: ["rds:DescribeDBClusters", "rds:ModifyDBCluster", "rds:RebootDBInstance"]
              Resource:
                - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:cluster:${ExpressCluster}
                - !Sub arn:${AWS::Partition}:rds:${AWS::Region}:${AWS::AccountId}:db:${ExpressCluster}-*
          - !If
            - Private
            - !Ref AWS::NoValue
            - {Effect: Allow, Action: "rds:ModifyDBCluster", Resource: !Ref ExpressParameterGroups}

  ReadAdminKey:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read the admin key
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref AdminKeySecret

  UseProviders:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read the model providers' addresses and keys
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref ProvidersSecret
          # Each id becomes an ARN. Join's delimiter cannot hold a reference, hence the wildcards.
          - !If
            - HasBedrockModels
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !Split
                - ","
                - !Sub
                  - arn:*:bedrock:*::foundation-model/${Models},arn:*:bedrock:*:*:inference-profile/${Profiles}
                  - Models: !Join [",arn:*:bedrock:*::foundation-model/", !Split [",", !Ref BedrockModels]]
                    Profiles: !Join [",arn:*:bedrock:*:*:inference-profile/", !Split [",", !Ref BedrockModels]]
            - !Ref AWS::NoValue
          # Bedrock asks for the same permission on the project that a call belongs to. This alone opens no model.
          - !If
            - HasBedrockModels
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
            - !Ref AWS::NoValue
          # A call through an inference profile also needs the model behind it, in whichever region serves the call.
          - !If
            - HasBedrockModels
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
              Condition:
                ArnLike:
                  bedrock:InferenceProfileArn: !Split
                    - ","
                    - !Sub
                      - arn:*:bedrock:*:*:inference-profile/${Profiles}
                      - Profiles: !Join [",arn:*:bedrock:*:*:inference-profile/", !Split [",", !Ref BedrockModels]]
            - !Ref AWS::NoValue

  SendNudges:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Tell the processor that there is work
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: [!Ref EventQueue, !Ref BackgroundQueue]

  TakeNudges:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Consume the processor's queues, and publish changes
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"]
            Resource: [!Ref EventQueue, !Ref BackgroundQueue]
          - !If
            - HasEventBus
            - Effect: Allow
              Action: events:PutEvents
              Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/${EventBus}
            - !Ref AWS::NoValue

  TakeTurns:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Consume the ingest queue, and set aside what can never be stored
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ChangeMessageVisibility"]
            Resource: !Ref IngestQueue
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: !Ref IngestDeadLetterQueue

  TakeReminders:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Consume the sweeper's reminders
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage"]
            Resource: !Ref ReminderQueue

  PingFunctions:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: List and invoke this stack's functions
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: cloudformation:ListStackResources
            Resource: !Ref Stack
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:*
            Condition:
              StringEquals: {"aws:ResourceTag/aws:cloudformation:stack-id": !Ref Stack}

  StaticRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  DatabaseRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  SenderRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref SendNudges]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  ProviderRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref UseProviders]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  ProviderSenderRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref UseProviders, !Ref SendNudges]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  AuthorizerRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref ReadAdminKey]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  IngestRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref SendNudges, !Ref TakeTurns]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  ProcessorRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref UseProviders, !Ref SendNudges, !Ref TakeNudges]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  SweeperRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref SendNudges, !Ref TakeReminders]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  KeepActiveRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref PingFunctions]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

  MigrateRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Run, !Ref UseDatabase, !Ref OwnDatabase]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]

Outputs:
  Static: {Value: !GetAtt StaticRole.Arn}
  Database: {Value: !GetAtt DatabaseRole.Arn}
  Sender: {Value: !GetAtt SenderRole.Arn}
  Provider: {Value: !GetAtt ProviderRole.Arn}
  ProviderSender: {Value: !GetAtt ProviderSenderRole.Arn}
  Authorizer: {Value: !GetAtt AuthorizerRole.Arn}
  Ingest: {Value: !GetAtt IngestRole.Arn}
  Processor: {Value: !GetAtt ProcessorRole.Arn}
  Sweeper: {Value: !GetAtt SweeperRole.Arn}
  KeepActive: {Value: !GetAtt KeepActiveRole.Arn}
  Migrate: {Value: !GetAtt MigrateRole.Arn}
