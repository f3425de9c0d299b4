AWSTemplateFormatVersion: "2010-09-09"
Description: Backstory's alarms and dashboard

Parameters:
  Service: {Type: String, Description: The service dimension of Backstory's own metrics}
  AlarmEmail: {Type: String}
  ApiId: {Type: String}
  Cluster: {Type: String}
  FunctionLogs: {Type: String}
  IngestQueue: {Type: String}
  IngestDeadLetterQueue: {Type: String}
  EventQueue: {Type: String}
  EventDeadLetterQueue: {Type: String}
  BackgroundQueue: {Type: String}
  BackgroundDeadLetterQueue: {Type: String}

Conditions:
  HasEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Resources:
  Topic:
    Type: AWS::SNS::Topic
    Metadata:
      checkov:
        skip:
          - id: CKV_AWS_26
            comment: It carries only alarms' names and states, and CloudWatch cannot publish under SNS's managed key

  EmailSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties: {TopicArn: !Ref Topic, Protocol: email, Endpoint: !Ref AlarmEmail}

  IngestDeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A producer's message was not stored. Read its reason, fix the cause and redrive it
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Ref IngestDeadLetterQueue}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  EventDeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The processor keeps crashing while indexing. No turn is lost; see the logs
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Ref EventDeadLetterQueue}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  BackgroundDeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The processor keeps crashing on background work. No turn is lost; see the logs
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Ref BackgroundDeadLetterQueue}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  IngestBacklog:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A producer's message has waited ten minutes to be stored
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !Ref IngestQueue}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 600
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  OldestUnprocessedEvent:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event has waited fifteen minutes, or the sweeper has stopped reporting
      Namespace: Backstory
      MetricName: OldestUnprocessedEventSeconds
      Dimensions: [{Name: service, Value: !Ref Service}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 900
      TreatMissingData: breaching
      AlarmActions: [!Ref Topic]

  FailedEvents:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event has failed. The status operation says why, and retry queues it again
      Namespace: Backstory
      MetricName: FailedEvents
      Dimensions: [{Name: service, Value: !Ref Service}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  RejectedCredentials:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A model provider rejects its key or the functions' role. Events wait until that is put right
      Namespace: Backstory
      MetricName: RejectedCredentials
      Dimensions: [{Name: service, Value: !Ref Service}]
      Statistic: Sum
      # Longer than the longest wait between two tries, so that the alarm holds while the fault does.
      Period: 1200
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  ServerErrors:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API has answered five calls with a 5xx in five minutes
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref ApiId}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  DatabaseCapacity:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The database has been near its largest size for fifteen minutes. Raise MaxCapacity
      Namespace: AWS/RDS
      MetricName: ACUUtilization
      Dimensions: [{Name: DBClusterIdentifier, Value: !Ref Cluster}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 90
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 8, "height": 6, "properties": {
           "title": "Calls", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["AWS/ApiGateway", "Count", "ApiId", "${ApiId}"],
            ["AWS/ApiGateway", "4xx", "ApiId", "${ApiId}"],
            ["AWS/ApiGateway", "5xx", "ApiId", "${ApiId}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
           "title": "Latency, ms", "region": "${AWS::Region}", "stat": "p50", "period": 60, "metrics": [
            ["AWS/ApiGateway", "Latency", "ApiId", "${ApiId}"],
            ["AWS/ApiGateway", "Latency", "ApiId", "${ApiId}", {"stat": "p99"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
           "title": "Events", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["Backstory", "ProcessedEvents", "service", "${Service}"],
            ["Backstory", "FailedEvents", "service", "${Service}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
           "title": "Oldest unprocessed event, seconds", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["Backstory", "OldestUnprocessedEventSeconds", "service", "${Service}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
           "title": "Messages waiting", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${IngestQueue}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${IngestDeadLetterQueue}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${EventQueue}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${EventDeadLetterQueue}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${BackgroundQueue}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${BackgroundDeadLetterQueue}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
           "title": "Database", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["AWS/RDS", "ServerlessDatabaseCapacity", "DBClusterIdentifier", "${Cluster}"],
            ["AWS/RDS", "DatabaseConnections", "DBClusterIdentifier", "${Cluster}", {"yAxis": "right"}]]}},
          {"type": "log", "width": 24, "height": 6, "properties": {
           "title": "Latest errors", "region": "${AWS::Region}", "view": "table",
           "query": "SOURCE '${FunctionLogs}' | filter level = 'ERROR' | sort @timestamp desc | limit 20"}}
        ]}

Outputs:
  Topic:
    Value: !Ref Topic
  DashboardUrl:
    Value: !Sub https://console.aws.amazon.com/cloudwatch/home?region=${AWS::Region}#dashboards:name=${Dashboard}
