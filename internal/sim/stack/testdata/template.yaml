Parameters:
  Root: {Type: String, Default: /app, AllowedPattern: "/[a-z]+"}
  Minutes: {Type: Number, Default: 5, AllowedValues: [5, 15]}
Conditions:
  Slow: !Equals [!Ref Minutes, 15]
  Plain: !And [!Not [!Condition Slow], !Or [!Condition Slow, !Equals [!Ref Root, /app]]]
Globals:
  Function:
    Timeout: 90
    Environment:
      Variables: {ROOT: !Ref Root}
Resources:
  Worker:
    Type: AWS::Serverless::Function
    Properties:
      Environment:
        Variables:
          TOPIC: !If [Plain, !Ref AWS::NoValue, !Ref Topic]
          PATH: !Join [/, [!Ref Root, !Sub ["${A}-${!B}", {A: !Ref AWS::Region}]]]
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt Queue.Arn}
      Events:
        Edit:
          Type: EventBridgeRule
          Properties:
            Pattern: {resources: [!Ref Machine]}
        Sweep:
          Type: ScheduleV2
          Properties: {ScheduleExpression: !Sub "rate(${Minutes} minutes)"}
  Machine:
    Type: AWS::Serverless::StateMachine
    Properties:
      Name: !Ref AWS::StackName
      Policies:
        - Statement:
            - {Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt Worker.Arn}
  Queue: {Type: AWS::SQS::Queue}
  Topic: {Type: AWS::SNS::Topic, Condition: Slow}
Outputs:
  Queue: {Value: !GetAtt Queue.QueueName}
  Topic: {Value: !Ref Topic, Condition: Slow}
