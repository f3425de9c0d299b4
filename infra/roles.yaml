AWSTemplateFormatVersion: "2010-09-09"
Description: What Backstory's functions may do. Each policy is one ability, and functions with equal needs share a role

Parameters:
  # All are ARNs.
  FunctionLogs: {Type: String}
  ApplicationSecret: {Type: String}
  OwnerSecret: {Type: String}
  AdminKeySecret: {Type: String}
  ProvidersSecret: {Type: String}
  IngestQueue: {Type: String}
  IngestDeadLetterQueue: {Type: String}
  EventQueue: {Type: String}
  BackgroundQueue: {Type: String}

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
          - Effect: Allow
            Action:
              - ec2:CreateNetworkInterface
              - ec2:DescribeNetworkInterfaces
              - ec2:DescribeSubnets
              - ec2:DeleteNetworkInterface
              - ec2:AssignPrivateIpAddresses
              - ec2:UnassignPrivateIpAddresses
            Resource: "*"
          - Effect: Deny
            Action: ec2:*
            Resource: "*"
            Condition:
              ArnLike: {"lambda:SourceFunctionArn": !Sub "arn:${AWS::Partition}:lambda:*:*:function:*"}

  UseDatabase:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Sign in to the database with the role that cannot change the schema
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref ApplicationSecret

  OwnDatabase:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Sign in to the database as its owner
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref OwnerSecret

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
      Description: Consume the processor's queues
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"]
            Resource: [!Ref EventQueue, !Ref BackgroundQueue]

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
  Migrate: {Value: !GetAtt MigrateRole.Arn}
